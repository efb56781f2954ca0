#pragma once

// The two structures of the point locator. Each calls `take(id, squared distance)` once for every
// point within the squared distance `limit`, which `take` may lower, and for some beyond it.
// A search returns whether it is done. It pauses in its cursor after `budget` bins or leaves.

#include "locators/detail/elements/strict.hpp"
#include "locators/detail/search/box_tree.hpp"
#include "locators/detail/search/far_query.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::locators_detail {

/// A copy of a point and its id. Those of one bin or leaf are contiguous, so a search reads them in
/// order.
struct StoredPoint {
  Vec3<double> position;
  std::int64_t id;

  template <class Take>
  VTKM_LITE_HD static VTKM_LITE_INLINE void offer(const StoredPoint* stored,
                                                  const Vec3<double>& query, Take& take) {
    const auto copy = load_aligned<StoredPoint>(stored);
    take(static_cast<Id>(copy.id), squared(strict(copy.position - query)).value);
  }
};

/// Where a search of points has got to. Zero before the start.
struct PointCursor {
  Descent descent;     ///< For the grid's bins beyond the nearest 27.
  std::uint32_t node;  ///< The tree's next node. For the grid, whether its near bins are done.
  std::uint32_t pending;
};

/// A uniform grid, for points that are spread evenly.
struct PointGrid {
  Horizon horizon;
  BinFrame frame;
  const std::uint32_t* starts;
  const StoredPoint* stored_points;

  [[nodiscard]] VTKM_LITE_HD BinGrid bins() const {
    return {0, frame.size, splat(kFractionBits), {}};
  }

  [[nodiscard]] VTKM_LITE_HD std::uint32_t leaf_of(const Vec3<double>& query) const {
    return bins().bin(bins().index_of(frame.fixed(query)));
  }

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Vec3<double>& query, const double& limit,
                                            Take& take, PointCursor& cursor, int budget) const {
    const BinGrid grid = bins();
    const Vec3<Fixed> at = frame.fixed(query);
    const Vec3<Id> home = grid.index_of(at);
    // Lower bounds on the squared distances to the nearer and the farther neighbouring bin along
    // each axis, and to any bin `beyond` those. docs/exactness.md derives the margins of 4 and 10
    // steps.
    Vec3<double> nearer{};
    Vec3<double> farther{};
    Vec3<Id> side{};
    double beyond = kInfinity;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto fraction = static_cast<std::uint32_t>(at[axis]);
      side[axis] = fraction >> 31 == 0 ? -1 : 1;
      const double gap = greater(0.0, (side[axis] < 0 ? fraction : ~fraction) - 4.0);
      const auto distance2 = [&](double steps, Id bins_away) {
        const Id bin = home[axis] + bins_away * side[axis];
        const double length = steps * frame.unit[axis] * (1 - 0x1p-40);
        return bin < 0 || bin >= frame.size[axis] ? kInfinity : length * length;
      };
      nearer[axis] = distance2(gap, 1);
      farther[axis] = distance2(0x1p32 - 10 - gap, -1);
      beyond = lesser(beyond, lesser(distance2(0x1p32 + gap, 2), distance2(0x1p33 - 10 - gap, -2)));
    }

    // First the 27 bins around the query, as nine rows along x, nearest first; then any others.
    // Each hexadecimal digit below is a row's offset: 0 for none, 1 to the nearer side, 2 to the
    // farther.
    const IndexRange block{home - splat<Id>(1), home + splat<Id>(1)};
    VTKM_LITE_NO_UNROLL
    for (int row = cursor.node == 0 ? 0 : 9;; ++row) {
      std::uint32_t first = 0;
      std::uint32_t last = 0;
      if (row < 9) {
        const int y = (0x221021010ULL >> (4 * row)) & 3;
        const int z = (0x212201100ULL >> (4 * row)) & 3;
        const double gap = (y == 0 ? 0 : (y == 1 ? nearer.y : farther.y)) +
                           (z == 0 ? 0 : (z == 1 ? nearer.z : farther.z));
        if (gap > limit) continue;
        const Vec3<Id> middle{home.x, home.y + (y == 2 ? -1 : y) * side.y,
                              home.z + (z == 2 ? -1 : z) * side.z};
        const std::uint32_t near_end = gap + nearer.x <= limit ? 1 : 0;
        const std::uint32_t far_end = gap + farther.x <= limit ? 1 : 0;
        first = grid.bin(middle) - (side.x < 0 ? near_end : far_end);
        last = first + near_end + far_end;
      } else {
        if (beyond > limit) return true;
        cursor.node = 1;
        if (row - 9 == budget) return false;
        // A copy, so that the cursor can stay in registers.
        Descent descent = cursor.descent;
        if (!next_bin(descent, query, limit, block, first)) return true;
        cursor.descent = descent;
        last = first;
      }
      const std::uint32_t end = starts[last + 1];
      VTKM_LITE_NO_UNROLL
      for (std::uint32_t k = starts[first]; k < end; ++k)
        StoredPoint::offer(stored_points + k, query, take);
    }
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE bool next_bin(Descent& descent, Vec3<double> query, double limit,
                                                IndexRange done, std::uint32_t& bin) const {
    const BinGrid grid = bins();
    const auto bound = [&](const IndexRange& range) {
      if (done.contains(range.low) && done.contains(range.high)) return kInfinity;
      return squared_gap(frame.world(grid.box(range)), query);
    };
    IndexRange leaf{};
    const bool found = descent.next(IndexRange{{}, grid.size - splat<Id>(1)}, bound, limit, leaf);
    bin = grid.bin(leaf.low);
    return found;
  }
};

