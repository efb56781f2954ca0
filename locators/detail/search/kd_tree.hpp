#pragma once

// The k-d tree of a clustered cloud. Each node halves its points at the median, so the tree is
// complete and needs no links, and it keeps their box in double.

#include "locators/detail/search/descent.hpp"

namespace vtkm_lite::locators_detail {

struct KdTree {
  const Box* boxes;  ///< Indexed by `HeapNode::index`.
  const Id* items;
  Id count;
  int depth;

  [[nodiscard]] VTKM_LITE_HD HeapNode root() const { return {1, 1U << depth}; }

  /// The position of the first item of the `index`th node at `level`.
  [[nodiscard]] VTKM_LITE_HD std::uint32_t first_item(std::uint32_t index, int level) const {
    return static_cast<std::uint32_t>((std::uint64_t{index} * static_cast<std::uint32_t>(count)) >>
                                      level);
  }

  VTKM_LITE_HD void leaf_items(HeapNode leaf, std::uint32_t& at, std::uint32_t& end) const {
    at = first_item(leaf.index - leaf.first_leaf, depth);
    end = first_item(leaf.index - leaf.first_leaf + 1, depth);
  }
};

}  // namespace vtkm_lite::locators_detail
