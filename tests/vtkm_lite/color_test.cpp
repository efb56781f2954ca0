#include <array>
#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/rendering/color_map.hpp"
#include "vtkm_lite/rendering/detail/annotation/ticks.hpp"

namespace vtkm_lite::test {
namespace {

void expect_color(const Color& color, unsigned rgb) {
  // The reference is rounded to a byte.
  EXPECT_NEAR(255 * color.red, rgb >> 16, 0.52);
  EXPECT_NEAR(255 * color.green, rgb >> 8 & 255, 0.52);
  EXPECT_NEAR(255 * color.blue, rgb & 255, 0.52);
}

using ColorMaps = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(ColorMaps);

TEST_P(ColorMaps, AgreeWithVtk) {
  struct Answers {
    ColorSpace space;
    bool log_scale;
    std::array<unsigned, 9> colors;
  };
  // From vtkColorTransferFunction::GetColor in VTK 9.7.
  const Answers all[] = {
      {ColorSpace::rgb,
       false,
       {0x693D96, 0xC2243D, 0xCF1A75, 0xBF4DE6, 0xD9B3E6, 0x99C9A3, 0x1A9946, 0x1A9968, 0x0B4338}},
      {ColorSpace::hsv,
       false,
       {0x2CD49F, 0xE0B31F, 0x19E636, 0x4C8FE6, 0xDCE6B3, 0xC9BE8A, 0x199946, 0x199968, 0x3D432B}},
      {ColorSpace::wrapped_hsv,
       false,
       {0x7D2CD4, 0xE01F73, 0xE6198C, 0xE64CDC, 0xE6B3C2, 0xC9BE8A, 0x199946, 0x199968, 0x3D432B}},
      {ColorSpace::lab,
       false,
       {0x924297, 0xD32A41, 0xDC0977, 0xC460E7, 0xDEBBE7, 0xA4CAA2, 0x209948, 0x229969, 0x194238}},
      {ColorSpace::diverging,
       false,
       {0x8CBFFF, 0xFF8A73, 0xFFEDDE, 0xDD78FF, 0xF6D2FF, 0xA9E2B9, 0x059D4F, 0x009E71, 0x374843}},
      {ColorSpace::step,
       false,
       {0xE61A1A, 0xE61A1A, 0xB21AE6, 0xE6E6E6, 0xE6E6E6, 0x1A9933, 0x1A9980, 0x1A9980, 0x000000}},
      {ColorSpace::lab,
       true,
       {0x9F3F89, 0xD72739, 0xD90987, 0xC96EE7, 0xE0C5E7, 0x95C393, 0x22994E, 0x21996E, 0x17362E}},
  };
  ColorTable table{{{1, {0.2F, 0.3F, 0.8F}},
                    {2, {0.9F, 0.1F, 0.1F}},
                    {4, {0.7F, 0.1F, 0.9F}},
                    {8, {0.9F, 0.9F, 0.9F}},
                    {16, {0.1F, 0.6F, 0.2F}},
                    {32, {0.1F, 0.6F, 0.5F}},
                    {64, {0, 0, 0}}}};
  for (const Answers& answers : all) {
    table.space = answers.space;
    table.log_scale = answers.log_scale;
    const auto colors = ColorMap(device(), table).map(Doubles{1.3, 1.8, 2.9, 5, 7, 11, 20, 27, 50});
    for (std::size_t i = 0; i < colors.size(); ++i) {
      SCOPED_TRACE(testing::Message()
                   << "space " << static_cast<int>(table.space) << ", value " << i);
      expect_color(colors[i], answers.colors.at(i));
    }
  }
}

TEST_P(ColorMaps, ShapeOpacityAsVtkDoes) {
  ColorTable table = ColorTable::preset("grayscale").rescaled({0, 4});
  table.opacities = {{0, 0.1, 0.3, 0.4}, {2, 0.9, 0.7, 1}, {3, 0.2, 0.2, 0}, {4, 0.6}};
  const auto colors =
      ColorMap(device(), table).map(Doubles{-1, 0.3, 0.7, 1.5, 2.6, 2.8, 3.1, 3.5, 5});
  // From vtkPiecewiseFunction::GetValue, but for the two about the step.
  const Doubles expected{0.1, 0.1077, 0.6463, 0.8986, 0.9, 0.2, 0.3, 0.475, 0.6};
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_NEAR(colors[i].opacity, expected[i], 1e-4) << i;
}

TEST_P(ColorMaps, GiveSpecialValuesTheirColours) {
  ColorTable table = ColorTable::preset("Cool to Warm").rescaled({0.01, 100}, true);
  const Doubles values{std::nan(""), -5, 0, 0.01, 1, 100, 101, INFINITY};
  const auto expect = [&](const std::vector<unsigned>& expected) {
    const std::vector<Color> colors = ColorMap(device(), table).map(values);
    for (std::size_t i = 0; i < values.size(); ++i) expect_color(colors[i], expected[i]);
  };
  expect({0x808080, 0x3B4CC0, 0x3B4CC0, 0x3B4CC0, 0xDDDDDD, 0xB40426, 0xB40426, 0xB40426});
  table.nan = {1, 1, 0};
  table.below = {0, 1, 0};
  table.above = {1, 0, 1};
  expect({0xFFFF00, 0x00FF00, 0x00FF00, 0x3B4CC0, 0xDDDDDD, 0xB40426, 0xFF00FF, 0xFF00FF});

  const std::vector<Color> samples =
      ColorMap(device(), ColorTable::preset("grayscale").rescaled({-1e308, 1e308})).sample(6);
  for (unsigned i = 0; i < 6; ++i) expect_color(samples[i], 0x333333 * i);
  expect_color(ColorMap(device(), {{{3, {1, 0, 0}}}}).map(Doubles{3}).at(0), 0xFF0000);
}

TEST(ColorTable, RescalesOpacitiesFarOutsideItsColours) {
  ColorTable table = ColorTable::preset("grayscale").rescaled({0, 1});
  table.opacities = {{-500, 0.25}, {500, 0.25}};
  for (const ColorTable& moved :
       {table.rescaled({1e-9, 1e9}, true), table.rescaled({-1e308, 1e308})}) {
    for (const Color& color : ColorMap(Device::cpu(1), moved).sample(3))
      EXPECT_NEAR(color.opacity, 0.25, 1e-6);
  }
}

TEST(ColorTable, HasPresetsAndRefusesBadPoints) {
  for (const std::string& name : ColorTable::preset_names())
    EXPECT_EQ(ColorTable::preset(name).range().high, 1);
  expect_color(ColorMap(Device::cpu(1), ColorTable::preset("viridis")).sample(1).at(0), 0x21908C);
  const auto fails = [](const ColorTable& table, const std::string& part) {
    return fails_with([&] { ColorMap(Device::cpu(1), table); }, {part});
  };
  EXPECT_TRUE(fails({}, "at least one colour"));
  EXPECT_TRUE(fails({{{1, {}}, {0, {}}}}, "colour point 1 is at 0"));
  EXPECT_TRUE(fails({{{0, {255, 0, 0}}}}, "from 0 to 1, not 255"));
  EXPECT_TRUE(fails({.colors = {{0, {}}, {1, {}}}, .log_scale = true}, "above 0"));
  EXPECT_TRUE(fails_with([] { return ColorTable::preset("virdis"); }, {"'virdis'", "viridis, "}));
}

TEST(ColorTable, ReadsParaViewPresets) {
  const Scratch scratch;
  scratch.put("p.json",
              "\xEF\xBB\xBF"
              R"([
    {"Name": "First", "ColorSpace": "Diverging", "NanColor": [1, 1, 0], "AboveRangeColor": [0, 1, 0],
     "Points": [-2, 0, 0.5, 0, 6, 0.75, 0.25, 1], "RGBPoints": [6, 1, 0, 0, -2, 0, 0, 1.0]},
    {"Name": "Wheel: 2", "ColorSpace": "HSV", "HSVWrap": true, "RGBPoints": [0, 1, 0, 0],},
    {"Name": "Kinds", "IndexedColors": [1, 0, 0, 0, 1, 0, 0, 0, 1]}])");
  const ColorTable first = ColorTable::read(scratch.path("p.json"));
  EXPECT_EQ(first.space, ColorSpace::diverging);
  EXPECT_EQ(first.range().low, -2);
  expect_color(first.colors.at(0).color, 0x0000FF);
  expect_color(first.nan, 0xFFFF00);
  expect_color(first.above.value(), 0x00FF00);
  EXPECT_EQ(first.rescaled({0, 1}).opacities.at(1).value, 1);
  EXPECT_EQ(first.opacities.at(1).midpoint, 0.25);
  EXPECT_EQ(ColorTable::read(scratch.path("p.json"), "wheel: 2").space, ColorSpace::wrapped_hsv);
  expect_color(ColorMap(Device::cpu(1), ColorTable::read(scratch.path("p.json"), "Kinds"))
                   .map(Doubles{1.4})
                   .at(0),
               0x00FF00);
  EXPECT_TRUE(
      fails_with([&] { return ColorTable::read(scratch.path("p.json"), "x"); }, {"'First', "}));

