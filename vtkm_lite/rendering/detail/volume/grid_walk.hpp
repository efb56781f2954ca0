#pragma once

// Follows a ray through an image or a rectilinear grid, from cell to cell.

#include "locators/mesh_view.hpp"
#include "vtkm_lite/rendering/detail/view.hpp"
#include "vtkm_lite/rendering/detail/volume/medium.hpp"

namespace vtkm_lite::detail {

struct GridVolume {
  Affine<float> from_view;    ///< To the unit cube, which the grid fills.
  Vec3<const float*> planes;  ///< The grid's coordinates on each axis, from 0 to 1.
  Vec3<Id> cells;
  Span<const float> scalars;  ///< One for each point or each cell, or a single one for all.
  bool on_points;
  const std::uint8_t* ghosts;
};

class GridWalk {
 public:
  using Volume = GridVolume;

  /// Moves to where the ray enters the grid. False if it does not, or has done so before.
  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const GridVolume& grid, const Ray& ray, float nearest,
                                           float farthest) {
    if (entered_) return false;
    entered_ = true;
    origin_ = grid.from_view.point({ray.x, ray.y, 0});
    direction_ = grid.from_view.vector(ray.direction());
    depth_ = nearest;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (absolute(direction_[axis]) < 1e-30F) direction_[axis] = 1e-30F;
      inverse_[axis] = 1 / direction_[axis];
      const float low = -origin_[axis] * inverse_[axis];
      const float high = (1 - origin_[axis]) * inverse_[axis];
      depth_ = greater(depth_, lesser(low, high));
      farthest = lesser(farthest, greater(low, high));
    }
    if (!(depth_ < farthest)) return false;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float place = origin_[axis] + depth_ * direction_[axis];
      Id low = 0;
      for (Id high = grid.cells[axis]; high - low > 1;) {
        const Id middle = low + (high - low) / 2;
        (grid.planes[axis][middle] <= place ? low : high) = middle;
      }
      cell_[axis] = low;
    }
    // The field is cubic along a ray, so a large cell takes several steps.
    longest_ = 1 / (96 * max_norm(direction_));
    inside_ = true;
    return true;
  }

  /// Gives the ray's next segment, which lies within one cell. False once it has left the grid.
  VTKM_LITE_HD VTKM_LITE_INLINE bool step(const GridVolume& grid, const Ray&, RaySegment& segment) {
    if (!inside_) return false;
    Vec3<float> low{};
    Vec3<float> high{};
    Vec3<float> leaves{};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = grid.planes[axis][cell_[axis]] - origin_[axis];
      high[axis] = grid.planes[axis][cell_[axis] + 1] - origin_[axis];
      leaves[axis] = (direction_[axis] > 0 ? high[axis] : low[axis]) * inverse_[axis];
    }
    float end = lesser(lesser(leaves.x, leaves.y), leaves.z);
    const float limit = depth_ + longest_;
    if (limit > depth_) end = lesser(end, limit);
    segment = {depth_, end, 0, 0};
    const Id id = MeshView::flatten(cell_, grid.cells);
    if (grid.ghosts != nullptr && (grid.ghosts[id] & kAbsentGhosts) != 0) {
      segment.start = end;
    } else if (grid.on_points) {
      interpolate(grid, low, high, segment);
    } else {
      segment.start_scalar = segment.end_scalar = grid.scalars[grid.scalars.size() == 1 ? 0 : id];
    }
    depth_ = greater(depth_, end);
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      cell_[axis] += leaves[axis] > end ? 0 : (direction_[axis] > 0 ? 1 : -1);
      inside_ &=
          static_cast<std::uint32_t>(cell_[axis]) < static_cast<std::uint32_t>(grid.cells[axis]);
    }
    return true;
  }

 private:
  VTKM_LITE_HD VTKM_LITE_INLINE void interpolate(const GridVolume& grid, const Vec3<float>& low,
                                                 const Vec3<float>& high,
                                                 RaySegment& segment) const {
    const Vec3<Id> points = grid.cells + splat<Id>(1);
    const Id first = MeshView::flatten(cell_, points);
    float corners[8];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k)
      corners[k] = grid.scalars[first + MeshView::flatten({k & 1, k >> 1 & 1, k >> 2}, points)];
    const Vec3<float> scale{1 / (high.x - low.x), 1 / (high.y - low.y), 1 / (high.z - low.z)};
    segment.start_scalar = trilinear(corners, direction_ * segment.start - low, scale);
    segment.end_scalar = trilinear(corners, direction_ * segment.end - low, scale);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE float trilinear(const float (&corners)[8],
                                                       const Vec3<float>& offset,
                                                       const Vec3<float>& scale) {
    const float x = clamped(offset.x * scale.x, 0.0F, 1.0F);
    const float y = clamped(offset.y * scale.y, 0.0F, 1.0F);
    const float z = clamped(offset.z * scale.z, 0.0F, 1.0F);
    float face[4];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) face[k] = corners[k] + z * (corners[k + 4] - corners[k]);
    const float left = face[0] + y * (face[2] - face[0]);
    return left + x * (face[1] + y * (face[3] - face[1]) - left);
  }

  Vec3<float> origin_{};
  Vec3<float> direction_{};
  Vec3<float> inverse_{};
  Vec3<Id> cell_{};
  float depth_ = 0;
  float longest_ = 0;
  bool entered_ = false;
  bool inside_ = false;
};

}  // namespace vtkm_lite::detail
