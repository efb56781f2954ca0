#pragma once

// Cursors in an image that a CPU thread moves together. Nearly all of their work is arithmetic, so
// each instruction serves a pair of them, and several pairs hide each other's latency.

#include "locators/detail/cursors/voxel_cursor.hpp"
#include "virtuals/lanes.hpp"

#if VTKM_LITE_HAS_LANES

namespace vtkm_lite::locators_detail {

/// Cursors 2i and 2i + 1 are the lanes of pair i.
class VoxelPacket {
 public:
  static constexpr int kSize = 16;
  using Two = Lanes<double>;

  VoxelPacket(CellLocatorView<> cells, const VectorField& field)
      : cells_(cells),
        field_(field),
        frame_(VoxelFrame<Two>::of(LocatorState::of(cells).structure.unsafe_get<UniformGrid>())) {}

  /// Takes one cursor to any point, and returns whether that is in the mesh.
  bool enter(int cursor, const Vec3<double>& point) {
    VoxelCursor one(cells_);
    if (!one.enter(point, field_)) return false;
    set_lane(voxels_[cursor / 2], cursor % 2, one.voxel());
    return true;
  }

  /// Moves a pair within its cells. It tells which cursor has left its cell, and
  /// must `enter` another. A NaN may pass, but then so is the value.
  VTKM_LITE_INLINE Two::Truth move(int pair, const Vec3<Two>& points) {
    const Vec3<Two> at = voxels_[pair].at = frame_.steps_to(points) - voxels_[pair].corner;
    return lesser(lesser(at.x, at.y), at.z) < 0 || largest(at) > 1;
  }

  [[nodiscard]] VTKM_LITE_INLINE Vec3<Two> value(int pair) const {
    return voxels_[pair].values.at(voxels_[pair].at);
  }

  /// Starts to load the field around two points that cursors are likely to reach.
  VTKM_LITE_INLINE void prefetch_at(const Vec3<Two>& points) const {
    const Vec3<Id> size = LocatorState::of(cells_).mesh.dimensions;
    const Vec3<double> last = vec_cast<double>(size) - splat(2.0);
    const Vec3<Two> steps = frame_.steps_to(points);
    for (int lane = 0; lane < 2; ++lane) {
      const Vec3<double> index = lesser(greater(splat(0.0), lane_of(steps, lane)), last);
      const Id low = MeshView::flatten(vec_cast<Id>(index), size);
      for (const Id row : {low, low + size.x}) {
        prefetch(field_.triple_address(row));
        prefetch(field_.triple_address(row + size.x * size.y));
      }
    }
  }

 private:
  CellLocatorView<> cells_;
  VectorField field_;
  VoxelFrame<Two> frame_;
  Voxel<Two> voxels_[kSize / 2] = {};
};

}  // namespace vtkm_lite::locators_detail

#endif