  const auto fails = [&](const std::string& text, const std::string& part) {
    scratch.put("bad.json", text);
    return fails_with([&] { return ColorTable::read(scratch.path("bad.json")); },
                      {"bad.json", part});
  };
  EXPECT_TRUE(fails("[\n{\n\"Name\" 1}]", "line 3"));
  for (const char* text : {"", "/]", "[/]", "[1 /x]", "[] /x"})
    EXPECT_TRUE(fails(text, "not valid JSON")) << text;
  EXPECT_TRUE(fails(std::string(100000, '['), "not valid JSON"));
  EXPECT_TRUE(fails("[]", "no preset"));
  EXPECT_TRUE(fails(R"({"RGBPoints": [0, 1, 1]})", "groups of 4"));
  EXPECT_TRUE(fails(R"({"RGBPoints": [0, 1, "1", 1]})", "item 2"));
  EXPECT_TRUE(fails(R"({"Name": "N", "RGBPoints": [0, 255, 0, 0]})", "preset 'N'"));
  EXPECT_TRUE(fails(R"({"ColorSpace": "CIEDE2000", "RGBPoints": [0, 1, 0, 0]})", "'CIEDE2000'"));
}

TEST(ColorBar, HasRoundNumbersThatDiffer) {
  const auto labels = [](ValueRange range, bool log_scale = false) {
    std::string text;
    for (const detail::Tick& tick : detail::ticks_of(range, log_scale, 0.05))
      text += tick.label + ' ';
    return text;
  };
  EXPECT_EQ(labels({0, 1}), "0 0.2 0.4 0.6 0.8 1 ");
  EXPECT_EQ(labels({-0.31, 0.4567}), "-0.31 -0.2 -0.1 0 0.1 0.2 0.3 0.4 0.457 ");
  EXPECT_EQ(labels({101325, 101326}), "101325 101325.2 101325.4 101325.6 101325.8 101326 ");
  EXPECT_EQ(labels({0, 4000}), "0 500 1000 1500 2000 2500 3000 3500 4000 ");
  EXPECT_EQ(labels({2e-7, 0.1}, true), "2e-7 1e-6 1e-5 0.0001 0.001 0.01 0.1 ");
  EXPECT_EQ(labels({-1e308, 1e308}), "-1e308 -5e307 0 5e307 1e308 ");
}

}  // namespace
}  // namespace vtkm_lite::test
