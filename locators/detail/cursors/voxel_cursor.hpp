#pragma once

// The cursor of a solid image. locators/cell_cursor.hpp describes its calls.

#include "locators/cell_locator_view.hpp"
#include "locators/detail/cursors/corner_values.hpp"

namespace vtkm_lite::locators_detail {

template <class T>
struct Voxel {
  Vec3<T> corner;  ///< The voxel's lowest corner, in grid indices.
  Vec3<T> at;      ///< The parametric coordinates of the current point.
  TrilinearField<T> values;
};

/// The map from world coordinates to grid indices, for an axis-aligned image.
template <class T>
struct VoxelFrame {
  Vec3<T> origin;
  Vec3<T> scale;

  VTKM_LITE_HD static VTKM_LITE_INLINE VoxelFrame of(const UniformGrid& grid) {
    return {vec_cast<T>(grid.origin), {grid.rows.x.x, grid.rows.y.y, grid.rows.z.z}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> steps_to(const Vec3<T>& point) const {
    const Vec3<T> offset = point - origin;
    return {offset.x * scale.x, offset.y * scale.y, offset.z * scale.z};
  }
};

class VoxelCursor {
 public:
  static constexpr int kMinBlocks = 4;

  VTKM_LITE_HD explicit VoxelCursor(CellLocatorView<> cells)
      : state_(LocatorState::of(cells)), grid_(state_.structure.unsafe_get<UniformGrid>()) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const Vec3<double>& point, const VectorField& field) {
    const Vec3<double> steps = VoxelFrame<double>::of(grid_).steps_to(point);
    if (!grid_.aligned || !overlap({{0, 0, 0}, grid_.cells}, {steps, steps})) return false;
    const Vec3<Id> size = state_.mesh.dimensions;
    const Vec3<Id> index = lesser(vec_cast<Id>(steps), size - splat<Id>(2));
    voxel_.corner = vec_cast<double>(index);
    voxel_.at = steps - voxel_.corner;
    const Id low = MeshView::flatten(index, size);
    const Id high = low + size.x * size.y;
    const Id ids[] = {low,  low + 1,  low + size.x + 1,  low + size.x,
                      high, high + 1, high + size.x + 1, high + size.x};
    voxel_.values.read(field, ids);
    return !state_.mesh.is_ghost(MeshView::flatten(index, size - splat<Id>(1)));
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    const Vec3<double> at = voxel_.at =
        VoxelFrame<double>::of(grid_).steps_to(point) - voxel_.corner;
    // Tests 0 <= at <= 1 in one comparison: read as unsigned integers, negative numbers and NaN
    // exceed 1.0.
    return greater(greater(to_bits(at.x), to_bits(at.y)), to_bits(at.z)) <= to_bits(1.0);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value() const {
    return voxel_.values.at(voxel_.at);
  }

  [[nodiscard]] const Voxel<double>& voxel() const { return voxel_; }

 private:
  const LocatorState& state_;
  const UniformGrid& grid_;
  Voxel<double> voxel_{};
};

}  // namespace vtkm_lite::locators_detail
