#pragma once

// Turns a face of a solid into a surface cell that faces outwards.

#include "locators/element.hpp"
#include "locators/face_winding.hpp"
#include "locators/orientation.hpp"
#include "vtkm_lite/filters/detail/topology/sides.hpp"

namespace vtkm_lite::detail {

/// Twelve times the volume that its bilinear faces enclose.
VTKM_LITE_HD inline double hexahedron_volume(const MeshView& mesh, const Cell& cell) {
  Vec3<double> p[8];
  for (int k = 0; k < 8; ++k) p[k] = mesh.point(cell.point_id(k));
  const Vec3<double> to_last[] = {p[6] - p[1], p[6] - p[3], p[6] - p[4]};
  const Vec3<double> from_first[] = {p[7] - p[0], p[5] - p[0], p[2] - p[0]};
  return dot(to_last[0] + from_first[0], cross(to_last[1], from_first[2])) +
         dot(from_first[0], cross(to_last[1] + from_first[1], to_last[2])) +
         dot(to_last[0], cross(from_first[1], to_last[2] + from_first[2]));
}

/// Whether a solid's faces, flipped as marked, enclose a negative volume. `marks` may be null.
VTKM_LITE_HD inline bool is_inside_out(const MeshView& mesh, const Cell& cell,
                                       const std::uint8_t* marks) {
  if (cell.type == CellType::hexahedron) return hexahedron_volume(mesh, cell) < 0;
  if (is_curved(cell.type)) return is_mirrored(mesh, cell);
  const Vec3<double> origin = mesh.point(cell.point_id(0));
  double volume = 0;
  for (int index = 0; index < face_count(mesh, cell); ++index) {
    const Face face = face_of(mesh, cell, index);
    Vec3<double> sum{};
    Vec3<double> area{};
    Vec3<double> last = mesh.point(face.point_id(cell, face.count - 1)) - origin;
    for (int k = 0; k < face.count; ++k) {
      const Vec3<double> corner = mesh.point(face.point_id(cell, k)) - origin;
      sum = sum + corner;
      area = area + cross(last, corner);
      last = corner;
    }
    const bool flipped = marks != nullptr && (marks[index] & kFlippedFace) != 0;
    volume += dot(sum, area) / (flipped ? -face.count : face.count);
  }
  return volume < 0;
}

/// The nodes of a curved cell's face, as a lattice of its own.
class FaceLattice {
 public:
  /// The face runs from corner `origin` towards `along` and `across`.
  VTKM_LITE_HD FaceLattice(const Element& cell, int corners, int origin, int along, int across)
      : cell_(cell), origin_(place_of(origin)) {
    const Vec3<int> u = place_of(along) - origin_;
    const Vec3<int> v = place_of(across) - origin_;
    const int p = steps_in(u);
    const int q = steps_in(v);
    u_ = {u.x / p, u.y / p, u.z / p};
    v_ = {v.x / q, v.y / q, v.z / q};
    const CellType linear = corners == 3 ? CellType::triangle : CellType::quad;
    face = {{{p, q, 0}, simplex_axes(linear)}, linear, linear, 0};
  }

  Element face{};

  /// The cell's node at a place of the face. It is the cell's count or more if there is none.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE int node_at(const Vec3<int>& place) const {
    return cell_.node_at(origin_ + u_ * place.x + v_ * place.y);
  }

 private:
  /// Along an edge, whose moving indices all change by as much.
  VTKM_LITE_HD static int steps_in(const Vec3<int>& edge) {
    const int change = edge.x != 0 ? edge.x : (edge.y != 0 ? edge.y : edge.z);
    return change < 0 ? -change : change;
  }

  [[nodiscard]] VTKM_LITE_HD Vec3<int> place_of(int corner) const {
    const Vec3<int> at = corner_place(cell_.linear, corner);
    return {at.x * cell_.order.x, at.y * cell_.order.y, at.z * cell_.order.z};
  }

  const Element& cell_;
  Vec3<int> origin_;
  Vec3<int> u_{};
  Vec3<int> v_{};
};

