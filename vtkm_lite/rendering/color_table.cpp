#include "vtkm_lite/rendering/color_table.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"
#include "vtkm_lite/rendering/detail/color/value_scale.hpp"

namespace vtkm_lite {
namespace {

using detail::fail;

struct Preset {
  const char* name;
  ColorSpace space;
  std::string_view colors;  ///< RRGGBB, evenly spaced.
};

// The first five sample the public-domain maps of those names, and turbo samples Google's.
constexpr std::array kPresets = {
    Preset{"viridis", ColorSpace::rgb,
           "440154 470d60 48186a 482374 472d7b 453681 424086 3f4989 3b528b 375a8d 33638d "
           "2f6a8e 2c728e 297a8e 26818e 23898e 21908c 1f988b 1f9f88 21a685 28ae80 31b57b "
           "3ebc74 4cc26c 5dc963 6ece58 82d34c 96d83f abdc32 c0df24 d5e21a eae51a fde725"},
    Preset{"inferno", ColorSpace::rgb,
           "000004 040312 0b0724 150b37 210c4a 2e0a5a 3c0965 4a0c6b 57106d 63146e 70196e "
           "7d1e6d 89226a 962766 a32b61 af315c bb3755 c63e4d d14644 db4f3b e35932 eb6528 "
           "f1711e f67f14 f98d0a fb9c06 fcab0f fbba1f f9ca32 f5d949 f2e865 f3f586 fcffa4"},
    Preset{"magma", ColorSpace::rgb,
           "000004 030311 0a0822 130d33 1d1146 28115a 36106a 430f76 50127c 5d177f 691c81 "
           "762181 822681 8f2a81 9c2e7f a9327d b63779 c33b75 cf4170 db486a e65163 ee5c5e "
           "f5695c f9785d fb8761 fd9668 fea571 feb47b fec387 fed194 fde0a2 fceeb0 fcfdbf"},
    Preset{"plasma", ColorSpace::rgb,
           "0d0887 220690 310596 3f049c 4c02a1 5901a5 6600a7 7201a8 7e03a8 8909a6 9511a2 "
           "9f1a9c a92396 b22c8e bb3587 c33e80 cb4778 d25071 d9596a e06263 e66c5c eb7555 "
           "f07f4f f48a48 f89441 fb9f3a fdab33 feb72d fdc328 fcd025 f9dd25 f5eb27 f0f921"},
    Preset{"cividis", ColorSpace::rgb,
           "00224e 00285b 002e6a 043371 1a386f 273e6e 32436d 3b496c 434e6c 4b546c 52596d "
           "5a5f6e 61656f 686a71 6f7073 757676 7c7b78 848179 8b8778 938d78 9b9376 a39a75 "
           "aba072 b3a670 bbad6c c3b469 ccba64 d4c15f ddc958 e6d051 efd748 f8df3c fee838"},
    Preset{"turbo", ColorSpace::rgb,
           "30123b 392a73 4040a1 4456c7 466be3 467ff6 4293ff 37a7fa 29bbec 1dcdd8 18dcc3 "
           "1ee8b0 31f299 4cf97e 6bfd64 8aff4d a3fd3c b8f735 cced34 dee037 edd03a f8c03a "
           "fdae35 fe982c fb8022 f56817 ec520f e04009 d23105 c02302 ac1701 950d01 7a0403"},
    Preset{"cool-to-warm", ColorSpace::diverging, "3b4cc0 dddddd b40426"},
    Preset{"black-body", ColorSpace::rgb, "000000 730000 e60000 e67300 e6e600 ffffff"},
    Preset{"rainbow", ColorSpace::hsv, "0000ff ff0000"},
    Preset{"jet", ColorSpace::rgb,
           "000080 0000ff 0080ff 00ffff 80ff80 ffff00 ff8000 ff0000 800000"},
    Preset{"grayscale", ColorSpace::rgb, "000000 ffffff"},
    Preset{"x-ray", ColorSpace::rgb, "ffffff 000000"},
};

std::string letters_of(std::string_view name) {
  std::string letters = detail::lower_case(name);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return letters;
}

bool is_share(double value) { return value >= 0 && value <= 1; }

template <class Point>
void check_values(const std::vector<Point>& points, const char* kind, bool log_scale) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double value = points[i].value;
    if (!std::isfinite(value)) fail("{} point {} has the value {}", kind, i, value);
    if (log_scale && value <= 0)
      fail("a log scale needs values above 0, and {} point {} is at {}", kind, i, value);
    if (i > 0 && value < points[i - 1].value)
      fail("{} point {} is at {}, below the point before it", kind, i, value);
  }
}

}  // namespace

