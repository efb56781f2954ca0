#pragma once

// Queries from very far away. Beyond 2^26 extents of a mesh, moving farther changes the differences
// between distances by less than their rounding. It only loses the bits that tell the cells apart,
// until the squares overflow. So such a query is moved in to that distance first.

#include "locators/detail/elements/strict.hpp"
#include "locators/detail/search/search_region.hpp"

namespace vtkm_lite::locators_detail {

/// Where to search from, and what to add to the distances that are found from there.
struct PulledIn {
  Vec3<double> point;
  double skipped;
};

/// The cube around a mesh within which queries are taken as they are.
struct Horizon {
  Vec3<double> centre;
  double reach;

  VTKM_LITE_HD static Horizon around(const Box& bounds) {
    if (is_empty(bounds)) return {{}, kInfinity};
    const Vec3<double> centre = bounds.low * 0.5 + bounds.high * 0.5;
    // The lower limit serves a mesh that is a single point. docs/exactness.md derives the 2^26.
    const double extent = greater(largest(bounds.high - bounds.low), 0x1p-20 * max_norm(centre));
    return {centre, 0x1p26 * (extent > 0 ? extent : 1)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE PulledIn pull_in(const Vec3<double>& query) const {
    const Vec3<double> offset = query - centre;
    return max_norm(offset) > reach ? from_beyond(offset) : PulledIn{query, 0};
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE PulledIn from_beyond(Vec3<double> offset) const {
    const double span = max_norm(offset);
    const Local direction = strict({offset.x / span, offset.y / span, offset.z / span});
    const double skipped = (Strict(span - reach) * root(squared(direction))).value;
    return {plain(strict(centre) + direction * Strict(reach)), lesser(kLargest, skipped)};
  }
};

}  // namespace vtkm_lite::locators_detail
