#pragma once

// The cells near a point, in a box, or along a segment. Each search is started, and then advanced a
// candidate at a time for as long as `advance` returns true. It uses `tree` unless that is null.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/crossing.hpp"
#include "locators/detail/queries/cell_distance.hpp"
#include "locators/detail/queries/heap.hpp"
#include "locators/detail/queries/triangles.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

/// A cell's closest point, and by how much rounding may move its distance.
struct MeasuredCell {
  ClosestCell closest;
  double tie;
};

/// A miss if the cell is beyond `radius`, or beyond `rival` by more than a tie.
template <bool kCurved>
VTKM_LITE_HD VTKM_LITE_NOINLINE MeasuredCell measure_cell(const MeshView& mesh,
                                                          const CellTree* tree, Id cell,
                                                          Vec3<double> query, double radius,
                                                          double rival) {
  const MeasuredCell miss{no_cell<ClosestCell>(), 0};
  // At a radius of zero the answer must be that of a find, so it takes the same test.
  if (kCurved && radius > 0 && mesh.kind == MeshKind::unstructured) {
    const CellType type = mesh.type(cell);
    const DistanceFilter filter(query, tree != nullptr ? tree->scale : 1);
    const float reach = filter.reach(lesser(radius, rival));
    if (type == CellType::triangle) {
      const Id* const ids = stored_corners<3>(mesh, cell);
      if (filter.bounds<3>(mesh, ids).lower > reach) return miss;
      const LocalTriangle triangle = LocalTriangle::read(mesh, ids, query);
      const TrianglePoint found = closest_point(triangle);
      if (!(found.distance <= radius) || found.distance == kInfinity) return miss;
      return {closest_cell(cell, triangle, found, query), kSlack * triangle.size()};
    }
    if (type == CellType::quad &&
        filter.bounds<4>(mesh, stored_corners<4>(mesh, cell)).lower > reach) {
      return miss;
    }
  }
  const LocalCell local(mesh, cell, query);
  const double limit = lesser(radius, rival + local.slack.value);
  constexpr Shapes kShapes = kCurved ? Shapes::all : Shapes::linear_solids;
  const CellPoint found = distance_to_cell<kShapes>(local, limit);
  const double distance = root(found.distance2).value;
  if (!(distance <= limit) || distance == kInfinity) return miss;
  return {{cell, distance, query + plain(found.position), plain(found.parametric)},
          local.slack.value};
}

/// Leaves the closest cells in `best`, nearest first, then misses. Until then it is a heap.
struct ClosestSearch {
  PulledIn query;
  double radius;
  double widest_tie;
  std::size_t count;

  VTKM_LITE_HD void start(const LocatorState& state, const CellTree* tree, Traversal& traversal,
                          const Vec3<double>& point, double within, Span<ClosestCell> best) {
    query = state.horizon.pull_in(point);
    radius = best.empty() ? -1 : within - query.skipped;
    widest_tie = 0;
    count = 0;
    traversal.start(SearchRegion::around(query.point, radius), tree);
  }

  template <bool kCurved>
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance(const LocatorState& state, Traversal& traversal,
                                               Span<ClosestCell> best) {
    const Id cell = state.next(traversal);
    if (cell == kEndOfTraversal) finish(best);
    if (cell < 0) return cell != kEndOfTraversal;
    const bool may_repeat = traversal.tree == nullptr && state.structure.holds<Bins>();
    for (std::size_t k = 0; may_repeat && k < count; ++k) {
      if (best[k].cell == cell) return true;
    }
    const MeasuredCell found =
        measure_cell<kCurved>(state.mesh, traversal.tree, cell, query.point, radius,
                              count == best.size() ? best[0].distance : kInfinity);
    if (!found.closest) return true;
    offer_to_heap(best, count, found.closest, Precedes{found.tie});
    widest_tie = greater(widest_tie, found.tie);
    if (count == best.size()) {
      traversal.region.limit =
          lesser(traversal.region.limit, best[0].distance * best[0].distance * (1 + 0x1p-40));
    }
    return true;
  }

 private:
  struct Precedes {
    double tie;

    VTKM_LITE_HD bool operator()(const ClosestCell& a, const ClosestCell& b) const {
      return is_closer(a.distance, a.cell, b.distance, b.cell, tie);
    }
  };

