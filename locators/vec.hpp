#pragma once

// Three-component vectors and axis-aligned boxes, for host and device code.

#include <type_traits>

#include "virtuals/config.hpp"

namespace vtkm_lite {

/// A point, a vector or three indices. An array of these is an array of x, y, z triples.
template <class T>
struct Vec3 {
  T x;
  T y;
  T z;

  VTKM_LITE_HD VTKM_LITE_INLINE constexpr T& operator[](int axis) {
    return axis == 0 ? x : (axis == 1 ? y : z);
  }
  VTKM_LITE_HD VTKM_LITE_INLINE constexpr const T& operator[](int axis) const {
    return axis == 0 ? x : (axis == 1 ? y : z);
  }
};

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr bool operator==(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr Vec3<T> operator*(const Vec3<T>& a, const T& factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class To, class From>
VTKM_LITE_HD VTKM_LITE_INLINE constexpr Vec3<To> vec_cast(const Vec3<From>& v) {
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    if (!std::is_constant_evaluated())
      return {internal::narrowed(v.x), internal::narrowed(v.y), internal::narrowed(v.z)};
  }
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

/// An axis-aligned box that includes its faces. It is empty where `low` exceeds `high`.
struct Box {
  Vec3<double> low;
  Vec3<double> high;
};

}  // namespace vtkm_lite
