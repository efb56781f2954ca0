#pragma once

#include "locators/mesh.hpp"

// One form for every kind of mesh in host memory, for code that does not care about the kind.

namespace vtkm_lite::detail {

/// Bits of `vtkGhostType`. The first marks a point or a cell that another piece owns.
inline constexpr std::uint8_t kDuplicateGhost = 1;
inline constexpr std::uint8_t kHiddenPoint = 2;
inline constexpr std::uint8_t kHiddenCell = 32;

/// The array of a `Mesh`, whose ids are always 32-bit.
[[nodiscard]] const Array<Id>& ids(const IdArray& array);

/// Whether the mesh keeps its points as one array of x, y, z triples.
[[nodiscard]] bool has_triples(const Mesh& mesh);

[[nodiscard]] bool has_float_points(const Mesh& mesh);

/// The x, y, z triple of every point. It shares the mesh's array where that holds triples.
[[nodiscard]] RealArray explicit_points(const Device& host, const Mesh& mesh);

/// The cells with their offsets and types. Structured cells become lines, quads or hexahedra.
[[nodiscard]] Cells explicit_cells(const Device& host, const Mesh& mesh);

/// The points, each with a vertex cell so that viewers show it.
[[nodiscard]] Mesh point_cloud(const Device& host, const RealArray& triples);

/// An image whose points span the box. A single point along an axis lies in the middle.
[[nodiscard]] Mesh grid_over(const Box& box, Vec3<Id> counts);

/// Whether the meshes are stored identically, so that a locator built for one works for the other.
[[nodiscard]] bool same_mesh(const Mesh& a, const Mesh& b);

/// Whether the meshes have the same points and cells, even if they are of different kinds or of
/// different precision. Ghost marks are not compared.
[[nodiscard]] bool same_geometry(const Device& host, const Mesh& a, const Mesh& b);

/// The highest dimension of a cell, or -1 if there is none.
[[nodiscard]] int dimension(const Mesh& mesh);

/// The cells along each axis of a structured mesh; 1 along an axis with a single point.
[[nodiscard]] Vec3<Id> cell_dimensions(Vec3<Id> points);

/// The id of a point or cell in a grid of `size` of them, with x fastest.
[[nodiscard]] inline Id flat_index(Vec3<Id> index, Vec3<Id> size) {
  return index.x + size.x * (index.y + size.y * index.z);
}

template <class Real>
[[nodiscard]] Span<const Vec3<Real>> as_points(const Array<Real>& triples) {
  return {reinterpret_cast<const Vec3<Real>*>(triples.data()), triples.size() / 3};
}

/// The cell array in which VTK keeps `Cells::degrees`.
inline constexpr std::string_view kDegreesField = "HigherOrderDegrees";

/// Three for each cell of a mesh in host memory, as VTK needs them: also where a Lagrange cell's
/// follow from its number of nodes.
[[nodiscard]] Array<std::uint8_t> all_degrees(const Mesh& mesh);

}  // namespace vtkm_lite::detail
