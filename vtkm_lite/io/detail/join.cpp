#include "vtkm_lite/io/detail/join.hpp"

#include <algorithm>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// Arrays of ids or offsets, each shifted past those before it.
struct AppendedIds {
  void add(const IdArray& array, std::size_t skipped, std::size_t shift) {
    const Array<Id>& part = ids(array);
    checked_id(values.size() + part.size(), "ids");
    for (std::size_t i = skipped; i < part.size(); ++i) {
      poll_interrupt(values.size());
      values.push_back(part[i] + static_cast<Id>(shift));
    }
  }

  std::vector<Id> values;
};

Cells appended_cells(const Device& host, const std::vector<Piece>& pieces) {
  const auto has_faces = [](const Piece& piece) {
    return piece.data.mesh().cell_count(CellType::polyhedron) > 0;
  };
  const bool any_faces = std::any_of(pieces.begin(), pieces.end(), has_faces);
  AppendedIds corners;
  AppendedIds offsets{{0}};
  AppendedIds face_corners;
  AppendedIds face_offsets{{0}};
  AppendedIds cell_faces{{0}};
  std::vector<std::uint8_t> types;
  std::size_t points = 0;
  for (const Piece& piece : pieces) {
    const Cells cells = explicit_cells(host, piece.data.mesh());
    checked_id(points + static_cast<std::size_t>(piece.data.mesh().point_count()), "points");
    corners.add(cells.connectivity, 0, points);
    offsets.add(cells.offsets, 1, corners.values.size() - ids(cells.connectivity).size());
    types.insert(types.end(), cells.types.begin(), cells.types.end());
    if (has_faces(piece)) {
      const std::size_t earlier_faces = face_offsets.values.size() - 1;
      face_corners.add(cells.face_connectivity, 0, points);
      face_offsets.add(cells.face_offsets, 1,
                       face_corners.values.size() - ids(cells.face_connectivity).size());
      cell_faces.add(cells.cell_faces, 1, earlier_faces);
    } else if (any_faces) {
      cell_faces.values.resize(types.size() + 1, Id{cell_faces.values.back()});
    }
    points += static_cast<std::size_t>(piece.data.mesh().point_count());
  }
  Cells all{std::move(corners.values), std::move(offsets.values), std::move(types)};
  if (any_faces) {
    all.face_connectivity = std::move(face_corners.values);
    all.face_offsets = std::move(face_offsets.values);
    all.cell_faces = std::move(cell_faces.values);
  }
  return all;
}

std::vector<Field> appended_fields(const Device& host, const std::vector<Piece>& pieces) {
  std::vector<FieldList> lists;
  for (const Piece& piece : pieces) lists.push_back(FieldList::of(piece.data));
  std::vector<Field> fields = joined_fields(lists);
  for (Field& field : fields) {
    std::vector<Values> parts;
    for (const Piece& piece : pieces) parts.push_back(values_as(host, piece.data, field));
    field.values = concatenate(host, std::move(parts));
  }
  return fields;
}

/// Concatenates two or more pieces, each of which has points.
DataSet appended(const Device& host, const std::vector<Piece>& pieces) {
  const Cells cells = appended_cells(host, pieces);
  std::vector<Values> points;
  std::vector<Id> starts;
  Id first = 0;
  for (const Piece& piece : pieces) {
    points.push_back(to_values(explicit_points(host, piece.data.mesh())));
    if (first > 0) starts.push_back(first);
    for (const Id start : piece.data.metadata().piece_starts) starts.push_back(first + start);
    first += piece.data.mesh().point_count();
  }
  const Mesh mesh = Mesh::unstructured({to_reals(host, concatenate(host, points))}, cells);
  DataSet data = with_fields(host, mesh, appended_fields(host, pieces));
  data.metadata().piece_starts = std::move(starts);
  return data;
}

}  // namespace

DataSet append(const Device& host, std::vector<Piece> pieces) {
  Metadata common;
  for (const Piece& piece : pieces) add_piece(common, piece.data.metadata());
  DataSet data = pieces.empty() ? DataSet() : pieces.front().data;
  std::erase_if(pieces, [](const Piece& piece) { return piece.data.mesh().point_count() == 0; });
  if (!pieces.empty()) data = pieces.size() == 1 ? pieces.front().data : appended(host, pieces);
  overrule(data.metadata(), std::move(common));
  return data;
}

}  // namespace vtkm_lite::detail
