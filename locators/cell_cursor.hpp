#pragma once

// Cursors, for coherent queries. A particle spends several steps in one cell, so a cursor keeps
// that cell's inverted map and a field's values at its corners in registers. Every cursor has:
//
// - `enter(point, field)`, which searches for the point's cell, at first or after `holds` fails;
// - `holds(point)`, which tries the current cell, after `enter` has succeeded;
// - `value()`, the field at the point, after either has returned true;
// - `kMinBlocks`, the launch bound that suits its registers.
//
// A cursor is quick and not exact. Near a face it may fail where the locator would find a cell, so
// its user falls back on `CellLocatorView::find`.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/cursors/bins_cursor.hpp"
#include "locators/detail/cursors/voxel_cursor.hpp"

namespace vtkm_lite::internal {

using VoxelCursor = locators_detail::VoxelCursor;
using TetrahedronCursor = locators_detail::BinsCursor<locators_detail::TetrahedronMap>;
using HexahedronCursor = locators_detail::BinsCursor<locators_detail::HexahedronMap>;

/// The cell type whose cursor suits this locator, or `empty` if no cursor does.
inline CellType cursor_type(const CellLocator& locator) {
  const Mesh& mesh = locator.mesh();
  const auto has_only = [&](CellType type) {
    return mesh.cell_count() > 0 && mesh.cell_count(type) == mesh.cell_count();
  };
  if (locator.kind() == LocatorKind::uniform && has_only(CellType::voxel)) return CellType::voxel;
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron}) {
    if (locator.kind() == LocatorKind::bins && has_only(type)) return type;
  }
  return CellType::empty;
}

/// The mesh of a view. Two views of one locator give the same object.
VTKM_LITE_HD inline const MeshView& mesh_of(CellLocatorView<> cells) {
  return locators_detail::LocatorState::of(cells).mesh;
}

}  // namespace vtkm_lite::internal
