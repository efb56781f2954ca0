#pragma once

// The state of a search for candidate cells, in any structure.

#include "locators/detail/search/bin_grid.hpp"
#include "locators/detail/search/cell_tree.hpp"

namespace vtkm_lite::locators_detail {

/// What a step of a traversal gives in place of a cell.
inline constexpr Id kEndOfTraversal = -1;
inline constexpr Id kNoCellYet = -2;

/// Queries pull candidates from a traversal one step at a time, instead of passing a callback. So
/// each structure's traversal is compiled once for all queries, and a long query can pause.
struct Traversal {
  struct Level {
    Descent descent;
    IndexRange range;
    BinGrid grid;
  };

  /// With a tree, the traversal uses that in place of the locator's own structure.
  VTKM_LITE_HD void start(const SearchRegion& wanted, const CellTree* through = nullptr) {
    region = wanted;
    tree = through;
    first = true;
    at = end = 0;
    depth = 0;
    levels[0].descent = {};
  }

  [[nodiscard]] VTKM_LITE_HD bool is_new() const { return levels[0].descent.path == 0; }

  template <bool kPointsOnly>
  VTKM_LITE_HD VTKM_LITE_NOINLINE Id next_in(const CellTree& cells) {
    if (is_new()) in_tree.start<kPointsOnly>(cells, region);
    levels[0].descent.path = 1;
    return in_tree.next<kPointsOnly>(cells, region);
  }

  SearchRegion region;
  const CellTree* tree;
  RegionWalk in_tree;
  /// Bins may yield a cell several times. For a cell that meets the window, this is true exactly
  /// once, unless the region's limit prunes that bin.
  bool first;
  std::uint32_t at;  ///< What remains of the current leaf's entries.
  std::uint32_t end;
  int depth;
  Level levels[kBinLevels];

  // Only bins use these: the window in fixed point, and the current bin's corner and width.
  FixedBox window;
  Vec3<Fixed> corner;
  Vec3<int> shift;
  std::uint32_t window_code;
};

}  // namespace vtkm_lite::locators_detail
