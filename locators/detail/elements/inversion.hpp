#pragma once

// From a position back to parametric coordinates, by Newton's method on the shape functions.

#include "locators/detail/elements/local_cell.hpp"

namespace vtkm_lite::locators_detail {

/// A position, and its derivative by each parametric coordinate.
struct Tangents {
  Local position;
  Vec3<Local> along;

  [[nodiscard]] VTKM_LITE_HD Local towards(const Local& direction) const {
    return along.x * direction.x + along.y * direction.y + along.z * direction.z;
  }
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline Tangents tangents_at(const LocalCell& cell,
                                                            const Local& parametric) {
  const Vec3<Dual> at = variables(parametric);
  Tangents sum{};
  for (int index = 0; index < cell.cell.count; ++index) {
    const Dual weight = node_weight(cell.cell.type, index, at);
    const Local node = cell.node(index);
    sum.position = sum.position + node * weight.value;
    sum.along = sum.along +
                Vec3<Local>{node * weight.slope.x, node * weight.slope.y, node * weight.slope.z};
  }
  return sum;
}

/// The rows of the pseudo-inverse of the first `count` columns. Not finite if they are dependent.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Vec3<Local> inverse_rows(const Vec3<Local>& columns,
                                                                int count) {
  const auto& [a, b, c] = columns;
  if (count == 0) return {};
  if (count == 1) return {a * (1.0 / squared(a)), {}, {}};
  const Local normal = cross(a, b);
  const Local third = count == 2 ? normal : c;
  const Strict scale = 1.0 / dot(normal, third);
  return {cross(b, third) * scale, cross(third, a) * scale, count == 2 ? Local{} : normal * scale};
}

VTKM_LITE_HD inline Local clamped_to_cell(CellType type, const Local& parametric) {
  const Local at{unit_clamped(parametric.x), unit_clamped(parametric.y),
                 unit_clamped(parametric.z)};
  const int simplex = simplex_axes(shape_of(type).linear);
  const Strict sum = at.x + at.y + (simplex == 3 ? at.z : 0.0);
  if (simplex == 0 || sum <= 1.0) return at;
  return {at.x / sum, at.y / sum, simplex == 3 ? at.z / sum : at.z};
}

VTKM_LITE_HD inline Local parametric_centre(CellType type) {
  const CellType linear = shape_of(type).linear;
  const int corners = shape_of(linear).nodes;
  if (linear == CellType::pyramid) return {0.5, 0.5, 0.25};
  Vec3<double> sum{};
  for (int corner = 0; corner < corners; ++corner) sum = sum + node_parametric(linear, corner);
  return strict(sum) * (Strict(1.0) / corners);
}

/// Minimises the distance to the query by Gauss-Newton steps from `at`, along the first `count`
/// parametric `directions` and within the cell. One direction searches an edge, two a face.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint descend_towards_origin(
    const LocalCell& cell, Local at, const Vec3<Local>& directions, int count) {
  CellPoint best = nowhere();
  Strict last_move = 1.0;
  VTKM_LITE_NO_UNROLL
  for (int step = 0; step < (count == 3 ? 24 : 48); ++step) {
    const Tangents here = tangents_at(cell, at);
    const Strict distance2 = squared(here.position);
    const bool improved = distance2 < best.distance2;
    if (improved) best = {here.position, at, distance2};
    if (last_move < (improved ? 0x1p-44 : 0x1p-26)) break;

    Local next = between(best.parametric, at, 0.5);
    // A full step overshoots where a curved face or edge is far from the origin.
    if (improved || count == 3) {
      const Vec3<Local> rows = inverse_rows(
          {here.towards(directions.x), here.towards(directions.y), here.towards(directions.z)},
          count);
      next = at - Tangents{{}, directions}.towards({dot(rows.x, here.position),
                                                    dot(rows.y, here.position),
                                                    dot(rows.z, here.position)});
      if (!is_finite(next)) next = between(at, parametric_centre(cell.cell.type), 0x1p-10);
      next = clamped_to_cell(cell.cell.type, next);
    }
    last_move = max_norm(next - at);
    if (last_move == 0.0) break;
    at = next;
  }
  return best;
}

/// The parametric coordinates of the query. Starts from the centre and then, until a start reaches
/// the query, from near each corner. Returns the nearest point found.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint invert(const LocalCell& cell) {
  const Shape shape = shape_of(cell.cell.type);
  const Local centre = parametric_centre(cell.cell.type);
  const Vec3<Local> axes{{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
  CellPoint best = nowhere();
  for (int corner = -1; corner < shape_of(shape.linear).nodes && !cell.touches(best); ++corner) {
    const Local start =
        corner < 0 ? centre : between(strict(node_parametric(shape.linear, corner)), centre, 0.125);
    keep_nearer(best, descend_towards_origin(cell, start, axes, shape.dimension));
  }
  return best;
}

}  // namespace vtkm_lite::locators_detail
