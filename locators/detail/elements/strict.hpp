#pragma once

// The arithmetic of every decision about ownership: doubles whose products are never fused into
// sums, so that each device and compiler gets the same bits.

#include "locators/geometry.hpp"

namespace vtkm_lite::locators_detail {

struct Strict {
  double value;

  Strict() = default;
  VTKM_LITE_HD constexpr Strict(double number) : value(number) {}

  VTKM_LITE_HD friend Strict operator-(Strict a) { return -a.value; }
  VTKM_LITE_HD friend Strict operator+(Strict a, Strict b) { return a.value + b.value; }
  VTKM_LITE_HD friend Strict operator-(Strict a, Strict b) { return a.value - b.value; }
  VTKM_LITE_HD friend Strict operator*(Strict a, Strict b) {
    return unfused_multiply(a.value, b.value);
  }
  VTKM_LITE_HD friend Strict operator/(Strict a, Strict b) { return a.value / b.value; }
  VTKM_LITE_HD friend bool operator==(Strict a, Strict b) { return a.value == b.value; }
  VTKM_LITE_HD friend bool operator<(Strict a, Strict b) { return a.value < b.value; }
  VTKM_LITE_HD friend bool operator>(Strict a, Strict b) { return a.value > b.value; }
  VTKM_LITE_HD friend bool operator<=(Strict a, Strict b) { return a.value <= b.value; }
  VTKM_LITE_HD friend bool operator>=(Strict a, Strict b) { return a.value >= b.value; }
};

/// A position relative to the query, which keeps the precision at any offset of the mesh.
using Local = Vec3<Strict>;

/// A query this close to a cell is contained in it, as a share of the largest coordinate of the
/// cell's nodes relative to the query. docs/exactness.md says what it covers.
inline constexpr double kSlack = 0x1p-47;

using internal::absolute;
VTKM_LITE_HD inline Strict absolute(Strict a) { return std::fabs(a.value); }
VTKM_LITE_HD inline Strict root(Strict a) { return std::sqrt(a.value); }
VTKM_LITE_HD inline Strict unit_clamped(Strict a) { return clamped(a.value, 0.0, 1.0); }
VTKM_LITE_HD inline Strict squared(const Local& v) { return dot(v, v); }
VTKM_LITE_HD inline Local strict(const Vec3<double>& v) { return {v.x, v.y, v.z}; }
VTKM_LITE_HD inline Vec3<double> plain(const Local& v) { return {v.x.value, v.y.value, v.z.value}; }

VTKM_LITE_HD inline Local unit(const Local& v) { return v * (1.0 / root(squared(v))); }

/// A vector at right angles to `v`.
VTKM_LITE_HD inline Local any_normal(const Local& v) {
  Local other{};
  other[(largest_axis(absolute(v)) + 1) % 3] = 1.0;
  return cross(v, other);
}

/// Turns the axes cyclically, until `axis` is z.
VTKM_LITE_HD VTKM_LITE_INLINE Local with_last_axis(int axis, const Local& v) {
  return axis == 0 ? Local{v.y, v.z, v.x} : (axis == 1 ? Local{v.z, v.x, v.y} : v);
}

/// Exactly `a` at 0 and `b` at 1.
VTKM_LITE_HD inline Local between(const Local& a, const Local& b, Strict t) {
  return a * (1.0 - t) + b * t;
}

/// The rounding error of `a * b`, by Dekker's product. It avoids `fma`, which some C libraries get
/// wrong.
VTKM_LITE_HD inline Strict product_error(Strict a, Strict b) {
  const auto upper_half = [](Strict x) {
    const Strict scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
  };
  const Strict a_high = upper_half(a);
  const Strict b_high = upper_half(b);
  const Strict a_low = a - a_high;
  const Strict b_low = b - b_high;
  return ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

/// The z component of a × b, with the right sign and a small relative error under any cancellation.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Strict accurate_cross_z(const Local& a, const Local& b) {
  return (a.x * b.y - a.y * b.x) + (product_error(a.x, b.y) - product_error(a.y, b.x));
}

}  // namespace vtkm_lite::locators_detail
