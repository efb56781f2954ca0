#pragma once

// A mesh as plain pointers and counts, which a kernel takes by value.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstdint>
#include <type_traits>

#include "locators/geometry.hpp"
#include "locators/mesh.hpp"
#include "locators/shape.hpp"

namespace vtkm_lite::internal {

/// The `vtkGhostType` bits of a cell that owns no point: duplicate, refined and hidden.
inline constexpr std::uint8_t kAbsentGhosts = 1 | 8 | 32;

/// A cell's type and point ids. Pixels and voxels appear as quads and hexahedra, polygons of three
/// or four corners as triangles and quads, and Lagrange cells of order one as linear cells; their
/// parametric coordinates are the same.
struct Cell {
  Id id;
  CellType type;
  bool lexicographic;  ///< The stored order is a voxel's.
  int count;
  const Id* ids;  ///< Null in a structured mesh, which has `first` and `steps` instead.
  Id first;
  Vec3<Id> steps;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id point_id(int node) const {
    if (lexicographic) node ^= (node >> 1) & 1;
    if (ids != nullptr) return ids[node];
    return first + (node & 1) * steps.x + ((node >> 1) & 1) * steps.y + (node >> 2) * steps.z;
  }
};

/// The unit in which a locator stores what it works out about curved and polyhedral cells.
struct alignas(16) RecordUnit {
  std::uint32_t words[4];
};

/// Any mesh, as a kernel reads it.
struct MeshView {
  MeshKind kind;
  bool doubles;        ///< The coordinates' type.
  bool aligned;        ///< The connectivity may be read 16 bytes at a time.
  CellType only_type;  ///< The type of every cell, where `types` is null.
  Id point_count;
  Id cell_count;
  Id stride;  ///< From one point's coordinate to the next point's.
  Vec3<const void*> coordinates;
  Vec3<Id> dimensions;
  ImageFrame frame;
  const Id* connectivity;
  const Id* offsets;  ///< Null where every cell has `only_type`'s fixed number of points.
  const std::uint8_t* types;
  const Id* face_connectivity;
  const Id* face_offsets;
  const Id* cell_faces;
  const std::uint8_t* ghosts;
  const std::uint8_t* degrees;
  /// Only the view from a `CellRecords` has these, and only if its mesh has curved or polyhedral
  /// cells. Their geometry cannot be queried without them.
  const std::uint32_t* record_starts;
  const RecordUnit* records;

  template <class Record>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE const Record& record(Id id) const {
    return *reinterpret_cast<const Record*>(records + record_starts[id]);
  }

