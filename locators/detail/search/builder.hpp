#pragma once

// The host's side of a search structure: its storage, and the kernels that fill it.

#include <memory>
#include <new>

#include "locators/detail/locator_state.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::locators_detail {

/// What a structure is built for, and where the result goes.
struct BuildTarget {
  Device device;
  MeshView mesh;
  Tolerance tolerance;
  LocatorState* state;
  const CellTree* tree;  ///< Null if the locator has none.
  /// Whether a graph has recorded a rebuild. It holds the buffers' addresses and may be replayed at
  /// any time, so they must never be reallocated.
  bool graph_rebuilds;
};

class SearchBuilder {
 public:
  virtual ~SearchBuilder() = default;

  /// Refits the structure to moved points. In a graph, it neither allocates nor synchronises.
  virtual void rebuild(const BuildTarget& target) = 0;
  [[nodiscard]] virtual std::size_t size_bytes() const = 0;
  /// The number of bins on all levels, or zero for another structure.
  [[nodiscard]] virtual std::uint32_t bin_count() const { return 0; }
  /// Whether the mesh, as it was first built, leaves much of its box empty. Only bins know.
  [[nodiscard]] virtual bool has_gaps() const { return false; }
  [[nodiscard]] virtual bool has_slabs() const { return false; }
};

/// Null if the image's spacing is zero along an axis that has cells.
std::unique_ptr<SearchBuilder> build_uniform(const BuildTarget& target);
/// Throws for an image that `build_uniform` would refuse.
void require_spacing(const MeshView& image);
std::unique_ptr<SearchBuilder> build_rectilinear(const BuildTarget& target);
/// Null if `may_decline`, and the mesh does not suit bins.
std::unique_ptr<SearchBuilder> build_bins(const BuildTarget& target, double headroom,
                                          bool may_decline);
std::unique_ptr<SearchBuilder> build_bih(const BuildTarget& target);

/// Constructs the `LocatorState` on the device, so that the host need not wait for the bounds.
template <class Structure>
struct ConstructState {
  LocatorState* state;
  MeshView mesh;
  Tolerance tolerance;
  Structure structure;
  const Box* cell_bounds;            ///< Null for a grid.
  const Vec3<double>* largest_cell;  ///< Null if it is not known. It only shortens searches.
  const CellTree* tree;
  Box image_bounds{};  ///< For a uniform grid, which has no arrays that the host would wait for.

  VTKM_LITE_HD void operator()(Id) const {
    Box bounds = image_bounds;
    if constexpr (std::is_same_v<Structure, RectilinearGrid>) {
      bounds = padded(mesh.grid_box({}, mesh.dimensions - splat<Id>(1)));
    } else if constexpr (!kIsGrid<Structure>) {
      bounds = *cell_bounds;
    }
    Structure fitted = structure;
    if constexpr (std::is_same_v<Structure, RectilinearGrid>) fitted.fit(mesh, bounds);
    if constexpr (std::is_same_v<Structure, Bins>) {
      fitted.frame = BinFrame::over(bounds, structure.frame.size);
      fitted.slabs.frame = SlabFrame::over(bounds);
    }
    const Horizon horizon = Horizon::around(bounds);
    double off_surfaces = 0;
    if (!is_empty(bounds)) {
      off_surfaces = tolerance.off_surfaces(
          bounds, largest(largest_cell != nullptr ? *largest_cell : bounds.high - bounds.low));
      // Finite, so that a query at infinity is outside at any tolerance.
      bounds = widened(bounds, tolerance.reach_beyond(bounds));
      bounds = {greater(bounds.low, splat(-kLargest)), lesser(bounds.high, splat(kLargest))};
    }
    ::new (static_cast<void*>(state))
        LocatorState{mesh, bounds, horizon, tolerance.given, off_surfaces, fitted, tree};
  }
};

template <class Structure>
ConstructState<Structure> constructor_of(const BuildTarget& target, const Structure& structure,
                                         const Box* cell_bounds, const Vec3<double>* largest_cell) {
  return {target.state, target.mesh,  target.tolerance, structure,
          cell_bounds,  largest_cell, target.tree};
}

template <class Structure>
void construct_state(const BuildTarget& target, const Structure& structure,
                     const Box* cell_bounds = nullptr, const Vec3<double>* largest_cell = nullptr) {
  launch(target.device, "construct a cell locator", 1,
         constructor_of(target, structure, cell_bounds, largest_cell));
}

}  // namespace vtkm_lite::locators_detail
