#pragma once

// The box tree: a bounding volume hierarchy in float with four children to a node, and its one
// traversal. box_tree_builder.hpp builds it.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstdint>
#include <limits>

#include "locators/detail/platform.hpp"
#include "locators/geometry.hpp"

namespace vtkm_lite::internal {

struct FloatBox {
  Vec3<float> low;
  Vec3<float> high;

  VTKM_LITE_HD static VTKM_LITE_INLINE FloatBox empty() {
    constexpr float kEndless = std::numeric_limits<float>::infinity();
    return {splat(kEndless), splat(-kEndless)};
  }
};

/// Every item is a leaf, so a search tests an item's own box before it reads the item.
struct BoxNode {
  /// The root is node 0, and so is nobody's child.
  static constexpr Id kNoChild = 0;

  /// The children's low ends along x, y and z, and then their high ends. A missing child has an
  /// empty box.
  Foursome<float> ends[6];
  Foursome<Id> children;  ///< A node, or the complement of an item.

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Foursome<float> row(unsigned end) const {
    return load_aligned<Foursome<float>>(ends + end);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void set_box(int child, const FloatBox& box) {
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      ends[axis].of[child] = box.low[axis];
      ends[axis + 3].of[child] = box.high[axis];
    }
  }
};

/// The most levels of nodes. The builder splits at medians where a tree would grow deeper.
inline constexpr int kDeepestTree = 22;

/// A probe is what a search asks of a node. Its `meet` gives each child a lower bound, and returns
/// a bit for each whose bound is within the limit; `kSigned` says whether bounds may be negative.
/// This one's bound is the squared distance from a box.
struct BoxProbe {
  static constexpr bool kSigned = false;

  FloatBox box;

  VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t meet(const BoxNode& node, float limit,
                                                   Foursome<float>& bounds) const {
    bounds = {};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      add_squared_gaps(bounds, node.row(axis), node.row(axis + 3), box.low[axis], box.high[axis]);
    }
    return remaining_ranges(bounds, {{limit, limit, limit, limit}});
  }
};

/// The probe whose bound is where a ray enters a box, in multiples of its direction.
template <bool kMayStartBehind>
struct RayProbe {
  static constexpr bool kSigned = kMayStartBehind;
  /// A smaller component of the direction counts as this, so that its inverse is finite.
  static constexpr float kLeastStep = 0x1p-60F;

  Vec3<float> inverse;
  Vec3<float> to_front;
  Vec3<float> to_back;
  Vec3<unsigned> front;  ///< The row of the ends that the ray meets first.
  float nearest;

  /// The ray begins at `start` times its direction, and boxes are wider by `padding`.
  VTKM_LITE_HD static VTKM_LITE_INLINE RayProbe along(const Vec3<float>& origin,
                                                      const Vec3<float>& direction,
                                                      const Vec3<float>& padding, float start) {
    RayProbe probe{{}, {}, {}, {}, start};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float step = absolute(direction[axis]) < kLeastStep ? kLeastStep : direction[axis];
      const float ahead = std::copysign(padding[axis], step);
      probe.inverse[axis] = 1 / step;
      probe.to_front[axis] = -(origin[axis] + ahead) * probe.inverse[axis];
      probe.to_back[axis] = -(origin[axis] - ahead) * probe.inverse[axis];
      probe.front[axis] = step > 0 ? axis : axis + 3;
    }
    return probe;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t meet(const BoxNode& node, float limit,
                                                   Foursome<float>& bounds) const {
    Foursome<float> exits{{limit, limit, limit, limit}};
    bounds = {{nearest, nearest, nearest, nearest}};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      clip_ranges(bounds, exits, node.row(front[axis]), node.row(2 * axis + 3 - front[axis]),
                  inverse[axis], to_front[axis], to_back[axis]);
    }
    return remaining_ranges(bounds, exits);
  }
};

/// The children that a search has put off. Each has the bits of its bound in the upper half, so
/// that they sort as integers. It is apart from `TreeWalk` because a GPU keeps the whole of a
/// struct in memory if any part of it is indexed.
struct TreeStack {
  std::uint64_t entries[3 * kDeepestTree + 1];
};

/// A depth-first search, nearest child first. The caller pulls items one at a time, so the threads
/// of a warp test theirs together, and a long search can pause between any two.
struct TreeWalk {
  static constexpr Id kEnd = -1;
  static constexpr Id kNoItemYet = -2;

  int size;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(TreeStack& stack) {
    stack.entries[0] = 0;  // The root, with the least bound.
    size = 1;
  }

