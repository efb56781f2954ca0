#pragma once

// The cursor of an image or a rectilinear grid, solid or flat, whose axes are the world's.
// locators/cell_cursor.hpp describes its calls.

#include "locators/detail/cursors/corner_values.hpp"

namespace vtkm_lite::locators_detail {

/// The point ids of a grid's cell, in a hexahedron's order.
VTKM_LITE_HD VTKM_LITE_INLINE void voxel_corners(Id first, const Vec3<Id>& strides, Id (&ids)[8]) {
  VTKM_LITE_UNROLL
  for (int k = 0; k < 8; ++k) {
    ids[k] = first + ((k + 1) / 2 % 2) * strides.x + (k / 2 % 2) * strides.y + (k / 4) * strides.z;
  }
}

/// In a flat grid, `value` has only the part of a vector that is along the grid.
template <int kFields>
class GridCursor {
 public:
  static constexpr int kMinBlocks = kFields == 1 ? 4 : 2;

  VTKM_LITE_HD explicit GridCursor(const CursorMesh& source)
      : source_(source), state_(LocatorState::of(source.cells)) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(Id cell) {
    load(MeshView::unflatten(cell, state_.mesh.cell_dimensions()));
    return !is_uniform() || state_.structure.unsafe_get<UniformGrid>().aligned;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    const Vec3<double> offset = point - corner_;
    at_ = {offset.x * scale_.x, offset.y * scale_.y, offset.z * scale_.z};
    const Vec3<double> off_centre = absolute(at_ - splat(0.5));
    constexpr double kHalf = 0.5 + 0x1p-40;
    return off_centre.x <= kHalf && off_centre.y <= kHalf && off_centre.z <= kHalf;
  }

  /// It goes all the way at once. A grid is convex, so only a ghost cell can be in the way.
  VTKM_LITE_HD VTKM_LITE_INLINE bool hop(const Vec3<double>&, const Vec3<double>& to, Id) {
    const Vec3<Id> last = state_.mesh.cell_dimensions() - splat<Id>(1);
    Vec3<Id> index{};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (is_uniform()) {
        index[axis] = static_cast<Id>(clamped<double>(index_[axis] + at_[axis], 0, last[axis]));
      } else {
        const GridAxis& line = state_.structure.unsafe_get<RectilinearGrid>().axes[axis];
        index[axis] = clamped(line.lower_bound(line.sign * to[axis]) - 1, 0, last[axis]);
      }
    }
    if (state_.mesh.ghosts != nullptr && !is_clear(lesser(index, index_), greater(index, index_))) {
      return false;
    }
    if (index == index_) return false;
    load(index);
    return true;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(int field) const {
    return values_[field].at(at_);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id cell() const { return cell_; }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Hit<double> hit() const {
    return grid_hit(state_.mesh, index_, at_);
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_uniform() const {
    return state_.mesh.kind == MeshKind::image;
  }

  /// Whether a few cells, none of them a ghost, make the box of indices.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_clear(const Vec3<Id>& low,
                                                            const Vec3<Id>& high) const {
    const Vec3<Id> size = high - low + splat<Id>(1);
    if (largest(size) > 8) return false;
    VTKM_LITE_NO_UNROLL
    for (Id k = 0; k < size.x * size.y * size.z; ++k) {
      const Vec3<Id> index = low + MeshView::unflatten(k, size);
      if (state_.mesh.is_ghost(MeshView::flatten(index, state_.mesh.cell_dimensions()))) {
        return false;
      }
    }
    return true;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void load(const Vec3<Id>& index) {
    const Vec3<Id> size = state_.mesh.dimensions;
    Vec3<Id> strides{1, size.x, size.x * size.y};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] == 1) {
        corner_[axis] = scale_[axis] = 0;
        strides[axis] = 0;
      } else if (is_uniform()) {
        const UniformGrid& grid = state_.structure.unsafe_get<UniformGrid>();
        corner_[axis] = grid.origin[axis] + grid.spacing[axis] * index[axis];
        scale_[axis] = grid.rows[axis][axis];
      } else {
        corner_[axis] = state_.mesh.axis_value(axis, index[axis]);
        scale_[axis] = 1 / (state_.mesh.axis_value(axis, index[axis] + 1) - corner_[axis]);
      }
    }
    index_ = index;
    cell_ = MeshView::flatten(index, state_.mesh.cell_dimensions());
    Id ids[8];
    voxel_corners(MeshView::flatten(index, size), strides, ids);
    VTKM_LITE_UNROLL
    for (int k = 0; k < kFields; ++k) {
      const VectorField& field = source_.fields[k];
      if (lesser(lesser(size.x, size.y), size.z) > 1) {
        values_[k].read(field, ids);
        continue;
      }
      Vec3<double> flat[8];
      VTKM_LITE_UNROLL
      for (int corner = 0; corner < 8; ++corner) {
        const Vec3<double> v = field[ids[corner]];
        flat[corner] = {size.x > 1 ? v.x : 0, size.y > 1 ? v.y : 0, size.z > 1 ? v.z : 0};
      }
      values_[k].set(flat);
    }
  }

  const CursorMesh& source_;
  const LocatorState& state_;
  Vec3<Id> index_{};
  Id cell_ = -1;
  Vec3<double> corner_{};
  Vec3<double> scale_{};  ///< From an offset from `corner_` to parametric coordinates.
  Vec3<double> at_{};
  TrilinearField<double> values_[kFields] = {};
};

}  // namespace vtkm_lite::locators_detail
