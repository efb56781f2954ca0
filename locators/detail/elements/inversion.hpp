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

  VTKM_LITE_HD VTKM_LITE_INLINE void add(const Local& node, const Dual& weight) {
    position = position + node * weight.value;
    along =
        along + Vec3<Local>{node * weight.slope.x, node * weight.slope.y, node * weight.slope.z};
  }
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline Tangents straight_tangents(const LocalCell& cell,
                                                                  const Local& parametric) {
  const Vec3<Dual> at = variables(parametric);
  Tangents sum{};
  for (int corner = 0; corner < cell.cell.count; ++corner) {
    sum.add(cell.node(corner), corner_weight(cell.cell.type, corner, at));
  }
  return sum;
}

/// The position is relative to `origin`.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Tangents curved_tangents(const MeshView& mesh,
                                                                const Cell& cell,
                                                                const Vec3<double>& origin,
                                                                const Local& parametric) {
  Tangents sum{};
  for_each_node_weight(Element::of(mesh, cell), variables(parametric),
                       [&](int node, const Dual& weight) {
                         sum.add(strict(mesh.point(cell.ids[node]) - origin), weight);
                       });
  return sum;
}

/// For any cell with a reference element.
VTKM_LITE_HD inline Tangents tangents_at(const LocalCell& cell, const Local& parametric) {
  return is_curved(cell.cell.type) ? curved_tangents(cell.mesh, cell.cell, cell.origin, parametric)
                                   : straight_tangents(cell, parametric);
}

VTKM_LITE_HD inline Vec3<Local> widened_rows(const CurvedRecord& record) {
  const auto wide = [](const Vec3<float>& row) { return strict(vec_cast<double>(row)); };
  return {wide(record.rows.x), wide(record.rows.y), wide(record.rows.z)};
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

VTKM_LITE_HD inline Local parametric_centre(CellType type) {
  const CellType linear = shape_of(type).linear;
  const int corners = shape_of(linear).nodes;
  if (linear == CellType::pyramid) return {0.5, 0.5, 0.25};
  Vec3<double> sum{};
  for (int corner = 0; corner < corners; ++corner) sum = sum + corner_parametric(linear, corner);
  return strict(sum) * (Strict(1.0) / corners);
}

/// Newton's method from `at`, within a linear solid. Returns the nearest point that it met.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint descend_towards_origin(const LocalCell& cell,
                                                                        Local at) {
  CellPoint best = nowhere();
  Strict last_move = 1.0;
  VTKM_LITE_NO_UNROLL
  for (int step = 0; step < 24; ++step) {
    const Tangents here = straight_tangents(cell, at);
    const Strict distance2 = squared(here.position);
    const bool improved = distance2 < best.distance2;
    if (improved) best = {here.position, at, distance2};
    if (last_move < (improved ? 0x1p-44 : 0x1p-26)) break;

    Local next = at - times(inverse_rows(here.along, 3), here.position);
    if (!is_finite(next)) next = between(at, parametric_centre(cell.cell.type), 0x1p-10);
    next = clamped_to_shape(next, simplex_axes(cell.cell.type), 3);
    last_move = max_norm(next - at);
    if (last_move == 0.0) break;
    at = next;
  }
  return best;
}

/// Takes parametric coordinates in a curved cell from the precision of float to that of double.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Vec3<double> refined_in_curved(const MeshView& mesh, Id id,
                                                                      Vec3<double> query,
                                                                      Vec3<double> parametric) {
  const Cell cell = mesh.cell(id);
  Local at = strict(parametric);
  for (int step = 0; step < 4; ++step) {
    const Tangents here = curved_tangents(mesh, cell, query, at);
    const Local move =
        times(inverse_rows(here.along, shape_of(cell.type).dimension), here.position);
    at = at - move;
    if (max_norm(move) < 0x1p-20) break;  // The error that remains is about its square.
  }
  return plain(at);
}

/// The parametric coordinates of the query in a linear solid. Starts from the centre and then,
/// until a start reaches the query, from near each corner. Returns the nearest point found.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint invert(const LocalCell& cell) {
  const Shape shape = shape_of(cell.cell.type);
  const Local centre = parametric_centre(cell.cell.type);
  CellPoint best = nowhere();
  for (int corner = -1; corner < shape.nodes && !cell.touches(best); ++corner) {
    const Local start =
        corner < 0 ? centre
                   : between(strict(corner_parametric(shape.linear, corner)), centre, 0.125);
    keep_nearer(best, descend_towards_origin(cell, start));
  }
  return best;
}

}  // namespace vtkm_lite::locators_detail
