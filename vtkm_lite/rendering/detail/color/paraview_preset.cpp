// Reads colour tables from ParaView's JSON.

#include <algorithm>
#include <array>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/json.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/input_file.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

namespace json = boost::json;

std::string_view text_at(const json::object& preset, const char* key) {
  const json::value* value = preset.if_contains(key);
  if (value == nullptr) return {};
  if (!value->is_string()) fail("\"{}\" must be a string", key);
  return {value->get_string().data(), value->get_string().size()};
}

/// Empty if the key is absent.
std::vector<double> numbers_at(const json::object& preset, const char* key, std::size_t group) {
  const json::value* value = preset.if_contains(key);
  if (value == nullptr) return {};
  if (!value->is_array() || value->get_array().size() % group != 0)
    fail("\"{}\" must be a list of numbers in groups of {}", key, group);
  std::vector<double> numbers;
  for (const json::value& item : value->get_array()) {
    if (!item.is_number()) fail("item {} of \"{}\" is not a number", numbers.size(), key);
    numbers.push_back(item.to_number<double>());
  }
  return numbers;
}

Color color_from(const double* channels, const char* key) {
  for (int i = 0; i < 3; ++i) {
    // Published presets overshoot by rounding errors.
    if (!(std::fabs(channels[i] - 0.5) < 0.502))
      fail("\"{}\" needs channels from 0 to 1, not {}", key, channels[i]);
  }
  const auto channel = [&](int i) { return static_cast<float>(std::clamp(channels[i], 0.0, 1.0)); };
  return {channel(0), channel(1), channel(2)};
}

std::optional<Color> color_at(const json::object& preset, const char* key) {
  const std::vector<double> channels = numbers_at(preset, key, 3);
  if (channels.size() > 3) fail("\"{}\" must be one colour", key);
  return channels.empty() ? std::nullopt : std::optional(color_from(channels.data(), key));
}

ColorSpace space_of(const json::object& preset) {
  const std::string name = lower_case(text_at(preset, "ColorSpace"));
  const json::value* wrap = preset.if_contains("HSVWrap");
  if (name == "hsv" && wrap != nullptr && (*wrap == true || *wrap == 1))
    return ColorSpace::wrapped_hsv;
  if (name.empty() || name == "rgb") return ColorSpace::rgb;
  if (name == "hsv") return ColorSpace::hsv;
  if (name == "wrapped") return ColorSpace::wrapped_hsv;
  if (name == "lab" || name == "cielab") return ColorSpace::lab;
  if (name == "diverging") return ColorSpace::diverging;
  if (name == "step") return ColorSpace::step;
  fail("the \"ColorSpace\" {} is not one of RGB, HSV, Wrapped, Lab, Diverging and Step",
       excerpt(text_at(preset, "ColorSpace")));
}

ColorTable table_of(const json::object& preset) {
  ColorTable table{{}, space_of(preset)};
  const std::vector<double> colors = numbers_at(preset, "RGBPoints", 4);
  for (std::size_t i = 0; i < colors.size(); i += 4)
    table.colors.push_back({colors[i], color_from(&colors[i + 1], "RGBPoints")});
  if (colors.empty()) {
    // Categories become bands of equal width, about 0, 1, 2 and so on.
    const std::vector<double> indexed = numbers_at(preset, "IndexedColors", 3);
    for (std::size_t i = 0; 3 * i < indexed.size(); ++i) {
      for (const double side : {-0.5, 0.5}) {
        table.colors.push_back(
            {static_cast<double>(i) + side, color_from(&indexed[3 * i], "IndexedColors")});
      }
    }
    table.space = ColorSpace::step;
  }
  if (table.colors.empty()) fail(R"(it has no "RGBPoints" or "IndexedColors")");

  const std::vector<double> points = numbers_at(preset, "Points", 4);
  for (std::size_t i = 0; i < points.size(); i += 4)
    table.opacities.push_back({points[i], points[i + 1], points[i + 2], points[i + 3]});
  const auto by_value = [](const auto& a, const auto& b) { return a.value < b.value; };
  std::stable_sort(table.colors.begin(), table.colors.end(), by_value);
  std::stable_sort(table.opacities.begin(), table.opacities.end(), by_value);

  table.nan = color_at(preset, "NanColor").value_or(table.nan);
  table.below = color_at(preset, "BelowRangeColor");
  table.above = color_at(preset, "AboveRangeColor");
  static_cast<void>(table.range());
  return table;
}

}  // namespace

ColorTable parse_paraview_preset(std::string_view text, std::string_view name) {
  json::value root = parse_json(text);
  json::array presets;
  if (root.is_array()) {
    presets = std::move(root.get_array());
  } else {
    presets.push_back(std::move(root));
  }
  std::vector<std::string> names;
  for (const json::value& item : presets) {
    if (!item.is_object()) fail("a preset must be a JSON object");
    const std::string_view own = text_at(item.get_object(), "Name");
    if (name.empty() || lower_case(own) == lower_case(name)) {
      return naming([&] { return own.empty() ? "the preset" : "preset " + excerpt(own); },
                    [&] { return table_of(item.get_object()); });
    }
    names.push_back(excerpt(own));
  }
  if (names.empty()) fail("it holds no preset");
  fail("there is no preset {}; the presets are {}", excerpt(name), join(names, ", "));
}

}  // namespace detail

ColorTable ColorTable::read(const std::filesystem::path& path, std::string_view name) {
  return detail::naming([&] { return detail::to_utf8(path); },
                        [&] {
                          const Array<char> text = detail::load_file(Device::cpu(1), path);
                          return detail::parse_paraview_preset({text.data(), text.size()}, name);
                        });
}

}  // namespace vtkm_lite
