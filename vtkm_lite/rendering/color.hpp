#pragma once

// The colour type of tables, styles and backgrounds.

namespace vtkm_lite {

/// sRGB and an opacity, each from 0 to 1.
struct Color {
  float red = 0;
  float green = 0;
  float blue = 0;
  float opacity = 1;
};

}  // namespace vtkm_lite
