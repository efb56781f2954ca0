#pragma once

// Small helpers on numbers, vectors and boxes. Their names avoid Windows' min and max macros.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cmath>
#include <limits>
#include <type_traits>

#include "locators/vec.hpp"

namespace vtkm_lite::internal {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T lesser(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return float_min(a, b);
  } else {
    return b < a ? b : a;
  }
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T greater(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return float_max(a, b);
  } else {
    return a < b ? b : a;
  }
}

/// NaN becomes `low`.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T clamped(T value, T low, T high) {
  return lesser(greater(low, value), high);
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE void exchange(T& a, T& b) {
  const T first = a;
  a = b;
  b = first;
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> lesser(const Vec3<T>& a, const Vec3<T>& b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> greater(const Vec3<T>& a, const Vec3<T>& b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

VTKM_LITE_HD VTKM_LITE_INLINE float absolute(float value) { return std::fabs(value); }
VTKM_LITE_HD VTKM_LITE_INLINE double absolute(double value) { return std::fabs(value); }

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> absolute(const Vec3<T>& v) {
  return {absolute(v.x), absolute(v.y), absolute(v.z)};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T largest(const Vec3<T>& v) {
  return greater(greater(v.x, v.y), v.z);
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T max_norm(const Vec3<T>& v) {
  return largest(absolute(v));
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE int largest_axis(const Vec3<T>& v) {
  return v.x >= v.y && v.x >= v.z ? 0 : (v.y >= v.z ? 1 : 2);
}

/// The product of a matrix, given by its rows, and a vector.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> times(const Vec3<Vec3<T>>& rows, const Vec3<T>& v) {
  return {dot(rows.x, v), dot(rows.y, v), dot(rows.z, v)};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> splat(T value) {
  return {value, value, value};
}

/// Zero for a finite vector and NaN for any other, so that a sum tests many at once.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T zero_if_finite(const Vec3<T>& v) {
  return v.x * T(0) + v.y * T(0) + v.z * T(0);
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_finite(const Vec3<T>& v) {
  return zero_if_finite(v) == T(0);
}

// Code that uses these three instead of branches works both on one number and on `Lanes`.

VTKM_LITE_HD VTKM_LITE_INLINE bool any(bool truth) { return truth; }

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T choose(bool first, const T& a, const T& b) {
  return first ? a : b;
}

template <class Truth, class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> choose_point(Truth first, const Vec3<T>& a,
                                                   const Vec3<T>& b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z)};
}

VTKM_LITE_HD VTKM_LITE_INLINE Box empty_box() { return {splat(kInfinity), splat(-kInfinity)}; }

VTKM_LITE_HD VTKM_LITE_INLINE bool is_empty(const Box& box) {
  return !(box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z);
}

VTKM_LITE_HD VTKM_LITE_INLINE Box merged(const Box& a, const Box& b) {
  return {lesser(a.low, b.low), greater(a.high, b.high)};
}

VTKM_LITE_HD VTKM_LITE_INLINE Box merged(const Box& box, const Vec3<double>& point) {
  return {lesser(box.low, point), greater(box.high, point)};
}

VTKM_LITE_HD VTKM_LITE_INLINE Box widened(const Box& box, double margin) {
  return {box.low - splat(margin), box.high + splat(margin)};
}

VTKM_LITE_HD VTKM_LITE_INLINE Box box_around(const Vec3<double>& point, double radius) {
  return widened({point, point}, radius);
}

/// False if either holds a NaN.
VTKM_LITE_HD VTKM_LITE_INLINE bool overlap(const Box& a, const Box& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// A lower bound on the squared distance from a point to a box, and infinite for an empty box. The
/// factor outweighs the rounding (docs/exactness.md).
VTKM_LITE_HD VTKM_LITE_INLINE double squared_gap(const Box& box, const Vec3<double>& point) {
  const Vec3<double> gap = greater(splat(0.0), greater(box.low - point, point - box.high));
  return dot(gap, gap) * (1 - 0x1p-48);
}

}  // namespace vtkm_lite::internal
