#pragma once

// Checks and parses colours, for the library and the command line.

#include <optional>
#include <string_view>

#include "vtkm_lite/rendering/color_table.hpp"

namespace vtkm_lite::detail {

/// Throws an `Error` about `what` unless every channel is from 0 to 1.
void check_color(const Color& color, std::string_view what);

/// RRGGBB or RRGGBBAA.
[[nodiscard]] std::optional<Color> parse_hex_color(std::string_view digits);

/// As `ColorTable::read`, given the file's text.
[[nodiscard]] ColorTable parse_paraview_preset(std::string_view text, std::string_view name);

}  // namespace vtkm_lite::detail
