#pragma once

// Support for a mesh in pieces, each with its own locator, so that together they give the answers
// of the whole mesh.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/cell_locator.hpp"
#include "locators/detail/queries/cell_distance.hpp"
#include "locators/detail/search/cell_boxes.hpp"
#include "locators/detail/search/far_query.hpp"
#include "locators/detail/tolerance.hpp"

namespace vtkm_lite::internal {

using locators_detail::largest_coordinate;
using locators_detail::Tolerance;

/// Calls `use(boxes)`, where `boxes(cell)` holds every point that the cell contains. It is empty
/// for a cell that owns no point.
using locators_detail::with_boxes;

/// What decides between cells of different pieces that claim one point (rule 3 of
/// docs/locators.md).
struct CellRank {
  double distance;
  double slack;  ///< Distances that differ by less are a tie.
  int dimension;

  /// `whole` bounds all the pieces.
  static CellRank of(const MeshView& mesh, Id cell, const Vec3<double>& point, const Box& whole) {
    using namespace locators_detail;  // NOLINT(google-build-using-namespace)
    const LocalCell local(mesh, cell, Horizon::around(whole).pull_in(point).point);
    return {root(distance_to_cell<true>(local, kInfinity).distance2).value, local.slack.value,
            shape_of(local.cell.type).dimension};
  }
};

/// Whether the point is so far inside a cell of this dimension that no other can own it.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline bool is_interior(const MeshView& mesh,
                                                        const Hit<double>& hit,
                                                        const Vec3<double>& point, int dimension) {
  using namespace locators_detail;  // NOLINT(google-build-using-namespace)
  constexpr double kMargin = 1e-6;
  if (!hit) return false;
  const Cell cell = mesh.cell(hit.cell);
  const Shape shape = shape_of(cell.type);
  if (shape.dimension != dimension) return false;
  if (is_polyhedral(cell.type)) {
    const LocalCell local(mesh, hit.cell, point);
    const double margin = kMargin * largest(local.box.high - local.box.low);
    CellPoint nearest = nowhere();
    Local ray_origin{};
    for (int face = 0; face < face_count(mesh, cell); ++face) {
      closest_on_face(Surface(local, face), margin, nearest, ray_origin);
    }
    return nearest.distance2 > margin * margin && encloses(local, ray_origin);
  }
  bool inside = !shape.varies;
  double sum = 0;
  for (int axis = 0; axis < dimension; ++axis) {
    inside = inside && absolute(hit.parametric[axis] - 0.5) < 0.5 - kMargin;
    if (axis < simplex_axes(shape.linear)) sum += hit.parametric[axis];
  }
  return inside && sum < 1 - kMargin;
}

}  // namespace vtkm_lite::internal