/// Calls `take(node)` along an edge of a curved cell, from one corner up to but not including the
/// other.
template <class Take>
VTKM_LITE_HD void for_each_edge_node(const Element& element, int from, int to, const Take& take) {
  Vec3<int> start = corner_place(element.linear, from);
  Vec3<int> end = corner_place(element.linear, to);
  // A pyramid's apex is above each corner of its base.
  if (element.linear == CellType::pyramid && from == 4) start = {end.x, end.y, 1};
  if (element.linear == CellType::pyramid && to == 4) end = {start.x, start.y, 1};
  const int steps = element.order[start.x != end.x ? 0 : (start.y != end.y ? 1 : 2)];
  const Vec3<int> first{start.x * element.order.x, start.y * element.order.y,
                        start.z * element.order.z};
  take(from);
  for (int step = 1; step < steps; ++step) take(element.node_at(first + (end - start) * step));
}

/// Counts the points of a new cell, and writes them unless `ids` is null.
struct CellWriter {
  Id* ids;
  int count = 0;
  CellType type = CellType::empty;
  Vec3<int> order{};  ///< Of a curved cell.

  VTKM_LITE_HD void add(Id point) {
    if (ids != nullptr) ids[count] = point;
    ++count;
  }

  VTKM_LITE_HD void copy(const MeshView& mesh, const Cell& cell) {
    if (is_lagrange(cell.type)) order = Element::of(mesh, cell).order;
    for (int node = 0; node < cell.count; ++node) add(cell.point_id(node));
    type = cell.type;
  }

  /// Writes a face of `cell`. A flipped face still starts with the same edge, because the node
  /// order of a quadratic-linear quad depends on that.
  VTKM_LITE_HD void add_face(const MeshView& mesh, const Cell& cell, const Face& face, bool flipped,
                             bool straighten) {
    const auto corner = [&](int k) { return (flipped ? face.count + 1 - k : k) % face.count; };
    if (is_curved(cell.type)) {
      int corners[4] = {};
      for (int k = 0; k < face.count; ++k) corners[k] = face.node(corner(k));
      const Element element = Element::of(mesh, cell);
      return straighten ? add_outline(cell, element, corners, face.count)
                        : add_curved(cell, element, corners, face.count);
    }
    for (int k = 0; k < face.count; ++k) {
      const Id point = face.point_id(cell, corner(k));
      if (point != face.point_id(cell, corner(k + 1))) add(point);
    }
    type = polygon_of(count);
  }

 private:
  VTKM_LITE_HD static CellType polygon_of(int corners) {
    return corners == 3 ? CellType::triangle : (corners == 4 ? CellType::quad : CellType::polygon);
  }

  /// A polygon through the nodes of the edges, or a poly-line through those of a curve.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void add_outline(const Cell& cell, const Element& element,
                                                   const int (&corners)[4], int sides) {
    for (int k = 0; k < (sides == 2 ? 1 : sides); ++k) {
      for_each_edge_node(element, corners[k], corners[(k + 1) % sides],
                         [&](int node) { add(cell.point_id(node)); });
    }
    if (sides == 2) add(cell.point_id(1));
    type = sides == 2 ? CellType::poly_line : polygon_of(count);
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void add_curved(const Cell& cell, const Element& element,
                                                  const int (&corners)[4], int sides) {
    if (element.linear == CellType::pyramid && sides == 3) {
      // In its lattice this face is a square, but its nodes are all on its edges.
      for (int k = 0; k < 3; ++k) add(cell.point_id(corners[k]));
      for (int k = 0; k < 3; ++k) {
        for_each_edge_node(element, corners[k], corners[(k + 1) % 3], [&](int node) {
          if (node != corners[k]) add(cell.point_id(node));
        });
      }
      type = CellType::quadratic_triangle;
      return;
    }
    const FaceLattice lattice(element, sides, corners[0], corners[1], corners[sides - 1]);
    lattice.face.for_each_place([&](const Vec3<int>& place) {
      const int node = lattice.node_at(place);
      if (node >= cell.count) return;
      if (ids != nullptr) ids[lattice.face.node_at(place)] = cell.point_id(node);
      ++count;
    });
    order = lattice.face.order;
    if (is_lagrange(cell.type)) {
      type = sides == 3 ? CellType::lagrange_triangle : CellType::lagrange_quad;
    } else if (count == 6) {
      type = sides == 3 ? CellType::quadratic_triangle : CellType::quadratic_linear_quad;
    } else {
      type = count == 8 ? CellType::quadratic_quad : CellType::biquadratic_quad;
    }
  }
};

}  // namespace vtkm_lite::detail
