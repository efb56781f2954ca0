#pragma once

// A picture in host memory, and its PNG writer.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "virtuals/config.hpp"

namespace vtkm_lite {

/// sRGB and an opacity, not premultiplied.
struct Pixel {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
  std::uint8_t opacity;
};

struct Image {
  Id width = 0;
  Id height = 0;
  std::vector<Pixel> pixels;  ///< Row after row, from the top left.
};

/// Writes PNG. An existing file is replaced only by a complete one.
void write(const Image& image, const std::filesystem::path& path);

}  // namespace vtkm_lite
