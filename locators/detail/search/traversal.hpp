#pragma once

#include "locators/detail/search/bin_grid.hpp"
#include "locators/detail/search/search_region.hpp"

namespace vtkm_lite::locators_detail {

/// What a step of a traversal gives in place of a cell.
inline constexpr Id kEndOfTraversal = -1;
inline constexpr Id kNoCellYet = -2;

/// A suspended search of any structure. Queries pull candidates from it a step at a time, so the
/// traversals are compiled once, and a long query can pause.
struct Traversal {
  struct Level {
    Descent descent;
    IndexRange range;
    BinGrid grid;
  };

  VTKM_LITE_HD void start(const SearchRegion& wanted) {
    region = wanted;
    first = true;
    at = end = 0;
    depth = 0;
    levels[0].descent = {};
  }

  [[nodiscard]] VTKM_LITE_HD bool is_new() const { return levels[0].descent.path == 0; }

  SearchRegion region;
  /// Bins may give a cell several times. Of a cell that meets the window, just one time is `first`,
  /// provided that the region's limit does not hide it.
  bool first;
  std::uint32_t at;  ///< What remains of the current leaf's entries.
  std::uint32_t end;
  int depth;
  Level levels[kBinLevels];

  // Of bins alone.
  FixedBox window;
  Vec3<Fixed> corner;
  Vec3<int> shift;
  std::uint32_t window_code;
};

}  // namespace vtkm_lite::locators_detail
