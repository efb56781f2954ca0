#pragma once

// The cells near a point, in a box, or along a segment. Each search is started, and then advanced a
// candidate at a time for as long as `advance` returns true.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/crossing.hpp"
#include "locators/detail/queries/cell_distance.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

/// A miss if the cell is farther than `limit`.
template <bool kCurved>
VTKM_LITE_HD ClosestCell closest_of(const LocalCell& local, double limit) {
  const CellPoint found = distance_to_cell<kCurved>(local, limit);
  const double distance = root(found.distance2).value;
  if (!(distance <= limit) || distance == kInfinity) return no_cell<ClosestCell>();
  return {local.cell.id, distance, local.origin + plain(found.position), plain(found.parametric)};
}

/// Keeps the closest cells in `best`, nearest first, then misses.
struct ClosestSearch {
  PulledIn query;
  double radius;
  std::size_t count;

  VTKM_LITE_HD void start(const LocatorState& state, Traversal& traversal,
                          const Vec3<double>& point, double within, Span<ClosestCell> best) {
    for (ClosestCell& slot : best) slot = no_cell<ClosestCell>();
    query = state.horizon.pull_in(point);
    radius = best.empty() ? -1 : within - query.skipped;
    count = 0;
    traversal.start(SearchRegion::around(query.point, radius));
  }

  template <bool kCurved>
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance(const LocatorState& state, Traversal& traversal,
                                               Span<ClosestCell> best) {
    const Id cell = state.next(traversal);
    if (cell == kEndOfTraversal) finish(best.subspan(0, count));
    if (cell < 0) return cell != kEndOfTraversal;
    for (std::size_t k = 0; k < count; ++k) {
      if (best[k].cell == cell) return true;
    }
    const ClosestCell& worst = best[best.size() - 1];
    const LocalCell local(state.mesh, cell, query.point);
    // Cells that share the closest point tie, although their distances are rounded differently.
    const double tie = local.slack.value;
    const ClosestCell found =
        closest_of<kCurved>(local, worst ? lesser(radius, worst.distance + tie) : radius);
    if (!found) return true;
    std::size_t place = count;
    for (; place > 0; --place) {
      const ClosestCell& other = best[place - 1];
      const double gain = other.distance - found.distance;
      if (gain < -tie || (gain <= tie && other.cell < cell)) break;
      if (place < best.size()) best[place] = other;
    }
    if (place < best.size()) best[place] = found;
    count = lesser(count + 1, best.size());
    if (worst) {
      traversal.region.limit =
          lesser(traversal.region.limit, worst.distance * worst.distance * (1 + 0x1p-40));
    }
    return true;
  }

  /// Adds the distance that the horizon skipped. Tied cells are in order of id, so their distances
  /// may be out of order by a rounding error; those are lowered to keep the list sorted.
  VTKM_LITE_HD void finish(Span<ClosestCell> found) const {
    double next = kInfinity;
    for (std::size_t k = found.size(); k-- > 0;) {
      next = found[k].distance = lesser(found[k].distance + query.skipped, next);
    }
  }
};

/// Calls `take(ClosestCell)` once for each cell within a radius.
struct RadiusSearch {
  PulledIn query;
  double radius;

  VTKM_LITE_HD void start(const LocatorState& state, Traversal& traversal,
                          const Vec3<double>& point, double within) {
    query = state.horizon.pull_in(point);
    radius = within - query.skipped;
    traversal.start(SearchRegion::in_box(SearchRegion::around(query.point, radius).window));
  }

  template <bool kCurved, class Take>
  VTKM_LITE_HD bool advance(const LocatorState& state, Traversal& traversal, Take& take) const {
    const Id cell = state.next(traversal);
    if (cell < 0 || !traversal.first) return cell != kEndOfTraversal;
    ClosestCell found = closest_of<kCurved>(LocalCell(state.mesh, cell, query.point), radius);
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

/// Finds the first crossing after the one at `fraction` in the cell `after`, in the order of
/// fraction and then id.
struct SegmentSearch {
  Crossing best;
  Id after;

  VTKM_LITE_HD void start(Traversal& traversal, const Segment& segment, double fraction, Id cell) {
    best = no_cell<Crossing>();
    after = cell;
    traversal.start(SearchRegion::along(segment.from, segment.to, fraction));
  }

  template <bool kCurved>
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance(const LocatorState& state, Traversal& traversal) {
    const Id cell = state.next(traversal);
    if (cell < 0 || cell == after || cell == best.cell) return cell != kEndOfTraversal;
    SearchRegion& region = traversal.region;
    const Local direction = strict(region.direction);
    const LocalCell local(state.mesh, cell, region.origin);
    CrossingSearch search(local, direction);
    search.run<kCurved>();
    const double at = search.fraction.value;
    if (at > region.limit || at < region.start || (at == region.start && cell < after)) return true;
    if (at == best.fraction && cell > best.cell) return true;
    best = {cell, at, region.origin + plain(direction * search.fraction), plain(search.parametric)};
    region.limit = at;
    return true;
  }
};

}  // namespace vtkm_lite::locators_detail
