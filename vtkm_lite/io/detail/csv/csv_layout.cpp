#include "vtkm_lite/io/detail/csv/csv_layout.hpp"

#include <algorithm>
#include <optional>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/csv/csv_names.hpp"

namespace vtkm_lite::detail {
namespace {

/// Commas and spaces come last, because they also occur inside numbers and names.
constexpr std::string_view kSeparators = "\t;|, ";
constexpr std::size_t kMostLinesAbove = 1000;

std::size_t numbers_at(const CsvFields& fields, const CsvColumns& columns) {
  return static_cast<std::size_t>(std::ranges::count_if(columns, [&](std::size_t column) {
    return column < fields.size() && is_csv_number(fields[column]);
  }));
}

bool is_comment(std::string_view line) {
  line = trim_front(line);
  return starts_with_hash(line) || line.starts_with('%');
}

/// Takes a line, and those after it that a quoted field runs on into.
std::string_view take_row_text(std::string_view& text) {
  const std::string_view all = text;
  const std::string_view line = take_line(text);
  const auto odd_quotes = [](std::string_view part) {
    return std::count(part.begin(), part.end(), '"') % 2 == 1;
  };
  if (!odd_quotes(line) || is_comment(line)) return line;
  const std::size_t quote = line.find('"');
  if (quote > 0 && kSeparators.find(line[quote - 1]) == std::string_view::npos) return line;
  for (std::string_view rest = text; !rest.empty();) {
    if (!odd_quotes(take_line(rest))) continue;
    text = rest;
    return all.substr(0, all.size() - rest.size());
  }
  return line;
}

/// The first lines that hold more than separators.
std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kMostLinesAbove) {
    const std::string_view line = take_row_text(text);
    if (line.find_first_not_of("\t;|, \"") != std::string_view::npos) lines.push_back(line);
  }
  return lines;
}

/// Whether the line has only the characters of numbers. This also matches Fortran output that does
/// not parse: 1.0-100, numbers that run together, and the stars of an overflowed field.
bool has_only_numerals(std::string_view line) {
  return line.find_first_not_of("0123456789+-.eEdD*\"\t;|, ") == std::string_view::npos &&
         line.find_first_of("0123456789*") != std::string_view::npos;
}

/// Whether the field is a number, a damaged one, or the mark of a missing one.
bool stands_for_number(std::string_view field) {
  const std::string text = lower_case(field);
  return starts_like_number(text) || text == "na" || text == "n/a" || text == "null" ||
         text == "none" || (field.starts_with('#') && !starts_with_hash(field));
}

/// Whether the line is two or more numbers and nothing else.
bool is_row_of_numbers(std::string_view line) {
  return !is_comment(line) && std::ranges::any_of(kSeparators, [&](char separator) {
    CsvFields fields = csv_fields(line, separator);
    std::erase(fields, "");
    return fields.size() >= 2 && std::ranges::all_of(fields, is_csv_number);
  });
}

/// Whether splitting at `separator` gives at least two numbers, and no field that is itself several
/// numbers with another separator between them.
bool separates_numbers(std::string_view line, char separator) {
  const CsvFields fields = csv_fields(line, separator);
  const auto is_unsplit = [&](std::string_view field) {
    if (separator == ' ') return field.find_first_of(";|") != std::string_view::npos;
    const CsvFields words = csv_fields(field, ' ');
    return words.size() > 1 && std::ranges::all_of(words, is_csv_number);
  };
  return std::ranges::count_if(fields, is_csv_number) >= 2 &&
         std::ranges::none_of(fields, is_unsplit);
}

/// Whether the row is 0, 1, 2 and so on, as pandas heads columns that have no names. It leaves the
/// heading of its index empty.
bool numbers_its_columns(const CsvFields& row) {
  const std::size_t first = row.front().empty() ? 1 : 0;
  for (std::size_t column = first; column < row.size(); ++column) {
    if (row[column] != std::to_string(column - first)) return false;
  }
  return true;
}

/// A file is titles, perhaps a header and its units, and then points. This finds where each ends.
class LayoutFinder {
 public:
  LayoutFinder(std::string_view text, const std::vector<std::string>& chosen)
      : text_(text), chosen_(chosen), lines_(first_lines(text)) {}