  /// A point of a curvilinear or unstructured mesh whose coordinates are `T`.
  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> stored_point(Id id) const {
    // Unsigned and in bytes, so that a GPU has each address from one multiply-add.
    const auto step = static_cast<std::uint32_t>(stride * sizeof(T));
    const std::size_t at = std::size_t{static_cast<std::uint32_t>(id)} * step;
    const auto read = [at](const void* axis) {
      return *static_cast<const T*>(static_cast<const void*>(static_cast<const char*>(axis) + at));
    };
    return {read(coordinates.x), read(coordinates.y), read(coordinates.z)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double axis_value(int axis, Id index) const {
    return doubles ? static_cast<const double*>(coordinates[axis])[index]
                   : static_cast<const float*>(coordinates[axis])[index];
  }

  /// A point of an image or a rectilinear mesh. Its rounding is the same on every device.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Vec3<double> grid_point(Vec3<Id> index) const {
    Vec3<double> point{};
    for (int axis = 0; axis < 3; ++axis) {
      if (kind == MeshKind::rectilinear) {
        point[axis] = axis_value(axis, index[axis]);
        continue;
      }
      double offset = 0;
      for (int along = 0; along < 3; ++along) {
        offset += unfused_multiply(frame.direction[axis][along],
                                   unfused_multiply(frame.spacing[along], index[along]));
      }
      point[axis] = frame.origin[axis] + offset;
    }
    return point;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Vec3<double> grid_point_of(Id id) const {
    return grid_point(unflatten(id, dimensions));
  }

  /// The box of an image's or a rectilinear mesh's points from one index to another.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Box grid_box(const Vec3<Id>& low,
                                                             const Vec3<Id>& high) const {
    Box box = empty_box();
    for (int corner = 0; corner < 8; corner += kind == MeshKind::image ? 1 : 7) {
      box = merged(
          box, grid_point({(corner & 1) != 0 ? high.x : low.x, (corner & 2) != 0 ? high.y : low.y,
                           (corner & 4) != 0 ? high.z : low.z}));
    }
    return box;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> point(Id id) const {
    if (kind == MeshKind::image || kind == MeshKind::rectilinear) return grid_point_of(id);
    return doubles ? stored_point<double>(id) : vec_cast<double>(stored_point<float>(id));
  }

  /// Cells along each axis of a structured mesh. An axis with one point counts as one.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Id> cell_dimensions() const {
    return greater(splat<Id>(1), dimensions - splat<Id>(1));
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE CellType type(Id id) const {
    return types == nullptr ? only_type : static_cast<CellType>(types[id]);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_ghost(Id id) const {
    return ghosts != nullptr && (ghosts[id] & kAbsentGhosts) != 0;
  }

  [[nodiscard]] VTKM_LITE_HD bool is_present_solid(Id id) const {
    return !is_ghost(id) && shape_of(type(id)).dimension == 3;
  }

  /// The lowest point id of a structured cell.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id first_point(Id id) const {
    return flatten(unflatten(id, cell_dimensions()), dimensions);
  }

  [[nodiscard]] VTKM_LITE_HD Cell cell(Id id) const {
    Cell cell{id, type(id), false, 0, nullptr, 0, {}};
    cell.count = offsets == nullptr ? shape_of(cell.type).nodes : offsets[id + 1] - offsets[id];
    if (kind == MeshKind::unstructured) {
      cell.ids = connectivity + (offsets == nullptr ? id * cell.count : offsets[id]);
    } else {
      // An axis with one point has the stride of the next, so flat grids need no more than this.
      const Id layer = dimensions.x * dimensions.y;
      const bool has_x_and_y = dimensions.x > 1 && dimensions.y > 1;
      cell.first = first_point(id);
      cell.steps = {1, has_x_and_y ? dimensions.x : layer, layer};
    }
    const bool boxy = cell.type == CellType::pixel || cell.type == CellType::voxel;
    cell.lexicographic = boxy || kind != MeshKind::unstructured;
    if (boxy || (cell.type == CellType::polygon && cell.count == 4)) {
      cell.type = cell.count == 4 ? CellType::quad : CellType::hexahedron;
    } else if (cell.type == CellType::polygon && cell.count == 3) {
      cell.type = CellType::triangle;
    } else if (is_lagrange(cell.type)) {
      if (cell.count == shape_of(cell.type).nodes) cell.type = shape_of(cell.type).linear;
      if (cell.type == CellType::lagrange_triangle && cell.count == 7) {
        cell.type = CellType::biquadratic_triangle;
      }
    }
    return cell;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<Id> unflatten(Id id, const Vec3<Id>& size) {
    const Id row = id / size.x;
    return {id - row * size.x, row % size.y, row / size.y};
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Id flatten(const Vec3<Id>& index, const Vec3<Id>& size) {
    return index.x + size.x * (index.y + size.y * index.z);
  }
};

/// Valid while the mesh lives, on a device that can read its arrays.
MeshView view_of(const Mesh& mesh);

/// Whether any cell, or every cell, has nodes besides its corners.
bool has_curved_cells(const Mesh& mesh);
bool is_all_curved(const Mesh& mesh);

/// Whether any cell is curved or polyhedral.
bool needs_records(const Mesh& mesh);

/// Whether one is a copy of the other, so that they have the same arrays.
bool are_copies(const Mesh& a, const Mesh& b);

/// The mesh with a copy of its coordinates, in the memory that they are in.
Mesh with_own_points(const Mesh& mesh);

/// Whether a mesh's coordinates are still those that `with_own_points` copied from it.
bool has_points_of(const Mesh& mesh, const Mesh& copy);

}  // namespace vtkm_lite::internal
