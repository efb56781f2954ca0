#pragma once

// The legend of a colour table, drawn onto a finished image.

#include <string_view>

#include "vtkm_lite/rendering/color_table.hpp"
#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite {

/// Draws the table's colours with their numbers and a title, along the right edge.
void add_color_bar(Image& image, const ColorTable& colors, std::string_view title);

/// The share of a picture's width that a colour bar takes, for `Camera::fitted`.
[[nodiscard]] double color_bar_margin(Id width, Id height);

}  // namespace vtkm_lite
