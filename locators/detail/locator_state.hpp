#pragma once

// The device-resident state of a cell locator, which a `CellLocatorView` points to.

#include "locators/detail/search/bih.hpp"
#include "locators/detail/search/bins.hpp"
#include "locators/detail/search/far_query.hpp"
#include "locators/detail/search/grids.hpp"
#include "locators/detail/tolerance.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::locators_detail {

template <class Structure>
inline constexpr bool kIsGrid =
    std::is_same_v<Structure, UniformGrid> || std::is_same_v<Structure, RectilinearGrid>;

/// A cell locator as kernels see it. A kernel constructs it, in the device's memory.
struct LocatorState {
  MeshView mesh;
  Box bounds;  ///< Holds every point that can find a cell.
  Horizon horizon;
  double tolerance;          ///< Negative for the default.
  double surface_tolerance;  ///< The most that any cell allows along its normal.
  Variant<UniformGrid, RectilinearGrid, Bins, Bih> structure;
  const CellTree* tree = nullptr;  ///< For distances and segments. Null until it is built.

  template <class View>
  VTKM_LITE_HD static const LocatorState& of(const View& view) {
    return *view.state_;
  }

  /// The next cell whose box may matter to the traversal's region, `kNoCellYet` or
  /// `kEndOfTraversal`. With `kPointsOnly` the region is around a point, which takes less code.
  template <bool kPointsOnly = false>
  VTKM_LITE_HD VTKM_LITE_NOINLINE Id next(Traversal& traversal) const {
    const Box& window = traversal.region.window;
    if (traversal.is_new() && (is_empty(bounds) || is_empty(window) || !overlap(bounds, window))) {
      return kEndOfTraversal;
    }
    const CellTree* const through =
        structure.holds<Bih>() ? structure.unsafe_get<Bih>().tree : traversal.tree;
    if (through != nullptr) return traversal.next_in<kPointsOnly>(*through);
    if (structure.holds<Bins>()) return structure.unsafe_get<Bins>().next(traversal);
    if (traversal.is_new()) {
      traversal.levels[0].range = structure.holds<UniformGrid>()
                                      ? structure.unsafe_get<UniformGrid>().range(window)
                                      : structure.unsafe_get<RectilinearGrid>().range(window);
    }
    return next_in_grid(mesh, traversal);
  }
};

}  // namespace vtkm_lite::locators_detail
