#pragma once

// How values that are not finite enter a weighted sum, in space and in time.
//
// Internal: this serves the layers above, and is not promised to users.

#include <type_traits>

#include "locators/vec.hpp"

namespace vtkm_lite::internal {

/// A weight up to this counts as zero: it is within the error of parametric coordinates in `Real`.
template <class Real>
inline constexpr double kNegligible = std::is_same_v<Real, float> ? 0x1p-18 : 1e-9;

template <class Real, class T>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_negligible(T weight) {
  return weight <= T(kNegligible<Real>) && weight >= T(-kNegligible<Real>);
}

/// Zero for a NaN or an infinity that has no weight, which would otherwise spoil the sum. Any other
/// value is unchanged.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T unless_weightless(T value, bool weightless) {
  return weightless && value * T(0) != T(0) ? T(0) : value;
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> unless_weightless(const Vec3<T>& value, bool weightless) {
  return {unless_weightless(value.x, weightless), unless_weightless(value.y, weightless),
          unless_weightless(value.z, weightless)};
}

/// Linear from `a` at 0 to `b` at 1, by the same rule.
VTKM_LITE_HD VTKM_LITE_INLINE double blended(double a, double b, double share) {
  if (a == b) return a;  // Also if it is infinite.
  const double from = unless_weightless(a, is_negligible<double>(1 - share));
  return from + (unless_weightless(b, is_negligible<double>(share)) - from) * share;
}

VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> blended(const Vec3<double>& a, const Vec3<double>& b,
                                                   double share) {
  return {blended(a.x, b.x, share), blended(a.y, b.y, share), blended(a.z, b.z, share)};
}

}  // namespace vtkm_lite::internal
