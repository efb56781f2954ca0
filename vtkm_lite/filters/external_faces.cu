// Marks the faces that two cells share, lists the others, and builds a mesh of those.

#include "vtkm_lite/filters/external_faces.hpp"

#include <cstring>
#include <optional>

#include "virtuals/launch.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/seams.hpp"
#include "vtkm_lite/filters/detail/topology/face_shapes.hpp"
#include "vtkm_lite/filters/detail/topology/match_sides.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// In place of a face's index: the cell is not a solid, and is passed on whole.
constexpr int kWholeCell = -1;

/// A mesh with a `FaceMark` for each face. A structured mesh needs none.
struct MarkedMesh {
  Sides sides;
  const std::uint64_t* first_sides;
  std::uint8_t* marks;

  [[nodiscard]] VTKM_LITE_HD std::uint8_t* marks_of(Id cell) const {
    if (marks == nullptr) return nullptr;
    return marks + (first_sides != nullptr ? first_sides[cell]
                                           : static_cast<std::uint64_t>(cell) * sides.listed_faces);
  }

  [[nodiscard]] VTKM_LITE_HD int dimension(Id cell) const {
    return sides.listed_faces > 0 ? 3 : shape_of(sides.mesh.type(cell)).dimension;
  }

  /// Whether a cell hides its neighbours' faces. A duplicate ghost cell does, as it stands for a
  /// real cell of another piece.
  [[nodiscard]] VTKM_LITE_HD bool covers(Id cell) const {
    constexpr std::uint8_t kDuplicate = 1;
    const std::uint8_t* ghosts = sides.mesh.ghosts;
    return ghosts == nullptr || (ghosts[cell] & kAbsentGhosts & ~kDuplicate) == 0;
  }
};

struct HideSharedFaces {
  MarkedMesh marked;

  [[nodiscard]] VTKM_LITE_HD bool includes(Id cell) const {
    return marked.dimension(cell) == 3 && marked.covers(cell);
  }
  VTKM_LITE_HD static bool can_match(Id, Id) { return true; }
  VTKM_LITE_HD static std::uint64_t hash(Id) { return 0; }

  VTKM_LITE_HD void on_match(const SideId& side, const SideId& first) const {
    marked.marks_of(first.cell)[first.index] = kHiddenFace;
    marked.marks_of(side.cell)[side.index] = kHiddenFace;
  }
};

/// A faster `HideSharedFaces`, for a mesh of one fixed solid type without ghost cells.
struct HideListedFaces {
  std::uint8_t* marks;
  std::size_t faces;

  VTKM_LITE_HD static bool includes(Id) { return true; }
  VTKM_LITE_HD static bool can_match(Id, Id) { return true; }
  VTKM_LITE_HD static std::uint64_t hash(Id) { return 0; }

  VTKM_LITE_HD void on_match(const SideId& side, const SideId& first) const {
    marks[first.cell * faces + first.index] = kHiddenFace;
    marks[side.cell * faces + side.index] = kHiddenFace;
  }
};

/// Marks the faces that point inwards.
struct AlignPolyhedra {
  MarkedMesh marked;

  VTKM_LITE_HD void operator()(Id cell) const {
    const MeshView& mesh = marked.sides.mesh;
    if (mesh.type(cell) != CellType::polyhedron) return;
    std::uint8_t* marks = marked.marks_of(cell);
    const int faces = marked.sides.count(cell);
    bool is_seen = false;
    for (int index = 0; index < faces; ++index) is_seen = is_seen || marks[index] == 0;
    if (!is_seen) return;
    align_faces(mesh, mesh.cell(cell), marks);
    if (!is_inside_out(mesh, mesh.cell(cell), marks)) return;
    for (int index = 0; index < faces; ++index) marks[index] ^= kFlippedFace;
  }
};

/// Runs twice over runs of cells: to count their external faces, while `cells` is null, and then to
/// list them.
struct ListFaces {
  static constexpr Id kRun = 8;
  static constexpr Id kGrain = 512;

  MarkedMesh marked;
  bool keep_other_cells;
  Span<std::uint64_t> offsets;
  Id* cells;
  int* indices;

