#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "vtkm_lite/io/detail/csv/csv_rows.hpp"

// What the names in the header of a CSV file mean.

namespace vtkm_lite::detail {

/// The names in a line, which may be a comment. Between spaces, "X Location (m)" is one name.
[[nodiscard]] CsvFields names_in(std::string_view line, char separator);

/// For x, y and z, the columns whose names stand for that axis.
using AxisColumns = std::array<std::vector<std::size_t>, 3>;
[[nodiscard]] AxisColumns axes_in(const CsvFields& names);

/// The axis whose letter is in a name such as "x/D", "yc" or "Z-Koordinate", or -1.
[[nodiscard]] int axis_letter_in(std::string_view name);

/// The axis that a name such as "north" or "pz" suggests, or -1. That is enough to doubt the order
/// of columns, but not to choose them.
[[nodiscard]] int suggested_axis(std::string_view name);

/// Whether a column of this name numbers the rows, as "id", "Node Number" and no name at all do.
[[nodiscard]] bool names_index(std::string_view name);

}  // namespace vtkm_lite::detail
