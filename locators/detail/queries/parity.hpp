#pragma once

// Whether a point is inside a closed surface: whether a ray from it crosses the surface an
// odd number of times. That needs no normals, and predicates/parity.hpp counts a ray through an
// edge or a corner exactly once.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/closest.hpp"
#include "locators/detail/predicates/triangle.hpp"

namespace vtkm_lite::locators_detail {

/// For a point that is not on the surface. It is advanced for as long as `advance` returns true.
struct ParitySearch {
  bool inside;
  ParityRay ray;

  /// A ray that ran along a wall would pass through the boxes of a whole row of its cells. So it
  /// leads away from the surface's `closest` point, and is oblique to the axes.
  VTKM_LITE_HD void start(const CellTree* tree, Traversal& traversal, const Vec3<double>& point,
                          const Vec3<double>& closest) {
    inside = false;
    const int axis = largest_axis(absolute(point - closest));
    ray = {axis, point[axis] < closest[axis]};
    SearchRegion region{};
    if (tree != nullptr) {
      ray.slope = 0.25;
      const Box& bounds = tree->bounds;
      region.kind = SearchRegion::Kind::segment;
      region.window = overlap(bounds, {point, point}) ? bounds : empty_box();
      region.direction = ray.direction() * (2 * largest(bounds.high - bounds.low));
      region.limit = 1;
    } else {
      // Bins may report a cell twice, unless the region is a box. So this ray keeps to its axis.
      Vec3<double> end = point;
      end[axis] = ray.backward ? -kInfinity : kInfinity;
      region = SearchRegion::in_box({lesser(point, end), greater(point, end)});
    }
    region.origin = point;
    traversal.start(region, tree);
  }

  VTKM_LITE_HD bool advance(const LocatorState& state, Traversal& traversal) {
    const Id cell = state.next(traversal);
    if (cell < 0 || !traversal.first) return cell != kEndOfTraversal;
    const MeshView& mesh = state.mesh;
    const Vec3<double> point = traversal.region.origin;
    if (mesh.type(cell) == CellType::triangle) {
      const auto [a, b, c] = LocalTriangle::read(mesh, stored_corners<3>(mesh, cell), point);
      inside = inside != ray_crosses({ray(a), ray(b), ray(c), ray(c)});
    } else {
      inside = inside != encloses(LocalCell(mesh, cell, point), Local{}, ray);
    }
    return true;
  }
};

}  // namespace vtkm_lite::locators_detail
