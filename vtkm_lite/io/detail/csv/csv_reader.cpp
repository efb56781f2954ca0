#include "vtkm_lite/io/detail/csv/csv_reader.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/csv/csv_layout.hpp"
#include "vtkm_lite/io/detail/csv/csv_rows.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"
#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {
namespace {

/// Whether the comma may separate thousands, as in 12,345.
bool may_be_grouped(std::string_view number) {
  if (number.find_first_of("+-") == 0) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0' &&
         number.find_first_of("eE") == std::string_view::npos;
}

/// Detects files whose commas are ambiguous. It keeps the first coordinate with a comma and the
/// first with a point, for the message, and whether any comma cannot be a thousands separator.
struct DecimalMarks {
  void note(std::string_view number) {
    if (number.find(',') != std::string_view::npos) {
      if (comma.empty()) comma = number;
      comma_is_decimal = comma_is_decimal || !may_be_grouped(number);
    } else if (point.empty() && number.find('.') != std::string_view::npos) {
      point = number;
    }
  }

  void add(const DecimalMarks& later) {
    if (comma.empty()) comma = later.comma;
    if (point.empty()) point = later.point;
    comma_is_decimal = comma_is_decimal || later.comma_is_decimal;
  }

  void check(std::string_view text, char separator) const {
    if (comma.empty()) return;
    if (!point.empty()) {
      fail(
          "{} has {} and {} has {}: write every number with the same decimal mark, and no "
          "thousands separator",
          line_of(text, comma.data()), excerpt(comma), line_of(text, point.data()), excerpt(point));
    }
    // Semicolons are what spreadsheets use where the comma is decimal.
    if (!comma_is_decimal && separator != ';') {
      fail(
          "{}: the comma in {} may be a decimal mark or a thousands separator; write a decimal "
          "point, or no separator",
          line_of(text, comma.data()), excerpt(comma));
    }
  }

  std::string_view comma;
  std::string_view point;
  bool comma_is_decimal = false;
};

std::vector<std::string_view> cut_between_rows(std::string_view body) {
  // A quoted field may hold line ends, and only a reading from the start can tell.
  if (body.find('"') != std::string_view::npos) return {body};
  constexpr std::size_t kChunkBytes = std::size_t{1} << 18;
  std::vector<std::string_view> chunks;
  while (!body.empty()) {
    std::string_view rest = body.substr((std::min)(kChunkBytes, body.size()));
    take_line(rest);
    chunks.push_back(body.substr(0, body.size() - rest.size()));
    body = rest;
  }
  return chunks;
}

/// Whether the field is the name of a statistic, as labels the last rows of a spreadsheet.
bool labels_summary(std::string_view field) {
  constexpr std::string_view kStatistics[] = {"total",
                                              "totals",
                                              "subtotal",
                                              "grand total",
                                              "sum",
                                              "count",
                                              "average",
                                              "avg",
                                              "mean",
                                              "median",
                                              "min",
                                              "minimum",
                                              "max",
                                              "maximum",
                                              "std",
                                              "stdev",
                                              "stddev",
                                              "std dev",
                                              "standard deviation",
                                              "variance",
                                              "rms"};
  if (field.empty() || field.front() < 'A') return false;
  return std::ranges::count(kStatistics, lower_case(field.substr(0, field.find(':')))) > 0;
}

void check_no_third_number(std::string_view text, const CsvFields& row, const CsvColumns& columns) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (std::ranges::count(columns, column) > 0 || !is_csv_number(row[column])) continue;
    ask_for_columns(fmt::format("{}: column {} holds a number, which may be z",
                                line_of(text, row[column].data()), column + 1));
  }
}

