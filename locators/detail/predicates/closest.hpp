#pragma once

// The deciding test, which settles whatever the filters cannot. It finds the point of a cell that
// is closest to the query; the cell contains the query if that point is within `LocalCell::slack`.

#include "locators/detail/elements/inversion.hpp"
#include "locators/detail/predicates/curved_closest.hpp"
#include "locators/detail/predicates/parity.hpp"

namespace vtkm_lite::locators_detail {

/// Updates `best` with the nearest point of a linear cell's face, if that is within `limit`.
///
/// The patches of a flat concave face overlap outside its outline. If the query lies on such an
/// overlap, rounding would decide the ray parity, so `ray_origin` is set to a point just off it.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline void closest_on_face(const Surface& surface, Strict limit,
                                                            CellPoint& best, Local& ray_origin) {
  const LocalCell& cell = surface.owner;
  // The outline of a fan is tried first, so that a point on an edge is interpolated from that
  // edge's ends alone.
  for (int pass = surface.is_fan() ? 0 : 1; pass < 2 && !cell.touches(best); ++pass) {
    PatchPoint found{0.0, 0.0, best.distance2};
    int nearest = -1;
    for (int k = 0; k < surface.patch_count() && !(found.distance2 <= cell.slack * cell.slack);
         ++k) {
      const Patch patch = surface.patch(k);
      if (is_beyond(patch, lesser(limit, root(found.distance2)))) continue;
      const PatchPoint own = pass == 0 || surface.face.count < 3
                                 ? closest_on_segment(patch.a, patch.b)
                                 : closest_on_patch(patch);
      if (!(own.distance2 < found.distance2)) continue;
      found = own;
      nearest = k;
    }
    if (nearest < 0) continue;
    const Patch patch = surface.patch(nearest);
    // If the patches' nearest point is outside the outline, the face's is on it.
    if (pass == 1 && surface.is_outside_outline(patch.at(found.u, found.v))) {
      const Local normal = patch.normal();
      if (found.distance2 <= cell.slack * cell.slack && squared(normal) > 0.0) {
        ray_origin = normal * (4.0 * cell.slack / root(squared(normal)));
      }
      if (surface.is_fan()) continue;
      found = closest_on_edges(patch);
      if (!(found.distance2 < best.distance2)) continue;
    }
    const Local position = patch.at(found.u, found.v);
    best = {position, surface.parametric(nearest, found, position), found.distance2};
  }
}

/// Whether `at` is inside a linear solid, by the parity of a ray's crossings with its faces.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline bool encloses(const LocalCell& cell, const Local& at,
                                                     ParityRay ray = {}) {
  bool inside = false;
  for (int face = 0; face < face_count(cell.mesh, cell.cell); ++face) {
    const Surface surface(cell, face);
    for (int k = 0; k < surface.patch_count(); ++k) {
      const auto [a, b, c, d] = surface.patch(k);
      inside = inside != ray_crosses({ray(a - at), ray(b - at), ray(c - at), ray(d - at)});
    }
  }
  return inside;
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint closest_in_straight(const LocalCell& cell,
                                                                     Strict limit) {
  CellPoint best = nowhere();
  Local ray_origin{};
  for (int face = 0; face < face_count(cell.mesh, cell.cell) && !cell.touches(best); ++face) {
    closest_on_face(Surface(cell, face), limit, best, ray_origin);
  }
  if (cell.touches(best) || shape_of(cell.cell.type).dimension < 3 || !encloses(cell, ray_origin)) {
    return best;
  }
  if (is_polyhedral(cell.cell.type)) return {Local{}, cell.place_in_box(Local{}), 0.0};

  best = invert(cell);
  // Newton's method can stall beside a collapsed edge or face. The nearest point of the boundary
  // then gives the better parametric coordinates.
  for (int face = 0; face < face_count(cell.mesh, cell.cell) && !cell.touches(best); ++face) {
    closest_on_face(Surface(cell, face), kInfinity, best, ray_origin);
  }
  return {Local{}, best.parametric, 0.0};
}

/// The closest point of any cell. Its distance is zero if the cell contains the query. A distance
/// above `limit` may be overestimated, as faces beyond the limit are skipped.
template <bool kCurved>
VTKM_LITE_HD CellPoint closest_in_cell(const LocalCell& cell, double limit) {
  const Strict reach = greater(Strict(limit), cell.slack);
  CellPoint best = kCurved && is_curved(cell.cell.type) ? CurvedClosest(cell, reach).run()
                                                        : closest_in_straight(cell, reach);
  if (cell.touches(best)) best = {Local{}, best.parametric, 0.0};
  return best;
}

}  // namespace vtkm_lite::locators_detail
