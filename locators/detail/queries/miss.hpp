#pragma once

// Points that are in no cell. One within the tolerance of a cell still goes to it, which takes the
// deciding test. But most are well outside, and the filters can prove that.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/classify.hpp"

namespace vtkm_lite::locators_detail {

/// Whether no cell is within the tolerance of a point. `float_query` says which default applies.
template <class Reader, class Real>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_surely_missed(const LocatorState& state, const MeshView& mesh,
                                                    const Bins& bins, const Vec3<Real>& point,
                                                    bool float_query) {
  // More than any cell's default tolerance, and than the rounding of the window's corners.
  const double step =
      (kToleranceSteps + 1) * (float_query || !mesh.doubles ? kFloatStep : kDoubleStep);
  const double reach = greater(state.tolerance, state.surface_tolerance) * (1 + 0x1p-20) +
                       step * largest_coordinate(state.bounds);
  const Vec3<double> wide = vec_cast<double>(point);
  const int spread = reach < 1e30 ? bins.spread_of(box_around(wide, reach)) : -1;
  if (spread < 0) return false;
  const SlabFilter slabs(bins.slabs, wide, reach);
  bool missed = true;
  const auto test = [&](Id cell) {
    if (!missed || slabs.excludes(cell)) return;
    Vec3<Real> unused{};
    missed = Reader::classify(mesh, cell, point, static_cast<Real>(reach), unused) ==
             Containment::outside;
  };
  bins.for_each_near(wide, spread, test);
  return missed;
}

}  // namespace vtkm_lite::locators_detail