  VTKM_LITE_HD void operator()(Id run) const {
    const MeshView& mesh = marked.sides.mesh;
    if (cells != nullptr && offsets[run] == offsets[run + 1]) return;
    std::uint64_t next = cells != nullptr ? offsets[run] : 0;
    const auto add = [&](Id cell, int index) {
      if (cells != nullptr) {
        cells[next] = cell;
        indices[next] = index;
      }
      ++next;
    };
    const Id begin = run * kRun;
    const Id end = is_inside(begin) ? begin : begin + lesser(kRun, mesh.cell_count - begin);
    for (Id cell = begin; cell < end; ++cell) {
      if (mesh.is_ghost(cell)) continue;
      if (const int dimension = marked.dimension(cell); dimension < 3) {
        if (keep_other_cells && dimension >= 0) add(cell, kWholeCell);
      } else if (mesh.kind == MeshKind::unstructured) {
        const std::uint8_t* marks = marked.marks_of(cell);
        for (int index = 0, count = marked.sides.count(cell); index < count; ++index) {
          if ((marks[index] & kHiddenFace) == 0) add(cell, index);
        }
      } else {
        const Vec3<Id> at = MeshView::unflatten(cell, mesh.cell_dimensions());
        VTKM_LITE_UNROLL
        for (int index = 0; index < 6; ++index) {
          const Id other = grid_neighbor(mesh, at, index);
          if (other < 0 || !marked.covers(other)) add(cell, index);
        }
      }
    }
    if (cells == nullptr) offsets[run] = next;
  }

  /// A shortcut for the interior, which tests eight marks at a time: whether the run is full and
  /// all its faces are hidden. Only for a mesh of one fixed solid type.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_inside(Id begin) const {
    const int words = marked.sides.listed_faces;
    if (words == 0 || marked.sides.mesh.cell_count - begin < kRun) return false;
    constexpr std::uint64_t kAllHidden = 0x0101010101010101 * kHiddenFace;
    std::uint64_t common = kAllHidden;
    for (int word = 0; word < words; ++word) {
      std::uint64_t marks = 0;
      static_assert(sizeof(marks) == kRun);
      std::memcpy(&marks, marked.marks_of(begin) + kRun * word, kRun);
      common &= marks;
    }
    return common == kAllHidden;
  }
};

/// Runs twice: to count each face's points, while `connectivity` is null, and then to write it.
struct BuildFaces {
  MarkedMesh marked;
  bool straighten;
  Span<const Id> cells;
  Span<const int> indices;
  Span<std::uint64_t> starts;
  Id* connectivity;
  Span<Id> offsets;
  Span<std::uint8_t> types;
  Span<std::uint8_t> degrees;  ///< Empty if the mesh has none.
  Span<std::uint32_t> used_points;

  VTKM_LITE_HD void operator()(Id i) const {
    const MeshView& mesh = marked.sides.mesh;
    const Cell cell = mesh.cell(cells[i]);
    const bool writing = connectivity != nullptr;
    CellWriter made{writing ? connectivity + starts[i] : nullptr};
    const bool whole = indices[i] == kWholeCell;
    if (whole && !(straighten && is_curved(cell.type))) {
      made.copy(mesh, cell);
    } else {
      const bool flipped = writing && !whole &&
                           (cell.type == CellType::polyhedron
                                ? (marked.marks_of(cell.id)[indices[i]] & kFlippedFace) != 0
                                : is_inside_out(mesh, cell, nullptr));
      made.add_face(mesh, cell, face_of(mesh, cell, whole ? 0 : indices[i]), flipped, straighten);
    }
    if (!writing) {
      starts[i] = static_cast<std::uint64_t>(made.count);
      return;
    }
    offsets[i + 1] = static_cast<Id>(starts[i + 1]);
    types[i] = static_cast<std::uint8_t>(made.type);
    for (int axis = 0; axis < 3 && !degrees.empty(); ++axis) {
      degrees[std::size_t{3} * i + axis] = static_cast<std::uint8_t>(made.order[axis]);
    }
    for (int k = 0; k < made.count; ++k) used_points[made.ids[k]] = 1;
  }
};

template <class Real>
struct KeepPoints {
  static constexpr Id kGrain = 4096;

  MeshView mesh;
  Span<const std::uint32_t> numbers;
  Span<Id> originals;
  Span<Real> triples;

  VTKM_LITE_HD void operator()(Id point) const {
    const std::size_t number = numbers[point];
    if (number == numbers[point + 1]) return;
    originals[number] = point;
    const Vec3<Real> position = vec_cast<Real>(mesh.point(point));
    for (int axis = 0; axis < 3; ++axis) triples[3 * number + axis] = position[axis];
  }
};

struct Renumber {
  static constexpr Id kGrain = 4096;

  Span<const std::uint32_t> numbers;
  Span<Id> ids;

  VTKM_LITE_HD void operator()(Id i) const { ids[i] = static_cast<Id>(numbers[ids[i]]); }
};

/// The stages of the filter, in order.
class SurfaceBuilder {
 public:
  SurfaceBuilder(const Device& device, const Mesh& mesh) : device_(device), mesh_(mesh.on(device)) {
    marked_.sides.mesh = view_of(mesh_);
  }

