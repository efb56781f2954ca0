#pragma once

// Points that are exactly on a cell's boundary, as a mesh's own nodes are, or samples in its plane
// of symmetry. The filters cannot settle them, and the deciding test is slow.

#include "locators/detail/predicates/classify.hpp"
#include "locators/faces.hpp"

namespace vtkm_lite::locators_detail {

/// A reader for any mesh that extends the filters with two exact cases: a point on an edge, and a
/// point in a face that lies in an axis plane. Both are inside.
struct TouchingCell : CellReader<Shapes::all, void> {
  using Filter = CellReader<Shapes::all, void>;

  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify(const MeshView& mesh, Id id,
                                                              const Vec3<double>& query,
                                                              double reach,
                                                              Vec3<double>& parametric) {
    const Containment containment = Filter::classify(mesh, id, query, reach, parametric);
    if (containment != Containment::unsure) return containment;
    const Cell cell = mesh.cell(id);
    const Shape shape = shape_of(cell.type);
    // A pyramid's apex has many parametric coordinates.
    if (shape.dimension < 1 || shape.varies || is_curved(cell.type) || is_polyhedral(cell.type) ||
        cell.type == CellType::pyramid) {
      return Containment::unsure;
    }
    Vec3<double> nodes[8] = {};
    VTKM_LITE_NO_UNROLL
    for (int k = 0; k < shape.nodes; ++k) nodes[k] = relative(mesh, cell.point_id(k), query);
    VTKM_LITE_NO_UNROLL
    for (int index = face_count(mesh, cell) - 1; index >= 0; --index) {
      if (touches(cell.type, face_of(mesh, cell, index), nodes, parametric))
        return Containment::inside;
    }
    return Containment::unsure;
  }

 private:
  VTKM_LITE_HD static bool touches(CellType type, const Face& face, const Vec3<double> (&nodes)[8],
                                   Vec3<double>& parametric) {
    const auto place = [&](int corner) { return node_parametric(type, face.node(corner)); };
    Vec3<double> corners[8] = {};
    VTKM_LITE_NO_UNROLL
    for (int from = face.count - 1, to = 0; to < face.count; from = to++) {
      const Vec3<double>& a = nodes[face.node(from)];
      const Vec3<double>& b = corners[to] = nodes[face.node(to)];
      const double length2 = dot(b - a, b - a);
      const Vec3<double> turn = cross(a, b);
      // Between these lengths nothing overflows, and a cross product that rounds or underflows to
      // zero puts the query within the slack of the edge.
      if (turn.x == 0 && turn.y == 0 && turn.z == 0 && dot(a, b) <= 0 && length2 > 1e-200 &&
          length2 < 1e200) {
        parametric = place(from) + (place(to) - place(from)) * (dot(a, a - b) / length2);
        return true;
      }
    }

    const Vec3<double> extent = extent_of(corners);
    if (face.count < 3 || (extent.x != 0 && extent.y != 0 && extent.z != 0)) return false;
    const Embedding flat =
        embed(shape_of(face.count == 3 ? CellType::triangle : CellType::quad), corners);
    Vec3<double> at{};
    if (!classify_hexahedron(corners, 0.0, at, flat).inside) return false;
    parametric =
        place(0) + (place(1) - place(0)) * at.x + (place(face.count - 1) - place(0)) * at.y;
    return true;
  }
};

}  // namespace vtkm_lite::locators_detail
