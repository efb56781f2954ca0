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
    return {root(distance_to_cell<Shapes::all>(local, kInfinity).distance2).value,
            local.slack.value, shape_of(local.cell.type).dimension};
  }
};

}  // namespace vtkm_lite::internal
