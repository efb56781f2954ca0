#pragma once

// VTK's shape functions, for any number type. With `Dual` they give their derivatives too.

#include "locators/detail/predicates/strict.hpp"
#include "locators/shape.hpp"

namespace vtkm_lite::locators_detail {

/// A value and its derivatives by the three parametric coordinates.
struct Dual {
  Strict value;
  Local slope;

  VTKM_LITE_HD Dual(double constant) : value(constant), slope{} {}
  VTKM_LITE_HD Dual(Strict number, const Local& derivatives) : value(number), slope(derivatives) {}

  VTKM_LITE_HD friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }
  VTKM_LITE_HD friend Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.slope - b.slope};
  }
  VTKM_LITE_HD friend Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.slope * b.value + b.slope * a.value};
  }
  VTKM_LITE_HD friend Dual operator*(double factor, const Dual& a) {
    return {a.value * factor, a.slope * Strict(factor)};
  }
};

VTKM_LITE_HD inline Vec3<Dual> variables(const Local& at) {
  return {{at.x, {1.0, 0.0, 0.0}}, {at.y, {0.0, 1.0, 0.0}}, {at.z, {0.0, 0.0, 1.0}}};
}

/// A node's factor along one axis, where `place` is twice its coordinate: linear for an end node (0
/// or 2), and a parabola for a middle one (1).
template <class T>
VTKM_LITE_HD T axis_weight(const T& t, int place) {
  if (place == 1) return 4.0 * (t * (1.0 - t));
  return place == 0 ? 1.0 - t : t;
}

/// The shape function of `node`, for a type with a fixed number of nodes.
///
/// A linear shape function is a product of factors: one for each barycentric coordinate of the
/// simplex part, and one for each other axis. A middle node's factor is a parabola. In a quadratic
/// direction, an end node's factor f is multiplied by 2f - 1. Serendipity types instead multiply
/// their corners once, by 1 plus the sum of 2f - 2 over the directions.
template <class T>
VTKM_LITE_HD VTKM_LITE_NOINLINE T node_weight(CellType type, int node, const Vec3<T>& at) {
  using C = CellType;
  const Shape shape = shape_of(type);
  const bool curved = is_curved(type);
  if (shape.linear == C::pyramid && node == 4) return curved ? at.z * (2.0 * at.z - 1.0) : at.z;
  const Vec3<int> place = node_place(type, node);
  const int simplex = simplex_axes(shape.linear);

  // Directions below `shared` form the serendipity term; from `straight` on they are linear.
  int shared = type == C::biquadratic_quadratic_hexahedron ? 2 : 0;
  if (type == C::quadratic_quad || type == C::quadratic_hexahedron || type == C::quadratic_wedge ||
      type == C::quadratic_pyramid) {
    shared = 3;
  }
  int straight = curved ? 3 : 0;
  if (type == C::quadratic_linear_quad || type == C::quadratic_linear_wedge) {
    straight = shape.dimension - 1;
  }

  T weight = 1.0;
  T shared_term = 1.0;
  bool is_corner = true;
  T rest = 1.0;
  int rest_place = 2;
  // With a simplex part, the last round is its remaining barycentric coordinate.
  VTKM_LITE_NO_UNROLL
  for (int round = 0; round < shape.dimension + (simplex > 0 ? 1 : 0); ++round) {
    const int axis = round < shape.dimension ? round : 0;
    const int where = round < shape.dimension ? place[axis] : rest_place;
    T factor = round < shape.dimension ? at[axis] : rest;
    if (axis < simplex) {
      rest = rest - factor;
      rest_place -= where;
      if (where <= 0) continue;
      if (where == 1) factor = 2.0 * factor;
    } else {
      factor = axis_weight(factor, where);
    }
    weight = weight * factor;
    if (axis < shared) {
      is_corner = is_corner && where != 1;
      shared_term = shared_term + (2.0 * factor - 2.0);
    } else if (axis < straight && where != 1) {
      weight = weight * (2.0 * factor - 1.0);
    }
  }
  if (type == C::biquadratic_triangle) {
    const T bubble = at.x * at.y * (1.0 - at.x - at.y);
    return node == 6 ? 27.0 * bubble : weight + (node < 3 ? 3.0 : -12.0) * bubble;
  }
  return shared > 0 && is_corner ? weight * shared_term : weight;
}

}  // namespace vtkm_lite::locators_detail
