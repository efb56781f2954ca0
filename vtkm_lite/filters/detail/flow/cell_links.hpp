#pragma once

// The faces through which a cursor may pass from cell to cell.

#include "locators/cell_cursor.hpp"

namespace vtkm_lite::detail {

/// The array of `CursorMesh::links`, which is empty for a cursor that needs none. Two linear cells
/// are linked if they share the points of a face, and no surface cell lies near that face. Links
/// stay valid when the mesh's points move, unless a baffle moves to another face.
[[nodiscard]] Buffer<Id> link_cells(const CellLocator& locator, CursorKind kind, bool has_baffles);

/// Cuts the links where surface cells are now. It neither allocates nor waits.
void cut_at_baffles(const CellLocator& locator, CursorKind kind, Span<Id> links);

}  // namespace vtkm_lite::detail
