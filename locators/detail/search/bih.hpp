#pragma once

// The cells' box tree as the structure that a locator finds points with.

#include "locators/detail/search/cell_tree.hpp"

namespace vtkm_lite::locators_detail {

struct Bih {
  const CellTree* tree;

  /// Calls `take(cell)` once for each cell whose box may hold the point.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_at(const Vec3<double>& point, Take&& take) const {
    const BoxNode* const nodes = tree->nodes;
    const BoxProbe probe{tree->around({point, point})};
    TreeStack stack;
    TreeWalk walk{};
    walk.start(stack);
    for (Id cell = 0; (cell = walk.next(nodes, stack, probe, 0)) >= 0;) take(cell);
  }
};

}  // namespace vtkm_lite::locators_detail
