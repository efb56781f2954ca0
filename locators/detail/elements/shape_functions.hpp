#pragma once

// VTK's shape functions, for any number type. With `Dual` they give their derivatives too.

#include <type_traits>

#include "locators/detail/elements/strict.hpp"
#include "locators/element.hpp"

namespace vtkm_lite::locators_detail {

/// A value and its derivatives.
template <class Slope>
struct DualNumber {
  Strict value;
  Slope slope;

  DualNumber() = default;
  VTKM_LITE_HD DualNumber(double constant) : value(constant), slope{} {}
  VTKM_LITE_HD DualNumber(Strict number, const Slope& derivatives)
      : value(number), slope(derivatives) {}

  VTKM_LITE_HD friend DualNumber operator+(const DualNumber& a, const DualNumber& b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  VTKM_LITE_HD friend DualNumber operator-(const DualNumber& a, const DualNumber& b) {
    return {a.value - b.value, a.slope - b.slope};
  }
  VTKM_LITE_HD friend DualNumber operator*(const DualNumber& a, const DualNumber& b) {
    return {a.value * b.value, a.slope * b.value + b.slope * a.value};
  }
  VTKM_LITE_HD friend DualNumber operator*(double factor, const DualNumber& a) {
    return {a.value * factor, a.slope * Strict(factor)};
  }
};

/// With the derivatives by the three parametric coordinates.
using Dual = DualNumber<Local>;

VTKM_LITE_HD inline Vec3<Dual> variables(const Local& at) {
  return {{at.x, {1.0, 0.0, 0.0}}, {at.y, {0.0, 1.0, 0.0}}, {at.z, {0.0, 0.0, 1.0}}};
}

/// The type of the constants in arithmetic on `T`.
template <class T>
using Constant = std::conditional_t<std::is_same_v<T, float>, float, double>;

/// The shape function of a corner of a vertex, line, triangle, quad or linear solid.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T corner_weight(CellType linear, int corner, const Vec3<T>& at) {
  const T one = 1.0F;
  if (linear == CellType::vertex) return one;
  if (linear == CellType::pyramid && corner == 4) return at.z;
  const Vec3<int> place = corner_place(linear, corner);
  const T along_z = place.z == 0 ? one - at.z : at.z;
  const int simplex = simplex_axes(linear);
  if (simplex == 3) {
    return corner == 0 ? one - at.x - at.y - at.z
                       : (corner == 1 ? at.x : (corner == 2 ? at.y : at.z));
  }
  const T along_x = place.x == 0 ? one - at.x : at.x;
  if (linear == CellType::line) return along_x;
  const T in_plane = simplex == 0 ? along_x * (place.y == 0 ? one - at.y : at.y)
                                  : (place.x == 1 ? at.x : (place.y == 1 ? at.y : along_x - at.y));
  return linear == CellType::triangle || linear == CellType::quad ? in_plane : in_plane * along_z;
}

/// The shape functions of a full lattice. Each is a product of one factor for each axis, and in a
/// simplex one more for the last barycentric coordinate.
///
/// As a function of z, the binomial coefficient C(z, k) is one at k and zero at each lower whole
/// number. So the factor of place k is C(order * t, k), and outside a simplex that times
/// C(order * (1 - t), order - k).
template <class T>
class LagrangeWeights {
 public:
  VTKM_LITE_HD VTKM_LITE_INLINE LagrangeWeights(const Lattice& lattice, const Vec3<T>& at)
      : lattice_(lattice) {
    fill(x_, at.x, lattice.order.x, lattice.simplex > 0);
    fill(y_, at.y, lattice.order.y, lattice.simplex > 0);
    fill(z_, at.z, lattice.order.z, lattice.simplex == 3);
    const T rest = T(1.0F) - at.x - (lattice.simplex == 3 ? at.y + at.z : at.y);
    fill(rest_, rest, lattice.simplex > 0 ? lattice.order.x : 0, true);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE T operator[](const Vec3<int>& place) const {
    const Factor& x = x_[place.x];
    const Factor& y = y_[place.y];
    const Factor& z = z_[place.z];
    T weight{};
    if constexpr (kSlopes) {
      const Strict yz = y.value * z.value;
      weight = {x.value * yz,
                {x.slope * yz, x.value * (y.slope * z.value), x.value * (y.value * z.slope)}};
    } else {
      weight = x * (y * z);
    }
    if (lattice_.simplex == 0) return weight;
    const Factor& rest = rest_[lattice_.last_i(place.y, place.z) - place.x];
    if constexpr (kSlopes) {
      return weight * Dual(rest.value,
                           {-rest.slope, -rest.slope, lattice_.simplex == 3 ? -rest.slope : 0.0});
    } else {
      return weight * rest;
    }
  }

 private:
  static constexpr bool kSlopes = std::is_same_v<T, Dual>;
  /// It depends on one coordinate, and so needs only one derivative.
  using Factor = std::conditional_t<kSlopes, DualNumber<Strict>, T>;
  using C = Constant<T>;

  VTKM_LITE_HD static VTKM_LITE_INLINE Factor next_binomial(const Factor& binomial, const Factor& z,
                                                            int k) {
    const Factor product = k == 0 ? z : binomial * (z - Factor(static_cast<C>(k)));
    return k == 0 ? product : (1 / static_cast<C>(k + 1)) * product;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void fill(Factor* factors, const T& t, int order,
                                                 bool of_simplex) {
    const auto steps = static_cast<C>(order);
    Factor rising{};
    if constexpr (kSlopes) {
      rising = {t.value * steps, steps};
    } else {
      rising = steps * t;
    }
    factors[0] = 1.0F;
    for (int k = 0; k < order; ++k) factors[k + 1] = next_binomial(factors[k], rising, k);
    if (of_simplex) return;
    const Factor falling = Factor(steps) - rising;
    Factor binomial = 1.0F;
    for (int k = 0; k < order; ++k) {
      binomial = next_binomial(binomial, falling, k);
      factors[order - 1 - k] = factors[order - 1 - k] * binomial;
    }
  }

  const Lattice& lattice_;
  Factor x_[kHighestOrder + 1];
  Factor y_[kHighestOrder + 1];
  Factor z_[kHighestOrder + 1];
  Factor rest_[kHighestOrder + 1];
};

/// The shape function of the node at `place`, in a quadratic cell that lacks some of its lattice.
///
/// It is a product of factors, one for each axis or barycentric coordinate, that are linear for a
/// node at an end and a parabola for one in the middle. A corner has one more factor, which makes
/// it zero at the middles of its edges.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T serendipity_weight(const Element& element, const Vec3<int>& place,
                                                   const Vec3<T>& at) {
  using C = Constant<T>;
  const T one = 1.0F;
  const auto factor = [&one](const T& t, int where) {
    return where == 1 ? C(4) * (t * (one - t)) : (where == 0 ? one - t : t);
  };
  const auto ends = [&one](const T& sum, int axes) { return C(2) * sum - C(2 * axes - 1) * one; };
  const bool mid_edge = place.x == 1 || place.y == 1;
  const T z = element.order.z == 0 ? one : factor(at.z, place.z);
  if (element.simplex == 2) {
    const T rest = one - at.x - at.y;
    const T last = place.y > 0 ? at.y : (place.x > 0 ? at.x : rest);
    if (mid_edge) return C(4) * (last * (place.x == place.y ? at.x : rest) * z);
    return place.z == 1 ? last * z : last * z * ends(last + z, 2);
  }
  const T x = factor(at.x, place.x);
  const T y = factor(at.y, place.y);
  if (element.linear == CellType::pyramid) {
    // These terms make each side face a quadratic triangle, so that it conforms with a tetrahedron.
    if (place.z > 0) return place.z == 1 ? x * y * z : z * ends(z, 1);
    if (mid_edge) return x * y * z * (one - at.z * ends(place.x == 1 ? y : x, 1));
    const T in_quad = ends(x + y, 2);
    return x * y * z * (in_quad - at.z * (one + C(2) * (ends(x, 1) * ends(y, 1)) - in_quad));
  }
  if (element.type == CellType::biquadratic_quadratic_hexahedron) {
    return x * y * (place.z == 1 ? z : z * ends(z, 1)) * (mid_edge ? one : ends(x + y, 2));
  }
  return mid_edge || place.z == 1 ? x * y * z : x * y * z * ends(x + y + z, 3);
}

/// Calls `take(node, weight)` at each place that has a node. It is no lambda, because GCC would not
/// inline one this long, and so could not fold away the places of a `FixedElement`.
template <class T, class Take>
struct SerendipityNodes {
  const Element& element;
  const Vec3<T>& at;
  Take& take;

