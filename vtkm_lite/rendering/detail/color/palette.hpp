#pragma once

// The colour look-up table that kernels use. A field's value is converted beforehand to a "scalar":
// a float whose integer part is its bin. Bin 0 is for values below the range, bins 1 to kBins span
// the range, and the next two are for values above it and for NaN.

#include "locators/geometry.hpp"
#include "virtuals/span.hpp"
#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite::detail {

inline constexpr int kBins = 2048;
inline constexpr int kNanBin = kBins + 2;

/// The scalar for a position from 0 to 1 in the range. A small margin keeps rounding in
/// interpolation from pushing the range's ends into the out-of-range bins.
VTKM_LITE_HD inline float scalar_at(double position) {
  if (position != position) return static_cast<float>(position);
  if (absolute(position) == kInfinity) position = position < 0 ? -1 : 2;
  return static_cast<float>(1.02 + clamped(position, -1e9, 1e9) * (kBins - 0.04));
}

VTKM_LITE_HD VTKM_LITE_INLINE int bin_of(float scalar) {
  return scalar == scalar ? static_cast<int>(clamped(scalar, 0.0F, kBins + 1.0F)) : kNanBin;
}

/// RGBA in one word, with premultiplied opacity.
using PackedColor = std::uint32_t;

/// Channels are from 0 to 255.
VTKM_LITE_HD VTKM_LITE_INLINE PackedColor pack_color(const Vec3<float>& rgb, float opacity = 255) {
  const Vec3<int> bytes = vec_cast<int>(lesser(rgb + splat(0.5F), splat(255.0F)));
  const auto top = static_cast<int>(lesser(opacity + 0.5F, 255.0F));
  return static_cast<PackedColor>(bytes.x | bytes.y << 8 | bytes.z << 16) |
         static_cast<PackedColor>(top) << 24;
}

VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> rgb_of(PackedColor color) {
  return vec_cast<float>(
      vec_cast<int>(Vec3<PackedColor>{color & 255, color >> 8 & 255, color >> 16 & 255}));
}

/// The colour of each bin, from 0 to 255.
struct Palette {
  Span<const Vec3<float>> colors;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE PackedColor color(float scalar, float light) const {
    return pack_color(colors[bin_of(scalar)] * light);
  }
};

/// The brightness of a surface, given its unit normal on the camera's side. One light is at the
/// camera, and one above it to the left. The result is 1 for a surface that faces the camera.
VTKM_LITE_HD VTKM_LITE_INLINE float lighting(const Vec3<float>& normal) {
  const float key = greater(0.0F, dot(normal, Vec3<float>{-0.2F, 1.1F, -1}));
  return 0.32F + 0.32F * absolute(normal.z) + 0.36F * key;
}

}  // namespace vtkm_lite::detail
