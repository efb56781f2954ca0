#include "vtkm_lite/io/detail/cell_lists.hpp"

#include <algorithm>
#include <atomic>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {
namespace {

CellType type_in_section(std::size_t section, std::size_t points) {
  if (points < (section < 2 ? 1U : 3U)) return CellType::empty;
  if (section == 0) return points == 1 ? CellType::vertex : CellType::poly_vertex;
  if (section == 1) return points == 2 ? CellType::line : CellType::poly_line;
  if (section == 3) return CellType::triangle_strip;
  return points == 3 ? CellType::triangle : (points == 4 ? CellType::quad : CellType::polygon);
}

std::uint8_t section_of(CellType type) {
  switch (type) {
    case CellType::vertex:
    case CellType::poly_vertex: return 0;
    case CellType::line:
    case CellType::poly_line: return 1;
    case CellType::triangle:
    case CellType::quad:
    case CellType::pixel:
    case CellType::polygon: return 2;
    case CellType::triangle_strip: return 3;
    default: fail("poly data cannot hold a {}; use .vtu", cell_type_name(type));
  }
}

}  // namespace

Span<const Id> IdLists::list(std::size_t index) const {
  const Id begin = offsets[index];
  const Id end = offsets[index + 1];
  if (begin < 0 || end < begin || static_cast<std::size_t>(end) > ids.size()) {
    fail("the offsets {} and {} are out of order, or outside the {} ids", begin, end, ids.size());
  }
  return {ids.data() + begin, static_cast<std::size_t>(end - begin)};
}

void IdLists::check_ends() const {
  const Id first = offsets.empty() ? 0 : offsets[0];
  const Id last = offsets.empty() ? 0 : offsets[size()];
  if (first != 0 || static_cast<std::size_t>(last) != ids.size()) {
    fail("the offsets run from {} to {}, but there are {} ids", first, last, ids.size());
  }
}

void IdListsBuilder::add(Span<const Id> list) {
  poll_interrupt(offsets_.size());
  offsets_.push_back(checked_id(ids_.size() + list.size(), "point ids"));
  ids_.insert(ids_.end(), list.begin(), list.end());
}

IdLists split_counted(Span<const Id> stream, std::size_t count) {
  if (count > stream.size()) fail("{} lists cannot be in {} numbers", count, stream.size());
  checked_id(stream.size() - count, "point ids");
  std::vector<Id> ids;
  ids.reserve(stream.size() - count);
  std::vector<Id> offsets(count + 1);
  const Id* at = stream.begin();
  for (std::size_t i = 0; i < count; ++i) {
    poll_interrupt(i);
    if (at == stream.end()) fail("the numbers end after {} of {} lists", i, count);
    const Id length = *at++;
    if (length < 0 || length > stream.end() - at) {
      fail("list {} says that it has {} ids, but {} numbers are left", i, length,
           stream.end() - at);
    }
    ids.insert(ids.end(), at, at + length);
    at += length;
    offsets[i + 1] = static_cast<Id>(ids.size());
  }
  if (at != stream.end()) fail("{} numbers are left after the {} lists", stream.end() - at, count);
  return {std::move(ids), std::move(offsets)};
}

std::size_t count_lists(Span<const Id> stream) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < stream.size(); ++count) {
    poll_interrupt(count);
    at += 1 + static_cast<std::size_t>((std::max)(0, stream[at]));
  }
  return count;
}

Array<Id> FacesBuilder::add_stream(Span<const Id> stream) {
  const auto cell = [&] { return fmt::format("the faces of cell {}", cell_faces_.size() - 1); };
  const IdLists faces = naming(cell, [&] {
    if (stream.empty() || stream[0] < 0) fail("their number is missing");
    return split_counted(stream.subspan(1, stream.size() - 1), static_cast<std::size_t>(stream[0]));
  });
  for (std::size_t face = 0; face < faces.size(); ++face) add_face(faces.list(face));
  return faces.ids;
}

void FacesBuilder::move_to(Cells& cells) && {
  const IdLists faces = std::move(faces_).finish();
  cells.face_connectivity = faces.ids;
  cells.face_offsets = faces.offsets;
  cells.cell_faces = Array<Id>(std::move(cell_faces_));
}

bool has_polyhedra(const Array<std::uint8_t>& types) {
  return bytes_of(types).find(static_cast<char>(CellType::polyhedron)) != std::string_view::npos;
}

Array<std::uint8_t> without_collapsed(const Device& host, const Array<std::uint8_t>& types,
                                      const Array<Id>& offsets) {
  const auto is_collapsed = [&](std::size_t cell) {
    const auto type = static_cast<CellType>(types[cell]);
    const bool surface = type == CellType::polygon || type == CellType::triangle_strip;
    if (!surface && type != CellType::poly_line && type != CellType::poly_vertex) return false;
    return std::int64_t{offsets[cell + 1]} - offsets[cell] < (surface ? 3 : 1);
  };
  std::atomic<bool> any = false;
  for_each_range(host, types.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell) {
      if (is_collapsed(cell)) any = true;
    }
  });
  if (!any) return types;
  Buffer<std::uint8_t> mended(host, types.size());
  for_each_range(host, types.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t cell = begin; cell < end; ++cell)
      mended.data()[cell] = is_collapsed(cell) ? std::uint8_t{0} : types[cell];
  });
  return mended;
}

