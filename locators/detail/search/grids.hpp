#pragma once

// The search of images and rectilinear meshes, one axis at a time. `locate` agrees with the
// deciding test. A point just above a grid plane may still belong to the cell below, which has the
// lower id, so it is left undecided.

#include "locators/detail/search/traversal.hpp"
#include "locators/mesh_view.hpp"
#include "locators/results.hpp"

namespace vtkm_lite::locators_detail {

/// The cell of a hit that the quick tests could not decide.
inline constexpr Id kUndecided = -2;

/// A point farther than this share of a cell's size from a plane is out of reach of the slack of
/// the cell across it (docs/exactness.md).
inline constexpr double kGridMargin = 0x1p-44;

/// The hit in the cell at `index`. A flat grid's parametric coordinates skip its axes of one point.
template <class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> grid_hit(const MeshView& mesh, const Vec3<Id>& index,
                                                 Vec3<Real> at) {
  const Id cell = MeshView::flatten(index, mesh.cell_dimensions());
  if (mesh.dimensions.z == 1) at.z = 0;
  if (mesh.dimensions.y == 1) at = {at.x, at.z, 0};
  if (mesh.dimensions.x == 1) at = {at.y, at.z, 0};
  return {mesh.is_ghost(cell) ? kUndecided : cell, at};
}

/// One step of a traversal of a grid, over the cells in `traversal.levels[0].range`.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Id next_in_grid(const MeshView& mesh, Traversal& traversal) {
  Traversal::Level& level = traversal.levels[0];
  const auto bound = [&](const IndexRange& range) {
    const Vec3<Id> last = lesser(range.high + splat<Id>(1), mesh.dimensions - splat<Id>(1));
    return traversal.region.bound(padded(mesh.grid_box(range.low, last)));
  };
  IndexRange leaf{};
  if (!level.descent.next(level.range, bound, traversal.region.limit, leaf)) return kEndOfTraversal;
  const Id cell = MeshView::flatten(leaf.low, mesh.cell_dimensions());
  return mesh.is_ghost(cell) ? kNoCellYet : cell;
}

struct UniformGrid {
  Vec3<double> origin;
  Vec3<Vec3<double>> rows;  ///< The matrix from an offset from `origin` to grid indices.
  Vec3<double> spacing;
  Vec3<double> cells;  ///< Zero along an axis with one point.
  Vec3<double> doubt;  ///< How far rounding can move an index (docs/exactness.md).
  Vec3<double> reach;  ///< How far outside, in indices, a point may still find a cell.
  double margin;       ///< `kGridMargin` as a world distance.
  bool aligned;  ///< Whether the axes are the world's, so that planes can be compared exactly.

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> locate(const MeshView& mesh,
                                                               const Vec3<double>& point) const {
    const Vec3<double> offset = point - origin;
    Vec3<Id> index{};
    Vec3<Real> at{};
    bool decided = true;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double steps = dot(rows[axis], offset);
      if (!(steps >= -reach[axis] && steps <= cells[axis] + reach[axis])) return no_hit<Real>();
      // Adding 2^52 rounds to a whole number, and leaves it in the low bits.
      const double shifted = clamped(steps, 0.0, cells[axis]) + 0x1p52;
      const double plane = shifted - 0x1p52;
      double beyond = steps - plane;
      bool above = beyond > 0;
      // Near a plane or outside the grid, compare with the plane as `MeshView::grid_point` rounds
      // it.
      if (!(absolute(beyond) > doubt[axis]) || !(steps > 0 && steps < cells[axis])) {
        double gap = point[axis] - (origin[axis] + unfused_multiply(spacing[axis], plane));
        if (spacing[axis] < 0) gap = -gap;
        above = gap > 0 || plane == 0;
        const bool clear =
            gap > 0 ? plane < cells[axis] && (gap > margin || plane == 0) : plane > 0 || gap == 0;
        decided = decided && aligned && clear;
        beyond = gap * absolute(rows[axis][axis]);
      }
      index[axis] = static_cast<Id>(to_bits(shifted) & 0x7FFFFFFF) - (above ? 0 : 1);
      at[axis] = static_cast<Real>(above ? beyond : 1 + beyond);
    }
    return decided ? grid_hit(mesh, index, at) : Hit<Real>{kUndecided, at};
  }

  [[nodiscard]] VTKM_LITE_HD IndexRange range(const Box& window) const {
    IndexRange result{};
    VTKM_LITE_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      double low = -reach[axis] - doubt[axis];
      double high = -low;
      for (int along = 0; along < 3; ++along) {
        const double weight = rows[axis][along];
        if (weight == 0) continue;
        low += weight * ((weight > 0 ? window.low : window.high)[along] - origin[along]);
        high += weight * ((weight > 0 ? window.high : window.low)[along] - origin[along]);
      }
      const double last = greater(0.0, cells[axis] - 1);
      result.low[axis] = static_cast<Id>(clamped(low, 0.0, last));
      result.high[axis] = static_cast<Id>(greater(0.0, lesser(last, high)));
    }
    return result;
  }
};

