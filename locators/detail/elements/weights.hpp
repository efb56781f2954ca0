#pragma once

// The weight of each point of a cell at given parametric coordinates, and the weights' gradients.
// A point may be reported more than once; its weights then add up.

#include "locators/detail/elements/inversion.hpp"
#include "locators/detail/elements/polyhedral_weights.hpp"
#include "locators/results.hpp"
#include "locators/weighting.hpp"

namespace vtkm_lite::locators_detail {

/// Calls `take(point id, weight)` for a poly-vertex, a poly-line, a strip or a polygon. The third
/// parametric coordinate selects one of its parts.
template <class T, class Take>
VTKM_LITE_HD void for_each_part_weight(const MeshView& mesh, const Cell& cell, double selector,
                                       const Vec3<T>& at, Take&& take) {
  const bool fan = cell.type == CellType::polygon;
  const int part =
      static_cast<int>(clamped(selector, 0.0, (fan ? cell.count : face_count(mesh, cell)) - 1.0));
  const Face face = face_of(mesh, cell, fan ? 0 : part);
  const Vec3<T> run{T(1.0F) - at.x - at.y, at.x, at.y};
  // A triangle of a fan has two corners, and the mean of all.
  for (int k = fan ? -face.count : 0; k < (fan ? 2 : face.count); ++k) {
    const int corner = k < 0 ? k + face.count : (fan ? (part + k) % face.count : k);
    take(face.point_id(cell, corner),
         k < 0 ? (1 / static_cast<Constant<T>>(face.count)) * at.y : run[k]);
  }
}

/// Calls `take(point id, weight)`, where `at` is `parametric` in the type of the weights. Without
/// `kRecorded`, it has no code for curved and polyhedral cells. With `kUnrolled`, it has more for
/// the commonest curved ones, and is slow to compile.
template <bool kRecorded = true, bool kUnrolled = false, class T, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_weight(const MeshView& mesh, const Cell& cell,
                                                   const Vec3<double>& parametric,
                                                   const Vec3<T>& at, Take&& take) {
  if constexpr (kRecorded) {
    if (is_polyhedral(cell.type))
      return for_each_polyhedral_weight<T>(mesh, cell, parametric, take);
    if (is_curved(cell.type)) {
      const auto of_node = [&](int node, const T& weight) { take(cell.ids[node], weight); };
      if constexpr (!kUnrolled) {
        return for_each_node_weight(Element::of(mesh, cell), at, of_node);
      } else {
        return with_element(
            mesh, cell, [&](const auto& element) { for_each_node_weight(element, at, of_node); });
      }
    }
  }
  if (shape_of(cell.type).varies) return for_each_part_weight(mesh, cell, parametric.z, at, take);
  if constexpr (!std::is_floating_point_v<T>) {
    for (int k = 0; k < cell.count; ++k) take(cell.point_id(k), corner_weight(cell.type, k, at));
  } else {
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < cell.count) take(cell.point_id(k), corner_weight(cell.type, k, at));
    }
  }
}

/// Calls `take(point id, weight)`, for the cells that `Reader` is compiled for.
template <class Reader, bool kUnrolled = false, class Real, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_value_weight(const MeshView& mesh, const Hit<Real>& hit,
                                                         Take&& take) {
  if constexpr (Reader::kOneShape) {
    constexpr CellType kType = Reader::kCorners == 4 ? CellType::tetrahedron : CellType::hexahedron;
    Id ids[Reader::kCorners];
    Reader::corner_ids(mesh, hit.cell, ids);
    VTKM_LITE_UNROLL
    for (int k = 0; k < Reader::kCorners; ++k)
      take(ids[k], corner_weight(kType, k, hit.parametric));
  } else {
    for_each_weight<Reader::kRecorded, kUnrolled>(
        mesh, mesh.cell(hit.cell), vec_cast<double>(hit.parametric), hit.parametric, take);
  }
}

/// Turns derivatives by the parametric coordinates into gradients, at one place in a cell.
struct GradientFrame {
  Vec3<double> parametric;
  Vec3<Local> rows;
};

template <bool kRecorded>
VTKM_LITE_HD VTKM_LITE_NOINLINE GradientFrame gradient_frame(const MeshView& mesh, const Cell& cell,
                                                             Vec3<double> parametric) {
  const Vec3<double> origin = mesh.point(cell.point_id(0));
  const Shape shape = shape_of(cell.type);
  for (bool moved = false;; moved = true) {
    Vec3<Local> along{};
    for_each_weight<kRecorded>(mesh, cell, parametric, variables(strict(parametric)),
                               [&](Id point, const Dual& weight) {
                                 const Local node = strict(mesh.point(point) - origin);
                                 for (int k = 0; k < 3; ++k)
                                   along[k] = along[k] + node * weight.slope[k];
                               });
    const Vec3<Local> rows = inverse_rows(along, shape.dimension);
    const bool regular = is_finite(rows.x + rows.y + rows.z);
    if (regular || moved || shape.varies || is_polyhedral(cell.type)) return {parametric, rows};
    // At an apex or a collapsed edge the gradient is that of the limit from inside.
    parametric = plain(between(strict(parametric), parametric_centre(cell.type), 0x1p-20));
  }
}

/// Calls `take(point id, gradient of its weight, its largest parametric derivative)`. In a
/// surface or a line the gradient is tangential.
template <bool kRecorded = true, class Take>
VTKM_LITE_HD void for_each_gradient_weight(const MeshView& mesh, const Hit<double>& hit,
                                           Take&& take) {
  const Cell cell = mesh.cell(hit.cell);
  const GradientFrame frame = gradient_frame<kRecorded>(mesh, cell, hit.parametric);
  for_each_weight<kRecorded>(mesh, cell, frame.parametric, variables(strict(frame.parametric)),
                             [&](Id point, const Dual& weight) {
                               take(point, plain(Tangents{{}, frame.rows}.towards(weight.slope)),
                                    max_norm(weight.slope).value);
                             });
}

/// The point of the hit's cell that is nearest to the hit; of several, the lowest id.
template <bool kRecorded = true>
VTKM_LITE_HD VTKM_LITE_NOINLINE Id nearest_node_to(const MeshView& mesh, const Hit<double>& hit) {
  const Cell cell = mesh.cell(hit.cell);
  const Vec3<double> origin = mesh.point(cell.point_id(0));
  Local position{};
  for_each_weight<kRecorded>(mesh, cell, hit.parametric, strict(hit.parametric),
                             [&](Id point, Strict weight) {
                               position = position + strict(mesh.point(point) - origin) * weight;
                             });
  Id best = -1;
  Strict best_distance2 = kInfinity;
  for (int node = 0; node < cell.count; ++node) {
    const Id point = cell.point_id(node);
    const Strict distance2 = squared(strict(mesh.point(point) - origin) - position);
    if (distance2 < best_distance2 || (distance2 == best_distance2 && point < best)) {
      best = point;
      best_distance2 = distance2;
    }
  }
  return best;
}

}  // namespace vtkm_lite::locators_detail
