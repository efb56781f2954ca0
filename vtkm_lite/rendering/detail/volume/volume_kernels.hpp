#pragma once

// Blends volumes over what is opaque, each ray as far as the depth that it has there.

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

  VTKM_LITE_HD VTKM_LITE_INLINE void gather(const Ray& ray, float depth, float farthest,
                                            float obliquity, Gathered& gathered) const {
    const Medium along{medium.bins, medium.unit * obliquity};
    Walk walk;
    while (walk.enter(volume, ray, depth, farthest)) {
      for (Stretch stretch{}; walk.step(volume, ray, stretch);) {
        if (stretch.start < depth || stretch.end > farthest)
          stretch = stretch.part(greater(stretch.start, depth), lesser(stretch.end, farthest));
        if (stretch.end > stretch.start) {
          add(along, stretch, gathered);
          depth = stretch.end;
        }
        if (stretch.end >= farthest || gathered.is_opaque()) return;
      }
    }
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void add(const Medium& along, const Stretch& stretch,
                                                Gathered& gathered) {
    constexpr float kThin = 0.05F;
    const Optics whole = along.over(stretch);
    const int parts = whole.extinction < kThin ? 1 : stretch.parts();
    if (parts == 1) return gathered.add(whole);
    const float length = (stretch.end - stretch.start) / static_cast<float>(parts);
    VTKM_LITE_NO_UNROLL
    for (int k = 0; k < parts; ++k) {
      const float start = stretch.start + static_cast<float>(k) * length;
      gathered.add(along.over(stretch.part(start, start + length)));
    }
  }
};

using AnyVolume = Variant<OneVolume<GridWalk>, OneVolume<CellWalk>>;

/// Walks them all abreast, so that where they overlap their light and their extinction add up.
struct SeveralVolumes {
  Span<const AnyVolume> volumes;

  struct Progress {
    GridWalk in_grid;
    CellWalk in_cells;
    Stretch stretch{-kFar, -kFar, 0, 0};
    Medium medium;
  };

  /// Gives a volume its first stretch that ends beyond `depth`, or one at `kFar`.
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
      Stretch& stretch = progress.stretch;
      progress.medium = one.medium;
      while (!(stretch.end > depth && stretch.end > stretch.start)) {
        if (walk.step(one.volume, ray, stretch) || walk.enter(one.volume, ray, depth, farthest))
          continue;
        stretch = {kFar, kFar, 0, 0};
        return;
      }
    }
  };

  VTKM_LITE_HD void gather(const Ray& ray, float depth, float farthest, float obliquity,
                           Gathered& gathered) const {
    Progress walks[kMostVolumes];
    const auto count = static_cast<int>(volumes.size());
    while (depth < farthest && !gathered.is_opaque()) {
      float end = farthest;
      int parts = 0;
      for (int v = 0; v < count; ++v) {
        const Stretch& stretch = walks[v].stretch;
        if (stretch.end <= depth) volumes[v].visit(Advance{walks[v], ray, depth, farthest});
        const bool inside = stretch.start <= depth;
        end = lesser(end, inside ? stretch.end : stretch.start);
        if (inside) parts = greater(parts, stretch.parts());
      }
      for (int k = 0; k < parts; ++k) {
        const float length = (end - depth) / static_cast<float>(parts);
        const float start = depth + static_cast<float>(k) * length;
        Optics sum{};
        for (int v = 0; v < count; ++v) {
          if (walks[v].stretch.start > depth) continue;
          sum = sum + walks[v].medium.over(walks[v].stretch.part(start, start + length));
        }
        gathered.add(sum * obliquity);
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
    Gathered gathered;
    volumes.gather(ray, view.nearest, layers.depths[pixel],
                   std::sqrt(dot(ray.direction(), ray.direction())), gathered);
    layers.paints[pixel] = gathered.over(layers.paints[pixel]);
  }
};

}  // namespace vtkm_lite::detail
