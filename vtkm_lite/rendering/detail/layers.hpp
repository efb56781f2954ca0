#pragma once

// The frame buffer's layers for one sample of every pixel, and the kernels that use only those.

#include "vtkm_lite/rendering/detail/color/palette.hpp"
#include "vtkm_lite/rendering/detail/view.hpp"

namespace vtkm_lite::detail {

/// A depth and a colour in one word that sorts by depth, so that `atomic_min` does the depth test
/// between lines that are drawn in parallel.
struct LineFragment {
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};
  static constexpr std::uint32_t kSign = 0x80000000;

  VTKM_LITE_HD static std::uint64_t of(float depth, PackedColor color) {
    const std::uint32_t bits = to_bits(depth);
    return std::uint64_t{(bits & kSign) != 0 ? ~bits : bits | kSign} << 32 | color;
  }

  VTKM_LITE_HD static float depth(std::uint64_t fragment) {
    const auto bits = static_cast<std::uint32_t>(fragment >> 32);
    return copy_bits<float>((bits & kSign) != 0 ? bits & ~kSign : ~bits);
  }
};

struct Layers {
  Span<PackedColor> colors;
  Span<float> depths;
  /// The depth beyond which lines are hidden. It is a little behind the surface, so that lines on
  /// the surface show. It and `fragments` are empty in a picture without lines.
  Span<float> line_limits;
  Span<std::uint64_t> fragments;
};

/// These kernels do so little for a pixel that a CPU thread takes many.
inline constexpr Id kPixelGrain = 16384;

struct ClearLayers {
  static constexpr Id kGrain = kPixelGrain;

  Layers layers;
  PackedColor background;

  VTKM_LITE_HD void operator()(Id pixel) const {
    layers.colors[pixel] = background;
    layers.depths[pixel] = kFar;
    if (layers.fragments.empty()) return;
    layers.line_limits[pixel] = kFar;
    layers.fragments[pixel] = LineFragment::kNone;
  }
};

struct MergeLineFragments {
  static constexpr Id kGrain = kPixelGrain;

  Layers layers;

  VTKM_LITE_HD void operator()(Id pixel) const {
    const std::uint64_t fragment = layers.fragments[pixel];
    if (fragment == LineFragment::kNone) return;
    layers.colors[pixel] = static_cast<PackedColor>(fragment);
    layers.depths[pixel] = lesser(layers.depths[pixel], LineFragment::depth(fragment));
  }
};

/// Accumulates antialiasing samples, in four 16-bit sums a pixel. After the last sample, `colors`
/// has the mean, no longer premultiplied by its opacity.
struct AddSample {
  static constexpr Id kGrain = kPixelGrain;

  Span<PackedColor> colors;
  Span<std::uint64_t> sums;
  int sample;
  int samples;

  VTKM_LITE_HD void operator()(Id pixel) const {
    const std::uint64_t color = colors[pixel];
    const std::uint64_t sum =
        (sample == 0 ? 0 : sums[pixel]) + (color & 0x00FF00FF) + ((color & 0xFF00FF00) << 24);
    if (sample + 1 < samples) {
      sums[pixel] = sum;
      return;
    }
    const auto channel = [sum](int shift) { return static_cast<float>(sum >> shift & 0xFFFF); };
    const Vec3<float> rgb{channel(0), channel(32), channel(16)};
    colors[pixel] = pack_color(rgb * (255 / greater(1.0F, channel(48))),
                               channel(48) / static_cast<float>(samples));
  }
};

}  // namespace vtkm_lite::detail
