#include "vtkm_lite/rendering/detail/surface/trace_tiles.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"

namespace vtkm_lite::detail {
namespace {

class TileTracer {
 public:
  static constexpr Id kSide = Window::kTile;
  static constexpr Id kPixels = kSide * kSide;

  /// The tree's boxes are padded, so that one ray in the middle meets all that the others do.
  TileTracer(const TraceSurface& surface, float largest_pixel)
      : surface_(surface), padded_(surface.tree) {
    const Affine<float>& to_boxes = padded_.from_view;
    padded_.padding +=
        kSide / 2.0F * largest_pixel *
        largest(absolute(to_boxes.vector({1, 0, 0})) + absolute(to_boxes.vector({0, 1, 0})));
  }

  void trace(Id tile) {
    const View& view = surface_.view;
    if (!surface_.window.pixel(tile * kPixels, view, left_, top_)) return;
    width_ = lesser(kSide, view.width - left_);
    height_ = lesser(kSide, view.height - top_);
    std::fill_n(depths_, kPixels, -kFar);
    std::fill_n(facets_, kPixels, -1);
    for_each_pixel(whole(), [&](Id at, Id column, Id row) {
      depths_[at] = surface_.layers.depths[row * view.width + column];
    });
    farthest_ = kFar;
    padded_.search(view.ray(left_ + kSide / 2, top_ + kSide / 2), view.nearest, farthest_, *this);
    for_each_pixel(whole(), [&](Id at, Id column, Id row) {
      if (facets_[at] < 0) return;
      surface_.shade(row * view.width + column, view.ray(column, row), facets_[at], crossings_[at]);
    });
  }

  void operator()(Id facet) {
    const View& view = surface_.view;
    bool seen = false;
    for_each_pixel(around(padded_.facets[facet]), [&](Id at, Id column, Id row) {
      const FaceCrossing found =
          padded_.cross_first(view.ray(column, row), facet, surface_.patches, view.nearest);
      if (found.depth == kFar || found.depth < view.nearest) return;
      if (!comes_before(found.depth, facet, depths_[at], facets_[at])) return;
      depths_[at] = found.depth;
      crossings_[at] = found;
      facets_[at] = facet;
      seen = true;
    });
    if (seen) farthest_ = greatest_depth();
  }

 private:
  /// Columns and rows of the tile, without the ends.
  struct Rectangle {
    Id left, right, top, bottom;
  };

  [[nodiscard]] Rectangle whole() const { return {0, width_, 0, height_}; }

  [[nodiscard]] Rectangle around(const Facet& facet) const {
    if (facet.d == Facet::kPolygon) return whole();
    const View& view = surface_.view;
    const Ray first = view.ray(left_, top_);
    Offset low{kFar, kFar};
    Offset high{-kFar, -kFar};
    for (const Id corner : {facet.a, facet.b, facet.c, facet.d < 0 ? facet.a : facet.d}) {
      const ViewPoint& point = padded_.points[corner];
      const float scale = 1 / view.pixel_size(point.z);
      const Offset place{point.x * scale - first.x, first.y - point.y * scale};
      low = {lesser(low.x, place.x), lesser(low.y, place.y)};
      high = {greater(high.x, place.x), greater(high.y, place.y)};
    }
    constexpr float kRounding = 0.0625F;
    const auto next = [](float place, Id most) {
      return static_cast<Id>(clamped(place + 1, 0.0F, static_cast<float>(most)));
    };
    return {next(low.x - kRounding, width_), next(high.x + kRounding, width_),
            next(low.y - kRounding, height_), next(high.y + kRounding, height_)};
  }

  template <class Visit>
  VTKM_LITE_INLINE void for_each_pixel(const Rectangle& pixels, const Visit& visit) const {
    for (Id y = pixels.top; y < pixels.bottom; ++y) {
      for (Id x = pixels.left; x < pixels.right; ++x) visit(y * kSide + x, left_ + x, top_ + y);
    }
  }

  [[nodiscard]] float greatest_depth() const {
    float of_column[kSide];
    std::copy_n(depths_, kSide, of_column);
    for (Id y = 1; y < kSide; ++y) {
      for (Id x = 0; x < kSide; ++x) of_column[x] = greater(of_column[x], depths_[y * kSide + x]);
    }
    return *std::max_element(of_column, of_column + kSide);
  }

  const TraceSurface surface_;
  FacetTree padded_;
  Id left_ = 0;
  Id top_ = 0;
  Id width_ = 0;
  Id height_ = 0;
  float farthest_ = 0;
  float depths_[kPixels] = {};
  Id facets_[kPixels] = {};
  FaceCrossing crossings_[kPixels] = {};
};

}  // namespace

bool trace_in_tiles(const Device& device, const TraceSurface& surface, float front, float back) {
  const float largest_pixel = surface.view.pixel_size(back);
  const bool even = surface.view.pixel_size(front) > 0.4F && largest_pixel < 2.5F;
  if (device.kind() != DeviceKind::cpu || !even) return false;
  const Id tiles = surface.window.count() / TileTracer::kPixels;
  for_each_share(device, tiles, 16, [&](Id begin, Id end) {
    TileTracer tracer(surface, largest_pixel);
    for (Id tile = begin; tile < end; ++tile) tracer.trace(tile);
  });
  return true;
}

}  // namespace vtkm_lite::detail
