#include "vtkm_lite/rendering/detail/annotation/lettering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

// A glyph is a list of strokes, separated by spaces. A stroke is a list of points, each two
// hexadecimal digits: x and y. The baseline is at y = 3, small letters reach A, and capitals D. A
// dot makes the next point the control point of a quadratic curve. Between two consecutive control
// points, the curve passes through their midpoint.
constexpr std::array<std::string_view, 95> kAscii = {
    "",
    "0D06 0303",
    "0D0A 3D3A",
    "3D13 7D53 1A8A 0676",  // space ! " #
    "6C.5D3D.0D.0838.68.6333.1304 3F31",
    "139D 0B.0D.3D.39.090B 75.77.A7.A3.7375",  // $ %
    "832A.0D3D.5D.5A38.07.0333.6378",
    "0D0A",
    "2E.0B07.0320",
    "0E.2B27.2300",  // & ' ( )
    "3D37 0C68 086C",
    "0767 3A34",
    "141301",
    "0737",
    "0303",
    "025E",  // * + , - . /
    "08.0D3D.6D68.6333.0308",
    "0B3D33 0363",
    "0B.1D3D.6D.69360363",  // 0 1 2
    "0C.1D3D.6D.6828 28.68.6333.1304",
    "535D0676",
    "6D1D08.1939.69.6333.1304",  // 3 4 5
    "5D3D.0D07.0333.63.6939.1907",
    "0D6D23",
    "38.08.0D.6D.6838.08.03.63.6838",  // 6 7 8
    "1333.6369.6D3D.0D.0737.5769",
    "0909 0303",
    "1919 141301",
    "6A0764",
    "0969 0565",  // 9 : ; < =
    "0A6704",
    "0C.1D3D.6D.5A.2826 2323",
    "7A74.A4A8.AD5D.0D07.0151 7A.3A.3575",  // > ? @
    "034D83 1676",
    "030D3D.6D.683808 38.78.733303",
    "7C.6D4D.0D08.0343.6374",  // A B C
    "030D3D.8D88.833303",
    "6D0D0363 0858",
    "6D0D03 0858",
    "7C.6D4D.0D08.0343.73848858",  // D E F G
    "0D03 7D73 0878",
    "0D03",
    "4D46.4323.0304",
    "0D03 6D07 2973",
    "0D0363",  // H I J K L
    "030D46 468D83",
    "030D737D",
    "08.0D4D.8D88.8343.0308",
    "030D3D.6D.673707",  // M N O P
    "08.0D4D.8D88.8343.0308 5581",
    "030D3D.6D.683808 3873",
    "6C.5D3D.0D.0938.67.6333.1304",  // QRS
    "0D8D 4D43",
    "0D07.03.73777D",
    "0D438D",
    "0D336D93CD",
    "0D73 7D03",
    "0D488D 4843",  // T to Y
    "0D7D0373",
    "2E0E0121",
    "0E52",
    "0E2E2101",
    "093D69",
    "0161",
    "0E2C",  // Z [ \ ] ^ _ `
    "1A3A.5A5853 5737.07.0323.4355",
    "0D03 08.1A3A.6A.6333.1305",
    "5A3A.0A.033353",  // a b c
    "6D63 68.5A3A.0A.0333.5365",
    "0767.6A3A.0A.0333.5364",
    "4D3D.1D1B13 0A4A",  // d e f
    "6A63.6030.2011 68.5A3A.0A.0333.5365",
    "0D03 08.1A3A.5A5753",
    "0A03 0D0D",  // g h i
    "1A12.1000 1D1D",
    "0D03 5A06 1753",
    "0D03",
    "0A03 08.1A3A.4A4743 48.5A7A.8A8783",  // j k l m
    "0A03 08.1A3A.5A5753",
    "3A.0A.03.63.6A3A",
    "0A00 08.1A3A.6A.6333.1305",  // n o p
    "6A60 68.5A3A.0A.0333.5365",
    "0A03 07.1A4A",
    "5A2A.0A.0727.56.532303",  // q r s
    "1C15.133343 0A4A",
    "0A06.0323.4355 5A53",
    "0A336A",
    "0A235A83AA",
    "0A63 6A03",  // t u v w x
    "0A33 6A21.2000",
    "0A5A0353",
    "3E.1E1C1A.1808.181613.1131",
    "0E00",  // y z { |
    "0E.2E2C2A.2838.282623.2101",
    "07.1937.5567"};  // } ~

