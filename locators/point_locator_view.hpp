#pragma once

// A point locator's single queries, for use inside a kernel.

#include "locators/detail/queries/nearest_points.hpp"
#include "locators/point_locator.hpp"

namespace vtkm_lite {

/// A `PointLocator`'s queries, one at a time, for a kernel on its device. It is one pointer, and is
/// valid while the locator lives.
class PointLocatorView {
 public:
  /// A view that may only be assigned to.
  PointLocatorView() = default;

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD Neighbor nearest(const Vec3<Real>& point,
                                              double radius = kUnlimited) const {
    return search_->structure.visit([&](const auto& structure) {
      locators_detail::NearestPoint search;
      search.query.start(search_->horizon, vec_cast<double>(point), radius);
      search.advance(structure, locators_detail::kNoBudget);
      return search.result(radius);
    });
  }

  /// Fills `neighbors` with the nearest within `radius`, nearest first, then misses.
  template <class Real>
  VTKM_LITE_HD void nearest(const Vec3<Real>& point, Span<Neighbor> neighbors,
                            double radius = kUnlimited) const {
    search_->structure.visit([&](const auto& structure) {
      locators_detail::NearestPoints search;
      search.start(search_->horizon, vec_cast<double>(point), radius);
      search.advance(structure, radius, neighbors, locators_detail::kNoBudget);
    });
  }

  /// Calls `take(Neighbor)` for each point within `radius`, in no particular order.
  template <class Real, class Take>
  VTKM_LITE_HD void within(const Vec3<Real>& point, double radius, Take&& take) const {
    search_->structure.visit([&](const auto& structure) {
      locators_detail::PointQuery query;
      query.start(search_->horizon, vec_cast<double>(point), radius);
      locators_detail::advance_within(query, structure, radius, take, locators_detail::kNoBudget);
    });
  }

 private:
  friend class PointLocator;
  VTKM_LITE_MEMBERS(search_)

  explicit PointLocatorView(const locators_detail::PointSearch* search) : search_(search) {}

  const locators_detail::PointSearch* search_ = nullptr;
};

}  // namespace vtkm_lite
