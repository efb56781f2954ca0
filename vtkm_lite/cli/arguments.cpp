#include "vtkm_lite/cli/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::cli {
namespace {

std::optional<double> finite(std::string_view text) {
  const std::optional<double> value = detail::parse_double(detail::trim(text));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<Id> positive(std::string_view text, Id most) {
  const std::int64_t value = detail::parse_integer(detail::trim(text)).value_or(0);
  return value >= 1 && value <= most ? std::optional(static_cast<Id>(value)) : std::nullopt;
}

}  // namespace

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view part : detail::split(text, ',')) {
    const std::optional<double> number = finite(part);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<std::string> Arguments::texts(std::string_view option) const {
  return has(option) ? given_.find(option)->second : std::vector<std::string>();
}

const std::string& Arguments::text(std::string_view option, std::size_t index) const {
  if (!has(option)) throw UsageError(fmt::format("{} is required", option));
  return given_.find(option)->second.at(index);
}

double Arguments::number(std::string_view option) const {
  if (const auto value = finite(text(option))) return *value;
  refuse(option, "a finite number, such as 0.5");
}

double Arguments::distance(std::string_view option) const {
  const double value = number(option);
  if (value < 0) refuse(option, "a distance of 0 or more");
  return value;
}

double Arguments::limit(std::string_view option) const {
  const std::optional<double> value = detail::parse_double(detail::trim(text(option)));
  if (value && *value >= 0) return *value;
  refuse(option, "a distance of 0 or more, or inf");
}

Id Arguments::count(std::string_view option, std::size_t index, Id most) const {
  if (const auto value = positive(text(option, index), most)) return *value;
  refuse(option, fmt::format("a whole number from 1 to {}", most), index);
}

Vec3<double> Arguments::point(std::string_view option, std::size_t index) const {
  const std::vector<std::string_view> parts = detail::split(text(option, index), ',');
  if (parts.size() != 3 || !std::all_of(parts.begin(), parts.end(),
                                        [](auto part) { return finite(part).has_value(); })) {
    refuse(option, "three finite numbers X,Y,Z", index);
  }
  return {*finite(parts[0]), *finite(parts[1]), *finite(parts[2])};
}

Vec3<Id> Arguments::counts(std::string_view option) const {
  constexpr Id kMost = (std::numeric_limits<Id>::max)() - 1;
  const std::vector<std::string_view> parts = detail::split(text(option), ',');
  Vec3<Id> result{0, 0, 0};
  Id room = kMost;
  for (int axis = 0; axis < 3; ++axis) {
    const auto value = parts.size() == 3 ? positive(parts[axis], room) : std::nullopt;
    if (!value)
      refuse(option,
             fmt::format("three counts NX,NY,NZ from 1, with a product of at most {}", kMost));
    result[axis] = *value;
    room /= *value;
  }
  return result;
}

std::size_t Arguments::choice(std::string_view option, std::string_view choices) const {
  if (!has(option)) return 0;
  const std::vector<std::string_view> words = detail::split(choices, '|');
  const auto found = std::find(words.begin(), words.end(), detail::lower_case(text(option)));
  if (found == words.end()) refuse(option, fmt::format("one of {}", choices));
  return static_cast<std::size_t>(found - words.begin());
}

void Arguments::refuse(std::string_view option, std::string_view wanted, std::size_t index) const {
  throw UsageError(
      fmt::format("{} needs {}, not {}", option, wanted, detail::excerpt(text(option, index))));
}

}  // namespace vtkm_lite::cli
