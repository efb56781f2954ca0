#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vtkm_lite/io/detail/csv/csv_columns.hpp"

namespace vtkm_lite::detail {

/// Where the points are in a CSV file.
struct CsvLayout {
  std::string_view body;  ///< The rows of points.
  char separator = ',';
  CsvColumns columns;  ///< Of x, y and, if there is one, z.
  std::size_t fewest_fields = 0;
  std::size_t most_fields = 0;

  /// Whether a row that starts with `#` is a point with a name such as "#1", and not a comment. One
  /// coordinate may be faulty, so that it is reported.
  [[nodiscard]] bool is_named_point(const CsvFields& row) const;
};

/// `chosen` is as `IoOptions::columns`.
[[nodiscard]] CsvLayout find_layout(std::string_view text, const std::vector<std::string>& chosen);

}  // namespace vtkm_lite::detail