std::vector<double> read_rows(std::string_view text, std::string_view chunk,
                              const CsvLayout& layout, DecimalMarks& marks) {
  std::vector<double> triples;
  std::size_t row = 0;
  for (CsvRows rows(chunk, layout.separator); rows.next();) {
    poll_interrupt(row++);
    const CsvFields& fields = rows.fields();
    if (rows.hashed() && !layout.is_named_point(fields)) continue;
    const auto line = [&] { return line_of(text, fields.front().data()); };
    if (labels_summary(fields.front())) {
      fail("{}: the row {} seems to be no point; remove it, or rename it", line(),
           excerpt(fields.front()));
    }
    if (fields.size() < layout.fewest_fields) {
      fail("{}: the row that starts with {} has {} of the {} fields that are needed", line(),
           excerpt(fields.front()), fields.size(), layout.fewest_fields);
    }
    if (fields.size() > layout.most_fields) {
      fail("{}: the row has {} fields, but there are {} columns{}", line(), fields.size(),
           layout.most_fields,
           layout.separator == ',' ? "; decimal commas need semicolons between the fields" : "");
    }
    for (std::size_t axis = 0; axis < layout.columns.size(); ++axis) {
      const std::string_view field = fields[layout.columns[axis]];
      const std::optional<double> number = parse_csv_number(field);
      if (!number) fail("{}: {} is {}, which is not a number", line(), "xyz"[axis], excerpt(field));
      marks.note(field);
      triples.push_back(*number);
    }
    if (layout.assumed_flat) check_no_third_number(text, fields, layout.columns);
    if (layout.columns.size() == 2) triples.push_back(0);
  }
  return triples;
}

/// Within quotes, a CSV doubles each quote.
std::string with_single_quotes(std::string_view field) {
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    text += field[i];
    if (field.substr(i, 2) == "\"\"") ++i;
  }
  return text;
}

bool is_csv(const InputFile& file, Role role) {
  const std::string extension = extension_of(file.path());
  const std::string_view start = trim_front(file.head());
  if (start.empty() || start.starts_with('<') || other_format(file.head(), extension)) return false;
  const bool named_vtk = extension.starts_with(".vt") || extension.starts_with(".pv");
  const bool named_csv = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  return role == Role::points ? !named_vtk : named_csv;
}

DataSet read_csv_file(const Reading& reading, InputFile& file) {
  DataSet data(
      point_cloud(reading.host, read_csv(reading.host, file.text(), reading.options.columns)));
  if (reading.other_columns != nullptr && reading.role == Role::points)
    *reading.other_columns = other_csv_columns(file.text(), reading.options.columns);
  return data;
}

}  // namespace

Format csv_format() { return {is_csv, read_csv_file}; }

Table other_csv_columns(std::string_view text, const std::vector<std::string>& columns) {
  const CsvLayout layout = find_layout(text, columns);
  std::vector<std::vector<std::string>> words(layout.names.size());
  std::size_t count = 0;
  for (CsvRows rows(layout.body, layout.separator); rows.next();) {
    const CsvFields& fields = rows.fields();
    if (rows.hashed() && !layout.is_named_point(fields)) continue;
    poll_interrupt(count);
    words.resize((std::max)(words.size(), fields.size()));
    for (std::size_t column = 0; column < fields.size(); ++column) {
      if (std::ranges::count(layout.columns, column) > 0) continue;
      words[column].resize(count);
      words[column].push_back(with_single_quotes(fields[column]));
    }
    ++count;
  }
  Table table;
  for (std::size_t column = 0; column < words.size() && count > 0; ++column) {
    if (std::ranges::count(layout.columns, column) > 0) continue;
    const bool named = column < layout.names.size() && !layout.names[column].empty();
    words[column].resize(count);
    table.push_back(
        {{named ? with_single_quotes(layout.names[column]) : fmt::format("column {}", column + 1)},
         sequence(Device::cpu(1), count),
         {},
         std::move(words[column])});
  }
  return table;
}

Array<double> read_csv(const Device& host, std::string_view text,
                       const std::vector<std::string>& columns) {
  const CsvLayout layout = find_layout(text, columns);
  const std::vector<std::string_view> chunks = cut_between_rows(layout.body);
  std::vector<Values> parts(chunks.size());
  std::vector<DecimalMarks> marks(chunks.size());
  for_each_task(host, chunks.size(), [&](std::size_t i) {
    DecimalMarks seen;
    parts[i] = read_rows(text, chunks[i], layout, seen);
    marks[i] = seen;
  });
  DecimalMarks all;
  for (const DecimalMarks& seen : marks) all.add(seen);
  all.check(text, layout.separator);
  return std::get<Array<double>>(concatenate(host, std::move(parts)));
}

}  // namespace vtkm_lite::detail
