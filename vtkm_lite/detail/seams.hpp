#pragma once

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::detail {

/// The data set as it was before it was cut into pieces, for filters that follow shared points.
/// Every point and cell keeps its id, but where points of several pieces coincide the cells use the
/// first of them. It takes the values that it lacks, which are NaN, from the others. A duplicate
/// cell whose original is there is hidden. A data set of one piece is returned as it is. The mesh
/// of any other is in host memory.
[[nodiscard]] DataSet without_seams(const Device& device, const DataSet& data);

}  // namespace vtkm_lite::detail
