#pragma once

// A small font of pen strokes, which is smooth at any size and needs no file.

#include <string_view>

#include "vtkm_lite/rendering/color.hpp"
#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite::detail {

/// Blends `color` over a pixel, with the coverage `share`. A pixel outside the image is ignored.
void blend_pixel(Image& image, Id column, Id row, const Color& color, double share);

/// Text is UTF-8. Sizes are in pixels, and `height` is that of a capital.
[[nodiscard]] double text_width(std::string_view text, double height);
void draw_text(Image& image, std::string_view text, double left, double baseline, double height,
               const Color& color);

}  // namespace vtkm_lite::detail