  void hide_shared_faces() {
    if (mesh_.kind() != MeshKind::unstructured) return;
    marked_.sides = Sides::of(view_of(mesh_), Through::faces);
    index_.emplace(device_, marked_.sides);
    marks_ = filled<std::uint8_t>(device_, index_->side_count(), 0);
    marked_.first_sides = index_->first_sides();
    marked_.marks = marks_.data();
    const auto hide = [&](const auto& matcher) {
      match_sides(device_, "hide shared faces", marked_.sides, matcher, &*index_);
    };
    if (const int faces = marked_.sides.listed_faces;
        faces > 0 && marked_.sides.mesh.ghosts == nullptr) {
      hide(HideListedFaces{marks_.data(), static_cast<std::size_t>(faces)});
    } else {
      hide(HideSharedFaces{marked_});
    }
    if (mesh_.cell_count(CellType::polyhedron) > 0) {
      launch(device_, "align polyhedra", mesh_.cell_count(), AlignPolyhedra{marked_});
    }
  }

  void list_faces(bool keep_other_cells) {
    const Id runs = mesh_.cell_count() == 0 ? 0 : (mesh_.cell_count() - 1) / ListFaces::kRun + 1;
    Buffer<std::uint64_t> offsets(device_, static_cast<std::size_t>(runs) + 1);
    ListFaces list{marked_, keep_other_cells, offsets.span(), nullptr, nullptr};
    launch(device_, "count external faces", runs, list);
    const auto faces =
        static_cast<std::size_t>(checked_id(counts_to_offsets(device_, offsets), "faces"));
    cells_ = Buffer<Id>(device_, faces);
    indices_ = Buffer<int>(device_, faces);
    list.cells = cells_.data();
    list.indices = indices_.data();
    launch(device_, "list external faces", faces == 0 ? 0 : runs, list);
  }

  Mesh build_faces(bool straighten) {
    const auto faces = static_cast<Id>(cells_.size());
    Buffer<std::uint64_t> starts(device_, cells_.size() + 1);
    auto offsets = filled<Id>(device_, starts.size(), 0);
    Buffer<std::uint8_t> types(device_, cells_.size());
    Buffer<std::uint8_t> degrees(device_, mesh_.cells().degrees.empty() ? 0 : 3 * cells_.size());
    auto numbers =
        filled<std::uint32_t>(device_, static_cast<std::size_t>(mesh_.point_count()) + 1, 0);
    BuildFaces shape{marked_, straighten,     cells_.span(), indices_.span(), starts.span(),
                     nullptr, offsets.span(), types.span(),  degrees.span(),  numbers.span()};
    launch(device_, "measure faces", faces, shape);
    const Id corners = checked_id(counts_to_offsets(device_, starts), "corners of faces");
    Buffer<Id> connectivity(device_, static_cast<std::size_t>(corners));
    shape.connectivity = connectivity.data();
    launch(device_, "write faces", faces, shape);

    points_ = Buffer<Id>(device_, counts_to_offsets(device_, numbers));
    launch(device_, "renumber points", corners, Renumber{numbers.span(), connectivity.span()});
    const RealArray triples = marked_.sides.mesh.doubles ? keep_points<double>(numbers.span())
                                                         : keep_points<float>(numbers.span());
    device_.synchronize();
    return Mesh::unstructured({triples}, {.connectivity = Array<Id>(std::move(connectivity)),
                                          .offsets = Array<Id>(std::move(offsets)),
                                          .types = std::move(types),
                                          .degrees = std::move(degrees)});
  }

  void add_fields(const DataSet& from, DataSet& to) {
    for (Field field : from.fields()) {
      const bool on_cells = field.association == Association::cell;
      if (on_cells && (field.name == kGhostField || field.name == kDegreesField)) continue;
      field.values = gather(device_, values_on(device_, field.values), field.components,
                            (on_cells ? cells_ : points_).span());
      to.add(std::move(field));
    }
    to.add({kOriginalPointField, Association::point, Array<Id>(std::move(points_))});
    to.add({kOriginalCellField, Association::cell, Array<Id>(std::move(cells_))});
    device_.synchronize();
  }

 private:
  template <class Real>
  RealArray keep_points(Span<const std::uint32_t> numbers) {
    Buffer<Real> triples(device_, 3 * points_.size());
    launch(device_, "keep points", mesh_.point_count(),
           KeepPoints<Real>{marked_.sides.mesh, numbers, points_.span(), triples.span()});
    return Array<Real>(std::move(triples));
  }

  Device device_;
  Mesh mesh_;
  MarkedMesh marked_{};
  std::optional<SideIndex> index_;
  Buffer<std::uint8_t> marks_;
  Buffer<Id> cells_;
  Buffer<int> indices_;
  Buffer<Id> points_;
};

}  // namespace
}  // namespace detail

DataSet external_faces(const Device& device, const DataSet& data, const SurfaceOptions& options) {
  const DataSet whole = detail::without_seams(device, data);
  detail::SurfaceBuilder builder(device, whole.mesh());
  builder.hide_shared_faces();
  builder.list_faces(options.keep_other_cells);
  DataSet surface(builder.build_faces(options.straighten));
  builder.add_fields(whole, surface);
  surface.metadata() = whole.metadata();
  return surface;
}

}  // namespace vtkm_lite
