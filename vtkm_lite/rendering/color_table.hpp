#pragma once

// Colour and opacity transfer functions, as plain data.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vtkm_lite/rendering/color.hpp"

namespace vtkm_lite {

/// How colours change from one control point to the next.
enum class ColorSpace : std::uint8_t {
  rgb,
  hsv,
  wrapped_hsv,  ///< Hue takes the shorter way round.
  lab,
  diverging,  ///< Through white, between colours of distinct hues.
  step,       ///< Each interval has the colour of its upper end.
};

struct ValueRange {
  double low;
  double high;
};

struct ColorPoint {
  double value;
  Color color;
};

struct OpacityPoint {
  double value;
  double opacity;
  double midpoint = 0.5;  ///< Where, on the way to the next point, half the change is done.
  double sharpness = 0;   ///< From 0 for a straight line to 1 for a step.
};

/// Describes the colour of every number. A `ColorMap` evaluates it.
struct ColorTable {
  std::vector<ColorPoint> colors;  ///< At least one, by rising value. Two at one value make a step.
  ColorSpace space = ColorSpace::rgb;
  std::vector<OpacityPoint> opacities{};  ///< By rising value. None means opaque.
  bool log_scale = false;
  Color nan{0.5F, 0.5F, 0.5F};
  std::optional<Color> below{};  ///< The default is the first colour.
  std::optional<Color> above{};  ///< The default is the last colour.

  /// A built-in table from 0 to 1. Case, spaces and hyphens in the name do not matter.
  [[nodiscard]] static ColorTable preset(std::string_view name);
  [[nodiscard]] static std::vector<std::string> preset_names();
  /// The named preset, or the first, in a JSON file that ParaView exported.
  [[nodiscard]] static ColorTable read(const std::filesystem::path& path,
                                       std::string_view name = {});

  /// From the first colour's value to the last one's. Throws if the table is not valid.
  [[nodiscard]] ValueRange range() const;
  /// This table stretched over another range and scale, so that its colour bar looks the same.
  [[nodiscard]] ColorTable rescaled(ValueRange to, bool logarithmic = false) const;
};

}  // namespace vtkm_lite
