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
  CsvFields names;     ///< Of all columns, if there is a header.
  std::size_t fewest_fields = 0;
  std::size_t most_fields = 0;
  /// The first rows had only two numbers. A third in a later row may be z, and is an error.
  bool assumed_flat = false;

  /// Whether a row that starts with `#` is a point with a name such as "#1", and not a comment. A
  /// row with one bad coordinate still counts, so that the fault is reported and the row is not
  /// lost.
  [[nodiscard]] bool is_named_point(const CsvFields& row) const;
};

/// `chosen` is as `IoOptions::columns`.
[[nodiscard]] CsvLayout find_layout(std::string_view text, const std::vector<std::string>& chosen);

}  // namespace vtkm_lite::detail