Cells from_sections(const PolySections& sections) {
  std::size_t count = 0;
  for (const IdLists& lists : sections) count += lists.size();
  const auto whole = std::find_if(sections.begin(), sections.end(),
                                  [&](const IdLists& lists) { return lists.size() == count; });
  IdListsBuilder all;
  std::vector<std::uint8_t> types;
  for (std::size_t section = 0; section < sections.size(); ++section) {
    sections[section].check_ends();
    for (std::size_t cell = 0; cell < sections[section].size(); ++cell) {
      poll_interrupt(cell);
      const Span<const Id> points = sections[section].list(cell);
      if (whole == sections.end()) all.add(points);
      types.push_back(static_cast<std::uint8_t>(type_in_section(section, points.size())));
    }
  }
  const IdLists lists = whole == sections.end() ? std::move(all).finish() : *whole;
  return {lists.ids, lists.offsets, std::move(types)};
}

void add_faces(Cells& cells, const IdLists& faces, const IdLists& uses) {
  constexpr std::size_t kMostSharing = 16;
  std::size_t corners = 0;
  FacesBuilder builder;
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    poll_interrupt(cell);
    for (const Id face : cell < uses.size() ? uses.list(cell) : Span<const Id>()) {
      if (face < 0 || static_cast<std::size_t>(face) >= faces.size()) {
        fail("cell {} uses face {}, but there are {} faces", cell, face, faces.size());
      }
      const Span<const Id> points = faces.list(static_cast<std::size_t>(face));
      corners += points.size();
      if (corners > kMostSharing * faces.ids.size()) {
        fail("the polyhedra use each face more than {} times", kMostSharing);
      }
      builder.add_face(points);
    }
    builder.end_cell();
  }
  std::move(builder).move_to(cells);
}

std::vector<std::uint8_t> sections_of(const Cells& cells) {
  const Array<Id>& offsets = ids(cells.offsets);
  std::vector<std::uint8_t> sections(cells.types.size());
  std::uint8_t section = 0;
  for (std::size_t cell = 0; cell < sections.size(); ++cell) {
    poll_interrupt(cell);
    if (const auto type = static_cast<CellType>(cells.types[cell]); type != CellType::empty) {
      section = section_of(type);
    } else if (offsets[cell + 1] > offsets[cell]) {
      section = (std::max)(section, section_of(CellType::polygon));
    }
    sections[cell] = section;
  }
  return sections;
}

DataSet in_section_order(const Device& host, const DataSet& data) {
  const Cells cells = explicit_cells(host, data.mesh());
  const IdLists lists{ids(cells.connectivity), ids(cells.offsets)};
  const auto type = [&](Id cell) { return static_cast<CellType>(cells.types[cell]); };
  std::array<std::vector<Id>, 4> of_section;
  const std::vector<std::uint8_t> sections = sections_of(cells);
  for (Id cell = 0; cell < data.mesh().cell_count(); ++cell) {
    poll_interrupt(static_cast<std::size_t>(cell));
    of_section[sections[cell]].push_back(cell);
  }
  std::vector<Id> order;
  for (const std::vector<Id>& some : of_section)
    order.insert(order.end(), some.begin(), some.end());
  if (data.mesh().kind() == MeshKind::unstructured &&
      data.mesh().cell_count(CellType::pixel) + data.mesh().cell_count(CellType::empty) == 0 &&
      std::is_sorted(order.begin(), order.end())) {
    return data;
  }

  IdListsBuilder sorted;
  std::vector<std::uint8_t> types;
  for (const Id cell : order) {
    const Span<const Id> points = lists.list(static_cast<std::size_t>(cell));
    const bool pixel = type(cell) == CellType::pixel;
    if (pixel) {
      sorted.add(std::array<Id, 4>{points[0], points[1], points[3], points[2]});
    } else {
      // With three points, an empty cell would be read back as a polygon.
      sorted.add(type(cell) == CellType::empty && points.size() > 2 ? Span<const Id>() : points);
    }
    types.push_back(static_cast<std::uint8_t>(pixel ? CellType::quad : type(cell)));
  }
  const IdLists joined = std::move(sorted).finish();
  DataSet result(Mesh::unstructured({explicit_points(host, data.mesh())},
                                    {joined.ids, joined.offsets, std::move(types)}));
  result.metadata() = data.metadata();
  for (Field field : data.fields()) {
    if (field.association == Association::cell) {
      field.values = gather(host, field.values, field.components, order);
    }
    result.add(std::move(field));
  }
  return result;
}

}  // namespace vtkm_lite::detail
