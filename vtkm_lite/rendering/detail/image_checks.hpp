#pragma once

// The limits on a picture's size, and their checks.

#include <cstdint>

#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite::detail {

inline constexpr Id kMostPixelsAlong = 16384;
inline constexpr Id kMostSamples = 64;

/// Throws unless each side has from 1 to `kMostPixelsAlong` pixels.
void check_size(std::int64_t width, std::int64_t height);
/// Checks the size, and that the number of pixels agrees with it.
void check_image(const Image& image);

}  // namespace vtkm_lite::detail
