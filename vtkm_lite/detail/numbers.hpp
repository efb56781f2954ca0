#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vtkm_lite/field.hpp"

// Numbers as text, the same in every locale.

namespace vtkm_lite::detail {

/// Also takes a leading plus, Fortran's `1D5`, `nan` and `inf`.
[[nodiscard]] std::optional<double> parse_double(std::string_view word);
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view word);

/// The text without a comma that follows its last value.
[[nodiscard]] std::string_view without_last_comma(std::string_view text);

/// Reads `count` numbers between white space, in parallel, and removes them from `text`. If one is
/// wrong or missing it throws, with `text` starting at that place.
[[nodiscard]] Values take_numbers(const Device& host, std::string_view& text, const Values& type,
                                  std::size_t count);

}  // namespace vtkm_lite::detail
