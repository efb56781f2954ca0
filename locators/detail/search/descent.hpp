#pragma once

// Pruned depth-first traversal of a binary tree, nearer child first. It keeps a trail of bits
// instead of a stack, so its state is two words: cheap to save in a pause, and to nest.

#include <cstdint>

#include "locators/geometry.hpp"

namespace vtkm_lite::locators_detail {

/// A node of a complete binary tree whose root is 1.
struct HeapNode {
  std::uint32_t index;
  std::uint32_t first_leaf;

  [[nodiscard]] VTKM_LITE_HD bool is_leaf() const { return index >= first_leaf; }
  [[nodiscard]] VTKM_LITE_HD HeapNode half(bool upper) const {
    return {2 * index + (upper ? 1 : 0), first_leaf};
  }
  [[nodiscard]] VTKM_LITE_HD HeapNode follow(std::uint64_t path) const {
    return {static_cast<std::uint32_t>(path), first_leaf};
  }
};

/// A block of grid indices, ends included. It is a node of the implicit tree that comes from
/// repeatedly halving the longest side.
struct IndexRange {
  Vec3<Id> low;
  Vec3<Id> high;

  [[nodiscard]] VTKM_LITE_HD bool is_leaf() const { return low == high; }

  [[nodiscard]] VTKM_LITE_HD IndexRange half(bool upper) const {
    IndexRange part = *this;
    const int longest = largest_axis(high - low);
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != longest) continue;
      const Id middle = low[axis] + (high[axis] - low[axis]) / 2;
      part.low[axis] = upper ? middle + 1 : low[axis];
      part.high[axis] = upper ? high[axis] : middle;
    }
    return part;
  }

  [[nodiscard]] VTKM_LITE_HD IndexRange follow(std::uint64_t path) const {
    int depth = 0;
    while (path >> (depth + 1) != 0) ++depth;
    IndexRange part = *this;
    VTKM_LITE_NO_UNROLL
    while (depth-- > 0) part = part.half(((path >> depth) & 1) != 0);
    return part;
  }

  [[nodiscard]] VTKM_LITE_HD bool contains(const Vec3<Id>& index) const {
    return lesser(greater(low, index), high) == index;
  }
};

struct Descent {
  std::uint64_t path;     ///< A leading 1, then a bit for each child taken. Zero at first.
  std::uint64_t pending;  ///< For each of those levels, whether the other half is still to come.

  /// Finds the next leaf whose `bound` is at most `limit`, which is finite and may fall meanwhile.
  template <class Region, class Bound>
  VTKM_LITE_HD VTKM_LITE_INLINE bool next(const Region& root, const Bound& bound, double limit,
                                          Region& region) {
    while (path == 0 || pending != 0) {
      if (path == 0) {
        path = 1;
      } else {
        const int up = lowest_bit64(pending);
        path = (path >> up) ^ 1;
        pending = (pending >> up) ^ 1;
      }
      region = root.follow(path);
      double nearest = bound(region);
      while (nearest <= limit) {
        if (region.is_leaf()) return true;
        double lower = 0;
        double upper = 0;
        VTKM_LITE_NO_UNROLL
        for (int side = 0; side < 2; ++side) {  // One copy of `bound`, which is long.
          lower = upper;
          upper = bound(region.half(side == 1));
        }
        const bool take_upper = upper < lower;
        region = region.half(take_upper);
        nearest = take_upper ? upper : lower;
        path = 2 * path + (take_upper ? 1 : 0);
        pending = 2 * pending + ((take_upper ? lower : upper) <= limit ? 1 : 0);
      }
    }
    return false;
  }
};

}  // namespace vtkm_lite::locators_detail
