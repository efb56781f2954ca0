#include "vtkm_lite/io/detail/csv/csv_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/csv/csv_names.hpp"

namespace vtkm_lite::detail {
namespace {

std::string describe(std::size_t column, const CsvFields& names) {
  return column < names.size() && !names[column].empty() ? excerpt(names[column])
                                                         : fmt::format("column {}", column + 1);
}

/// The columns in which any row has a field that `holds`. Asking that of every row would skip a
/// column with one bad value, when the value should be reported.
CsvColumns columns_where(const std::vector<CsvFields>& rows, bool (*holds)(std::string_view)) {
  std::set<std::size_t> columns;
  for (const CsvFields& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (holds(row[column])) columns.insert(column);
    }
  }
  return {columns.begin(), columns.end()};
}

/// Whether the column holds whole numbers, none negative. A single value shows no numbering, so
/// there the spelling decides: "7" may be an index, and "7.0" is not.
bool looks_like_index(std::size_t column, const std::vector<CsvFields>& rows) {
  std::set<double> values;
  for (const CsvFields& row : rows) {
    const double value = column < row.size() ? parse_csv_number(row[column]).value_or(-1) : -1;
    if (value < 0 || value != std::floor(value)) return false;
    values.insert(value);
  }
  return values.size() > 1 || rows.front()[column].find_first_of(".,") == std::string_view::npos;
}

/// Such as "0.5mm" or Fortran's "1.0-100", but not a date, a time of day or a name such as "1A".
bool is_damaged_decimal(std::string_view field) {
  return starts_like_number(field) && std::ranges::count(field, '.') == 1 &&
         field.find(':') == std::string_view::npos && !is_csv_number(field);
}

/// Throws if a column that is misspelt in every row would be skipped, which would make the points
/// flat or move other numbers into their coordinates.
void check_skipped(const CsvColumns& columns, const CsvFields& names,
                   const std::vector<CsvFields>& rows) {
  const bool flat = columns.size() == 2;
  for (const std::size_t column :
       columns_where(rows, flat ? starts_like_number : is_damaged_decimal)) {
    if (std::ranges::count(columns, column) == 0 && (flat || column < columns[2]))
      ask_for_columns(fmt::format("{} starts like a number and is none", describe(column, names)));
  }
}

/// Throws if the rows are labelled x, y and perhaps z, so that each point is a column.
void check_not_transposed(const std::vector<CsvFields>& rows) {
  if (rows.size() > 3) return;
  CsvFields labels;
  for (const CsvFields& row : rows) labels.push_back(row.front());
  if (names_axes(labels)) fail("the rows are named after axes; give each point a row of its own");
}

std::optional<std::size_t> column_named(std::string_view name, const CsvFields& names) {
  for (const bool exactly : {true, false}) {
    const auto matches = [&](std::string_view other) {
      return exactly ? other == name : lower_case(other) == lower_case(name);
    };
    const auto count = std::ranges::count_if(names, matches);
    if (count > 1) fail("more than one column is named {}; choose it by its number", excerpt(name));
    if (count == 1)
      return static_cast<std::size_t>(std::ranges::find_if(names, matches) - names.begin());
  }
  return std::nullopt;
}

}  // namespace

void ask_for_columns(const std::string& doubt) {
  fail("{}; choose the coordinates with --columns X,Y[,Z], by name or by number", doubt);
}

std::optional<CsvColumns> chosen_columns(const std::vector<std::string>& chosen,
                                         const CsvFields& names) {
  if (chosen.size() != 2 && chosen.size() != 3)
    fail("two or three columns hold the coordinates, not {}", chosen.size());
  CsvColumns columns;
  for (const std::string& text : chosen) {
    const std::optional<std::int64_t> number = parse_integer(trim(text));
    if (number && *number < 1) fail("there is no column {}: they are numbered from 1", *number);
    const std::optional<std::size_t> column =
        number ? static_cast<std::size_t>(*number - 1) : column_named(trim(text), names);
    if (!column) return std::nullopt;
    if (std::ranges::count(columns, *column) > 0)
      fail("{} is chosen twice", describe(*column, names));
    columns.push_back(*column);
  }
  return columns;
}

bool names_axes(const CsvFields& names) {
  return std::ranges::count_if(axes_in(names), [](const CsvColumns& at) { return !at.empty(); }) >=
         2;
}

CsvColumns named_columns(const CsvFields& names) {
  const AxisColumns axes = axes_in(names);
  CsvColumns columns;
  for (int axis = 0; axis < 3; ++axis) {
    const CsvColumns& found = axes[axis];
    if (found.size() > 1) {
      ask_for_columns(fmt::format("more than one column is named {}: {} and {}", "xyz"[axis],
                                  describe(found[0], names), describe(found[1], names)));
    }
    if (found.empty() && axis < 2)
      ask_for_columns(fmt::format("no column is named {}", "xyz"[axis]));
    if (!found.empty()) columns.push_back(found.front());
  }
  return columns;
}

void check_flat(const CsvColumns& columns, const CsvFields& names,
                const std::vector<CsvFields>& rows) {
  if (columns.size() == 3) return;
  for (const std::size_t column : columns_where(rows, is_csv_number)) {
    if (column < names.size() && std::ranges::count(columns, column) == 0)
      ask_for_columns(
          fmt::format("no column is named z, and {} holds numbers", describe(column, names)));
  }
}

CsvColumns unnamed_columns(const CsvFields& names, const std::vector<CsvFields>& rows) {
  CsvColumns columns = columns_where(rows, is_csv_number);
  check_not_transposed(rows);
  check_skipped(columns, names, rows);
  if (names.empty()) {
    const bool spread = columns.back() - columns.front() > 2;
    if (spread && looks_like_index(columns.front(), rows))
      ask_for_columns(
          fmt::format("there is no header, and {} may be an index", describe(columns.front(), {})));
    columns.resize((std::min)(columns.size(), std::size_t{3}));
    return columns;
  }
  if (columns.size() > 3)
    ask_for_columns(fmt::format("{} columns hold numbers, and the header does not name x and y",
                                columns.size()));
  if (columns.front() < names.size() && names_index(names[columns.front()]))
    ask_for_columns(fmt::format("{} seems to be no coordinate", describe(columns.front(), names)));
  // Names such as X1, X2 and X3, which all suggest x, say nothing about the order.
  std::vector<int> axes;
  for (const std::size_t column : columns)
    axes.push_back(column < names.size() ? suggested_axis(names[column]) : -1);
  for (std::size_t place = 0; place < axes.size(); ++place) {
    const int axis = axes[place];
    if (axis >= 0 && axis != static_cast<int>(place) && std::ranges::count(axes, axis) == 1) {
      ask_for_columns(fmt::format("{} suggests {}, but stands in the place of {}",
                                  describe(columns[place], names), "xyz"[axis], "xyz"[place]));
    }
  }
  if (axes.size() == 3 && axes[0] == 0 && axes[1] == 1 && axes[2] != 2 &&
      axis_letter_in(names[columns[0]]) == 0) {
    ask_for_columns(
        fmt::format("no column is named z, and {} holds numbers", describe(columns[2], names)));
  }
  return columns;
}

}  // namespace vtkm_lite::detail
