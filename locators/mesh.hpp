#pragma once

// Meshes: images, rectilinear and curvilinear grids, and unstructured cells.

#include <cstdint>
#include <memory>
#include <variant>

#include "locators/cell_type.hpp"
#include "locators/vec.hpp"
#include "virtuals/array.hpp"

namespace vtkm_lite {

enum class MeshKind : std::uint8_t { image, rectilinear, curvilinear, unstructured };

/// Coordinates keep the type that they come in.
using RealArray = std::variant<Array<float>, Array<double>>;

/// 32-bit ids are viewed; 64-bit ids are narrowed once, when the mesh is made.
using IdArray = std::variant<Array<Id>, Array<std::int64_t>>;

/// The positions of a mesh's points: one array of x, y, z triples, or three separate arrays.
struct Coordinates {
  RealArray x;  ///< The triples, when `y` and `z` are empty.
  RealArray y{};
  RealArray z{};
};

/// The cells of an unstructured mesh, laid out as in VTK.
struct Cells {
  IdArray connectivity{};       ///< The point ids of every cell, one cell after another.
  IdArray offsets{};            ///< Where each cell starts, and the end: cells + 1 values.
  Array<std::uint8_t> types{};  ///< Each cell's `CellType`.

  /// The faces of polyhedra. All three are empty in a mesh that has none.
  IdArray face_connectivity{};  ///< The point ids of every face, one face after another.
  IdArray face_offsets{};       ///< Where each face starts, and the end: faces + 1 values.
  IdArray cell_faces{};         ///< Each cell's first face, and the end: cells + 1 values.

  /// Empty, or three for each cell: VTK's `HigherOrderDegrees`, the orders of a Lagrange quad,
  /// hexahedron or wedge along its axes. Without them, or where all three are 0, the order is the
  /// same along each axis and follows from the number of nodes.
  Array<std::uint8_t> degrees{};
};

/// The position of image point (i, j, k) is origin + direction * (spacing * (i, j, k)).
struct ImageFrame {
  Vec3<double> origin{0, 0, 0};
  Vec3<double> spacing{1, 1, 1};
  Vec3<Vec3<double>> direction{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  ///< Rows.
};

namespace locators_detail {
struct MeshData;
}

/// The geometry and topology of one piece, as a cheap handle on arrays in host or device memory.
/// The factories check their input, and throw an `Error` that names the cell and the cause.
class Mesh {
 public:
  /// A mesh without points or cells.
  Mesh();

  /// `dimensions` counts points along each axis.
  static Mesh image(Vec3<Id> dimensions, const ImageFrame& frame = {});
  /// Each axis increases or decreases. If the types differ, all become double.
  static Mesh rectilinear(RealArray x, RealArray y, RealArray z);
  static Mesh curvilinear(Vec3<Id> dimensions, Coordinates points);
  static Mesh unstructured(Coordinates points, Cells cells);
  /// Cells of one type with a fixed number of points, which need no offsets.
  static Mesh unstructured(Coordinates points, CellType type, IdArray connectivity);

  /// This mesh with each cell's `vtkGhostType`. Duplicate, refined and hidden cells own no point.
  [[nodiscard]] Mesh with_ghosts(Array<std::uint8_t> ghosts) const;

  [[nodiscard]] MeshKind kind() const;
  [[nodiscard]] Id point_count() const;
  [[nodiscard]] Id cell_count() const;
  /// Points along each axis of a structured mesh.
  [[nodiscard]] Vec3<Id> dimensions() const;
  /// The origin, spacing and direction of an image.
  [[nodiscard]] const ImageFrame& frame() const;
  /// The points; or the three axes of a rectilinear mesh; empty for an image.
  [[nodiscard]] const Coordinates& coordinates() const;
  /// The cells of an unstructured mesh, with 32-bit ids. Offsets and types are empty if it was made
  /// without them.
  [[nodiscard]] const Cells& cells() const;
  [[nodiscard]] const Array<std::uint8_t>& ghosts() const;
  /// How many cells have this type.
  [[nodiscard]] Id cell_count(CellType type) const;

  /// These three read the arrays, so they need a mesh in host memory.
  [[nodiscard]] Vec3<double> point(Id point) const;
  [[nodiscard]] CellType cell_type(Id cell) const;
  /// The box of all finite points.
  [[nodiscard]] Box bounds() const;

  /// This mesh where `device` can read it. Only arrays that it cannot read are copied.
  [[nodiscard]] Mesh on(const Device& device) const;

 private:
  friend struct locators_detail::MeshData;
  explicit Mesh(std::shared_ptr<const locators_detail::MeshData> data);

  std::shared_ptr<const locators_detail::MeshData> data_;
};

}  // namespace vtkm_lite
