#pragma once

// Points that are on a cell's boundary, as a mesh's own nodes are, or samples in its plane of
// symmetry. The filters cannot settle them, and the whole deciding test is slow. These readers
// extend the filters in double with shortcuts that give the deciding test's answer.

#include "locators/detail/predicates/classify.hpp"
#include "locators/detail/predicates/closest.hpp"

namespace vtkm_lite::locators_detail {

/// Whether the query is exactly one of the corners, which are relative to it.
template <int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_at_corner(CellType type,
                                                const Vec3<double> (&corners)[kCount], int count,
                                                Vec3<double>& parametric) {
  int found = -1;
  VTKM_LITE_UNROLL
  for (int k = kCount - 1; k >= 0; --k) {
    if (k < count && corners[k] == Vec3<double>{}) found = k;
  }
  if (found >= 0) parametric = vec_cast<double>(corner_place(type, found));
  return found >= 0;
}

/// For a mesh of tetrahedra. It runs the deciding test on just the faces that the filter doubts.
struct TouchingTetrahedron : CellReader<Shapes::tetrahedra, void> {
  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify(const MeshView& mesh, Id id,
                                                              Vec3<double> query, double,
                                                              Vec3<double>& parametric) {
    Id ids[4];
    corner_ids(mesh, id, ids);
    Vec3<double> corners[4];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) corners[k] = relative(mesh, ids[k], query);
    return classify_touching(corners, parametric);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Containment
  classify_touching(const Vec3<double> (&corners)[4], Vec3<double>& parametric) {
    if (is_at_corner(CellType::tetrahedron, corners, 4, parametric)) return Containment::inside;
    const Vec3<double> extent = extent_of(corners);
    const auto volumes = FaceVolumes<double>::of(corners);
    const double error = volume_error(extent, 0.0);
    const Containment containment = volumes.classify(error, parametric).containment();
    if (containment != Containment::unsure) return containment;

    const Strict slack = kSlack * largest(extent);
    VTKM_LITE_UNROLL
    for (int face = 0; face < 4; ++face) {
      const auto node = [face](int corner) { return TetrahedronFaces::node(face, corner); };
      if (absolute(volumes.w[6 - node(0) - node(1) - node(2)]) > error) continue;
      const Local last = strict(corners[node(2)]);
      const PatchPoint found =
          closest_on_triangle({strict(corners[node(0)]), strict(corners[node(1)]), last, last});
      if (!(found.distance2 <= slack * slack)) continue;
      const auto place = [&](int corner) {
        return vec_cast<double>(corner_place(CellType::tetrahedron, node(corner)));
      };
      const double u = found.u.value;
      parametric =
          (place(0) * (1 - u) + place(1) * u) * (1 - found.v.value) + place(2) * found.v.value;
      return Containment::inside;
    }
    // The query is beyond the slack of every face, so only rounding can leave a sign in doubt.
    const double rounding =
        0x1p-47 * extent.x * extent.y * extent.z + 0x1p-1000 * (1 + largest(extent));
    return volumes.classify(rounding, parametric).containment();
  }
};

/// For any mesh. Where the filter is unsure, its parametric coordinates may still be those of a
/// point of the cell that is well within the slack.
struct TouchingCell : CellReader<Shapes::all, void> {
  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify(const MeshView& mesh, Id id,
                                                              Vec3<double> query, double,
                                                              Vec3<double>& parametric) {
    const Cell cell = mesh.cell(id);
    if (is_curved(cell.type)) return classify_curved(mesh, id, query, parametric);
    if (is_polyhedral(cell.type)) return classify_polyhedral(mesh, cell, query, parametric);
    const Shape shape = shape_of(cell.type);
    if (shape.dimension < 1 || shape.varies) return Containment::unsure;
    Vec3<double> corners[8] = {};
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < shape.nodes) corners[k] = relative(mesh, cell.point_id(k), query);
    }
    if (cell.type == CellType::tetrahedron) {
      const Vec3<double> four[] = {corners[0], corners[1], corners[2], corners[3]};
      return TouchingTetrahedron::classify_touching(four, parametric);
    }
    if (is_at_corner(cell.type, corners, shape.nodes, parametric)) return Containment::inside;

    const Vec3<double> along = corners[1] - corners[0];
    parametric = {-dot(corners[0], along) / dot(along, along), 0, 0};  // The answer for a line.
    const Containment containment = classify_corners<true>(mesh, cell, query, 0.0, parametric);
    if (containment != Containment::unsure) return containment;
    parametric = clamped_to_shape(parametric, simplex_axes(cell.type), shape.dimension);
    Vec3<double> miss{};
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < shape.nodes) miss = miss + corners[k] * corner_weight(cell.type, k, parametric);
    }
    return max_norm(miss) <= kSlack / 4 * largest(extent_of(corners)) ? Containment::inside
                                                                      : Containment::unsure;
  }

 private:
  /// The filter works in float whatever the query, so the deciding test follows at once.
  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify_curved(const MeshView& mesh, Id id,
                                                                     Vec3<double> query,
                                                                     Vec3<double>& parametric) {
    if (CurvedCells::is_clearly_outside(mesh, id, query, 0.0)) return Containment::outside;
    const LocalCell local(mesh, id, query);
    const CellPoint found = CurvedClosest(local, local.slack).run();
    parametric = plain(found.parametric);
    return local.touches(found) ? Containment::inside : Containment::outside;
  }

  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify_polyhedral(const MeshView& mesh,
                                                                         const Cell& cell,
                                                                         Vec3<double> query,
                                                                         Vec3<double>& parametric) {
    const auto corner = [&](Id point) { return relative(mesh, point, query); };
    const Containment containment = classify_polyhedron(mesh, cell, query, 0.0, corner, parametric);
    if (containment != Containment::unsure) return containment;
    const LocalCell local(mesh, cell.id, query);
    const CellPoint found = closest_in_straight(local, local.slack);
    parametric = plain(found.parametric);
    return local.touches(found) ? Containment::inside : Containment::outside;
  }
};

}  // namespace vtkm_lite::locators_detail
