#pragma once

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::detail {

/// Removes the seams between pieces, for filters that follow shared points. Every point and cell
/// keeps its id, but where points of several pieces coincide, the cells use the first of them. That
/// point takes values from the others where its own are NaN. A ghost cell is hidden if the cell
/// that it duplicates is present. A data set of one piece is returned unchanged; otherwise the mesh
/// is in host memory.
[[nodiscard]] DataSet without_seams(const Device& device, const DataSet& data);

}  // namespace vtkm_lite::detail
