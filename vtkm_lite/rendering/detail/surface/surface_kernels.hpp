#pragma once

// The kernels that draw opaque surfaces: one moves points to view space, and one casts the rays.

#include "vtkm_lite/rendering/detail/layers.hpp"
#include "vtkm_lite/rendering/detail/surface/facet_tree.hpp"

namespace vtkm_lite::detail {

struct ProjectPoints {
  static constexpr Id kGrain = 4096;

  LocalFrame to_view;
  Span<const Vec3<double>> points;
  Span<const float> scalars;  ///< May be empty.
  Span<ViewPoint> projected;

  VTKM_LITE_HD void operator()(Id i) const {
    const Vec3<float> p = vec_cast<float>(to_view(points[i]));
    projected[i] = {p.x, p.y, p.z, scalars.empty() ? 0 : scalars[i]};
  }
};

/// Casts one ray for each pixel, and shades the first facet that it meets.
struct TraceSurface {
  static constexpr int kBlockSize = 128;
  static constexpr Id kGrain = 1024;

  View view;
  Window window;
  FacetTree tree;
  Span<const float> facet_scalars;  ///< Empty for a point field.
  Palette palette;
  bool patches;      ///< Whether quads are bilinear.
  bool hides_only;   ///< For a wireframe, whose faces hide edges but are not drawn.
  float line_reach;  ///< Half the width of the widest line, in pixels.
  Layers layers;

  struct Nearest {
    const TraceSurface& surface;
    const Ray& ray;
    FaceCrossing crossing;
    Id facet;

    VTKM_LITE_HD VTKM_LITE_INLINE void operator()(Id other) {
      const float nearest = surface.view.nearest;
      const FaceCrossing found = surface.tree.cross_first(ray, other, surface.patches, nearest);
      if (!comes_before(found.depth, other, crossing.depth, facet) || found.depth < nearest) return;
      crossing = found;
      facet = other;
    }
  };

  VTKM_LITE_HD void operator()(Id index) const {
    Id column = 0;
    Id row = 0;
    if (!window.pixel(index, view, column, row)) return;
    const Id pixel = row * view.width + column;
    const Ray ray = view.ray(column, row);
    Nearest first{*this, ray, {layers.depths[pixel], 0, {0, 0, 0}}, -1};
    tree.search(ray, view.nearest, first.crossing.depth, first);
    if (first.facet >= 0) shade(pixel, ray, first.facet, first.crossing);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void shade(Id pixel, const Ray& ray, Id facet,
                                           const FaceCrossing& crossing) const {
    const float depth = crossing.depth;
    const Vec3<float> normal = facing(ray, crossing.normal);
    if (!layers.line_limits.empty()) {
      // A slanted surface comes nearer across the width of a line that lies on it. This depth
      // offset keeps it from hiding half of that line.
      const float slant = std::sqrt(normal.x * normal.x + normal.y * normal.y) /
                          greater(0.1F, -dot(normal, ray.direction()));
      const float slack = (0.1F + (line_reach + 0.25F) * slant) * view.pixel_size(depth);
      layers.line_limits[pixel] =
          lesser(layers.line_limits[pixel], depth + slack + 1e-6F * absolute(depth));
    }
    if (hides_only) return;
    const float scalar = facet_scalars.empty() ? crossing.scalar : facet_scalars[facet];
    layers.depths[pixel] = depth;
    layers.colors[pixel] = palette.color(scalar, lighting(normal));
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<float> facing(const Ray& ray, Vec3<float> normal) {
    const float squared = dot(normal, normal);
    if (!(squared > 1e-36F && squared < kFar)) return {0, 0, -1};
    return normal * (std::copysign(1.0F, -dot(normal, ray.direction())) / std::sqrt(squared));
  }
};

}  // namespace vtkm_lite::detail
