#pragma once

// Approximates each rank's piece by a few boxes, so that queries go only to ranks that may answer.

#include <vector>

#include "locators/cell_records.hpp"
#include "locators/pieces.hpp"
#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"

namespace vtkm_lite::detail {

/// At most 64 boxes that together hold every point for which the mesh's locator can find a cell. A
/// piece that fills its bounding box gets just that box. The mesh must be in host memory.
[[nodiscard]] std::vector<Box> cover(const Device& host, const Mesh& mesh,
                                     const CellRecords& records, const Tolerance& tolerance);

/// Builds the tree over all pieces' boxes. Each leaf has its box and piece set, and those of one
/// piece are consecutive.
[[nodiscard]] std::vector<PieceNode> piece_tree(const std::vector<PieceNode>& leaves);

}  // namespace vtkm_lite::detail
