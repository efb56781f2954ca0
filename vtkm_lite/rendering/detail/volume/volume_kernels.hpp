#pragma once

// Blends volumes over the opaque picture. Each ray stops at the opaque depth of its pixel.

#include "virtuals/variant.hpp"
#include "vtkm_lite/rendering/detail/layers.hpp"
#include "vtkm_lite/rendering/detail/volume/cell_walk.hpp"
#include "vtkm_lite/rendering/detail/volume/grid_walk.hpp"

namespace vtkm_lite::detail {

inline constexpr int kMostVolumes = 16;

template <class Walk>
struct OneVolume {
  typename Walk::Volume volume;
  Medium medium;

  VTKM_LITE_HD VTKM_LITE_INLINE void integrate(const Ray& ray, float depth, float farthest,
                                               float length_per_depth,
                                               RayAccumulator& accumulator) const {
    const Medium along{medium.bins, medium.unit * length_per_depth};
    Walk walk;
    while (walk.enter(volume, ray, depth, farthest)) {
      for (RaySegment segment{}; walk.step(volume, ray, segment);) {
        if (segment.start < depth || segment.end > farthest)
          segment = segment.part(greater(segment.start, depth), lesser(segment.end, farthest));
        if (segment.end > segment.start) {
          add(along, segment, accumulator);
          depth = segment.end;
        }
        if (segment.end >= farthest || accumulator.is_opaque()) return;
      }
    }
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void add(const Medium& along, const RaySegment& segment,
                                                RayAccumulator& accumulator) {
    constexpr float kThin = 0.05F;
    const OpticalProperties whole = along.over(segment);
    const int parts = whole.extinction < kThin ? 1 : segment.parts();
    if (parts == 1) return accumulator.add(whole);
    const float length = (segment.end - segment.start) / static_cast<float>(parts);
    VTKM_LITE_NO_UNROLL
    for (int k = 0; k < parts; ++k) {
      const float start = segment.start + static_cast<float>(k) * length;
      accumulator.add(along.over(segment.part(start, start + length)));
    }
  }
};

using AnyVolume = Variant<OneVolume<GridWalk>, OneVolume<CellWalk>>;

/// Walks all the volumes together, so that where they overlap their emission and extinction add up.
struct SeveralVolumes {
  Span<const AnyVolume> volumes;

  struct Progress {
    GridWalk in_grid;
    CellWalk in_cells;
    RaySegment segment{-kFar, -kFar, 0, 0};
    Medium medium;
  };

  /// Advances a volume to its first segment that ends beyond `depth`. If there is none, the segment
  /// is put at `kFar`.
  struct Advance {
    Progress& progress;
    const Ray& ray;
    float depth;
    float farthest;

    VTKM_LITE_HD void operator()(const OneVolume<GridWalk>& one) const {
      run(one, progress.in_grid);
    }
    VTKM_LITE_HD void operator()(const OneVolume<CellWalk>& one) const {
      run(one, progress.in_cells);
    }

    template <class Walk>
    VTKM_LITE_HD void run(const OneVolume<Walk>& one, Walk& walk) const {
      RaySegment& segment = progress.segment;
      progress.medium = one.medium;
      while (!(segment.end > depth && segment.end > segment.start)) {
        if (walk.step(one.volume, ray, segment) || walk.enter(one.volume, ray, depth, farthest))
          continue;
        segment = {kFar, kFar, 0, 0};
        return;
      }
    }
  };

  VTKM_LITE_HD void integrate(const Ray& ray, float depth, float farthest, float length_per_depth,
                              RayAccumulator& accumulator) const {
    Progress walks[kMostVolumes];
    const auto count = static_cast<int>(volumes.size());
    while (depth < farthest && !accumulator.is_opaque()) {
      float end = farthest;
      int parts = 0;
      for (int v = 0; v < count; ++v) {
        const RaySegment& segment = walks[v].segment;
        if (segment.end <= depth) volumes[v].visit(Advance{walks[v], ray, depth, farthest});
        const bool inside = segment.start <= depth;
        end = lesser(end, inside ? segment.end : segment.start);
        if (inside) parts = greater(parts, segment.parts());
      }
      for (int k = 0; k < parts; ++k) {
        const float length = (end - depth) / static_cast<float>(parts);
        const float start = depth + static_cast<float>(k) * length;
        OpticalProperties sum{};
        for (int v = 0; v < count; ++v) {
          if (walks[v].segment.start > depth) continue;
          sum = sum + walks[v].medium.over(walks[v].segment.part(start, start + length));
        }
        accumulator.add(sum * length_per_depth);
      }
      depth = end;
    }
  }
};

template <class Volumes>
struct BlendVolumes {
  static constexpr int kBlockSize = 128;

  View view;
  Window window;
  Volumes volumes;
  Layers layers;

  VTKM_LITE_HD void operator()(Id index) const {
    Id column = 0;
    Id row = 0;
    if (!window.pixel(index, view, column, row)) return;
    const Id pixel = row * view.width + column;
    const Ray ray = view.ray(column, row);
    RayAccumulator accumulator;
    volumes.integrate(ray, view.nearest, layers.depths[pixel],
                      std::sqrt(dot(ray.direction(), ray.direction())), accumulator);
    layers.colors[pixel] = accumulator.over(layers.colors[pixel]);
  }
};

}  // namespace vtkm_lite::detail
