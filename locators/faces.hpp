#pragma once

// Every cell as a list of faces. A solid's faces bound it; any other cell is its own faces, which
// have one corner for a vertex and two for a line.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/mesh_view.hpp"

namespace vtkm_lite::internal {

struct Face {
  int count;
  const Id* ids;        ///< The point ids of a polyhedron's face.
  std::uint32_t nodes;  ///< Or the cell's nodes, a hexadecimal digit each, the first one lowest.
  int first;            ///< Or, if `nodes` is zero, the first of consecutive nodes.

  [[nodiscard]] VTKM_LITE_HD int node(int corner) const {
    return nodes == 0 ? first + corner : static_cast<int>((nodes >> (4 * corner)) & 15);
  }

  [[nodiscard]] VTKM_LITE_HD Id point_id(const Cell& cell, int corner) const {
    return ids != nullptr ? ids[corner] : cell.point_id(node(corner));
  }
};

/// The faces of a solid of a fixed shape. Each has four hexadecimal digits, which are its nodes,
/// and the first face is the lowest. Triangles come before quadrilaterals.
template <int kNodeCount, int kFaceCount, int kTriangleCount, std::uint64_t kFirstFour,
          std::uint64_t kRest = 0>
struct FaceTable {
  static constexpr int kNodes = kNodeCount;
  static constexpr int kFaces = kFaceCount;
  static constexpr int kTriangles = kTriangleCount;

  VTKM_LITE_HD static constexpr std::uint32_t nodes(int face) {
    return static_cast<std::uint32_t>((face < 4 ? kFirstFour : kRest) >> (16 * (face % 4))) &
           0xFFFF;
  }
  VTKM_LITE_HD static constexpr int node(int face, int corner) {
    return static_cast<int>((face < 4 ? kFirstFour : kRest) >> (16 * (face % 4) + 4 * corner) & 15);
  }
  VTKM_LITE_HD static Face face(int index) {
    return {index < kTriangles ? 3 : 4, nullptr, nodes(index), 0};
  }
};

using TetrahedronFaces = FaceTable<4, 4, 4, 0x0120'0302'0321'0310>;
using HexahedronFaces = FaceTable<8, 6, 0, 0x2673'4510'5621'3740, 0x7654'1230>;
using WedgeFaces = FaceTable<6, 5, 2, 0x4521'3410'0543'0120, 0x5302>;
using PyramidFaces = FaceTable<5, 5, 4, 0x0403'0432'0421'0410, 0x1230>;

VTKM_LITE_HD inline int face_count(const MeshView& mesh, const Cell& cell) {
  switch (shape_of(cell.type).linear) {
    case CellType::empty: return 0;
    case CellType::poly_vertex: return cell.count;
    case CellType::poly_line: return greater(1, cell.count - 1);
    case CellType::triangle_strip: return cell.count - 2;
    case CellType::tetrahedron: return 4;
    case CellType::hexahedron: return 6;
    case CellType::wedge:
    case CellType::pyramid: return 5;
    case CellType::pentagonal_prism:
    case CellType::hexagonal_prism: return cell.count / 2 + 2;
    case CellType::polyhedron: return mesh.cell_faces[cell.id + 1] - mesh.cell_faces[cell.id];
    default: return 1;
  }
}

/// `face_of`, inlined, for a cell that `is_polyhedral`.
VTKM_LITE_HD VTKM_LITE_INLINE Face polyhedral_face(const MeshView& mesh, const Cell& cell,
                                                   int index) {
  if (cell.type == CellType::polyhedron) {
    const Id* ends = mesh.face_offsets + mesh.cell_faces[cell.id] + index;
    return {ends[1] - ends[0], mesh.face_connectivity + ends[0], 0, 0};
  }
  const int sides = cell.count / 2;
  if (index == sides) return {sides, nullptr, sides == 5 ? 0x12340U : 0x123450U, 0};
  if (index > sides) return {sides, nullptr, 0, sides};
  const int next = index + 1 == sides ? 0 : index + 1;
  const int nodes = index | next << 4 | (next + sides) << 8 | (index + sides) << 12;
  return {4, nullptr, static_cast<std::uint32_t>(nodes), 0};
}

/// The corners of a face, also of a curved cell. Those of a fixed shape run anticlockwise seen from
/// outside, where the cell's map from parametric space keeps orientation.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Face face_of(const MeshView& mesh, const Cell& cell,
                                                    int index) {
  // Each face is 16 bits, the first face lowest, in the form of `Face::nodes`.
  const CellType linear = shape_of(cell.type).linear;
  switch (linear) {
    case CellType::poly_vertex: return {1, nullptr, 0, index};
    case CellType::poly_line: return {lesser(2, cell.count), nullptr, 0, index};
    case CellType::triangle_strip: return {3, nullptr, 0, index};
    case CellType::polygon: return {cell.count, nullptr, 0, 0};
    case CellType::tetrahedron: return TetrahedronFaces::face(index);
    case CellType::hexahedron: return HexahedronFaces::face(index);
    case CellType::wedge: return WedgeFaces::face(index);
    case CellType::pyramid: return PyramidFaces::face(index);
    case CellType::pentagonal_prism:
    case CellType::hexagonal_prism:
    case CellType::polyhedron: return polyhedral_face(mesh, cell, index);
    default: return {shape_of(linear).nodes, nullptr, 0, 0};
  }
}

}  // namespace vtkm_lite::internal
