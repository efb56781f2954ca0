#pragma once

// What a locator works out once for each curved or polyhedral cell. A device reads only records
// that it wrote itself.

#include "locators/element.hpp"

namespace vtkm_lite::locators_detail {

/// The position of the second derivative by axes a <= b among the six.
VTKM_LITE_HD constexpr int axis_pair(int a, int b) { return a + b * (b + 1) / 2; }

/// Parallel lines of the parametric cube: an edge, or all those in a face. Each of the other two
/// coordinates is fixed at 0 or 1, or is `kFree`.
struct LineSet {
  static constexpr int kFree = 2;
  static constexpr int kPerAxis = 8;

  int axis;
  int number;

  [[nodiscard]] VTKM_LITE_HD int other_axis(int k) const { return (axis + 1 + k) % 3; }
  [[nodiscard]] VTKM_LITE_HD int end(int k) const { return k == 0 ? number % 3 : number / 3; }
  [[nodiscard]] VTKM_LITE_HD std::uint32_t bit() const { return 1U << (kPerAxis * axis + number); }
};

/// A curved cell's map, as an affine part and a polynomial for the rest, with true bounds on that
/// polynomial and its derivatives. docs/exactness.md derives them.
///
/// Positions are measured in the cell's frame, where the affine part takes the parametric point p
/// to `to_frame(p)`. That is p itself, but for a shear which gives a thin simplex one coordinate
/// across its thickness and the others along it. So the bounds stay tight in a thin, curved layer.
struct alignas(16) CurvedRecord {
  Vec3<double> origin;
  double scale;            ///< The inverse of the cell's size.
  Vec3<Vec3<float>> rows;  ///< Takes `(position - origin) * scale` to the frame.
  Vec3<float> bulge;       ///< Bounds the polynomial.
  Vec3<float> thin;        ///< The parametric direction across the thickness; 1 on `thin_axis`.
  std::uint8_t thin_axis;
  std::uint8_t simplex;
  std::uint8_t dimension;
  std::uint8_t flat_axes;  ///< A bit for each world axis along which all nodes agree.

  Vec3<std::uint8_t> degrees;
  bool contracts;          ///< Whether the next two members hold.
  Vec3<Vec3<float>> gain;  ///< Takes a move of the filter's iteration to a bound on its error.
  float overhang;          ///< How negative the barycentric coordinates may sum to, for that.
  Vec3<float> rounding;    ///< Bounds the error of evaluating the polynomial in float.
  float slack;             ///< In units of `kSlack`.
  Vec3<float> low;         ///< The cell's box, as `(position - origin) * scale`.
  Vec3<float> high;
  Vec3<float> curvature[6];  ///< Bounds each second derivative by the frame's coordinates.
  /// For each axis, a bit for each `LineSet` along which the cell does not move, as at an apex.
  std::uint32_t collapsed;

  /// They follow the record, in the order of `Lattice::for_each_place`. The basis is Bernstein's in
  /// a simplex, with its multinomial factors multiplied in, and Chebyshev's along other axes.
  [[nodiscard]] VTKM_LITE_HD const Vec3<float>* coefficients() const {
    return reinterpret_cast<const Vec3<float>*>(this + 1);
  }

  [[nodiscard]] VTKM_LITE_HD Box box() const {
    const double size = 1 / scale;
    const auto world = [&](const Vec3<float>& v) {
      return origin + Vec3<double>{unfused_multiply(v.x, size), unfused_multiply(v.y, size),
                                   unfused_multiply(v.z, size)};
    };
    return {world(low), world(high)};
  }

  /// Adds `sign` times the shear to a point or a direction.
  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> sheared(const Vec3<T>& v, float sign) const {
    const T across = thin_axis == 0 ? v.x : (thin_axis == 1 ? v.y : v.z);
    const Vec3<T> shear{thin_axis == 0 ? 0.0F : thin.x, thin_axis == 1 ? 0.0F : thin.y,
                        thin_axis == 2 ? 0.0F : thin.z};
    return v + shear * (T(sign) * across);
  }

  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> to_frame(const Vec3<T>& parametric) const {
    return sheared(parametric, -1);
  }

  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> from_frame(const Vec3<T>& point) const {
    return sheared(point, 1);
  }
};

/// For a polyhedron, or a pentagonal or hexagonal prism.
struct alignas(16) PolyhedronRecord {
  Box box;
  Vec3<double> mean;  ///< Of the nodes, in parametric coordinates.
  /// Whether the tetrahedra that join the mean to the faces fill the cell without overlap.
  bool is_star_shaped;

  /// A `FaceMark` for each face, which follow the record. Only for a cell that is not star-shaped.
  [[nodiscard]] VTKM_LITE_HD const std::uint8_t* marks() const {
    return reinterpret_cast<const std::uint8_t*>(this + 1);
  }
};

}  // namespace vtkm_lite::locators_detail
