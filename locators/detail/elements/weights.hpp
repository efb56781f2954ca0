#pragma once

// The weight of each point of a cell at given parametric coordinates, and the weights' gradients.
// A point may be reported more than once; its weights then add up.

#include "locators/detail/elements/inversion.hpp"
#include "locators/detail/predicates/classify.hpp"
#include "locators/weighting.hpp"

namespace vtkm_lite::locators_detail {

/// One of the tetrahedra into which a polyhedron is divided: it joins the mean of the cell's nodes,
/// the mean of a face and an edge of that face. Interpolation is linear in each, and so exact for
/// linear fields.
struct Sector {
  int face;
  int edge;
  Vec3<Dual> weights;  ///< Of the face's mean and the edge's two ends.
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline Sector sector_at(const MeshView& mesh, const Cell& cell,
                                                        const Vec3<double>& parametric) {
  const LocalCell local(mesh, cell.id, mesh.point(cell.point_id(0)));
  const Local size = strict(local.box.high - local.box.low);
  const auto stretched = [&size](const Local& v) {
    return Local{v.x * size.x, v.y * size.y, v.z * size.z};
  };
  Local mean{};
  for (int node = 0; node < cell.count; ++node) mean = mean + local.node(node);
  mean = mean * (Strict(1.0) / cell.count);
  const Local offset = strict(local.box.low - local.origin) + stretched(strict(parametric)) - mean;

  Sector best{0, 0, {0.0, 0.0, 0.0}};
  Strict best_score = -kInfinity;
  for (int index = 0; index < face_count(mesh, cell); ++index) {
    const Surface surface(local, index);
    Local centre{};
    for (int k = 0; k < surface.face.count; ++k) centre = centre + surface.corner(k);
    centre = centre * (Strict(1.0) / surface.face.count) - mean;
    for (int k = 0; k < surface.face.count; ++k) {
      const Vec3<Local> rows =
          inverse_rows({centre, surface.corner(k) - mean, surface.corner(k + 1) - mean}, 3);
      const Local w{dot(rows.x, offset), dot(rows.y, offset), dot(rows.z, offset)};
      const Strict inner = 1.0 - w.x - w.y - w.z;
      const Strict least = lesser(lesser(w.x, w.y), lesser(w.z, inner));
      // Sectors of a concave cell overlap. Of those that hold the point, the one whose edge is
      // nearest wins, so that values on the boundary come from the boundary.
      const Strict score = least < -1e-6 ? least : 1.0 + w.y + w.z - inner;
      const bool flat = !(largest(Local{max_norm(stretched(rows.x)), max_norm(stretched(rows.y)),
                                        max_norm(stretched(rows.z))}) < 1e9);
      if (flat || !is_finite(w) || !(score > best_score)) continue;
      best_score = score;
      best = {
          index, k, {{w.x, stretched(rows.x)}, {w.y, stretched(rows.y)}, {w.z, stretched(rows.z)}}};
    }
  }
  return best;
}

/// Calls `take(point id, weight)`, with weights of the type of `at`'s members.
template <class T, class Take>
VTKM_LITE_HD void for_each_weight(const MeshView& mesh, const Cell& cell,
                                  const Vec3<double>& parametric, const Vec3<T>& at, Take&& take) {
  const auto as_weight = [](const Dual& weight) -> T {
    if constexpr (std::is_same_v<T, Dual>) {
      return weight;
    } else {
      return weight.value;
    }
  };
  // Without shape functions, the weight is divided among the mean of all nodes, the mean of one
  // face and a run of that face's corners.
  T cell_share = 0.0;
  T face_share = 0.0;
  Vec3<T> run{1.0 - at.x - at.y, at.x, at.y};
  Face face{};
  int run_start = 0;
  int run_length = 0;
  const bool fixed = !is_polyhedral(cell.type) && !shape_of(cell.type).varies;
  if (is_polyhedral(cell.type)) {
    const Sector sector = sector_at(mesh, cell, parametric);
    face = face_of(mesh, cell, sector.face);
    face_share = as_weight(sector.weights.x);
    run = {as_weight(sector.weights.y), as_weight(sector.weights.z), 0.0};
    cell_share = 1.0 - face_share - run.x - run.y;
    run_start = sector.edge;
    run_length = 2;
  } else if (!fixed) {
    const bool fan = cell.type == CellType::polygon;
    const int parts = fan ? cell.count : face_count(mesh, cell);
    const int part = static_cast<int>(clamped(parametric.z, 0.0, parts - 1.0));
    face = face_of(mesh, cell, fan ? 0 : part);
    face_share = at.y;
    run_start = fan ? part : 0;
    run_length = fan ? 2 : face.count;
  }
  const int nodes = fixed || is_polyhedral(cell.type) ? cell.count : 0;
  const int mean_corners = is_polyhedral(cell.type) || face.count > 4 ? face.count : 0;
  // One loop with a single call site, because `take` is the user's code and is inlined at each.
  for (int k = 0; k < nodes + mean_corners + run_length; ++k) {
    const int corner = k - nodes;
    const int in_run = corner - mean_corners;
    T weight = 0.0;
    if (corner < 0) {
      weight = fixed ? node_weight(cell.type, k, at) : (1.0 / cell.count) * cell_share;
    } else {
      weight = in_run < 0 ? (1.0 / face.count) * face_share : run[in_run];
    }
    take(corner < 0 ? cell.point_id(k)
                    : face.point_id(cell, in_run < 0 ? corner : (run_start + in_run) % face.count),
         weight);
  }
}

/// Calls `take(point id, weight)`, quickly for tetrahedra and hexahedra.
template <class Reader, class Real, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_value_weight(const MeshView& mesh, const Hit<Real>& hit,
                                                         Take&& take) {
  const Vec3<Real> high = hit.parametric;
  const Vec3<Real> low = splat<Real>(1) - high;
  const auto linear_weight = [&](bool tetrahedron, int k) {
    if (tetrahedron) return k == 0 ? low.x - high.y - high.z : high[k - 1];
    return ((k + 1) % 4 < 2 ? low.x : high.x) * (k % 4 < 2 ? low.y : high.y) *
           (k < 4 ? low.z : high.z);
  };
  if constexpr (Reader::kOneShape) {
    Id ids[Reader::kCorners];
    Reader::corner_ids(mesh, hit.cell, ids);
    VTKM_LITE_UNROLL
    for (int k = 0; k < Reader::kCorners; ++k)
      take(ids[k], linear_weight(Reader::kCorners == 4, k));
  } else {
    const Cell cell = mesh.cell(hit.cell);
    const bool tetrahedron = cell.type == CellType::tetrahedron;
    if (tetrahedron || cell.type == CellType::hexahedron || cell.type == CellType::quad) {
      VTKM_LITE_UNROLL
      for (int k = 0; k < 8; ++k) {
        if (k < cell.count) take(cell.point_id(k), linear_weight(tetrahedron, k));
      }
      return;
    }
    const Vec3<double> at = vec_cast<double>(high);
    for_each_weight(mesh, cell, at, strict(at), [&take](Id point, Strict weight) {
      take(point, static_cast<Real>(weight.value));
    });
  }
}

/// Turns derivatives by the parametric coordinates into gradients, at one place in a cell.
struct GradientFrame {
  Vec3<double> parametric;
  Vec3<Local> rows;
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline GradientFrame gradient_frame(const MeshView& mesh,
                                                                    const Cell& cell,
                                                                    Vec3<double> parametric) {
  const Vec3<double> origin = mesh.point(cell.point_id(0));
  const Shape shape = shape_of(cell.type);
  for (bool moved = false;; moved = true) {
    Vec3<Local> along{};
    for_each_weight(mesh, cell, parametric, variables(strict(parametric)),
                    [&](Id point, const Dual& weight) {
                      const Local node = strict(mesh.point(point) - origin);
                      for (int k = 0; k < 3; ++k) along[k] = along[k] + node * weight.slope[k];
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
template <class Take>
VTKM_LITE_HD void for_each_gradient_weight(const MeshView& mesh, const Hit<double>& hit,
                                           Take&& take) {
  const Cell cell = mesh.cell(hit.cell);
  const GradientFrame frame = gradient_frame(mesh, cell, hit.parametric);
  for_each_weight(mesh, cell, frame.parametric, variables(strict(frame.parametric)),
                  [&](Id point, const Dual& weight) {
                    take(point, plain(Tangents{{}, frame.rows}.towards(weight.slope)),
                         max_norm(weight.slope).value);
                  });
}

/// The point of the hit's cell that is nearest to the hit; of several, the lowest id.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Id nearest_node_to(const MeshView& mesh,
                                                          const Hit<double>& hit) {
  const Cell cell = mesh.cell(hit.cell);
  const Vec3<double> origin = mesh.point(cell.point_id(0));
  Local position{};
  for_each_weight(mesh, cell, hit.parametric, strict(hit.parametric), [&](Id point, Strict weight) {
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
