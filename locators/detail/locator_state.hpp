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
  /// `kEndOfTraversal`.
  VTKM_LITE_HD VTKM_LITE_NOINLINE Id next(Traversal& traversal) const {
    const Box& window = traversal.region.window;
    if (traversal.is_new() && (is_empty(bounds) || is_empty(window) || !overlap(bounds, window))) {
      return kEndOfTraversal;
    }
    if (traversal.tree != nullptr) return traversal.next_in(*traversal.tree);
    return structure.visit([&](const auto& search) {
      if constexpr (kIsGrid<std::remove_cvref_t<decltype(search)>>) {
        if (traversal.is_new()) traversal.levels[0].range = search.range(window);
        return next_in_grid(mesh, traversal);
      } else {
        return search.next(traversal);
      }
    });
  }
};

}  // namespace vtkm_lite::locators_detail
