#pragma once

// The bounding interval hierarchy. Each node halves its items at the median, so the tree is
// complete and needs no links, and keeps their interval on all three axes, so that distances and
// segments are pruned as well as points are.

#include "locators/detail/search/traversal.hpp"

namespace vtkm_lite::locators_detail {

struct BoxTree {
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

/// A `BoxTree` of cells. It also keeps each cell's quantised box, to reject most of a leaf's cells
/// without reading their points.
struct Bih {
  BoxTree tree;
  /// Each cell's box within its leaf's, in the form of a `BoxCode`. Cells that own no point have
  /// `kAbsent`.
  const std::uint32_t* codes;

  static constexpr std::uint32_t kAbsent = ~0U;

  VTKM_LITE_HD static int slot(const Box& leaf, int axis, double value) {
    const double share = (value - leaf.low[axis]) / (leaf.high[axis] - leaf.low[axis]);
    return static_cast<int>(clamped<double>(share * (BoxCode::kTop + 1), 0, BoxCode::kTop));
  }

  VTKM_LITE_HD static std::uint32_t code_of(const Box& leaf, const Vec3<double>& low,
                                            const Vec3<double>& high) {
    std::uint32_t code = 0;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      code |= BoxCode::pack(axis, slot(leaf, axis, low[axis]), slot(leaf, axis, high[axis]));
    }
    return code;
  }

  [[nodiscard]] VTKM_LITE_HD bool meets(std::uint32_t at, std::uint32_t query) const {
    return codes[at] != kAbsent && BoxCode::meets(codes[at], query);
  }

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_at(const Vec3<double>& point, Take&& take) const {
    const auto bound = [&](HeapNode node) {
      return overlap(tree.boxes[node.index], {point, point}) ? 0.0 : 1.0;
    };
    HeapNode leaf{};
    for (Descent descent{}; descent.next(tree.root(), bound, 0, leaf);) {
      const std::uint32_t query = code_of(tree.boxes[leaf.index], point, point);
      std::uint32_t at = 0;
      std::uint32_t end = 0;
      tree.leaf_items(leaf, at, end);
      VTKM_LITE_NO_UNROLL
      for (; at < end; ++at) {
        if (meets(at, query)) take(tree.items[at]);
      }
    }
  }

  VTKM_LITE_HD Id next(Traversal& traversal) const {
    const auto bound = [&](HeapNode node) {
      return traversal.region.bound(tree.boxes[node.index]);
    };
    if (traversal.at == traversal.end) {
      HeapNode leaf{};
      if (!traversal.levels[0].descent.next(tree.root(), bound, traversal.region.limit, leaf)) {
        return kEndOfTraversal;
      }
      tree.leaf_items(leaf, traversal.at, traversal.end);
      const Box& window = traversal.region.window;
      // The query's sides are swapped, so that `meets` compares each low side with a high one.
      traversal.window_code = code_of(tree.boxes[leaf.index], window.high, window.low);
    }
    while (traversal.at < traversal.end) {
      if (meets(traversal.at++, traversal.window_code)) return tree.items[traversal.at - 1];
    }
    return kNoCellYet;
  }
};

}  // namespace vtkm_lite::locators_detail
