#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vtkm_lite/io/detail/csv/csv_rows.hpp"

// Which columns of a CSV file are x, y and perhaps z. Where that is in doubt, an error asks the
// user.

namespace vtkm_lite::detail {

using CsvColumns = std::vector<std::size_t>;

/// Throws an error that states the doubt and points to `--columns`.
[[noreturn]] void ask_for_columns(const std::string& doubt);

/// The columns that a user chose by name or by number, or nothing if a name is not among `names`.
[[nodiscard]] std::optional<CsvColumns> chosen_columns(const std::vector<std::string>& chosen,
                                                       const CsvFields& names);

/// Whether there are names for two axes or more.
[[nodiscard]] bool names_axes(const CsvFields& names);
/// The coordinate columns of a header for which `names_axes` is true.
[[nodiscard]] CsvColumns named_columns(const CsvFields& names);
/// Throws if there are only x and y, and the rows have another number, which may be z.
void check_flat(const CsvColumns& columns, const CsvFields& names,
                const std::vector<CsvFields>& rows);

/// Infers the coordinate columns from the first rows, when `names` is empty or names no axes.
[[nodiscard]] CsvColumns unnamed_columns(const CsvFields& names,
                                         const std::vector<CsvFields>& rows);

}  // namespace vtkm_lite::detail