  CsvLayout find() {
    find_header();
    if (!chosen_.empty()) {
      const std::optional<CsvColumns> columns = chosen_columns(chosen_, names_);
      if (!columns) fail("no header has the columns {}", excerpt(join(chosen_, ",")));
      layout_.columns = *columns;
    } else if (!names_.empty()) {
      layout_.columns = at_line(below_header_ - 1, [&] { return named_columns(names_); });
    }
    const bool known = !layout_.columns.empty();
    if (!(known ? find_point_by_columns() : find_point_by_numbers())) return without_points();

    const std::vector<CsvFields> rows = first_rows();
    const bool named = !names_.empty();
    if (!named) find_other_header(rows.front().size());
    at_line(names_.empty() ? first_ : below_header_ - 1, [&] {
      if (names_.empty() && rows.size() > 1 && numbers_its_columns(rows.front())) {
        fail(
            "{} may be a point or the numbers of the columns; start the file with the header "
            "x,y,z, and remove this row if it is no point",
            excerpt(lines_[first_]));
      }
      if (!known) layout_.columns = unnamed_columns(names_, rows);
      if (known && chosen_.empty()) check_flat(layout_.columns, names_, rows);
    });
    layout_.assumed_flat = chosen_.empty() && layout_.columns.size() == 2;
    limit_fields(named, rows.front().size());
    find_body(rows.front().size());
    layout_.names = names_;
    return layout_;
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> at_line(std::size_t line, const Work& work) const {
    return naming([&] { return line_of(text_, lines_[line].data()); }, work);
  }

  [[nodiscard]] bool is_header(const CsvFields& names) const {
    if (chosen_.empty() || chosen_columns(chosen_, {})) return names_axes(names);
    return chosen_columns(chosen_, names).has_value();
  }

  /// Finds the last line above the numbers that names the coordinates. A comment counts only if no
  /// other line does.
  void find_header() {
    int rows_of_numbers = 0;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      const std::string_view text = lines_[line];
      const auto separates = [&](char separator) { return separates_numbers(text, separator); };
      if (is_row_of_numbers(text) && ++rows_of_numbers == 2) return;
      if (!names_.empty()) {
        if (!is_comment(text) && std::ranges::any_of(kSeparators, separates)) return;
        if (is_comment(text) && !is_comment(lines_[below_header_ - 1])) continue;
      }
      for (const char separator : kSeparators) {
        CsvFields names = names_in(text, separator);
        if (!is_header(names)) continue;
        names_ = std::move(names);
        below_header_ = line + 1;
        break;
      }
    }
  }

  /// The first line with numbers in the known columns gives the separator.
  bool find_point_by_columns() {
    for (first_ = below_header_; first_ < lines_.size(); ++first_) {
      for (const char separator : kSeparators) {
        layout_.separator = separator;
        const CsvFields fields = csv_fields(lines_[first_], separator);
        if (numbers_at(fields, layout_.columns) == layout_.columns.size()) return true;
      }
    }
    return false;
  }

  /// The separator is the one that splits the most lines into numbers. Lines that start with `#`
  /// count only if no others do.
  bool find_point_by_numbers() {
    for (const bool comments : {false, true}) {
      std::ptrdiff_t most = 0;
      for (const char separator : kSeparators) {
        const auto fits = [&](std::string_view line) {
          return is_comment(line) == comments && separates_numbers(line, separator);
        };
        const std::ptrdiff_t count = std::ranges::count_if(lines_, fits);
        if (count <= most) continue;
        most = count;
        layout_.separator = separator;
        first_ = static_cast<std::size_t>(std::ranges::find_if(lines_, fits) - lines_.begin());
      }
      if (most > 0) return true;
    }
    return false;
  }

  [[nodiscard]] CsvLayout without_points() const {
    const auto content = std::find_if_not(
        lines_.begin() + static_cast<std::ptrdiff_t>(below_header_), lines_.end(), is_comment);
    if (content != lines_.end()) {
      fail(
          "{}: expected a point, with {}, not {}", line_of(text_, content->data()),
          layout_.columns.empty() ? "two or three numbers" : "a number in each coordinate's column",
          excerpt(*content));
    }
    if (names_.empty()) fail("it has no points and no header");
    if (lines_.size() == kMostLinesAbove)
      fail("it has no point in its first {} lines", kMostLinesAbove);
    return {};
  }

  [[nodiscard]] std::vector<CsvFields> first_rows() const {
    std::vector<CsvFields> rows;
    for (std::size_t line = first_; line < lines_.size(); ++line) {
      CsvFields fields = csv_fields(lines_[line], layout_.separator);
      if (!fields.empty() && (!is_comment(lines_[line]) || is_comment(lines_[first_])))
        rows.push_back(std::move(fields));
    }
    return rows;
  }

