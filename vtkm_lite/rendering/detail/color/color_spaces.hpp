#pragma once

// One type for each `ColorSpace`, whose `mix` interpolates between two sRGB colours in that space.
// The constants are those of VTK, so that a table looks the same here as in ParaView.

#include <cmath>

#include "locators/geometry.hpp"

namespace vtkm_lite::detail {

using Channels = Vec3<double>;

inline constexpr double kPi = 3.14159265358979323846;

template <class T, class Share>
VTKM_LITE_HD VTKM_LITE_INLINE T mixed(const T& from, const T& to, Share share) {
  return from + (to - from) * share;
}

struct RgbSpace {
  VTKM_LITE_HD static Channels mix(const Channels& from, const Channels& to, double share) {
    return mixed(from, to, share);
  }
};

struct StepSpace {
  VTKM_LITE_HD static Channels mix(const Channels&, const Channels& to, double) { return to; }
};

template <bool kWrapped>
struct HsvSpace {
  /// Hue is in turns.
  VTKM_LITE_HD static Channels from_rgb(const Channels& rgb) {
    const int axis = largest_axis(rgb);
    const double chroma = rgb[axis] - lesser(lesser(rgb.x, rgb.y), rgb.z);
    if (chroma == 0) return {0, 0, rgb[axis]};
    const double hue = (2 * axis + (rgb[(axis + 1) % 3] - rgb[(axis + 2) % 3]) / chroma) / 6;
    return {hue < 0 ? hue + 1 : hue, chroma / rgb[axis], rgb[axis]};
  }

  VTKM_LITE_HD static Channels mix(const Channels& from, const Channels& to, double share) {
    const Channels start = from_rgb(from);
    Channels end = from_rgb(to);
    if (kWrapped && absolute(end.x - start.x) > 0.5) end.x += end.x < start.x ? 1 : -1;
    const Channels hsv = mixed(start, end, share);
    Channels rgb{};
    for (int axis = 0; axis < 3; ++axis) {
      const double turns = hsv.x - axis / 3.0;
      const double sixths_from_primary = 6 * absolute(turns - std::floor(turns + 0.5));
      rgb[axis] = hsv.z * (1 - hsv.y * clamped(sixths_from_primary - 1, 0.0, 1.0));
    }
    return rgb;
  }
};

/// CIE L*a*b* under D65.
struct LabSpace {
  VTKM_LITE_HD VTKM_LITE_NOINLINE static Channels from_rgb(Channels rgb) {
    VTKM_LITE_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double c = rgb[axis];
      rgb[axis] = c > 0.04045 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92;
    }
    Channels xyz{dot(rgb, {0.4124, 0.3576, 0.1805}) / 0.9505, dot(rgb, {0.2126, 0.7152, 0.0722}),
                 dot(rgb, {0.0193, 0.1192, 0.9505}) / 1.089};
    VTKM_LITE_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double c = xyz[axis];
      xyz[axis] = c > 0.008856 ? std::cbrt(c) : 7.787 * c + 16.0 / 116;
    }
    return {116 * xyz.y - 16, 500 * (xyz.x - xyz.y), 200 * (xyz.y - xyz.z)};
  }

  /// A colour too bright to show keeps its hue.
  VTKM_LITE_HD VTKM_LITE_NOINLINE static Channels to_rgb(const Channels& lab) {
    const double y = (lab.x + 16) / 116;
    Channels xyz{y + lab.y / 500, y, y - lab.z / 200};
    for (int axis = 0; axis < 3; ++axis) {
      const double c = xyz[axis];
      xyz[axis] = c * c * c > 0.008856 ? c * c * c : (c - 16.0 / 116) / 7.787;
    }
    xyz = {xyz.x * 0.9505, xyz.y, xyz.z * 1.089};
    Channels rgb{dot(xyz, {3.2406, -1.5372, -0.4986}), dot(xyz, {-0.9689, 1.8758, 0.0415}),
                 dot(xyz, {0.0557, -0.2040, 1.0570})};
    VTKM_LITE_NO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double c = rgb[axis];
      rgb[axis] = c > 0.0031308 ? 1.055 * std::pow(c, 1 / 2.4) - 0.055 : 12.92 * c;
    }
    return greater(splat(0.0), rgb * (1 / greater(1.0, largest(rgb))));
  }

  VTKM_LITE_HD static Channels mix(const Channels& from, const Channels& to, double share) {
    return to_rgb(mixed(from_rgb(from), from_rgb(to), share));
  }
};

/// Moreland's diverging maps, which mix in Lab's polar form.
struct DivergingSpace {
  struct Polar {
    double magnitude;
    double saturation;
    double hue;
  };

  static constexpr double kGray = 0.05;  ///< The saturation below which a hue means nothing.

  VTKM_LITE_HD VTKM_LITE_NOINLINE static Polar from_rgb(const Channels& rgb) {
    const Channels lab = LabSpace::from_rgb(rgb);
    const double magnitude = std::sqrt(dot(lab, lab));
    const double saturation = magnitude > 0.001 ? std::acos(lesser(1.0, lab.x / magnitude)) : 0;
    return {magnitude, saturation, saturation > 0.001 ? std::atan2(lab.z, lab.y) : 0};
  }

  /// A hue for the gray end of an interval, chosen so that the change from a saturated colour looks
  /// uniform. `gray` is that end's magnitude.
  VTKM_LITE_HD VTKM_LITE_NOINLINE static double hue_beside(const Polar& vivid, double gray) {
    if (vivid.magnitude >= gray - 0.1) return vivid.hue;
    const double ratio = gray / vivid.magnitude;
    const double spin =
        std::sqrt(ratio * ratio - 1) * vivid.saturation / std::sin(vivid.saturation);
    return vivid.hue > -0.3 * kPi ? vivid.hue + spin : vivid.hue - spin;
  }

  /// The signed difference in hue, the shorter way round.
  VTKM_LITE_HD static double turn(const Polar& from, const Polar& to) {
    const double angle = to.hue - from.hue;
    return angle - 2 * kPi * std::floor(angle / (2 * kPi) + 0.5);
  }

  VTKM_LITE_HD static Channels mix(const Channels& from, const Channels& to, double share) {
    Polar a = from_rgb(from);
    Polar b = from_rgb(to);
    if (lesser(a.saturation, b.saturation) > kGray && absolute(turn(a, b)) > 0.33 * kPi) {
      const Polar white{greater(88.0, greater(a.magnitude, b.magnitude)), 0, 0};
      (share < 0.5 ? b : a) = white;
      share = share < 0.5 ? 2 * share : 2 * share - 1;
    }
    if (a.saturation < kGray && b.saturation > kGray) a.hue = hue_beside(b, a.magnitude);
    if (b.saturation < kGray && a.saturation > kGray) b.hue = hue_beside(a, b.magnitude);

    const double magnitude = mixed(a.magnitude, b.magnitude, share);
    const double saturation = mixed(a.saturation, b.saturation, share);
    const double hue = a.hue + share * turn(a, b);
    const double chroma = magnitude * std::sin(saturation);
    return LabSpace::to_rgb(
        {magnitude * std::cos(saturation), chroma * std::cos(hue), chroma * std::sin(hue)});
  }
};

}  // namespace vtkm_lite::detail
