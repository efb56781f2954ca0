#pragma once

#include "locators/detail/search/bins.hpp"
#include "locators/detail/search/box_tree.hpp"
#include "locators/detail/search/grids.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::detail {

/// The default tolerance, in rounding steps of the cell's largest coordinate.
inline constexpr double kToleranceSteps = 4;
inline constexpr double kFloatStep = std::numeric_limits<float>::epsilon();
inline constexpr double kDoubleStep = std::numeric_limits<double>::epsilon();

template <class Structure>
inline constexpr bool kIsGrid =
    std::is_same_v<Structure, UniformGrid> || std::is_same_v<Structure, RectilinearGrid>;

/// How far outside `bounds` a point can be and still find a cell. A negative tolerance stands for
/// the default.
VTKM_LITE_HD inline double reach_beyond(const Box& bounds, double tolerance) {
  if (tolerance >= 0) return tolerance;
  return (kToleranceSteps + 1) * kFloatStep * greater(max_norm(bounds.low), max_norm(bounds.high));
}

/// A cell locator as kernels see it. A kernel constructs it, in the device's memory.
struct LocatorState {
  MeshView mesh;
  /// Holds every point that can find a cell. Empty if there is none, or if storage was outgrown.
  Box bounds;
  double tolerance;
  Variant<UniformGrid, RectilinearGrid, Bins, Bih> structure;

  /// The next cell whose box may matter to the walk's probe, or -1.
  VTKM_LITE_HD VTKM_LITE_NOINLINE Id next(Walk& walk) const {
    const Box& window = walk.probe.window;
    if (walk.is_new() && (is_empty(bounds) || is_empty(window) || !overlap(bounds, window))) {
      return -1;
    }
    return structure.visit([&](const auto& search) {
      if constexpr (kIsGrid<std::remove_cvref_t<decltype(search)>>) {
        if (walk.is_new()) walk.levels[0].range = search.range(window);
        return next_in_grid(mesh, walk);
      } else {
        return search.next(walk);
      }
    });
  }
};

}  // namespace vtkm_lite::detail