/// Glyphs beyond ASCII, some of them an accent over an ASCII letter.
struct Extra {
  std::string_view characters;
  std::string_view strokes;
  std::string_view bases{};  ///< The letter under the strokes, for each of the characters.
};

constexpr std::array kExtras = {
    Extra{"°", "2D.0D.09.49.4D2D"},
    Extra{"²", "0D.1E.3E.3B0939"},
    Extra{"³", "0E.3E.3C1C.3C.3909"},
    Extra{"·", "0808"},
    Extra{"µμ", "0300", "uu"},
    Extra{"Δ", "034D8303"},
    Extra{"Ω", "0323.0508.0D4D.8D88.856383"},
    Extra{"α", "6A.5323.03.0A2A.5A73"},
    Extra{"βß", "000A.0D.5D.5929.69.6333.1304"},
    Extra{"γ", "0A336A 3330"},
    Extra{"δ", "5D2D.0C3A.68.63.03.092A"},
    Extra{"ε", "5A2A.0A.0737.07.032353"},
    Extra{"θ", "0868", "0"},
    Extra{"κ", "0A03 5A06 1753"},
    Extra{"λ", "0D1D63 3903"},
    Extra{"ν", "0A33.676A"},
    Extra{"π", "0A7A 2A23 5A53"},
    Extra{"ρ", "0006.0A.6A.6333.1305"},
    Extra{"σ", "3A8A", "o"},
    Extra{"τ", "0A6A 3A35.3353"},
    Extra{"φ", "3D30", "o"},
    Extra{"ω", "1A.07.03.4347.43.83.877A"},
    Extra{"áéóú", "2C4E", "aeou"},
    Extra{"àèòù", "4C2E", "aeou"},
    Extra{"âêôû", "1C3E5C", "aeou"},
    Extra{"äëöü", "1D1D 5D5D", "aeou"},
    Extra{"ãõñ", "0C.1E3D.4C5E", "aon"},
    Extra{"ÄÖÜ", "2F2F 6F6F", "AOU"},
    Extra{"í", "0A03 0C2E"},
    Extra{"ç", "33.4120", "c"},
    Extra{"å", "3C.1D.3F.5D3C", "a"},
    Extra{"ø", "026B", "o"},
};

constexpr std::string_view kUnknown = "030D6D6303";
constexpr double kBaseline = 3;
constexpr double kCapital = 10;

struct Point {
  double x;
  double y;
};

using Segment = std::array<Point, 2>;

Point between(const Point& a, const Point& b, double share) {
  return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
}

/// Removes the next character from `text`, and returns its strokes.
std::string take_glyph(std::string_view& text) {
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  const std::string_view character = text.substr(0, length);
  text.remove_prefix(length);
  const auto ascii = [](char c) {
    return std::string(kAscii.at(static_cast<std::size_t>(c - ' ')));
  };
  if (length == 1 && character[0] >= ' ' && character[0] <= '~') return ascii(character[0]);
  for (const Extra& extra : kExtras) {
    // Each of these characters takes two bytes.
    const std::size_t at = length == 2 ? extra.characters.find(character) : std::string_view::npos;
    if (at >= extra.characters.size() || at % 2 != 0) continue;
    return (extra.bases.empty() ? "" : ascii(extra.bases[at / 2]) + ' ') +
           std::string(extra.strokes);
  }
  return std::string(kUnknown);
}

