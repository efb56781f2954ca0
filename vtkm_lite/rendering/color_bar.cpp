#include "vtkm_lite/rendering/color_bar.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/rendering/color_map.hpp"
#include "vtkm_lite/rendering/detail/annotation/lettering.hpp"
#include "vtkm_lite/rendering/detail/annotation/ticks.hpp"
#include "vtkm_lite/rendering/detail/image_checks.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

std::string label_of(double value, int digits) {
  std::string text = fmt::format("{:.{}g}", value + 0.0, digits);
  const std::size_t mark = text.find('e');
  if (mark == std::string::npos) return text;
  const int exponent = std::stoi(text.substr(mark + 1));
  if (exponent >= 0 && exponent < 6) return fmt::format("{:.0f}", value);
  return fmt::format("{}e{}", text.substr(0, mark), exponent);
}

/// The smallest number of the form 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

/// The height of the labels in pixels. Every other size of the bar is a multiple of it.
double letter_height(Id width, Id height) {
  return std::round((std::max)(8.0, (std::min)(height / 60.0, width / 64.0)));
}

constexpr double kWidthInLetters = 11;

/// Black or white, whichever stands out more from the right edge.
Color ink_for(const Image& image) {
  double brightness = 0;
  for (Id row = 1; row <= image.height; ++row) {
    const Pixel& pixel = image.pixels[static_cast<std::size_t>(row) * image.width - 1];
    brightness +=
        pixel.opacity < 128 ? 255 : 0.3 * pixel.red + 0.59 * pixel.green + 0.11 * pixel.blue;
  }
  return brightness > 128.0 * image.height ? Color{0.1F, 0.1F, 0.1F} : Color{0.95F, 0.95F, 0.95F};
}

constexpr std::string_view kBreaks = " _:";

/// The height of the title, reduced a little if that avoids breaking a word.
double title_height(std::string_view title, double letter, double room) {
  double height = std::round(1.1 * letter);
  while (!title.empty()) {
    const std::size_t length = (std::min)(title.find_first_of(kBreaks), title.size() - 1) + 1;
    const double width = text_width(title.substr(0, length), height);
    if (width > room) height *= 0.99 * room / width;
    title.remove_prefix(length);
  }
  return (std::max)(height, 0.75 * letter);
}

/// Lines no wider than `room`, broken after a space or an underscore where there is one.
std::vector<std::string_view> wrapped(std::string_view text, double height, double room) {
  constexpr std::size_t kMostLines = 6;
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kMostLines) {
    std::size_t fitting = 0;
    for (std::size_t end = 1; end <= text.size(); ++end) {
      if (end < text.size() && (text[end] & 0xC0) == 0x80) continue;
      if (fitting > 0 && text_width(text.substr(0, end), height) > room) break;
      fitting = end;
    }
    const std::size_t gap = text.substr(0, fitting).find_last_of(kBreaks);
    lines.push_back(text.substr(0, fitting < text.size() && gap < fitting ? gap + 1 : fitting));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace

std::vector<Tick> ticks_of(const ValueRange& range, bool log_scale, double gap) {
  const auto [low, high] = range;
  const double half = high / 2 - low / 2;
  if (!(half > 1e-300)) return {{0.5, label_of(low, 6)}};
  const double size = (std::max)(std::fabs(low), std::fabs(high));
  const int digits = std::clamp(static_cast<int>(std::log10(size / half) + 3.2), 3, 17);
  const ValueScale scale(low, high, log_scale);
  std::vector<Tick> ticks{{0, label_of(low, digits)}};

  const bool decades = log_scale && high / low > 30;
  const double from = decades ? std::log10(low) : low;
  const double to = decades ? std::log10(high) : high;
  double step = round_step((to / 2 - from / 2) * (std::max)(2 * gap, 0.25));
  if (decades) step = (std::max)(step, 1.0);
  for (int k = 0; k < 10; ++k) {
    const double multiple = (std::ceil(from / step) + k) * step;
    const double value = decades ? std::pow(10.0, multiple) : multiple;
    const double position = scale.position(value);
    if (position >= ticks.back().position + gap && position <= 1 - gap)
      ticks.push_back({position, label_of(value, digits)});
  }
  ticks.push_back({1, label_of(high, digits)});
  return ticks;
}

}  // namespace detail

double color_bar_margin(Id width, Id height) {
  detail::check_size(width, height);
  return (std::min)(0.5, detail::kWidthInLetters * detail::letter_height(width, height) / width);
}

void add_color_bar(Image& image, const ColorTable& colors, std::string_view title) {
  detail::check_image(image);
  const ValueRange range = colors.range();
  const double letter = detail::letter_height(image.width, image.height);
  const auto pixels = [](double length) { return static_cast<Id>(std::lround(length)); };
  const Id length = (std::max)(2, pixels(0.56 * image.height));
  const Id top = pixels(0.27 * image.height);
  const std::vector<detail::Tick> ticks =
      detail::ticks_of(range, colors.log_scale, 1.7 * letter / length);
  double widest = 0;
  for (const detail::Tick& tick : ticks)
    widest = (std::max)(widest, detail::text_width(tick.label, letter));
  const Id left = image.width - pixels((std::max)(10 * letter, widest + 3.2 * letter));
  const Id right = left + pixels(1.6 * letter);
  const Color ink = detail::ink_for(image);

  const std::vector<Color> shades = ColorMap(Device::cpu(1), colors).sample(length);
  for (Id row = top - 1; row <= top + length; ++row) {
    for (Id column = left - 1; column <= right; ++column) {
      const bool inside = row >= top && row < top + length && column >= left && column < right;
      detail::blend_pixel(image, column, row, inside ? shades[top + length - 1 - row] : ink,
                          inside ? 1 : 0.5);
    }
  }
  for (const detail::Tick& tick : ticks) {
    const Id row = top + pixels((1 - tick.position) * (length - 1));
    for (Id column = right; column < right + pixels(0.4 * letter); ++column)
      detail::blend_pixel(image, column, row, ink, 1);
    detail::draw_text(image, tick.label, right + 0.8 * letter, row + pixels(letter / 2) + 0.4,
                      letter, ink);
  }
  const double room = image.width - left - letter / 2;
  const double height = detail::title_height(title, letter, room);
  const std::vector<std::string_view> lines = detail::wrapped(title, height, room);
  double baseline = top - pixels(1.8 * letter) + 0.4;
  for (auto line = lines.rbegin(); line != lines.rend(); ++line, baseline -= pixels(1.6 * height))
    detail::draw_text(image, *line, left, baseline, height, ink);
}

}  // namespace vtkm_lite
