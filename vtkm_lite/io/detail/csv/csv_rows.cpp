#include "vtkm_lite/io/detail/csv/csv_rows.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {

bool CsvRows::next() {
  fields_.clear();
  while (fields_.empty() && !rest_.empty()) take_row();
  return !fields_.empty();
}

void CsvRows::take_row() {
  const char* at = rest_.data();
  const char* end = at + rest_.size();
  const auto is_blank = [&](char c) { return c == ' ' || (c == '\t' && separator_ != '\t'); };
  const auto ends_field = [&](char c) {
    return c == separator_ || ends_line(c) || (c == '\t' && separator_ == ' ');
  };
  at = std::find_if_not(at, end, is_blank);
  hashed_ = at != end && *at == '#' && starts_with_hash({at, end});
  if (hashed_) {
    // A quote in a comment must not run on into the next line.
    end = std::find_if(at, end, ends_line);
    if (at + 1 == end || is_space(at[1])) at = end;
  }

  while (at != end && !ends_line(*at)) {
    if (separator_ == ' ' && fields_.size() >= 2 && *at == '#' &&
        (at + 1 == end || is_space(at[1])) && starts_like_number(fields_.back())) {
      at = std::find_if(at, end, ends_line);  // A comment after the numbers.
      break;
    }
    const char* first = at;
    const char* closing = nullptr;
    if (*at == '"') {
      do {
        at = std::find(at + 1, end, '"');
        if (at != end) closing = at++;
      } while (at != end && *at == '"');
      if (closing == nullptr) at = first;
    }
    at = std::find_if(at, end, ends_field);
    std::string_view field = trim({first, static_cast<std::size_t>(at - first)});
    if (closing != nullptr && &field.back() == closing)
      field = trim(field.substr(1, field.size() - 2));
    fields_.push_back(field);
    if (at != end && !ends_line(*at)) at = std::find_if_not(at + 1, end, is_blank);
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  rest_.remove_prefix((std::min)(static_cast<std::size_t>(at - rest_.data()) + 1, rest_.size()));
}

CsvFields csv_fields(std::string_view line, char separator) {
  CsvRows rows(line, separator);
  return rows.next() ? rows.fields() : CsvFields();
}

bool starts_with_hash(std::string_view line) {
  constexpr std::array<std::string_view, 6> kErrors = {"#N/A",  "#VALUE!", "#DIV/0!",
                                                       "#REF!", "#NUM!",   "#NAME?"};
  return line.starts_with('#') && std::ranges::none_of(kErrors, [&](std::string_view error) {
           return line.starts_with(error);
         });
}

std::optional<double> parse_csv_number(std::string_view field) {
  if (field.find(',') == std::string_view::npos) return parse_double(field);
  // In "1, 2" split at spaces, the comma is a separator and not a decimal mark.
  if (field.front() == ',' || field.back() == ',') return std::nullopt;
  std::string with_point(field);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  return parse_double(with_point);
}

bool is_csv_number(std::string_view field) { return parse_csv_number(field).has_value(); }

bool starts_like_number(std::string_view field) {
  // Text that was pasted from a document may start with a no-break space, a typographic minus or a
  // dash, and a spreadsheet marks numbers that it keeps as text with an apostrophe.
  for (const std::string_view mark : {"'", "\xC2\xA0", "\xE2\x88\x92", "\xE2\x80\x93"}) {
    if (field.starts_with(mark)) field.remove_prefix(mark.size());
  }
  const std::size_t digit = field.find_first_not_of("+-.");
  return digit < 3 && field[digit] >= '0' && field[digit] <= '9';
}

}  // namespace vtkm_lite::detail
