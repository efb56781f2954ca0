#pragma once

#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

/// What lies behind each face of each solid, numbered as by `face_of`.
struct FaceNeighborsView {
  const SideId* partners;
  const std::uint64_t* first_sides;  ///< Null where every cell has `faces_per_cell`.
  int faces_per_cell;

  [[nodiscard]] VTKM_LITE_HD std::size_t place(Id cell, int face) const {
    return face + (first_sides != nullptr ? first_sides[cell]
                                          : static_cast<std::size_t>(cell) * faces_per_cell);
  }

  /// The other cell and its face. The cell is -1 at the boundary, beside a ghost cell, and for a
  /// face without area. Of three or more cells on one face, each gets some other.
  [[nodiscard]] VTKM_LITE_HD SideId behind(Id cell, int face) const {
    return partners[place(cell, face)];
  }
};

class FaceNeighbors {
 public:
  /// `device` can read the mesh, which is unstructured or a solid grid.
  FaceNeighbors(const Device& device, const Mesh& mesh);

  [[nodiscard]] const FaceNeighborsView& view() const { return view_; }

 private:
  Buffer<SideId> partners_;
  Buffer<std::uint64_t> first_sides_;
  FaceNeighborsView view_{};
};

}  // namespace vtkm_lite::detail
