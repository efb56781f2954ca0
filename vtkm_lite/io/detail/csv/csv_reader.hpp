#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "virtuals/array.hpp"
#include "vtkm_lite/table.hpp"

namespace vtkm_lite::detail {

/// The x, y, z triples in the text of a CSV file. `columns` is as `IoOptions::columns`.
[[nodiscard]] Array<double> read_csv(const Device& host, std::string_view text,
                                     const std::vector<std::string>& columns);

/// The columns besides the coordinates, as words, for a text that `read_csv` accepts. One without a
/// name is "column N".
[[nodiscard]] Table other_csv_columns(std::string_view text,
                                      const std::vector<std::string>& columns);

}  // namespace vtkm_lite::detail
