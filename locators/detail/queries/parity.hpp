#pragma once

// Whether a point is inside a closed surface: whether a ray from it along +z crosses the surface an
// odd number of times. That needs no normals, and predicates/parity.hpp counts a ray through an
// edge or a corner exactly once.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/closest.hpp"
#include "locators/detail/predicates/triangle.hpp"

namespace vtkm_lite::locators_detail {

/// For a point that is not on the surface. It is advanced for as long as `advance` returns true.
struct ParitySearch {
  bool inside;

  VTKM_LITE_HD void start(const CellTree* tree, Traversal& traversal, const Vec3<double>& point) {
    inside = false;
    traversal.start(SearchRegion::in_box({point, {point.x, point.y, kInfinity}}), tree);
  }

  VTKM_LITE_HD bool advance(const LocatorState& state, Traversal& traversal) {
    const Id cell = state.next(traversal);
    if (cell < 0 || !traversal.first) return cell != kEndOfTraversal;
    const MeshView& mesh = state.mesh;
    const Vec3<double> point = traversal.region.window.low;
    if (mesh.type(cell) == CellType::triangle) {
      const auto [a, b, c] = LocalTriangle::read(mesh, stored_corners<3>(mesh, cell), point);
      inside = inside != ray_crosses({a, b, c, c});
    } else {
      inside = inside != encloses(LocalCell(mesh, cell, point), Local{});
    }
    return true;
  }
};

}  // namespace vtkm_lite::locators_detail