/// The planes along one axis of a rectilinear mesh, negated if they decrease. A guide table over
/// equal slots of the axis narrows each binary search to a few planes.
struct GridAxis {
  const double* planes;
  const Id* guide;  ///< The first plane in or after each slot, and the end.
  Id count;
  Id slots;
  double sign;
  double first;
  double scale;

  VTKM_LITE_HD static double sign_of(const MeshView& mesh, int axis) {
    return mesh.axis_value(axis, mesh.dimensions[axis] - 1) < mesh.axis_value(axis, 0) ? -1 : 1;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id slot(double value) const {
    return static_cast<Id>(clamped((value - first) * scale, 0.0, slots - 1.0));
  }

  /// The first plane that is not below `value`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id lower_bound(double value) const {
    const Id* ends = guide + slot(value);
    Id low = ends[0];
    for (Id high = ends[1]; low < high;) {
      const Id middle = low + (high - low) / 2;
      if (planes[middle] < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

struct RectilinearGrid {
  Vec3<GridAxis> axes;
  double extent;

  VTKM_LITE_HD void fit(const MeshView& mesh, const Box& bounds) {
    extent = largest(bounds.high - bounds.low);
    for (int axis = 0; axis < 3; ++axis) {
      GridAxis& line = axes[axis];
      line.sign = GridAxis::sign_of(mesh, axis);
      line.first = line.planes[0];
      const double length = line.planes[line.count - 1] - line.first;
      line.scale = length > 0 ? lesser(1e300, line.slots / length) : 0;
    }
  }

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> locate(const MeshView& mesh,
                                                               const Vec3<double>& point) const {
    Vec3<Id> index{};
    Vec3<Real> at{};
    bool decided = true;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const GridAxis& line = axes[axis];
      const double value = line.sign * point[axis];
      const Id upper = lesser(greater(1, line.lower_bound(value)), line.count - 1);
      index[axis] = greater(0, upper - 1);
      const double low = line.planes[index[axis]];
      const double high = line.planes[upper];
      decided = decided && value <= high &&
                (index[axis] == 0 ? value >= low : value - low > kGridMargin * extent);
      at[axis] =
          clamped<Real>(static_cast<Real>(value - low) / static_cast<Real>(high - low), 0, 1);
    }
    return decided ? grid_hit(mesh, index, at) : Hit<Real>{kUndecided, at};
  }

  [[nodiscard]] VTKM_LITE_HD IndexRange range(const Box& window) const {
    const Box box = widened(window, kBoxPadding * extent);
    IndexRange result{};
    VTKM_LITE_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const GridAxis& line = axes[axis];
      const double a = line.sign * box.low[axis];
      const double b = line.sign * box.high[axis];
      const Id last = greater(0, line.count - 2);
      result.low[axis] = clamped(line.lower_bound(lesser(a, b)) - 1, 0, last);
      result.high[axis] = lesser(line.lower_bound(greater(a, b)), last);
    }
    return result;
  }
};

}  // namespace vtkm_lite::locators_detail