  VTKM_LITE_HD VTKM_LITE_INLINE void operator()(const Vec3<int>& place) const {
    const int node = element.node_at(place);
    if (node < element.count) take(node, serendipity_weight(element, place, at));
  }
};

/// Calls `take(node, weight)` for each node of a curved cell.
template <class AnyElement, class T, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_node_weight(const AnyElement& element,
                                                        const Vec3<T>& at, Take&& take) {
  using C = Constant<T>;
  if (element.count < element.size()) {
    return element.for_each_place(SerendipityNodes<T, Take>{element, at, take});
  }
  const bool has_bubble = element.type == CellType::biquadratic_triangle;
  const T bubble = has_bubble ? at.x * at.y * (T(1.0F) - at.x - at.y) : T(0.0F);
  const LagrangeWeights<T> weights(element, at);
  element.for_each_place([&](const Vec3<int>& place) {
    const int node = element.node_at(place);
    take(node, has_bubble ? weights[place] + C(node < 3 ? 3 : -12) * bubble : weights[place]);
  });
  if (has_bubble) take(6, C(27) * bubble);
}

/// Moves parametric coordinates into the reference shape.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> clamped_to_shape(const Vec3<T>& parametric, int simplex,
                                                       int dimension) {
  const Vec3<T> top{1.0F, dimension > 1 ? 1.0F : 0.0F, dimension > 2 ? 1.0F : 0.0F};
  const Vec3<T> at = lesser(greater(Vec3<T>{}, parametric), top);
  const T sum = at.x + at.y + (simplex == 3 ? at.z : T(0.0F));
  if (simplex == 0 || sum <= T(1.0F)) return at;
  return {at.x / sum, at.y / sum, simplex == 3 ? at.z / sum : at.z};
}

}  // namespace vtkm_lite::locators_detail
