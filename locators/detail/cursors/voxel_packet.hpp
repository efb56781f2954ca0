#pragma once

// Cursors in an image that a CPU thread moves together. Nearly all of their work is arithmetic, so
// each instruction serves a pair of them, and several pairs hide each other's latency.

#include "locators/detail/cursors/walk_packet.hpp"
#include "virtuals/lanes.hpp"

#if VTKM_LITE_HAS_LANES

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

  static VTKM_LITE_INLINE VoxelFrame of(const UniformGrid& grid) {
    return {vec_cast<T>(grid.origin), {grid.rows.x.x, grid.rows.y.y, grid.rows.z.z}};
  }

  [[nodiscard]] VTKM_LITE_INLINE Vec3<T> steps_to(const Vec3<T>& point) const {
    const Vec3<T> offset = point - origin;
    return {offset.x * scale.x, offset.y * scale.y, offset.z * scale.z};
  }
};

/// For a solid image without ghost cells, in which no segment between two of its points meets a
/// wall. Cursors 2i and 2i + 1 are the lanes of pair i.
class VoxelPacket {
 public:
  using Two = Lanes<double>;

  VoxelPacket(CellLocatorView<> cells, const VectorField& field)
      : cells_(cells),
        field_(field),
        frame_(VoxelFrame<Two>::of(LocatorState::of(cells).structure.unsafe_get<UniformGrid>())) {}

  /// Takes one cursor to any point, and returns whether that is in the mesh.
  VTKM_LITE_INLINE bool enter(int cursor, const Vec3<double>& point) {
    const LocatorState& state = LocatorState::of(cells_);
    const UniformGrid& grid = state.structure.unsafe_get<UniformGrid>();
    const Vec3<double> steps = VoxelFrame<double>::of(grid).steps_to(point);
    if (!grid.aligned || !overlap({{0, 0, 0}, grid.cells}, {steps, steps})) return false;
    const Vec3<Id> size = state.mesh.dimensions;
    const Vec3<Id> index = lesser(vec_cast<Id>(steps), size - splat<Id>(2));
    Voxel<double> voxel{vec_cast<double>(index), steps - vec_cast<double>(index), {}};
    Id ids[8];
    voxel_corners(MeshView::flatten(index, size), {1, size.x, size.x * size.y}, ids);
    voxel.values.read(field_, ids);
    set_lane(voxels_[cursor / 2], cursor % 2, voxel);
    return true;
  }

  /// The cell that holds a point of the mesh.
  [[nodiscard]] Id cell_at(const Vec3<double>& point) const {
    const LocatorState& state = LocatorState::of(cells_);
    const Vec3<Id> size = state.mesh.cell_dimensions();
    const auto frame = VoxelFrame<double>::of(state.structure.unsafe_get<UniformGrid>());
    return MeshView::flatten(lesser(vec_cast<Id>(frame.steps_to(point)), size - splat<Id>(1)),
                             size);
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
    const Vec3<Two> steps = frame_.steps_to(points);
    const auto within = [](const Two& step, Id count) {
      return lesser(choose(step > 0, step, 0), count - 2.0);  // NaN becomes 0.
    };
    const Vec3<Two> index{within(steps.x, size.x), within(steps.y, size.y),
                          within(steps.z, size.z)};
    for (int lane = 0; lane < 2; ++lane) {
      const Id low = MeshView::flatten(vec_cast<Id>(lane_of(index, lane)), size);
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
  Voxel<Two> voxels_[kPacketSize / 2] = {};
};

}  // namespace vtkm_lite::locators_detail

#endif
