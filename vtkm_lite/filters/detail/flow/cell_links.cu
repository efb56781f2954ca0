#include "vtkm_lite/filters/detail/flow/cell_links.hpp"

#include "vtkm_lite/filters/detail/flow/particle.hpp"
#include "vtkm_lite/filters/detail/topology/match_sides.hpp"

namespace vtkm_lite::detail {
namespace {

struct LinkTable {
  MeshView mesh;
  Id* links;
  CursorKind kind;

  [[nodiscard]] VTKM_LITE_HD Id& at(Id cell, int face) const {
    return links[link_index(kind, cell, face)];
  }

  [[nodiscard]] VTKM_LITE_HD bool includes(Id cell) const {
    return knows_shape(kind, mesh, cell) && !mesh.is_ghost(cell);
  }
  VTKM_LITE_HD static bool can_match(Id, Id) { return true; }
  VTKM_LITE_HD static std::uint64_t hash(Id) { return 0; }

  VTKM_LITE_HD void on_match(const SideId& side, const SideId& first) const {
    if (side.cell == first.cell) return;
    at(side.cell, side.index) = first.cell;
    atomic_compare_exchange(&at(first.cell, first.index), -1, side.cell);
  }
};

struct LinkGridCells {
  LinkTable table;

  VTKM_LITE_HD void operator()(Id cell) const {
    const Vec3<Id> index = MeshView::unflatten(cell, table.mesh.cell_dimensions());
    for (int face = 0; face < 6; ++face)
      table.at(cell, face) = grid_neighbor(table.mesh, index, face);
  }
};

/// Cuts the links of the faces that each surface cell may cover. To cut too many costs only time.
struct CutAtBaffles {
  CellLocatorView<> cells;
  CursorKind kind;
  Id* links;

  VTKM_LITE_HD void operator()(Id id) const {
    const MeshView& mesh = mesh_of(cells);
    if (shape_of(mesh.type(id)).dimension != 2 || mesh.is_ghost(id)) return;
    const LinkTable table{mesh, links, kind};
    const Cell surface = mesh.cell(id);
    const Point origin = mesh.point(surface.point_id(0));
    const auto node = [&](int k) { return mesh.point(surface.point_id(k)) - origin; };
    // The surface cell is within a box, and within a slab about any plane, such as this one.
    const Point normal = normalized(cross(node(1), node(2)));
    Box box = empty_box();
    double thickness = 0;
    for (int k = 0; k < surface.count; ++k) {
      box = merged(box, node(k) + origin);
      thickness = greater(thickness, absolute(dot(normal, node(k))));
    }
    const double margin = 2e-5 * greater(max_norm(box.low), max_norm(box.high));
    cells.overlapping(widened(box, margin), [&](Id solid) {
      if (!table.includes(solid)) return;
      const Cell cell = mesh.cell(solid);
      for (int index = 0; index < face_count(mesh, cell); ++index) {
        const Face face = face_of(mesh, cell, index);
        Box corners = empty_box();
        Point mean{};
        double warp = 0;
        const auto corner = [&](int k) { return mesh.point(face.point_id(cell, k)); };
        for (int k = 0; k < face.count; ++k) {
          corners = merged(corners, corner(k));
          mean = mean + corner(k) * (1.0 / face.count);
        }
        if (face.count == 4)
          warp = absolute(dot(normal, corner(0) - corner(1) + corner(2) - corner(3)));
        const bool is_apart = absolute(dot(normal, mean - origin)) > 2 * thickness + warp + margin;
        if (!is_apart && overlap(widened(box, margin), corners)) {
          atomic_min(&table.at(solid, index), -1);
        }
      }
    });
  }
};

}  // namespace

Buffer<Id> link_cells(const CellLocator& locator, CursorKind kind, bool has_baffles) {
  if (kind == CursorKind::none || kind == CursorKind::grid) return {};
  const Device& device = locator.device();
  const MeshView mesh = view_of(locator.mesh());
  const int faces = links_per_cell(kind);
  auto links = filled<Id>(device, static_cast<std::size_t>(mesh.cell_count) * faces, 0xFF);
  const LinkTable table{mesh, links.data(), kind};
  if (kind == CursorKind::planar) {
    match_sides(device, "link cells", Sides::of(mesh, Through::edges), table);
  } else if (mesh.kind == MeshKind::unstructured) {
    match_sides(device, "link cells", Sides::of(mesh, Through::faces), table);
  } else {
    launch(device, "link cells", mesh.cell_count, LinkGridCells{table});
  }
  if (has_baffles) cut_at_baffles(locator, kind, links.span());
  device.synchronize();
  return links;
}

void cut_at_baffles(const CellLocator& locator, CursorKind kind, Span<Id> links) {
  launch(locator.device(), "find baffles", locator.mesh().cell_count(),
         CutAtBaffles{locator.view(), kind, links.data()});
}

}  // namespace vtkm_lite::detail