  /// The next item whose bound is at most `limit`, which is finite and may fall between calls; or
  /// `kEnd`. With `most_nodes`, it gives `kNoItemYet` after opening that many, so that the rest of
  /// a warp need not wait for this thread before testing their items. `triangles` has each item's
  /// corners, if the caller will read those.
  template <class Probe>
  VTKM_LITE_HD VTKM_LITE_INLINE Id next(const BoxNode* nodes, TreeStack& stack, const Probe& probe,
                                        float limit, int most_nodes = 0,
                                        const Vec3<Id>* triangles = nullptr) {
    std::uint64_t nearest = kMissed;
    for (int opened = 0;; ++opened) {
      if (is_missed(nearest)) {
        do {
          if (size == 0) return kEnd;
          nearest = stack.entries[--size];
        } while (bound_of<Probe>(nearest) > limit);
      }
      const auto child = static_cast<Id>(static_cast<std::uint32_t>(nearest));
      if (child < 0) return ~child;
      if (most_nodes > 0 && opened == most_nodes) {
        stack.entries[size++] = nearest;
        return kNoItemYet;
      }
      const BoxNode& node = nodes[static_cast<std::uint32_t>(child)];
      if (!in_lockstep()) prefetch_children(nodes, node, triangles);
      nearest = open(node, stack, probe, limit);
    }
  }

  /// Drops the children that a lower limit rules out. `next` would too, but each thread of a warp
  /// at a time of its own, and waiting for one load after another.
  template <class Probe>
  VTKM_LITE_HD VTKM_LITE_INLINE void prune(TreeStack& stack, float limit) {
    constexpr int kAtOnce = 4;
    const int end = size;
    size = 0;
    VTKM_LITE_NO_UNROLL
    for (int first = 0; first < end; first += kAtOnce) {
      std::uint64_t loaded[kAtOnce];
      VTKM_LITE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) loaded[k] = stack.entries[lesser(first + k, end - 1)];
      VTKM_LITE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        if (first + k < end && bound_of<Probe>(loaded[k]) <= limit)
          stack.entries[size++] = loaded[k];
      }
    }
  }

 private:
  /// Only a NaN has this key, and a probe never meets a child whose bound is NaN.
  static constexpr std::uint64_t kMissed = ~std::uint64_t{0} << 32;
  static constexpr std::uint32_t kSignBit = 1U << 31;

  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint32_t key_of(std::uint64_t stored) {
    return static_cast<std::uint32_t>(stored >> 32);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE bool is_missed(std::uint64_t stored) {
    return key_of(stored) == key_of(kMissed);
  }

  /// The bits of floats that may be negative need flipping, to be in the floats' order.
  template <class Probe>
  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint64_t entry(float bound, Id child) {
    std::uint32_t bits = to_bits(bound);
    if constexpr (Probe::kSigned) bits ^= (0U - (bits >> 31)) | kSignBit;
    return std::uint64_t{bits} << 32 | static_cast<std::uint32_t>(child);
  }

  template <class Probe>
  VTKM_LITE_HD static VTKM_LITE_INLINE float bound_of(std::uint64_t stored) {
    std::uint32_t bits = key_of(stored);
    if constexpr (Probe::kSigned) bits ^= ((bits >> 31) - 1) | kSignBit;
    return copy_bits<float>(bits);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void order(std::uint64_t& first, std::uint64_t& second) {
    if (in_lockstep()) {  // A GPU compares only 32 bits at once.
      if (key_of(second) < key_of(first)) exchange(first, second);
      return;
    }
    const std::uint64_t least = lesser(first, second);
    second = greater(first, second);
    first = least;
  }

  /// A CPU otherwise waits for memory at nearly every level.
  VTKM_LITE_HD static VTKM_LITE_INLINE void prefetch_children(const BoxNode* nodes,
                                                              const BoxNode& node,
                                                              const Vec3<Id>* triangles) {
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) {
      const Id child = node.children.of[k];
      const BoxNode* const below = nodes + greater(child, 0);
      const bool is_triangle = child < 0 && triangles != nullptr;
      prefetch(is_triangle ? static_cast<const void*>(triangles + ~child) : below);
      prefetch(&below->children);
    }
  }

  /// Returns the nearest child that the probe meets, and puts off the others.
  template <class Probe>
  VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t open(const BoxNode& node, TreeStack& stack,
                                                   const Probe& probe, float limit) {
    Foursome<float> bounds;
    const std::uint32_t met = probe.meet(node, limit, bounds);
    if (!in_lockstep() && (met & (met - 1)) == 0) {
      return met == 0 ? kMissed : static_cast<std::uint32_t>(node.children.of[lowest_bit(met)]);
    }
    const auto children = load_aligned<Foursome<Id>>(&node.children);
    std::uint64_t sorted[4];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) {
      const std::uint64_t unless_met = std::uint64_t{met >> k & 1} - 1;  // No bits, or all.
      sorted[k] = entry<Probe>(bounds.of[k], children.of[k]) | (unless_met & kMissed);
    }
    order(sorted[0], sorted[1]);
    order(sorted[2], sorted[3]);
    order(sorted[0], sorted[2]);
    order(sorted[1], sorted[3]);
    order(sorted[1], sorted[2]);
    VTKM_LITE_UNROLL
    for (int k = 3; k > 0; --k) {
      // A CPU would mispredict the branch, so it always stores.
      if (!in_lockstep() || !is_missed(sorted[k])) stack.entries[size] = sorted[k];
      size += is_missed(sorted[k]) ? 0 : 1;
    }
    return sorted[0];
  }
};

}  // namespace vtkm_lite::internal
