#pragma once

// Which surface cell takes a point that lies just off it, as points do when they or the mesh were
// saved with six digits. This tolerance applies only along the normal, so it does not extend a
// surface beyond its edges.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/queries/cell_distance.hpp"

namespace vtkm_lite::locators_detail {

/// The point of a surface cell that is closest to the query.
struct SurfaceProjection {
  Hit<double> hit;
  double distance;  ///< Infinite if there is none.
  double allowed;   ///< The cell's tolerance along its normal.
  /// The part of the distance that is not along the normal, beyond what rounding explains. It is
  /// positive only where the point is beside the cell.
  double tangential;
  Local normal;

  [[nodiscard]] VTKM_LITE_HD bool precedes(const SurfaceProjection& other) const {
    return distance < other.distance || (distance == other.distance && hit.cell < other.hit.cell);
  }
};

VTKM_LITE_HD inline SurfaceProjection no_projection() {
  return {no_hit<double>(), kInfinity, 0, 0, {}};
}

/// Of the angle between two lines. Zero if either has no direction.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline double sine_between(const Local& a, const Local& b) {
  const auto unit = [](const Local& v) {
    const Local scaled = v * (1.0 / max_norm(v));
    return scaled * (1.0 / root(squared(scaled)));
  };
  return clamped(root(squared(cross(unit(a), unit(b)))).value, 0.0, 1.0);
}

VTKM_LITE_HD inline Local normal_at(const LocalCell& local, const Local& parametric) {
  const CellType type = local.cell.type;
  if (shape_of(type).varies) {
    const auto part = static_cast<int>(parametric.z.value);
    const bool fan = type == CellType::polygon;
    return Surface(local, fan ? 0 : part).patch(fan ? part : 0).normal();
  }
  // Evaluated slightly towards the centre, because a collapsed edge has no normal.
  const Tangents at = tangents_at(local, between(parametric, parametric_centre(type), 0x1p-20));
  return cross(at.along.x, at.along.y);
}

/// The largest sine between `normal` and that of any flat part of a polygon or a strip.
VTKM_LITE_HD inline double fold_within(const LocalCell& local, const Local& normal) {
  double sine = 0;
  for (int face = 0; face < face_count(local.mesh, local.cell); ++face) {
    const Surface surface(local, face);
    for (int k = 0; k < surface.patch_count(); ++k) {
      sine = greater(sine, sine_between(normal, surface.patch(k).normal()));
    }
  }
  return sine;
}

/// `step` is the tolerance in any direction, as a share of the cell's largest coordinate.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline SurfaceProjection project_onto(const LocatorState& state,
                                                                      const LocalCell& local,
                                                                      double limit, double step) {
  const CellPoint found = distance_to_cell<Shapes::all>(local, limit);
  const Strict distance = root(found.distance2);
  if (!(distance <= limit)) return no_projection();
  const Local normal = normal_at(local, found.parametric);
  // A cell without a normal is a line or a point, and everything is beside it.
  const double sine = max_norm(normal) > 0.0 ? sine_between(normal, found.position) : 1;
  const Strict rounding = distance * 0x1p-10 + Strict(step) * largest_coordinate(local.box);
  const double size = largest(local.box.high - local.box.low);
  return {{local.cell.id, plain(found.parametric)},
          distance.value,
          lesser(state.surface_tolerance, kSurfaceShareOfCell * size),
          (distance * sine - rounding).value,
          normal};
}

/// Finds the surface cell for a point that no cell holds within rounding. `traversal` is scratch.
///
/// If the point projects into the nearest cell, that cell takes it. Otherwise a second pass looks
/// for the nearest cell that it does project into. Failing that, it may be over a ridge, in the
/// wedge between two cells' normals, whose width is the distance times the sine of their angle.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Hit<double> surface_under(const LocatorState& state,
                                                                 Vec3<double> point, double step,
                                                                 Traversal& traversal) {
  SurfaceProjection nearest = no_projection();
  SurfaceProjection under = no_projection();
  double fold = 0;
  double limit = state.surface_tolerance;
  for (bool beside = false;; beside = true) {
    traversal.start(SearchRegion::around(point, limit));
    for (Id cell = state.next(traversal); cell != kEndOfTraversal; cell = state.next(traversal)) {
      if (cell < 0 || shape_of(state.mesh.type(cell)).dimension != 2) continue;
      const LocalCell local(state.mesh, cell, point);
      const SurfaceProjection projection = project_onto(state, local, limit, step);
      if (!projection.hit) continue;
      if (beside) {
        fold = greater(fold, shape_of(local.cell.type).varies
                                 ? fold_within(local, nearest.normal)
                                 : sine_between(nearest.normal, projection.normal));
        if (projection.tangential <= 0 && projection.distance <= projection.allowed &&
            projection.precedes(under))
          under = projection;
      } else if (projection.precedes(nearest)) {
        nearest = projection;
        limit = lesser(limit, projection.distance * (1 + 0x1p-20));
        traversal.region.limit = limit * limit;
      }
    }
    if (beside) break;
    if (!(nearest.distance <= nearest.allowed)) return no_hit<double>();
    if (nearest.tangential <= 0) return nearest.hit;
    limit = nearest.allowed;
  }
  if (under.hit) return under.hit;
  return nearest.tangential <= (Strict(nearest.distance) * fold).value ? nearest.hit
                                                                       : no_hit<double>();
}

}  // namespace vtkm_lite::locators_detail