void detail::check_color(const Color& color, std::string_view what) {
  for (const float channel : {color.red, color.green, color.blue, color.opacity}) {
    if (!is_share(channel)) fail("{} needs channels from 0 to 1, not {}", what, channel);
  }
}

std::optional<Color> detail::parse_hex_color(std::string_view digits) {
  unsigned bits = 0;
  const char* const end = digits.data() + digits.size();
  if ((digits.size() != 6 && digits.size() != 8) ||
      std::from_chars(digits.data(), end, bits, 16).ptr != end)
    return std::nullopt;
  if (digits.size() == 6) bits = bits << 8 | 255;
  const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 255) / 255; };
  return Color{channel(24), channel(16), channel(8), channel(0)};
}

ColorTable ColorTable::preset(std::string_view name) {
  for (const Preset& preset : kPresets) {
    if (letters_of(preset.name) != letters_of(name)) continue;
    ColorTable table{{}, preset.space};
    const std::vector<std::string_view> words = detail::split(preset.colors, ' ');
    for (const std::string_view word : words) {
      table.colors.push_back(
          {static_cast<double>(table.colors.size()) / static_cast<double>(words.size() - 1),
           detail::parse_hex_color(word).value()});
    }
    return table;
  }
  fail("there is no colour preset {}; the presets are {}", detail::excerpt(name),
       detail::join(preset_names(), ", "));
}

std::vector<std::string> ColorTable::preset_names() {
  std::vector<std::string> names;
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

ValueRange ColorTable::range() const {
  if (colors.empty()) fail("a colour table needs at least one colour");
  check_values(colors, "colour", log_scale);
  check_values(opacities, "opacity", log_scale);
  for (std::size_t i = 0; i < colors.size(); ++i)
    detail::check_color(colors[i].color, fmt::format("colour point {}", i));
  for (std::size_t i = 0; i < opacities.size(); ++i) {
    const OpacityPoint& point = opacities[i];
    if (!is_share(point.opacity) || !is_share(point.midpoint) || !is_share(point.sharpness))
      fail("opacity point {} needs an opacity, a midpoint and a sharpness from 0 to 1", i);
  }
  detail::check_color(nan, "the colour of NaN");
  detail::check_color(below.value_or(nan), "the colour below the range");
  detail::check_color(above.value_or(nan), "the colour above the range");
  return {colors.front().value, colors.back().value};
}

ColorTable ColorTable::rescaled(ValueRange to, bool logarithmic) const {
  if (!(std::isfinite(to.low) && std::isfinite(to.high) && to.low < to.high))
    fail("a range needs two finite numbers, the lower first, not {} and {}", to.low, to.high);
  if (logarithmic && to.low <= 0)
    fail("a log scale needs a range above 0, not one from {}", to.low);
  const ValueRange from = range();
  const detail::ValueScale before(from.low, from.high, log_scale);
  const detail::ValueScale after(to.low, to.high, logarithmic);
  const auto moved = [&](double value) {
    // Opacity points may lie outside the range. The clamp is wide enough to keep the slope that
    // they give inside it.
    const double position = std::clamp(before.position(value), -1e3, 1e3);
    if (position == 0 || position == 1) return position == 0 ? to.low : to.high;
    const double result = after.value(position);
    if (position > 0 && position < 1) return std::clamp(result, to.low, to.high);
    // A point far outside the range may overflow, or underflow to 0 on a log scale.
    const double least = logarithmic ? DBL_MIN : -DBL_MAX;
    return position < 0 ? std::fmin(std::fmax(result, least), to.low)
                        : std::fmax(std::fmin(result, DBL_MAX), to.high);
  };

  ColorTable table = *this;
  table.log_scale = logarithmic;
  for (ColorPoint& point : table.colors) point.value = moved(point.value);
  for (OpacityPoint& point : table.opacities) point.value = moved(point.value);
  if (table.colors.back().value < to.high) table.colors.push_back({to.high, colors.back().color});
  return table;
}

}  // namespace vtkm_lite
