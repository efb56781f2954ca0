#pragma once

#include <vector>

#include "locators/pieces.hpp"
#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"

namespace vtkm_lite::detail {

/// At most 64 boxes, which hold every point that can find a cell of a mesh in host memory. A piece
/// that fills its bounding box gets that box alone.
[[nodiscard]] std::vector<Box> cover(const Device& host, const Mesh& mesh,
                                     const Tolerance& tolerance);

/// A hierarchy over leaves that have their box and their piece, in the order of the pieces.
[[nodiscard]] std::vector<PieceNode> piece_tree(const std::vector<PieceNode>& leaves);

}  // namespace vtkm_lite::detail
