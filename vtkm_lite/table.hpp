#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vtkm_lite/field.hpp"

namespace vtkm_lite {

/// One or more neighbouring columns of a table, in host memory.
struct Columns {
  std::vector<std::string> names;  ///< One for each column.
  Values values;                   ///< One row after another.
  /// Optional, one for each row. A row where it is 0 has no value, and is written as `nan`.
  Array<std::uint8_t> valid{};
  /// Optional. If given, the values are UInt8 or Int32 indices of the words to write instead.
  std::vector<std::string> words{};
};

/// Groups of columns, all with the same number of rows.
using Table = std::vector<Columns>;

/// The column `name`, or the columns `name:0`, `name:1` and so on for several components.
[[nodiscard]] Columns columns(const std::string& name, Values values, int components = 1);

}  // namespace vtkm_lite
