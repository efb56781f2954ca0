// Finds the open edges of a surface, by sorting a hash of each edge's ends.

#include "locators/detail/closed_surface.hpp"

#include <locale>
#include <sstream>

#include "locators/detail/mesh_data.hpp"
#include "locators/detail/search/cell_boxes.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {
namespace {

VTKM_LITE_HD std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9E37'79B9'7F4A'7C15;
  bits = (bits ^ bits >> 29) * 0xD6E8'FEB8'6659'FD93;
  return bits ^ bits >> 32;
}

VTKM_LITE_HD std::uint64_t hash_of_edge(const Segment& edge) {
  const auto of_point = [](const Vec3<double>& point) {
    std::uint64_t hash = 0;
    // Adding zero turns -0 into +0.
    for (int axis = 0; axis < 3; ++axis) hash = scrambled(hash + to_bits(point[axis] + 0.0) + 1);
    return hash;
  };
  return of_point(edge.from) + of_point(edge.to);
}

/// Calls `take(Segment)` for each edge that has a length, unless no search would find the cell.
template <class Take>
VTKM_LITE_HD void for_each_surface_edge(const MeshView& mesh, Id id, const Take& take) {
  if (is_empty(AnyBoxes{mesh}(id))) return;
  const Cell cell = mesh.cell(id);
  for (int index = 0; index < face_count(mesh, cell); ++index) {
    const Face face = face_of(mesh, cell, index);
    Vec3<double> from = mesh.point(face.point_id(cell, face.count - 1));
    for (int corner = 0; corner < face.count; ++corner) {
      const Vec3<double> to = mesh.point(face.point_id(cell, corner));
      if (!(from == to)) take(Segment{from, to});
      from = to;
    }
  }
}

/// Counts each cell's edges in `starts` or, given `hashes`, writes them from there.
struct ListSurfaceEdges {
  MeshView mesh;
  Span<std::uint64_t> starts;
  Span<std::uint64_t> hashes;
  Span<Id> cells;

  VTKM_LITE_HD void operator()(Id cell) const {
    std::uint64_t at = hashes.empty() ? 0 : starts[cell];
    for_each_surface_edge(mesh, cell, [&](const Segment& edge) {
      if (!hashes.empty()) {
        hashes[at] = hash_of_edge(edge);
        cells[at] = cell;
      }
      ++at;
    });
    if (hashes.empty()) starts[cell] = at;
  }
};

/// How many edges are open, and one of those of the lowest cell.
struct OpenEdges {
  std::uint64_t hash;
  Id cell;
  Id count;

  VTKM_LITE_HD friend OpenEdges merged(const OpenEdges& a, const OpenEdges& b) {
    const bool lower = a.cell < b.cell || (a.cell == b.cell && a.hash < b.hash);
    OpenEdges both = b.count == 0 || (a.count > 0 && lower) ? a : b;
    both.count = a.count + b.count;
    return both;
  }
};

struct OpenEdgeAt {
  Span<const std::uint64_t> hashes;
  Span<const Id> cells;

  VTKM_LITE_HD OpenEdges operator()(Id first) const {
    if (first > 0 && hashes[first - 1] == hashes[first]) return {};
    std::size_t end = first;
    while (end < hashes.size() && hashes[end] == hashes[first]) ++end;
    return {hashes[first], cells[first], static_cast<Id>((end - first) % 2)};
  }
};

struct FetchOpenEdge {
  MeshView mesh;
  OpenEdges open;
  Segment* result;

  VTKM_LITE_HD void operator()(Id) const {
    for_each_surface_edge(mesh, open.cell, [this](const Segment& edge) {
      if (hash_of_edge(edge) == open.hash) *result = edge;
    });
  }
};

void require_surface_cells(const Mesh& mesh) {
  has_type(mesh, [](CellType type) {
    const int dimension = shape_of(type).dimension;
    if (type == CellType::empty || (dimension == 2 && !is_curved(type))) return false;
    throw Error(
        std::string("a signed distance needs a closed surface of linear cells, but the mesh "
                    "has cells of type ") +
        cell_type_name(type) + (dimension == 3 ? "; take its external faces first" : ""));
  });
}

[[noreturn]] void refuse_open(const Device& device, const MeshView& mesh, const OpenEdges& open) {
  Buffer<Segment> fetched(device, 1);
  launch(device, "fetch an open edge", 1, FetchOpenEdge{mesh, open, fetched.data()});
  const auto [from, to] = read_back(device, fetched.data());
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "a signed distance needs a closed surface, but this one is open: " << open.count
       << " edges belong to one cell, or to an odd number. The first is that of cell " << open.cell
       << " from (" << from.x << ", " << from.y << ", " << from.z << ") to (" << to.x << ", "
       << to.y << ", " << to.z << ")";
  throw Error(text.str());
}

}  // namespace

void require_closed_surface(const Device& device, const Mesh& mesh) {
  require_surface_cells(mesh);
  const MeshView view = view_of(mesh);
  Buffer<std::uint64_t> starts(device, static_cast<std::size_t>(view.cell_count) + 1);
  launch(device, "count the edges", view.cell_count, ListSurfaceEdges{view, starts.span(), {}, {}});
  const std::uint64_t count = counts_to_offsets(device, starts);
  if (count == 0)
    throw Error("a signed distance needs a closed surface, but the mesh has no faces");
  if (count > INT32_MAX) throw Error("the surface has too many edges to check that it is closed");

  Buffer<std::uint64_t> hash_storage(device, 2 * count);
  Buffer<Id> cell_storage(device, 2 * count);
  Buffer<std::byte> scratch(device, sort_scratch_bytes<std::uint64_t>(device, count));
  DoubleBuffer<std::uint64_t> hashes{hash_storage.span().subspan(0, count),
                                     hash_storage.span().subspan(count, count)};
  DoubleBuffer<Id> cells{cell_storage.span().subspan(0, count),
                         cell_storage.span().subspan(count, count)};
  launch(device, "list the edges", view.cell_count,
         ListSurfaceEdges{view, starts.span(), hashes.current, cells.current});
  sort_pairs(device, hashes, cells, 64, scratch.span());

  Buffer<OpenEdges> found(device, reduce_scratch(static_cast<Id>(count)));
  reduce(device, "find the open edges", static_cast<Id>(count),
         OpenEdgeAt{hashes.current, cells.current}, OpenEdges{}, found.span());
  if (const OpenEdges open = read_back(device, found.data()); open.count > 0) {
    refuse_open(device, view, open);
  }
}

}  // namespace vtkm_lite::locators_detail
