#pragma once

// The emission and absorption model of volumes. The transfer function is pre-integrated over the
// scalar, so a narrow peak of opacity counts in full, however quickly a ray passes through its
// values.

#include "vtkm_lite/rendering/detail/color/palette.hpp"

namespace vtkm_lite::detail {

/// Emission and extinction: per unit of length in a bin, or in total over a segment.
struct alignas(16) OpticalProperties {
  Vec3<float> emission;  ///< The colour, from 0 to 255, times the extinction.
  float extinction;

  VTKM_LITE_HD VTKM_LITE_INLINE OpticalProperties operator+(const OpticalProperties& other) const {
    return {emission + other.emission, extinction + other.extinction};
  }
  VTKM_LITE_HD VTKM_LITE_INLINE OpticalProperties operator*(float factor) const {
    return {emission * factor, extinction * factor};
  }
};

struct MediumBin {
  OpticalProperties own;
  OpticalProperties before;  ///< The sum of the bins before it.
};

/// A part of a ray along which the scalar is linear. It is empty unless `end` exceeds `start`.
struct RaySegment {
  float start;
  float end;
  float start_scalar;
  float end_scalar;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE RaySegment part(float from, float to) const {
    const float slope = (end_scalar - start_scalar) / (end - start);
    return {from, to, start_scalar + (from - start) * slope, start_scalar + (to - start) * slope};
  }

  /// How many parts to composite it in. Pre-integration averages colours, which loses their
  /// front-to-back order, so a large change of the scalar needs several.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int parts() const {
    constexpr float kMost = 32;
    const float change = absolute(end_scalar - start_scalar) * (kMost / kBins);
    return 1 + static_cast<int>(clamped(change, 0.0F, kMost));
  }
};

struct Medium {
  Span<const MediumBin> bins;
  float unit;  ///< A unit of view space, in the unit of length that the bins use.

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE const MediumBin& bin(int index) const {
    return unchecked(bins, index);
  }

  /// The integral along a segment. A NaN scalar is transparent.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE OpticalProperties
  over(const RaySegment& segment) const {
    const float length = (segment.end - segment.start) * unit;
    const float change = segment.end_scalar - segment.start_scalar;
    if (!(absolute(change) > 4)) return bin(bin_of(segment.start_scalar + change / 2)).own * length;
    const int from = bin_of(segment.start_scalar);
    const int to = bin_of(segment.end_scalar);
    if (from == to) return bin(from).own * length;
    const OpticalProperties sum = bin(to).before + bin(from).before * -1 +
                                  bin(to).own * (segment.end_scalar - static_cast<float>(to)) +
                                  bin(from).own * (static_cast<float>(from) - segment.start_scalar);
    return sum * (length / change);
  }
};

/// Composites the segments of a ray from front to back.
struct RayAccumulator {
  Vec3<float> light{0, 0, 0};
  float transmittance = 1;  ///< The share of what lies behind that still shows.

  /// Whether what lies behind could change an 8-bit channel by less than half a step.
  [[nodiscard]] VTKM_LITE_HD bool is_opaque() const { return transmittance < 1.0F / 512; }

  VTKM_LITE_HD VTKM_LITE_INLINE void add(const OpticalProperties& layer) {
    const float x = layer.extinction;
    // (1 - exp(-x)) / x, whose series is both quicker and more exact for a thin layer.
    const float escaping = x < 0.125F ? 1 - x * (0.5F - x * (1.0F / 6)) : (1 - std::exp(-x)) / x;
    const float weight = transmittance * escaping;
    light = light + layer.emission * weight;
    transmittance -= x * weight;
  }

  [[nodiscard]] VTKM_LITE_HD PackedColor over(PackedColor behind) const {
    const float through = is_opaque() ? 0 : transmittance;
    return pack_color(greater(splat(0.0F), light + rgb_of(behind) * through),
                      255 - through * static_cast<float>(255 - (behind >> 24)));
  }
};

}  // namespace vtkm_lite::detail