void add_stroke(std::string_view stroke, double left, std::vector<Segment>& segments) {
  const auto take_point = [&] {
    const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'A' + 10; };
    if (stroke.front() == '.') stroke.remove_prefix(1);
    const Point point{left + digit(stroke.at(0)), digit(stroke.at(1)) - kBaseline};
    stroke.remove_prefix(2);
    return point;
  };
  if (stroke.empty()) return;
  Point pen = take_point();
  Point control{};
  for (bool curving = false; !stroke.empty();) {
    const bool is_control = stroke.front() == '.';
    const Point next = take_point();
    if (curving) {
      const Point start = pen;
      const Point end = is_control ? between(control, next, 0.5) : next;
      for (int step = 1; step <= 8; ++step) {
        const double t = step / 8.0;
        segments.push_back({pen, between(between(start, control, t), between(control, end, t), t)});
        pen = segments.back()[1];
      }
    } else if (!is_control) {
      segments.push_back({pen, next});
      pen = next;
    }
    control = next;
    curving = is_control;
  }
}

/// Calls `take` with the segments of each glyph, in the font's units, and returns the width.
template <class Take>
double lay_out(std::string_view text, const Take& take) {
  constexpr double kGap = 2.5;
  double left = 0;
  while (!text.empty()) {
    const std::string glyph = take_glyph(text);
    std::vector<Segment> segments;
    for (const std::string_view stroke : split(glyph, ' ')) add_stroke(stroke, left, segments);
    double right = left + (segments.empty() ? 1.5 : 0);
    for (const Segment& segment : segments) right = (std::max)({right, segment[0].x, segment[1].x});
    take(segments, left, right);
    left = right + kGap;
  }
  return (std::max)(0.0, left - kGap);
}

double distance(const Point& p, const Segment& segment) {
  const auto [a, b] = segment;
  const double squared = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
  const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
  const Point nearest = between(a, b, squared == 0 ? 0 : std::clamp(along / squared, 0.0, 1.0));
  // A dot needs more ink than a line to look as dark.
  return std::hypot(p.x - nearest.x, p.y - nearest.y) - (squared == 0 ? 0.25 : 0);
}

}  // namespace

void blend_pixel(Image& image, Id column, Id row, const Color& color, double share) {
  if (column < 0 || column >= image.width || row < 0 || row >= image.height || share <= 0) return;
  Pixel& pixel = image.pixels[static_cast<std::size_t>(row) * image.width + column];
  const double behind = pixel.opacity / 255.0 * (1 - share);
  const auto blended = [&](float front, std::uint8_t back) {
    return static_cast<std::uint8_t>(
        std::lround((255 * front * share + back * behind) / (share + behind)));
  };
  pixel = {blended(color.red, pixel.red), blended(color.green, pixel.green),
           blended(color.blue, pixel.blue),
           static_cast<std::uint8_t>(std::lround(255 * (share + behind)))};
}

double text_width(std::string_view text, double height) {
  return lay_out(text, [](const std::vector<Segment>&, double, double) {}) * height / kCapital;
}

void draw_text(Image& image, std::string_view text, double left, double baseline, double height,
               const Color& color) {
  constexpr double kPenRadius = 0.6;
  const double scale = height / kCapital;
  const auto pixel = [](double place) { return static_cast<Id>(std::floor(place)); };
  lay_out(text, [&](const std::vector<Segment>& segments, double from, double to) {
    for (Id row = pixel(baseline - 14 * scale); row <= pixel(baseline + 5 * scale); ++row) {
      for (Id column = pixel(left + (from - 2) * scale); column <= pixel(left + (to + 2) * scale);
           ++column) {
        const Point p{(column + 0.5 - left) / scale, (baseline - row - 0.5) / scale};
        double nearest = kCapital;
        for (const Segment& segment : segments) nearest = (std::min)(nearest, distance(p, segment));
        blend_pixel(image, column, row, color,
                    (std::min)(1.0, (kPenRadius - nearest) * scale + 0.5));
      }
    }
  });
}

}  // namespace vtkm_lite::detail
