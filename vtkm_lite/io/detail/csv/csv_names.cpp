#include "vtkm_lite/io/detail/csv/csv_names.hpp"

#include <algorithm>
#include <string>

#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::string_view kPlaceWords =
    "coordinate coordinates coord coords coor co ordinate position positions pos location loc "
    "point points pt centroid center centre axis node nodal vertex cell probe sensor seed global "
    "value";
constexpr std::string_view kUnits =
    "m km cm mm um nm \xC2\xB5m \xCE\xBCm in inch inches ft feet meter meters metre metres";
constexpr std::string_view kIndexWords =
    "id ids index idx n no nr num number row node point probe sensor name label tag unnamed time "
    "t step";

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

/// The words of a name in lower case: "nodeX_mm" has three. A bracket starts a unit, which is left
/// out, unless it holds just an axis, as in "Position[X]".
std::vector<std::string> words_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::size_t bracket = (std::min)(name.find_first_of("[({"), name.size());
  std::string spaced;
  for (const char c : name.substr(0, bracket)) {
    if (is_upper(c) && !spaced.empty() && is_lower(spaced.back())) spaced += ' ';
    spaced += std::string_view("_-.:/#,=\"").find(c) != std::string_view::npos ? ' ' : c;
  }
  if (is_among(lower_case(name.substr(bracket, 3)), "[x] [y] [z] (x) (y) (z)"))
    spaced += {' ', name[bracket + 1]};
  std::vector<std::string> words;
  for (std::string_view rest = trim(spaced); !rest.empty();)
    words.push_back(lower_case(take_word(rest)));
  return words;
}

/// The axis of a word such as "x", "xcoord", "xmm" or "posx", or -1.
int axis_of_word(std::string_view word) {
  constexpr std::string_view kAxes = "xyz";
  const std::size_t first = kAxes.find(word.front());
  const std::size_t last = kAxes.find(word.back());
  if (first < 3 && (word.size() == 1 || is_among(word.substr(1), kPlaceWords) ||
                    is_among(word.substr(1), "km cm mm um")))
    return static_cast<int>(first);
  return last < 3 && is_among(word.substr(0, word.size() - 1), kPlaceWords) ? static_cast<int>(last)
                                                                            : -1;
}

/// The axis that a name stands for, or -1. Besides the letter it may have only words for a position
/// and then a unit. So "X Location (m)" and "pos_x_mm" are x, and "U_x" and "x-velocity" are not.
int axis_of(std::string_view name) {
  int axis = -1;
  for (const std::string& word : words_of(name)) {
    if (is_among(word, kPlaceWords) || (axis >= 0 && is_among(word, kUnits))) continue;
    if (axis >= 0) return -1;
    axis = axis_of_word(word);
    if (axis < 0) return -1;
  }
  return axis;
}

/// The axis of ParaView's "Points:0" or "Points_0", or -1.
int paraview_axis_of(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const bool matches = words.size() == 2 && words[0] == "points" && is_among(words[1], "0 1 2");
  return matches ? words[1][0] - '0' : -1;
}

AxisColumns columns_by(const CsvFields& names, int (*axis_of_name)(std::string_view)) {
  AxisColumns found;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (const int axis = axis_of_name(names[column]); axis >= 0) found[axis].push_back(column);
  }
  return found;
}

}  // namespace

CsvFields names_in(std::string_view line, char separator) {
  // NumPy and others put their header in a comment.
  const std::size_t start = (std::min)(line.find_first_not_of("#% "), line.size());
  if (line.substr(0, start).find_first_of("#%") != std::string_view::npos)
    line.remove_prefix(start);
  const CsvFields fields = csv_fields(line, separator);
  if (separator != ' ') return fields;

  CsvFields names;
  for (const std::string_view field : fields) {
    const bool continues =
        !names.empty() && (field.find_first_of("[(") == 0 ||
                           (axis_of(names.back()) >= 0 &&
                            is_among(lower_case(field), "coordinate coord position location")));
    if (continues) {
      names.back() = {names.back().data(), field.data() + field.size()};
    } else {
      names.push_back(field);
    }
  }
  return names;
}

AxisColumns axes_in(const CsvFields& names) {
  // This program and ParaView write the coordinates under fixed names, beside fields of any name.
  if (names.size() >= 3 && names[0] == "x" && names[1] == "y" && names[2] == "z" &&
      std::ranges::count(names, "x") == 1) {
    return {{{0}, {1}, {2}}};
  }
  const AxisColumns paraview = columns_by(names, paraview_axis_of);
  return !paraview[0].empty() && !paraview[1].empty() ? paraview : columns_by(names, axis_of);
}

int axis_letter_in(std::string_view name) {
  for (const std::string& word : words_of(name)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (word.size() <= 2 && word.find("xyz"[axis]) != std::string::npos) return axis;
    }
  }
  return axis_of(name);
}

int suggested_axis(std::string_view name) {
  constexpr std::array<std::string_view, 3> kDirections = {
      "east easting lon longitude", "north northing lat latitude", "up elevation altitude"};
  for (const std::string& word : words_of(name)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (is_among(word, kDirections[axis])) return axis;
    }
  }
  return axis_letter_in(name);
}

bool names_index(std::string_view name) {
  return std::ranges::all_of(words_of(name),
                             [](const std::string& word) { return is_among(word, kIndexWords); });
}

}  // namespace vtkm_lite::detail
