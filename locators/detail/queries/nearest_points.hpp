#pragma once

// The queries of the point locator, on either of its structures. Each is started, and then advanced
// until `advance` returns true.

#include "locators/detail/queries/heap.hpp"
#include "locators/detail/search/point_search.hpp"
#include "locators/results.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

VTKM_LITE_HD inline Neighbor no_neighbor() { return {-1, no_point<double>().x}; }

/// What every query of points keeps while it runs.
struct PointQuery {
  PulledIn from;
  Cutoff cutoff;  ///< Its distance is negative if nothing can be found.
  PointCursor cursor;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const Horizon& horizon, const Vec3<double>& point,
                                           double radius) {
    from = horizon.pull_in(point);
    // Slightly enlarged, so that rounding cannot prune a point at exactly the radius.
    const double rest = radius * (1 + 0x1p-50) - from.skipped;
    cutoff = {is_finite(point) && rest >= 0 ? lesser(kLargest, rest * rest) : -1, ~0U};
    cursor = {};
  }

  template <class Structure, class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Structure& structure, Take& take, int budget) {
    return cutoff.distance2 < 0 || structure.search(from.point, cutoff, take, cursor, budget);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Neighbor neighbor(Id point, double distance2,
                                                                double radius) const {
    const double distance = std::sqrt(distance2) + from.skipped;
    return point >= 0 && distance <= radius ? Neighbor{point, distance} : no_neighbor();
  }
};

/// The nearest `k` points, where `k` is at most `kMost`. Every index is a constant, so that a GPU
/// can keep them in registers.
template <int kMost>
struct FewNearestPoints {
  PointQuery query;
  /// In order. The first `kMost - k` are placeholders that nothing displaces.
  double distances2[kMost];
  std::uint32_t ids[kMost];

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const Horizon& horizon, const Vec3<double>& point,
                                           double radius, int k) {
    query.start(horizon, point, radius);
    VTKM_LITE_UNROLL
    for (int slot = 0; slot < kMost; ++slot) {
      distances2[slot] = slot < kMost - k ? -1 : query.cutoff.distance2;
      ids[slot] = query.cutoff.id;
    }
  }

  template <class Structure>
  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const Structure& structure, double radius,
                                             Span<Neighbor> neighbors, int budget) {
    auto take = [&](Id point, double distance2) {
      if (!query.cutoff.admits(point, distance2)) return;
      const auto id = static_cast<std::uint32_t>(point);
      // Selections and no branches, or the compiler would keep several copies of the arrays.
      bool moves = true;
      VTKM_LITE_UNROLL
      for (int slot = kMost - 1; slot >= 0; --slot) {
        const int above = greater(0, slot - 1);
        const bool wins_tie = id < ids[above];
        const bool next_moves = slot > 0 && choose(distance2 == distances2[above], wins_tie,
                                                   distance2 < distances2[above]);
        distances2[slot] =
            choose(next_moves, distances2[above], choose(moves, distance2, distances2[slot]));
        ids[slot] = choose(next_moves, ids[above], choose(moves, id, ids[slot]));
        moves = next_moves;
      }
      query.cutoff = {distances2[kMost - 1], ids[kMost - 1]};
    };
    if (!query.search(structure, take, budget)) return false;
    const int unused = kMost - static_cast<int>(neighbors.size());
    VTKM_LITE_UNROLL
    for (int slot = 0; slot < kMost; ++slot) {
      if (slot < unused) continue;
      store_whole(neighbors[slot - unused],
                  query.neighbor(static_cast<Id>(ids[slot]), distances2[slot], radius));
    }
    return true;
  }
};

/// The nearest point is the cutoff itself.
struct NearestPoint {
  PointQuery query;

  VTKM_LITE_HD VTKM_LITE_INLINE void operator()(Id point, double distance2) {
    if (query.cutoff.admits(point, distance2)) {
      query.cutoff = {distance2, static_cast<std::uint32_t>(point)};
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const PointTree& tree, int budget) {
    return query.search(tree, *this, budget);
  }

  /// The nearby bins nearly always settle it, so the rest of the search is kept out of line, and
  /// works on a copy so that this can stay in registers.
  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const PointGrid& grid, int budget) {
    if (query.cutoff.distance2 < 0 ||
        grid.search_first(query.from.point, query.cutoff, *this, query.cursor)) {
      return true;
    }
    NearestPoint copy = *this;
    const bool done = copy.advance_farther(grid, budget);
    *this = copy;
    return done;
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance_farther(const PointGrid& grid, int budget) {
    return grid.search_cubes(query.from.point, query.cutoff.distance2, *this, query.cursor, budget);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Neighbor result(double radius) const {
    return query.neighbor(static_cast<Id>(query.cutoff.id), query.cutoff.distance2, radius);
  }
};

struct NearerPoint {
  VTKM_LITE_HD VTKM_LITE_INLINE bool operator()(const Neighbor& a, const Neighbor& b) const {
    return a.distance != b.distance ? a.distance < b.distance : a.point < b.point;
  }
};

/// Any number of nearest points, kept in `best`: sorted by insertion if they are few, or else as a
/// heap. Their distances are squared until the search ends.
struct NearestPoints {
  static constexpr std::size_t kMostInserted = 128;

  PointQuery query;
  std::size_t count;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const Horizon& horizon, const Vec3<double>& point,
                                           double radius) {
    query.start(horizon, point, radius);
    count = 0;
  }

  template <class Structure>
  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const Structure& structure, double radius,
                                             Span<Neighbor> best, int budget) {
    Neighbor* const kept = best.data();
    const bool as_heap = best.size() > (in_lockstep() ? 32 : kMostInserted);
    auto take = [&](Id point, double distance2) {
      if (!query.cutoff.admits(point, distance2)) return;
      const Neighbor found{point, distance2};
      if (as_heap) {
        offer_to_heap(best, count, found, NearerPoint{});
      } else {
        std::size_t place = count < best.size() ? count++ : count - 1;
        for (; place > 0 && NearerPoint{}(found, kept[place - 1]); --place) {
          kept[place] = kept[place - 1];
        }
        kept[place] = found;
      }
      if (count < best.size()) return;
      const Neighbor& worst = kept[as_heap ? 0 : count - 1];
      query.cutoff = {worst.distance, static_cast<std::uint32_t>(worst.point)};
    };
    if (!best.empty() && !query.search(structure, take, budget)) return false;
    if (as_heap) sort_heap(kept, count, NearerPoint{});
    for (std::size_t k = 0; k < best.size(); ++k) {
      kept[k] = k < count ? query.neighbor(kept[k].point, kept[k].distance, radius) : no_neighbor();
    }
    return true;
  }
};

/// Calls `take(Neighbor)` for each point within `radius`.
template <class Structure, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE bool advance_within(PointQuery& query, const Structure& structure,
                                                  double radius, Take& take, int budget) {
  const double limit = query.cutoff.distance2;
  // Only a point at the rim needs its distance to be checked, so a count takes no square roots.
  const double surely = query.from.skipped == 0 && limit > 1e-290 ? limit * (1 - 0x1p-45) : -1;
  auto filter = [&](Id point, double distance2) {
    bool inside = distance2 <= surely;
    if (inside != (distance2 <= limit))
      inside = query.neighbor(point, distance2, radius).point >= 0;
    if (inside) take(Neighbor{point, std::sqrt(distance2) + query.from.skipped});
  };
  return limit < 0 ||
         structure.search_ball(query.from.point, query.cutoff, filter, query.cursor, budget);
}

}  // namespace vtkm_lite::locators_detail
