#pragma once

// Rasterises lines and vertices, with one thread for each stroke.

#include "virtuals/atomic.hpp"
#include "vtkm_lite/rendering/detail/layers.hpp"
#include "vtkm_lite/rendering/detail/surface/stroke.hpp"

namespace vtkm_lite::detail {

/// Writes a fragment to every pixel within a radius of each stroke, unless a surface hides it.
struct DrawStrokes {
  static constexpr int kBlockSize = 128;

  View view;
  Span<const Stroke> strokes;
  Span<const ViewPoint> points;
  bool on_points;
  Palette palette;
  float line_radius;
  float point_radius;
  Layers layers;

  /// The end of a stroke, in columns and rows.
  struct End {
    float column;
    float row;
    float weight;  ///< The 1/w of perspective-correct interpolation.
    float depth;
    float scalar;
  };

  VTKM_LITE_HD void operator()(Id index) const {
    const Stroke stroke = strokes[index];
    ViewPoint a = points[stroke.from];
    ViewPoint b = points[stroke.to];
    if (!on_points) a.scalar = b.scalar = stroke.scalar;
    const float radius = stroke.from == stroke.to ? point_radius : line_radius;
    if (clip(a, b, radius)) fill(end_of(a), end_of(b), radius, stroke.from == stroke.to);
  }

  /// Clips the stroke to the view frustum. Returns false if nothing is left.
  VTKM_LITE_HD bool clip(ViewPoint& a, ViewPoint& b, float radius) const {
    const float half_width = static_cast<float>(view.width) / 2 + radius + 1;
    const float half_height = static_cast<float>(view.height) / 2 + radius + 1;
    const auto room = [&](const ViewPoint& p, int side) {
      if (side == 0) return p.z - view.nearest;
      const float across = side < 3 ? p.x : p.y;
      return (side < 3 ? half_width : half_height) * view.pixel_size(p.z) +
             (side % 2 == 0 ? across : -across);
    };
    for (int side = 0; side < 5; ++side) {
      const float at_a = room(a, side);
      const float at_b = room(b, side);
      if (at_a >= 0 && at_b >= 0) continue;
      if (!(at_a >= 0 || at_b >= 0)) return false;
      const float t = at_a / (at_a - at_b);
      (at_a < 0 ? a : b) = {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z),
                            a.scalar + t * (b.scalar - a.scalar)};
    }
    return is_finite(a.position()) && is_finite(b.position());
  }

  [[nodiscard]] VTKM_LITE_HD End end_of(const ViewPoint& p) const {
    const float weight = 1 / view.pixel_size(greater(p.z, view.nearest));
    return {p.x * weight - view.left, view.top - p.y * weight, weight, p.z, p.scalar};
  }

  VTKM_LITE_HD static Id first_from(float place, Id count) {
    return static_cast<Id>(std::ceil(clamped(place, 0.0F, static_cast<float>(count))));
  }

  VTKM_LITE_HD void fill(const End& a, const End& b, float radius, bool ball) const {
    const float right = b.column - a.column;
    const float down = b.row - a.row;
    const float inverse_square = 1 / greater(1e-12F, right * right + down * down);
    const Id end_row = first_from(greater(a.row, b.row) + radius, view.height);
    for (Id row = first_from(lesser(a.row, b.row) - radius, view.height); row < end_row; ++row) {
      const float y = static_cast<float>(row) - a.row;
      // The part of the stroke that is within the radius of this row.
      const bool level = absolute(down) < 1e-3F;
      const float one = right * (level ? 0 : clamped((y - radius) / down, 0.0F, 1.0F));
      const float other = right * (level ? 1 : clamped((y + radius) / down, 0.0F, 1.0F));
      const Id end = first_from(a.column + greater(one, other) + radius, view.width);
      for (Id column = first_from(a.column + lesser(one, other) - radius, view.width); column < end;
           ++column) {
        const float x = static_cast<float>(column) - a.column;
        const float t = clamped((x * right + y * down) * inverse_square, 0.0F, 1.0F);
        const Offset aside{(x - t * right) / radius, (t * down - y) / radius};
        const float height_squared = 1 - aside.x * aside.x - aside.y * aside.y;
        if (!(height_squared > 0)) continue;
        const float share = t * b.weight / (a.weight + t * (b.weight - a.weight));
        float depth = a.depth + share * (b.depth - a.depth);
        float light = 1;
        if (radius > 1) {  // Wide enough to shade as a ball or a tube.
          const float height = std::sqrt(height_squared);
          light = lighting({aside.x, aside.y, -height});
          if (ball) depth -= height * radius / a.weight;
        }
        const Id pixel = row * view.width + column;
        if (depth > layers.line_limits[pixel]) continue;
        const PackedColor color = palette.color(a.scalar + share * (b.scalar - a.scalar), light);
        atomic_min(&layers.fragments[pixel], LineFragment::of(depth, color));
      }
    }
  }
};

}  // namespace vtkm_lite::detail
