#pragma once

// Turns cell fields, such as a finite-volume solver's, into smooth point fields.

#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite {

/// `data` with each of the named cell fields replaced by a point field under its `DataSet::label`.
/// No names means every cell field whose name does not start with "vtk". A named point field stays.
///
/// A point gets the mean of the cells of the highest dimension that use it, across the seams of
/// pieces too. Hidden cells and NaNs do not count, and a point without any value is NaN. The new
/// fields are float if the old ones were, and else double. They are in the device's memory,
/// complete on return, and the same on every device.
[[nodiscard]] DataSet cell_to_point(const Device& device, const DataSet& data,
                                    const std::vector<std::string>& fields = {});

}  // namespace vtkm_lite
