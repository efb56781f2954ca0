#pragma once

// Cursors, for coherent queries. A particle spends several steps in one cell, so a cursor keeps
// that cell's inverted map and the values of one or two fields at its corners in registers. It is
// made from a `CursorMesh`, and has:
//
// - `enter(cell)`, which takes it to a cell;
// - `holds(point)`, which tries the current cell;
// - `follow(from, to)`, which after `holds(to)` has failed goes from cell to cell along a segment;
// - `value(field)` and `hit()`, at the point that `holds` or `follow` has last accepted;
// - `cell()`;
// - `kMinBlocks`, the launch bound that suits its registers.
//
// A cursor is quick and not exact. It never passes a wall, but it fails wherever it is unsure of
// the way, so its user needs a slower way too.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/cursors/grid_cursor.hpp"
#include "locators/detail/cursors/walk_cursor.hpp"

namespace vtkm_lite::internal {

using locators_detail::CursorMesh;
using locators_detail::GridCursor;
template <int kFields>
using TetrahedronCursor = locators_detail::WalkCursor<locators_detail::TetrahedronMap, kFields>;
template <int kFields>
using HexahedronCursor = locators_detail::WalkCursor<locators_detail::HexahedronMap, kFields>;
template <int kFields>
using SolidCursor = locators_detail::WalkCursor<locators_detail::SolidMap, kFields>;

/// Which of the cursors above suits a mesh.
enum class CursorKind : std::uint8_t { none, grid, tetrahedron, hexahedron, solid };

/// Whether a `SolidCursor` can enter a cell of this type.
VTKM_LITE_HD constexpr bool is_linear_solid(CellType type) {
  return type >= CellType::tetrahedron && type <= CellType::pyramid;
}

inline CursorKind cursor_kind(const CellLocator& locator) {
  const MeshView mesh = view_of(locator.mesh());
  if (locator.kind() == LocatorKind::uniform || locator.kind() == LocatorKind::rectilinear) {
    return CursorKind::grid;
  }
  if (mesh.cell_count == 0 || mesh.kind == MeshKind::image || mesh.kind == MeshKind::rectilinear) {
    return CursorKind::none;
  }
  if (mesh.only_type == CellType::tetrahedron) return CursorKind::tetrahedron;
  if (mesh.only_type == CellType::hexahedron) return CursorKind::hexahedron;
  for (const CellType type : {CellType::tetrahedron, CellType::voxel, CellType::hexahedron,
                              CellType::wedge, CellType::pyramid}) {
    if (locator.mesh().cell_count(type) > 0) return CursorKind::solid;
  }
  return CursorKind::none;
}

/// How many entries each cell has in `CursorMesh::links`.
VTKM_LITE_HD constexpr int links_per_cell(CursorKind kind) {
  return kind == CursorKind::tetrahedron ? 4 : 6;
}

/// The mesh of a view. Two views of one locator give the same object.
VTKM_LITE_HD inline const MeshView& mesh_of(CellLocatorView<> cells) {
  return locators_detail::LocatorState::of(cells).mesh;
}

}  // namespace vtkm_lite::internal
