#pragma once

// Colours as kernels look them up. A field becomes a "scalar": its place among the bins of a
// look-up table. Bin 0 is below the range, bins 1 to kBins span it, and the next is above it.

#include "locators/geometry.hpp"
#include "virtuals/span.hpp"
#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite::detail {

inline constexpr int kBins = 2048;
inline constexpr int kNanBin = kBins + 2;

/// The ends of the range keep clear of the bins outside it, whatever interpolation rounds to.
VTKM_LITE_HD inline float scalar_at(double position) {
  if (position != position) return static_cast<float>(position);
  if (absolute(position) == kInfinity) position = position < 0 ? -1 : 2;
  return static_cast<float>(1.02 + clamped(position, -1e9, 1e9) * (kBins - 0.04));
}

VTKM_LITE_HD VTKM_LITE_INLINE int bin_of(float scalar) {
  return scalar == scalar ? static_cast<int>(clamped(scalar, 0.0F, kBins + 1.0F)) : kNanBin;
}

/// A `Pixel` in one word, whose colour has been multiplied by its opacity.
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

/// The light on a surface with this unit normal, which is turned to the camera. One lamp is at the
/// camera, and one above it to the left. A surface that faces the camera has its own colour.
VTKM_LITE_HD VTKM_LITE_INLINE float lighting(const Vec3<float>& normal) {
  const float key = greater(0.0F, dot(normal, Vec3<float>{-0.2F, 1.1F, -1}));
  return 0.32F + 0.32F * absolute(normal.z) + 0.36F * key;
}

}  // namespace vtkm_lite::detail
