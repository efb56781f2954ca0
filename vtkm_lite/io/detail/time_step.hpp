#pragma once

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/detail/collection.hpp"

namespace vtkm_lite::detail {

/// One time of a `.pvd`, from the data sets in its files. Entries of one part with the same mesh
/// pool their fields, and the later wins. Other meshes are pieces, except that a part's entries
/// from before a restart give way to its entries after it.
[[nodiscard]] DataSet join_step(const Device& host, const std::vector<StepEntry>& entries,
                                const std::vector<DataSet>& files);

}  // namespace vtkm_lite::detail
