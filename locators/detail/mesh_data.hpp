#pragma once

// What a `Mesh` handle points to, and the checks that its factories run.

#include <array>

#include "locators/mesh.hpp"
#include "locators/shape.hpp"

namespace vtkm_lite::locators_detail {

struct MeshData {
  MeshKind kind = MeshKind::unstructured;
  Id point_count = 0;
  Id cell_count = 0;
  Vec3<Id> dimensions{0, 0, 0};
  ImageFrame frame;
  Coordinates coordinates;
  Cells cells;
  Array<std::uint8_t> ghosts;
  std::array<Id, kCellTypeLimit> cells_of_type{};
  Id curved_count = 0;
  int most_coefficients = 0;     ///< Room for any curved cell's polynomial. Zero if there is none.
  std::uint64_t cells_hash = 0;  ///< Hash of unstructured cells, independent of their storage.

  static const MeshData& of(const Mesh& mesh) { return *mesh.data_; }
  [[nodiscard]] Mesh to_mesh() const { return Mesh(std::make_shared<const MeshData>(*this)); }
};

/// Whether any cell's type satisfies `wanted`.
template <class Wanted>
bool has_type(const Mesh& mesh, const Wanted& wanted) {
  const auto& counts = MeshData::of(mesh).cells_of_type;
  for (int number = 0; number < kCellTypeLimit; ++number) {
    if (counts[number] > 0 && wanted(static_cast<CellType>(number))) return true;
  }
  return false;
}

inline std::size_t size_of(const RealArray& array) {
  return std::visit([](const auto& values) { return values.size(); }, array);
}

inline const void* data_of(const RealArray& array) {
  return std::visit([](const auto& values) -> const void* { return values.data(); }, array);
}

/// Ids beyond 32 bits become -1, which the checks then refuse.
Array<Id> narrowed(const IdArray& ids);

/// Converts x, y and z to double if their types differ.
Coordinates of_one_type(Coordinates coordinates);

void check_axis(const RealArray& axis, char name);

/// Checks the unstructured cells, counts them by type, and hashes them. `only_type` applies without
/// `types`.
void check_cells(MeshData& mesh, CellType only_type);

}  // namespace vtkm_lite::locators_detail
