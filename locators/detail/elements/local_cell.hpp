#pragma once

// A cell and its faces in coordinates whose origin is the query point, which keeps their precision
// however far the mesh is from the world's origin.

#include "locators/detail/elements/patch.hpp"
#include "locators/detail/elements/records.hpp"
#include "locators/detail/elements/shape_functions.hpp"
#include "locators/faces.hpp"

namespace vtkm_lite::locators_detail {

/// A point of a cell, with its position relative to the query and its squared distance from it.
struct CellPoint {
  Local position;
  Local parametric;
  Strict distance2;
};

VTKM_LITE_HD inline CellPoint nowhere() { return {Local{}, Local{}, kInfinity}; }

VTKM_LITE_HD inline void keep_nearer(CellPoint& best, const CellPoint& other) {
  if (other.distance2 < best.distance2) best = other;
}

/// The box of a cell's nodes. It is empty if it has none, or if one is not finite.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Box node_box(const MeshView& mesh, const Cell& cell) {
  Box box = empty_box();
  double check = 0;
  const auto add = [&](Id id) {
    const Vec3<double> point = mesh.point(id);
    check += zero_if_finite(point);
    box = merged(box, point);
  };
  if (cell.type == CellType::polyhedron) {
    const Id end = mesh.face_offsets[mesh.cell_faces[cell.id + 1]];
    VTKM_LITE_NO_UNROLL
    for (Id at = mesh.face_offsets[mesh.cell_faces[cell.id]]; at < end; ++at) {
      add(mesh.face_connectivity[at]);
    }
  } else if (cell.type != CellType::empty) {
    VTKM_LITE_NO_UNROLL
    for (int node = 0; node < cell.count; ++node) add(cell.point_id(node));
  }
  return check == 0 ? box : empty_box();
}

/// Holds all of a cell. For a curved cell it may be larger than it need be.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Box bounding_box(const MeshView& mesh, const Cell& cell) {
  if (is_curved(cell.type)) return mesh.record<CurvedRecord>(cell.id).box();
  return is_polyhedral(cell.type) ? mesh.record<PolyhedronRecord>(cell.id).box
                                  : node_box(mesh, cell);
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline Box bounding_box(const MeshView& mesh, Id id) {
  return bounding_box(mesh, mesh.cell(id));
}

struct LocalCell {
  const MeshView& mesh;
  Cell cell;
  Vec3<double> origin;
  Box box;       ///< In world coordinates.
  Strict slack;  ///< A query within this distance of the cell counts as contained.

  VTKM_LITE_HD LocalCell(const MeshView& whole, Id id, const Vec3<double>& query)
      : mesh(whole),
        cell(whole.cell(id)),
        origin(query),
        box(bounding_box(whole, cell)),
        slack(kSlack * largest(greater(box.high - query, query - box.low))) {
    if (is_curved(cell.type)) slack = slack * whole.record<CurvedRecord>(id).slack;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local point(Id id) const {
    return strict(mesh.point(id) - origin);
  }

  [[nodiscard]] VTKM_LITE_HD Local node(int index) const { return point(cell.point_id(index)); }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local corner(const Face& face, int index) const {
    return point(face.point_id(cell, index));
  }

  [[nodiscard]] VTKM_LITE_HD bool touches(const CellPoint& point) const {
    return point.distance2 <= slack * slack;
  }

  /// Where a position lies in the box of the nodes: the parametric coordinates of a polyhedron.
  [[nodiscard]] VTKM_LITE_HD Local place_in_box(const Local& position) const {
    const Local offset = position - strict(box.low - origin);
    const Local size = strict(box.high - box.low);
    return {unit_clamped(offset.x / size.x), unit_clamped(offset.y / size.y),
            unit_clamped(offset.z / size.z)};
  }
};

/// Which corner of a face serves as corner 0 to 3 of its patch. A face with fewer than four corners
/// repeats some.
VTKM_LITE_HD inline int patch_corner(const Face& face, int corner) {
  return face.count == 2 && corner == 3 ? 0 : lesser(corner, face.count - 1);
}

/// A face as patches: itself if it has at most four corners, or else the fan about their mean.
struct Surface {
  const LocalCell& owner;
  int index;
  Face face;
  Local centre{};

  VTKM_LITE_HD VTKM_LITE_NOINLINE Surface(const LocalCell& cell, int face_index)
      : owner(cell), index(face_index), face(face_of(cell.mesh, cell.cell, face_index)) {
    if (!is_fan()) return;
    for (int k = 0; k < face.count; ++k) centre = centre + corner(k);
    centre = centre * (Strict(1.0) / face.count);
  }

  [[nodiscard]] VTKM_LITE_HD bool is_fan() const { return face.count > 4; }
  [[nodiscard]] VTKM_LITE_HD int patch_count() const { return is_fan() ? face.count : 1; }
  [[nodiscard]] VTKM_LITE_HD Local corner(int k) const {
    return owner.corner(face, k == face.count ? 0 : k);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Patch patch(int k) const {
    if (is_fan()) return {corner(k), corner(k + 1), centre, centre};
    return {corner(0), corner(patch_corner(face, 1)), corner(patch_corner(face, 2)),
            corner(patch_corner(face, 3))};
  }

  /// The parametric coordinates of the patch's corners, for a cell with a reference element.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Patch parametric_patch() const {
    const auto place = [this](int k) {
      return strict(corner_parametric(owner.cell.type, face.node(patch_corner(face, k))));
    };
    Patch patch{place(0), place(1), place(2), place(3)};
    if (shape_of(owner.cell.type).linear == CellType::pyramid && face.count == 3) {
      patch.c = {patch.b.x, patch.b.y, 1.0};
      patch.d = {patch.a.x, patch.a.y, 1.0};
    }
    return patch;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local parametric(int k, const PatchPoint& at,
                                                                 const Local& position) const {
    if (is_polyhedral(owner.cell.type)) return owner.place_in_box(position);
    if (!shape_of(owner.cell.type).varies) return parametric_patch().at(at.u, at.v);
    if (face.count < 3) return {face.count == 2 ? at.u : 0.0, 0.0, index};
    return {at.u * (1.0 - at.v), at.v, is_fan() ? k : index};
  }

  /// Whether a point of a patch is outside the face's outline. That happens in a flat, concave
  /// face, whose patches fold over the notch.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE bool is_outside_outline(
      const Local& position) const {
    if (face.count < 4) return false;
    const Local first = corner(0);
    Local normal{};
    Local across{};
    for (int k = 1; k < face.count; ++k) {
      const Local spoke = corner(k) - first;
      normal = normal + cross(spoke, corner(k + 1) - first);
      if (squared(spoke) > squared(across)) across = spoke;
    }
    const Strict flat_limit = 1e-4 * squared(normal) / root(squared(across));
    const Local up = cross(normal, across);
    bool outside = true;
    Local from = first - position;
    for (int k = 1; k <= face.count; ++k) {
      const Local to = corner(k) - position;
      if (!(absolute(dot(to - from, normal)) < flat_limit)) return false;
      const bool rises = dot(to, up) > 0.0;
      if (rises != (dot(from, up) > 0.0) && rises == (dot(cross(from, to), normal) > 0.0)) {
        outside = !outside;
      }
      from = to;
    }
    return outside;
  }
};

}  // namespace vtkm_lite::locators_detail