  /// Finds a header that names no axes: a line without numbers, with a name for each column or for
  /// all but one. A comment may have enough words by chance, so its count must be exact.
  void find_other_header(std::size_t columns) {
    for (std::size_t line = first_; line-- > 0;) {
      CsvFields names = names_in(lines_[line], layout_.separator);
      const bool fits =
          is_comment(lines_[line]) ? names.size() == columns : names.size() + 1 >= columns;
      const bool numbers = std::ranges::any_of(names, is_csv_number) ||
                           std::ranges::count_if(names, stands_for_number) >= 2;
      if (!fits || names.size() < 2 || numbers) continue;
      names_ = std::move(names);
      below_header_ = line + 1;
      // A row of units may lie between the names and the points.
      if (is_comment(lines_[line]) || line == 0 ||
          names_in(lines_[line - 1], layout_.separator).size() != names_.size())
        break;
    }
    // R quotes its row names, and gives their column no name.
    if (names_.size() + 1 == columns && lines_[below_header_ - 1].starts_with('"') &&
        lines_[first_].starts_with('"')) {
      names_.insert(names_.begin(), "");
    }
  }

  /// Sets how many fields a row may have.
  void limit_fields(bool named, std::size_t first_count) {
    const std::size_t needed = *std::ranges::max_element(layout_.columns) + 1;
    const std::size_t count = named ? names_.size() : (std::max)(first_count, needed);
    layout_.fewest_fields = needed;
    layout_.most_fields = (std::max)(count, needed);
    if (layout_.separator == ' ' && needed > layout_.columns.size()) {
      // A word more or fewer would shift the coordinates.
      layout_.fewest_fields = (std::max)(needed, count);
    } else if (!named && layout_.separator == ',') {
      // A longer row may have a comma inside a number.
      const auto commas = static_cast<std::size_t>(std::ranges::count(lines_[first_], ','));
      layout_.most_fields = (std::max)({count, names_.size(), commas + 1});
    } else if (!named && layout_.columns.size() == 3) {
      layout_.most_fields = std::string_view::npos;
    }
  }

  /// The rows start at the first line that may be a point, so that a damaged one is reported.
  void find_body(std::size_t count) {
    std::size_t start = below_header_;
    while (start < first_ && !may_be_point(lines_[start], count)) ++start;
    layout_.body = text_.substr(static_cast<std::size_t>(lines_[start].data() - text_.data()));
    for (std::size_t line = 0; line + 1 < below_header_; ++line) {
      const CsvFields fields = csv_fields(lines_[line], layout_.separator);
      if (is_row_of_numbers(lines_[line]) ||
          (fields.size() >= 2 && has_only_numerals(lines_[line])) ||
          (!is_comment(lines_[line]) &&
           numbers_at(fields, layout_.columns) == layout_.columns.size())) {
        fail("{}: a row of numbers stands above the header; move it below, or start it with '# '",
             line_of(text_, lines_[line].data()));
      }
    }
  }

  [[nodiscard]] bool may_be_point(std::string_view line, std::size_t count) const {
    const CsvFields fields = csv_fields(line, layout_.separator);
    if (fields.empty()) return false;
    if (is_comment(line)) return layout_.is_named_point(fields);
    const auto is_meant = [&](std::size_t column) {
      return column < fields.size() && stands_for_number(fields[column]);
    };
    if (has_only_numerals(line) || std::ranges::all_of(layout_.columns, is_meant)) return true;
    // Between spaces, the words of a title fall into columns by chance.
    return numbers_at(fields, layout_.columns) > 0 &&
           (layout_.separator != ' ' || fields.size() == count || !names_.empty());
  }

  std::string_view text_;
  const std::vector<std::string>& chosen_;
  std::vector<std::string_view> lines_;
  CsvFields names_;               ///< Of the header, if there is one.
  std::size_t below_header_ = 0;  ///< The line after it.
  std::size_t first_ = 0;         ///< The first line that is surely a point.
  CsvLayout layout_;
};

}  // namespace

bool CsvLayout::is_named_point(const CsvFields& row) const {
  const std::size_t numbers = numbers_at(row, columns);
  return std::ranges::count(columns, 0) == 0 &&
         (numbers == columns.size() || (numbers == 2 && row.size() >= fewest_fields));
}

CsvLayout find_layout(std::string_view text, const std::vector<std::string>& chosen) {
  return LayoutFinder(text, chosen).find();
}

}  // namespace vtkm_lite::detail