/// Where a node's lower child ends and its upper child begins, along the axis that separates them
/// best. It is 16 bytes, so that one load reads it.
struct ClipPlanes {
  double lower_end;
  float width;  ///< The gap between them, rounded down. Negative where they overlap.
  int axis;

  VTKM_LITE_HD static ClipPlanes between(const Box& lower, const Box& upper) {
    constexpr double kLargestFloat = 0x1p127;
    const int axis = largest_axis(upper.low - lower.high);
    const double start = lower.high[axis];
    const double exact = upper.low[axis] - start;
    const double less = exact * (exact > 0 ? 1 - 0x1p-20 : 1 + 0x1p-20) - 0x1p-126;
    if (!(less >= -kLargestFloat)) return {start, -static_cast<float>(kInfinity), axis};
    return {start, static_cast<float>(lesser(less, kLargestFloat)), axis};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double gap_to(bool upper, double at) const {
    return upper ? (lower_end + width) - at : at - lower_end;
  }
};

/// A tree, for clustered points. It descends by clip planes, and reads a node's box only if they
/// fail to prune it, which is quicker than a `Descent` by boxes.
struct PointTree {
  Horizon horizon;
  BoxTree tree;
  const ClipPlanes* clip_planes;  ///< For each inner node, by `HeapNode::index`.
  const StoredPoint* stored_points;

  VTKM_LITE_HD static VTKM_LITE_INLINE double along(const Vec3<double>& query, int axis) {
    if (in_lockstep()) return query[axis];
    // An indexed load, because a CPU would mispredict the branches of `query[axis]`.
    const double values[] = {query.x, query.y, query.z};
    return values[axis];
  }

  /// The leaf below `node` that is on the query's side of every clip plane. For each level, it
  /// appends a bit to `pending` that says whether the other child may matter.
  VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t descend(std::uint32_t node, const Vec3<double>& query,
                                                      double limit, std::uint32_t& pending) const {
    VTKM_LITE_NO_UNROLL
    while (node >> tree.depth == 0) {
      const auto clip = load_aligned<ClipPlanes>(clip_planes + node);
      const double at = along(query, clip.axis);
      const double lower = clip.gap_to(false, at);
      const double upper = clip.gap_to(true, at);
      node = 2 * node + (upper < lower ? 1 : 0);
      pending = 2 * pending + (is_within(greater(lower, upper), limit) ? 1 : 0);
    }
    return node;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE bool is_within(double gap, double limit) {
    const double distance = greater(0.0, gap);
    return distance * distance <= limit;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool may_hold(std::uint32_t node,
                                                            const Vec3<double>& query,
                                                            double limit) const {
    return squared_gap(load_aligned<Box>(tree.boxes + node), query) <= limit;
  }

  [[nodiscard]] VTKM_LITE_HD std::uint32_t leaf_of(const Vec3<double>& query) const {
    std::uint32_t pending = 0;
    return descend(1, query, 0, pending) - (1U << tree.depth);
  }

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Vec3<double>& query, const double& limit,
                                            Take& take, PointCursor& cursor, int budget) const {
    std::uint32_t pending = cursor.pending;
    for (std::uint32_t node = greater(1U, cursor.node);; --budget) {
      if (budget == 0) {
        cursor = {{}, node, pending};
        return false;
      }
      node = descend(node, query, limit, pending);
      if (may_hold(node, query, limit)) {
        std::uint32_t at = 0;
        std::uint32_t end = 0;
        tree.leaf_items(tree.root().follow(node), at, end);
        VTKM_LITE_NO_UNROLL
        for (; at < end; ++at) StoredPoint::offer(stored_points + at, query, take);
      }
      for (;;) {
        if (pending == 0) return true;
        const int up = lowest_bit(pending);
        node = (node >> up) ^ 1;
        pending = (pending >> up) ^ 1;
        // The clip planes only save reading the box. On a GPU the extra branch makes a warp
        // diverge, which doubles the time.
        if (!in_lockstep()) {
          const auto clip = load_aligned<ClipPlanes>(clip_planes + node / 2);
          if (!is_within(clip.gap_to(node % 2 != 0, along(query, clip.axis)), limit)) continue;
        }
        if (may_hold(node, query, limit)) break;
      }
    }
  }
};

/// A point locator as kernels see it. A kernel constructs it, in the device's memory.
using PointSearch = Variant<PointGrid, PointTree>;

}  // namespace vtkm_lite::locators_detail
