#pragma once

// Evaluates a colour table in a kernel.

#include "virtuals/span.hpp"
#include "virtuals/variant.hpp"
#include "vtkm_lite/rendering/color_table.hpp"
#include "vtkm_lite/rendering/detail/color/color_spaces.hpp"
#include "vtkm_lite/rendering/detail/color/value_scale.hpp"

namespace vtkm_lite::detail {

/// A `ColorTable` in a device's memory. The values of its points are positions on `scale`.
struct ColorControls {
  ValueScale scale;
  Span<const ColorPoint> colors;
  Span<const OpacityPoint> opacities;
  Color nan;
  Color below;
  Color above;
};

/// Maps a value to its colour. It holds a variant, so it must be constructed on its device.
class ColorFunction {
 public:
  VTKM_LITE_HD ColorFunction(ColorSpace space, const ColorControls& controls)
      : space_(alternative(space)), controls_(controls) {}

  [[nodiscard]] VTKM_LITE_HD Color operator()(double value) const {
    return at(controls_.scale.position(value));
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Color at(double position) const {
    if (position != position) return controls_.nan;
    Color color = position < 0 ? controls_.below : controls_.above;
    if (position >= 0 && position <= 1) color = color_within(position);
    color.opacity *= static_cast<float>(opacity(clamped(position, 0.0, 1.0)));
    return color;
  }

 private:
  using Space =
      Variant<RgbSpace, HsvSpace<false>, HsvSpace<true>, LabSpace, DivergingSpace, StepSpace>;

  struct Mix {
    Channels from;
    Channels to;
    double share;

    template <class Alternative>
    VTKM_LITE_HD Channels operator()(const Alternative&) const {
      return Alternative::mix(from, to, share);
    }
  };

  VTKM_LITE_HD static Space alternative(ColorSpace space) {
    switch (space) {
      case ColorSpace::hsv: return HsvSpace<false>{};
      case ColorSpace::wrapped_hsv: return HsvSpace<true>{};
      case ColorSpace::lab: return LabSpace{};
      case ColorSpace::diverging: return DivergingSpace{};
      case ColorSpace::step: return StepSpace{};
      default: return RgbSpace{};
    }
  }

  template <class Point>
  VTKM_LITE_HD static std::size_t count_below(Span<const Point> points, double position) {
    std::size_t low = 0;
    for (std::size_t high = points.size(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (points[middle].value < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  [[nodiscard]] VTKM_LITE_HD Color color_within(double position) const {
    const Span<const ColorPoint> points = controls_.colors;
    const std::size_t next = count_below(points, position);
    if (next == 0 || next == points.size()) return points[next == 0 ? 0 : next - 1].color;
    const Color& from = points[next - 1].color;
    const Color& to = points[next].color;
    const double start = points[next - 1].value;
    const double share = (position - start) / (points[next].value - start);
    const Vec3<float> rgb = vec_cast<float>(
        space_.visit(Mix{{from.red, from.green, from.blue}, {to.red, to.green, to.blue}, share}));
    return {rgb.x, rgb.y, rgb.z, mixed(from.opacity, to.opacity, static_cast<float>(share))};
  }

  [[nodiscard]] VTKM_LITE_HD double opacity(double position) const {
    const Span<const OpacityPoint> points = controls_.opacities;
    if (points.empty()) return 1;
    const std::size_t next = count_below(points, position);
    if (next == 0 || next == points.size()) return points[next == 0 ? 0 : next - 1].opacity;
    const OpacityPoint& from = points[next - 1];
    const double share = (position - from.value) / (points[next].value - from.value);
    return mixed(from.opacity, points[next].opacity, eased(share, from));
  }

  /// ParaView's curve for a midpoint and a sharpness, which is symmetric about its middle.
  VTKM_LITE_HD static double eased(double share, const OpacityPoint& point) {
    const double midpoint = clamped(point.midpoint, 1e-5, 1 - 1e-5);
    const bool early = share < midpoint;
    double s = (early ? share / midpoint : (1 - share) / (1 - midpoint)) / 2;
    if (point.sharpness > 0.99) {
      s = 0;
    } else if (point.sharpness >= 0.01) {
      s = std::pow(2 * s, 1 + 10 * point.sharpness) / 2;
      s = mixed(s, s * s * (3 - 2 * s), point.sharpness);
    }
    return early ? s : 1 - s;
  }

  Space space_;
  ColorControls controls_;
  VTKM_LITE_MEMBERS(space_, controls_)
};

}  // namespace vtkm_lite::detail
