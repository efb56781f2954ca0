// The libFuzzer target of ParaView's colour presets. The parser may refuse any text with an Error;
// what it accepts must give colours, and a colour bar.

#include <cstdlib>

#include "vtkm_lite/rendering/color_map.hpp"
#include "vtkm_lite/rendering/detail/annotation/ticks.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"

namespace vtkm_lite::detail {
namespace {

void check(const ColorTable& table) {
  for (const Color& color : ColorMap(Device::cpu(1), table).sample(17)) {
    for (const float channel : {color.red, color.green, color.blue, color.opacity}) {
      if (!(channel > -1e-6F && channel < 1 + 1e-6F)) std::abort();
    }
  }
  if (ticks_of(table.range(), table.log_scale, 0.05).empty()) std::abort();
}

void exercise(std::string_view text) {
  ColorTable table;
  try {
    table = parse_paraview_preset(text, text.ends_with(' ') ? "Kinds" : "");
  } catch (const Error&) {
    return;
  }
  check(table);
  check(table.rescaled({-3, 8}));
  check(table.rescaled({1e-9, 1e9}, true));
}

}  // namespace
}  // namespace vtkm_lite::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  vtkm_lite::detail::exercise({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
