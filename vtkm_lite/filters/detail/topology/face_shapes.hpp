#pragma once

// Turns a face of a solid into a surface cell that faces outwards.

#include "vtkm_lite/filters/detail/topology/sides.hpp"

namespace vtkm_lite::detail {

/// Flags, in one byte for each face of an unstructured mesh. A hidden face is shared with another
/// cell, and a flipped one is listed with the wrong winding. The last two serve `align_faces`.
enum FaceMark : std::uint8_t { kHiddenFace = 1, kFlippedFace = 2, kReachedFace = 4, kDoneFace = 8 };

/// 1 if the faces run along a common edge in the same direction, -1 if in opposite directions, and
/// 0 if they have no common edge.
VTKM_LITE_HD inline int common_edge(const Face& a, const Face& b) {
  for (int i = 0; i < a.count; ++i) {
    const Id from = a.ids[i];
    const Id to = a.ids[(i + 1) % a.count];
    for (int j = 0; from != to && j < b.count; ++j) {
      if (b.ids[j] != from) continue;
      if (b.ids[(j + b.count - 1) % b.count] == to) return -1;
      if (b.ids[(j + 1) % b.count] == to) return 1;
    }
  }
  return 0;
}

/// A polyhedron's faces may have any winding. This flood fill across their edges marks those that
/// must be flipped to agree with the first.
VTKM_LITE_HD inline void align_faces(const MeshView& mesh, const Cell& cell, std::uint8_t* marks) {
  const int faces = face_count(mesh, cell);
  marks[0] |= kReachedFace;
  for (bool spread = true; spread;) {
    spread = false;
    for (int known = 0; known < faces; ++known) {
      if ((marks[known] & (kReachedFace | kDoneFace)) != kReachedFace) continue;
      marks[known] |= kDoneFace;
      spread = true;
      const Face face = face_of(mesh, cell, known);
      for (int other = 0; other < faces; ++other) {
        if ((marks[other] & kReachedFace) != 0) continue;
        const int direction = common_edge(face, face_of(mesh, cell, other));
        if (direction == 0) continue;
        marks[other] |= kReachedFace;
        if ((direction > 0) != ((marks[known] & kFlippedFace) != 0)) marks[other] |= kFlippedFace;
      }
    }
  }
}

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

/// The node of a curved cell whose `node_place` is `place`, or -1.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline int node_at(const Cell& cell, const Vec3<int>& place) {
  for (int node = shape_of(shape_of(cell.type).linear).nodes; node < cell.count; ++node) {
    if (node_place(cell.type, node) == place) return node;
  }
  return -1;
}

/// The node of a curved cell that is midway between two corners, or -1.
VTKM_LITE_HD inline int node_between(const Cell& cell, int from, int to) {
  const Vec3<int> low = node_place(cell.type, lesser(from, to));
  if (cell.type == CellType::quadratic_pyramid && greater(from, to) == 4) {
    return node_at(cell, {low.x, low.y, 1});
  }
  const Vec3<int> sum = low + node_place(cell.type, greater(from, to));
  return node_at(cell, {sum.x / 2, sum.y / 2, sum.z / 2});
}

/// Counts the points of a new cell, and writes them unless `ids` is null.
struct CellWriter {
  Id* ids;
  int count = 0;
  CellType type = CellType::empty;

  VTKM_LITE_HD void add(Id point) {
    if (ids != nullptr) ids[count] = point;
    ++count;
  }

  VTKM_LITE_HD void copy(const Cell& cell) {
    for (int node = 0; node < cell.count; ++node) add(cell.point_id(node));
    type = cell.type;
  }

  /// Writes a face of `cell`. A flipped face still starts with the same edge, because the node
  /// order of a quadratic-linear quad depends on that.
  VTKM_LITE_HD void add_face(const Cell& cell, const Face& face, bool flipped, bool straighten) {
    const auto corner = [&](int k) { return (flipped ? face.count + 1 - k : k) % face.count; };
    const bool curved = is_curved(cell.type);
    const auto add_middle = [&](int k) {
      const int node = node_between(cell, face.node(corner(k)), face.node(corner(k + 1)));
      if (node >= 0) add(cell.point_id(node));
    };
    for (int k = 0; k < face.count; ++k) {
      const Id point = face.point_id(cell, corner(k));
      if (curved || point != face.point_id(cell, corner(k + 1))) add(point);
      if (curved && straighten) add_middle(k);
    }
    type = count == 3 ? CellType::triangle : (count == 4 ? CellType::quad : CellType::polygon);
    if (!curved || straighten) return;

    for (int k = 0; k < face.count; ++k) add_middle(k);
    const int centre = face.count == 4 ? node_between(cell, face.node(0), face.node(2)) : -1;
    if (centre >= 0) add(cell.point_id(centre));
    if (face.count == 3) {
      type = CellType::quadratic_triangle;
    } else if (count == 6) {
      type = CellType::quadratic_linear_quad;
    } else {
      type = count == 8 ? CellType::quadratic_quad : CellType::biquadratic_quad;
    }
  }
};

}  // namespace vtkm_lite::detail