  /// Adds the distance that the horizon skipped. Tied cells are in order of id, so their distances
  /// may be out of order by a rounding error; those are lowered to keep the list sorted.
  VTKM_LITE_HD void finish(Span<ClosestCell> best) const {
    sort_heap(best.data(), count, Precedes{widest_tie});
    double next = kInfinity;
    for (std::size_t k = count; k-- > 0;) {
      next = best[k].distance = lesser(best[k].distance + query.skipped, next);
    }
    for (std::size_t k = count; k < best.size(); ++k) best[k] = no_cell<ClosestCell>();
  }
};

/// Calls `take(ClosestCell)` once for each cell within a radius.
struct RadiusSearch {
  PulledIn query;
  double radius;

  VTKM_LITE_HD void start(const LocatorState& state, const CellTree* tree, Traversal& traversal,
                          const Vec3<double>& point, double within) {
    query = state.horizon.pull_in(point);
    radius = within - query.skipped;
    // Bins tell a cell's first visit from the others only if they prune by the window alone.
    const SearchRegion ball = SearchRegion::around(query.point, radius);
    traversal.start(tree != nullptr ? ball : SearchRegion::in_box(ball.window), tree);
    traversal.region.limit *= 1 + 0x1p-40;
  }

  template <bool kCurved, class Take>
  VTKM_LITE_HD bool advance(const LocatorState& state, Traversal& traversal, Take& take) const {
    const Id cell = state.next(traversal);
    if (cell < 0 || !traversal.first) return cell != kEndOfTraversal;
    ClosestCell found =
        measure_cell<kCurved>(state.mesh, traversal.tree, cell, query.point, radius, kInfinity)
            .closest;
    found.distance += query.skipped;
    if (found) take(found);
    return true;
  }
};

/// Calls `take(Id)` once for each cell whose bounding box meets that of a `SearchRegion::in_box`.
template <class Take>
VTKM_LITE_HD bool advance_in_box(const LocatorState& state, Traversal& traversal, Take& take) {
  const Id cell = state.next(traversal);
  if (cell < 0 || !traversal.first) return cell != kEndOfTraversal;
  if (overlap(bounding_box(state.mesh, cell), traversal.region.window)) take(cell);
  return true;
}

/// Where a region's segment first touches a cell. The fraction is infinite for a miss.
template <bool kCurved>
VTKM_LITE_HD VTKM_LITE_NOINLINE Crossing cross_cell(const MeshView& mesh, Id cell,
                                                    const SearchRegion& region) {
  if (kCurved && mesh.type(cell) == CellType::triangle) {
    const TriangleCrossing found =
        SegmentShear::of(region.direction)
            .cross(LocalTriangle::read(mesh, stored_corners<3>(mesh, cell), region.origin));
    if (found.fraction != TriangleCrossing::kUnsure) {
      return crossing_at(cell, found, region.origin, region.direction);
    }
  }
  const Local direction = strict(region.direction);
  const LocalCell local(mesh, cell, region.origin);
  CrossingSearch search(local, direction);
  search.run<kCurved>();
  return {cell, search.fraction.value, region.origin + plain(direction * search.fraction),
          plain(search.parametric)};
}

/// Calls `take(Crossing)` for each candidate that a `SearchRegion::along` touches, in any order.
template <bool kCurved, class Take>
VTKM_LITE_HD bool advance_along(const LocatorState& state, Traversal& traversal, Take& take) {
  const Id cell = state.next(traversal);
  if (cell < 0) return cell != kEndOfTraversal;
  const Crossing found = cross_cell<kCurved>(state.mesh, cell, traversal.region);
  if (found.fraction <= traversal.region.limit) take(found);
  return true;
}

/// Finds the first crossing after the one at `fraction` in the cell `after`, in the order of
/// fraction and then id.
struct SegmentSearch {
  Crossing best;
  Id after;

  VTKM_LITE_HD void start(const CellTree* tree, Traversal& traversal, const Segment& segment,
                          double fraction, Id cell) {
    best = no_cell<Crossing>();
    after = cell;
    traversal.start(SearchRegion::along(segment.from, segment.to, fraction), tree);
  }

  template <bool kCurved>
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance(const LocatorState& state, Traversal& traversal) {
    const Id cell = state.next(traversal);
    if (cell < 0 || cell == after || cell == best.cell) return cell != kEndOfTraversal;
    SearchRegion& region = traversal.region;
    const Crossing found = cross_cell<kCurved>(state.mesh, cell, region);
    const double at = found.fraction;
    if (at > region.limit || at < region.start || (at == region.start && cell < after)) return true;
    if (at == best.fraction && cell > best.cell) return true;
    best = found;
    region.limit = at;
    return true;
  }
};

}  // namespace vtkm_lite::locators_detail
