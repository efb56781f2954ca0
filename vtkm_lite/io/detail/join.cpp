#include "vtkm_lite/io/detail/join.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// Arrays of ids or offsets, each shifted past those before it.
class AppendedIds {
 public:
  /// Offsets start with a 0, which all but the first array leave out.
  void add_offsets(const IdArray& offsets, std::size_t shift) {
    add(offsets, shift, parts_.empty() ? 0 : 1);
  }

  void add(const IdArray& array, std::size_t shift, std::size_t skipped = 0) {
    if (ids(array).size() <= skipped) return;
    parts_.push_back({ids(array), skipped, size_, checked_id(shift, "ids")});
    size_ += ids(array).size() - skipped;
    checked_id(size_, "ids");
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] Array<Id> joined(const Device& host) && {
    Buffer<Id> all(host, size_);
    for_each_range(host, size_, [&](std::size_t begin, std::size_t end) {
      auto part = std::ranges::upper_bound(parts_, begin, {}, &Part::start) - 1;
      for (; begin < end; ++part) {
        const std::size_t last = (std::min)(end, part->start + part->ids.size() - part->skipped);
        const Id* from = part->ids.data() + part->skipped + (begin - part->start);
        for (const Id shift = part->shift; begin < last; ++begin)
          all.data()[begin] = *from++ + shift;
      }
    });
    parts_.clear();
    return all;
  }

 private:
  struct Part {
    Array<Id> ids;
    std::size_t skipped;
    std::size_t start;
    Id shift;
  };

  std::vector<Part> parts_;
  std::size_t size_ = 0;
};

Mesh appended_mesh(const Device& host, const std::vector<Mesh>& meshes) {
  const auto has_faces = [](const Mesh& mesh) { return mesh.cell_count(CellType::polyhedron) > 0; };
  const bool any_faces = std::ranges::any_of(meshes, has_faces);
  const bool any_degrees =
      std::ranges::any_of(meshes, [](const Mesh& mesh) { return !mesh.cells().degrees.empty(); });
  std::vector<std::uint8_t> degrees;
  AppendedIds corners;
  AppendedIds offsets;
  AppendedIds face_corners;
  AppendedIds face_offsets;
  AppendedIds cell_faces;
  std::vector<Values> types;
  std::vector<Values> triples;
  std::size_t points = 0;
  std::size_t faces = 0;
  for (const Mesh& mesh : meshes) {
    const Cells cells = explicit_cells(host, mesh);
    checked_id(points + static_cast<std::size_t>(mesh.point_count()), "points");
    offsets.add_offsets(cells.offsets, corners.size());
    corners.add(cells.connectivity, points);
    types.emplace_back(cells.types);
    degrees.insert(degrees.end(), cells.degrees.begin(), cells.degrees.end());
    if (any_degrees && cells.degrees.empty())
      degrees.resize(degrees.size() + 3 * cells.types.size());
    if (has_faces(mesh)) {
      cell_faces.add_offsets(cells.cell_faces, faces);
      face_offsets.add_offsets(cells.face_offsets, face_corners.size());
      face_corners.add(cells.face_connectivity, points);
      faces += ids(cells.face_offsets).size() - 1;
    } else if (any_faces) {
      cell_faces.add_offsets(sequence(host, cells.types.size() + 1, 0), faces);
    }
    triples.push_back(to_values(explicit_points(host, mesh)));
    points += static_cast<std::size_t>(mesh.point_count());
  }
  const Cells all{std::move(corners).joined(host),
                  std::move(offsets).joined(host),
                  std::get<Array<std::uint8_t>>(concatenate(host, std::move(types))),
                  std::move(face_corners).joined(host),
                  std::move(face_offsets).joined(host),
                  std::move(cell_faces).joined(host),
                  std::move(degrees)};
  return Mesh::unstructured({to_reals(host, concatenate(host, std::move(triples)))}, all);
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
DataSet appended(const Device& host, const std::vector<Piece>& pieces, MeshCache* cache) {
  std::vector<Mesh> meshes;
  for (const Piece& piece : pieces) meshes.push_back(piece.data.mesh());
  const auto make = [&] { return appended_mesh(host, meshes); };
  const Mesh mesh = cache != nullptr ? cache->mesh_of({.pieces = meshes}, make) : make();
  std::vector<Id> starts;
  Id first = 0;
  for (const Piece& piece : pieces) {
    if (first > 0) starts.push_back(first);
    for (const Id start : piece.data.metadata().piece_starts) starts.push_back(first + start);
    first += piece.data.mesh().point_count();
  }
  DataSet data = with_fields(host, mesh, appended_fields(host, pieces));
  data.metadata().piece_starts = std::move(starts);
  return data;
}

}  // namespace

DataSet append(const Device& host, std::vector<Piece> pieces, MeshCache* meshes) {
  Metadata common;
  for (const Piece& piece : pieces) add_piece(common, piece.data.metadata());
  DataSet data = pieces.empty() ? DataSet() : pieces.front().data;
  std::erase_if(pieces, [](const Piece& piece) { return piece.data.mesh().point_count() == 0; });
  if (!pieces.empty())
    data = pieces.size() == 1 ? pieces.front().data : appended(host, pieces, meshes);
  overrule(data.metadata(), std::move(common));
  return data;
}

}  // namespace vtkm_lite::detail
