#pragma once

// Cursors, for coherent queries. A particle spends several steps in one cell, so a cursor keeps
// that cell's inverted map and the values of one or two fields at its corners in registers. It is
// made from a `CursorMesh`, and has:
//
// - `enter(cell)`, which takes it to a cell;
// - `holds(point)`, which tries the current cell;
// - `hop(from, to, previous)`, which after `holds(to)` has failed goes to the next cell along the
//   segment, but not back to `previous`;
// - `value(field)` and `hit()`, at the point that `holds` has last accepted;
// - `cell()`;
// - `kMinBlocks`, the launch bound that suits its registers.
//
// A cursor is quick and not exact. It never passes a wall, but it fails wherever it is unsure of
// the way, so its user needs a slower way too.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/cursors/grid_cursor.hpp"
#include "locators/detail/cursors/walk_cursor.hpp"
#include "locators/detail/predicates/closest.hpp"

namespace vtkm_lite::internal {

using locators_detail::CellPlane;
using locators_detail::CursorMesh;
using locators_detail::GridCursor;
using locators_detail::kMostHops;
template <int kFields>
using TetrahedronCursor = locators_detail::WalkCursor<locators_detail::TetrahedronMap, kFields>;
template <int kFields>
using HexahedronCursor = locators_detail::WalkCursor<locators_detail::HexahedronMap, kFields>;
template <int kFields>
using SolidCursor = locators_detail::WalkCursor<locators_detail::SolidMap, kFields>;
template <int kFields>
using PlanarCursor = locators_detail::WalkCursor<locators_detail::PlanarMap, kFields>;

/// Which of the cursors above suits a mesh.
enum class CursorKind : std::uint8_t { none, grid, tetrahedron, hexahedron, solid, planar };

/// Whether the cursor that suits a mesh knows the shape of one of its cells.
VTKM_LITE_HD inline bool knows_shape(CursorKind kind, const MeshView& mesh, Id cell) {
  if (kind == CursorKind::planar) return locators_detail::PlanarMap::suits(mesh.cell(cell));
  const CellType type = mesh.type(cell);
  return kind == CursorKind::grid || (type >= CellType::tetrahedron && type <= CellType::pyramid);
}

/// The cursor for the cells of one dimension, which is 2 or 3.
inline CursorKind cursor_kind(const CellLocator& locator, int dimension) {
  const MeshView mesh = view_of(locator.mesh());
  if (locator.kind() == LocatorKind::uniform || locator.kind() == LocatorKind::rectilinear) {
    return CursorKind::grid;
  }
  if (mesh.cell_count == 0 || mesh.kind == MeshKind::image || mesh.kind == MeshKind::rectilinear) {
    return CursorKind::none;
  }
  const auto has_any = [&](CellType first, CellType last) {
    Id count = 0;
    for (int type = static_cast<int>(first); type <= static_cast<int>(last); ++type) {
      count += locator.mesh().cell_count(static_cast<CellType>(type));
    }
    return count > 0;
  };
  if (dimension == 2) {
    return has_any(CellType::triangle, CellType::quad) ? CursorKind::planar : CursorKind::none;
  }
  if (mesh.only_type == CellType::tetrahedron) return CursorKind::tetrahedron;
  if (mesh.only_type == CellType::hexahedron) return CursorKind::hexahedron;
  return has_any(CellType::tetrahedron, CellType::pyramid) ? CursorKind::solid : CursorKind::none;
}

/// How many entries each cell has in `CursorMesh::links`.
VTKM_LITE_HD constexpr int links_per_cell(CursorKind kind) {
  return kind == CursorKind::tetrahedron || kind == CursorKind::planar ? 4 : 6;
}

VTKM_LITE_HD constexpr std::size_t link_index(CursorKind kind, Id cell, int face) {
  return static_cast<std::size_t>(cell) * links_per_cell(kind) + face;
}

/// The hit of a point that is known to be in a linear solid, or on a linear surface.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline Hit<double> hit_in_cell(const MeshView& mesh, Id cell,
                                                               Vec3<double> point) {
  const locators_detail::LocalCell local(mesh, cell, point);
  const locators_detail::CellPoint found =
      shape_of(local.cell.type).dimension == 3
          ? locators_detail::invert(local)
          : locators_detail::closest_in_cell<false>(local, kInfinity);
  return {cell, locators_detail::plain(found.parametric)};
}

/// The mesh of a view. Two views of one locator give the same object.
VTKM_LITE_HD inline const MeshView& mesh_of(CellLocatorView<> cells) {
  return locators_detail::LocatorState::of(cells).mesh;
}

}  // namespace vtkm_lite::internal
