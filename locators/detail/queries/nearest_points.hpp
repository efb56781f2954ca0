#pragma once

// The queries of the point locator, on either of its structures. Each is started, and then advanced
// until `advance` returns true.

#include "locators/detail/search/point_search.hpp"
#include "locators/results.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

VTKM_LITE_HD inline Neighbor no_neighbor() { return {-1, no_point<double>().x}; }

/// A budget that no search uses up.
inline constexpr int kNoBudget = (std::numeric_limits<int>::max)();

/// What every query of points keeps while it runs.
struct PointQuery {
  PulledIn from;
  double limit;  ///< A squared distance. Negative if nothing can be found.
  PointCursor cursor;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const Horizon& horizon, const Vec3<double>& point,
                                           double radius) {
    from = horizon.pull_in(point);
    // Slightly enlarged, so that rounding cannot prune a point at exactly the radius.
    const double rest = radius * (1 + 0x1p-50) - from.skipped;
    limit = is_finite(point) && rest >= 0 ? lesser(kLargest, rest * rest) : -1;
    cursor = {};
  }

  template <class Structure, class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Structure& structure, Take& take, int budget) {
    return limit < 0 || structure.search(from.point, limit, take, cursor, budget);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Neighbor neighbor(Id point, double distance2,
                                                                double radius) const {
    const double distance = std::sqrt(distance2) + from.skipped;
    return point >= 0 && distance <= radius ? Neighbor{point, distance} : no_neighbor();
  }
};

struct NearestPoint {
  PointQuery query;
  std::uint32_t best;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const Horizon& horizon, const Vec3<double>& point,
                                           double radius) {
    query.start(horizon, point, radius);
    best = static_cast<std::uint32_t>(-1);
  }

  template <class Structure>
  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const Structure& structure, int budget) {
    auto take = [&](Id point, double distance2) {
      const auto id = static_cast<std::uint32_t>(point);
      if (distance2 < query.limit || (distance2 == query.limit && id < best)) {
        query.limit = distance2;
        best = id;
      }
    };
    return query.search(structure, take, budget);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Neighbor result(double radius) const {
    return query.neighbor(static_cast<Id>(best), query.limit, radius);
  }
};

/// The k nearest points, kept sorted in `best` by insertion. Their distances are squared until the
/// search ends.
struct NearestPoints {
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
    auto take = [&](Id point, double distance2) {
      if (!(distance2 <= query.limit)) return;
      std::size_t place = count;
      for (; place > 0; --place) {
        const Neighbor other = best[place - 1];
        if (other.distance < distance2 || (other.distance == distance2 && other.point < point)) {
          break;
        }
        if (place < best.size()) best[place] = other;
      }
      if (place < best.size()) best[place] = {point, distance2};
      count = lesser(count + 1, best.size());
      if (count == best.size()) query.limit = best[count - 1].distance;
    };
    if (!best.empty() && !query.search(structure, take, budget)) return false;
    for (std::size_t k = 0; k < best.size(); ++k) {
      best[k] = k < count ? query.neighbor(best[k].point, best[k].distance, radius) : no_neighbor();
    }
    return true;
  }
};

/// Calls `take(Neighbor)` for each point within `radius`.
template <class Structure, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE bool advance_within(PointQuery& query, const Structure& structure,
                                                  double radius, Take& take, int budget) {
  auto filter = [&](Id point, double distance2) {
    if (!(distance2 <= query.limit)) return;
    if (const Neighbor found = query.neighbor(point, distance2, radius)) take(found);
  };
  return query.search(structure, filter, budget);
}

}  // namespace vtkm_lite::locators_detail
