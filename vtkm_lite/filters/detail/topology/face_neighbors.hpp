#pragma once

// Face adjacency, which lets a ray walk through a volume from cell to cell.

#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

/// The neighbour across each face of each solid. Faces are numbered as by `face_of`.
struct FaceNeighborsView {
  const SideId* partners;
  const std::uint64_t* first_sides;  ///< Null where every cell has `faces_per_cell`.
  int faces_per_cell;

  [[nodiscard]] VTKM_LITE_HD std::size_t place(Id cell, int face) const {
    return face + (first_sides != nullptr ? first_sides[cell]
                                          : static_cast<std::size_t>(cell) * faces_per_cell);
  }

  /// The neighbouring cell, and its index for this face. The cell is -1 at the boundary, beside a
  /// ghost cell, and for a face without area. If three or more cells share a face, each gets one of
  /// the others.
  [[nodiscard]] VTKM_LITE_HD SideId behind(Id cell, int face) const {
    return partners[place(cell, face)];
  }
};

class FaceNeighbors {
 public:
  /// The mesh must be unstructured or a solid grid, in memory that `device` can read.
  FaceNeighbors(const Device& device, const Mesh& mesh);

  [[nodiscard]] const FaceNeighborsView& view() const { return view_; }

 private:
  Buffer<SideId> partners_;
  Buffer<std::uint64_t> first_sides_;
  FaceNeighborsView view_{};
};

}  // namespace vtkm_lite::detail
