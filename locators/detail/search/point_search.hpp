#pragma once

// The two structures of the point locator. Each calls `take(id, squared distance)` once for every
// point within a `Cutoff`, which `take` may lower, and for some beyond it. A search returns whether
// it is done. It pauses in its cursor after `budget` rows of bins or leaves.

#include "locators/detail/elements/strict.hpp"
#include "locators/detail/search/bin_grid.hpp"
#include "locators/detail/search/far_query.hpp"
#include "locators/detail/search/kd_tree.hpp"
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

/// The last point that a search still wants, in the order of distance and then id.
struct Cutoff {
  double distance2;
  std::uint32_t id;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool admits(Id point, double point_distance2) const {
    return point_distance2 <= distance2 &&
           (point_distance2 < distance2 || static_cast<std::uint32_t>(point) <= id);
  }
};

/// Where a search of points has got to. Zero before the start.
struct PointCursor {
  /// The grid searches ever larger cubes of bins around the query's. The current one reaches
  /// `outer` bins to each side. Its bins that are fewer than `inner` away are done, and so are its
  /// rows before `row` of `layer`.
  Id inner;
  Id outer;
  Id layer;
  Id row;
  std::uint32_t node;  ///< The tree's next node.
  std::uint32_t pending;
};

/// A uniform grid, for points that are spread evenly.
struct PointGrid {
  BinFrame frame;
  const std::uint32_t* starts;
  const StoredPoint* stored_points;

  [[nodiscard]] VTKM_LITE_HD BinGrid bins() const {
    return {0, frame.size, splat(kFractionBits), {}};
  }

  [[nodiscard]] VTKM_LITE_HD std::uint32_t leaf_of(const Vec3<double>& query) const {
    return bins().bin(bins().index_of(frame.fixed(query)));
  }

  /// For a cutoff that falls: the nearest bins come first.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Vec3<double>& query, const Cutoff& cutoff,
                                            Take& take, PointCursor& cursor, int budget) const {
    return search_first(query, cutoff, take, cursor) ||
           search_cubes(query, cutoff.distance2, take, cursor, budget);
  }

  /// The start of `search`, which `search_cubes` finishes.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search_first(const Vec3<double>& query, const Cutoff& cutoff,
                                                  Take& take, PointCursor& cursor) const {
    if (cursor.outer != 0) return false;
    if (search_nearby(query, cutoff.distance2, take)) return true;
    cursor.inner = cursor.outer = 2;
    return false;
  }

  /// For a cutoff that stays.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search_ball(const Vec3<double>& query, const Cutoff& cutoff,
                                                 Take& take, PointCursor& cursor,
                                                 int budget) const {
    cursor.outer = kMostRootsAlongAxis;
    return search_cubes(query, cutoff.distance2, take, cursor, budget);
  }

  /// The points of a row of bins along x are contiguous, so an empty row costs two loads.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search_cubes(const Vec3<double>& query, const double& limit,
                                                  Take& take, PointCursor& cursor,
                                                  int budget) const {
    const BinGrid grid = bins();
    const Vec3<Id> home = grid.index_of(frame.fixed(query));
    const AxisGaps x = AxisGaps::of(frame, 0, query.x);
    const AxisGaps y = AxisGaps::of(frame, 1, query.y);
    const AxisGaps z = AxisGaps::of(frame, 2, query.z);
    const Vec3<double> outside{x.to(0, x.size), y.to(0, y.size), z.to(0, z.size)};
    for (;; cursor = {cursor.outer + 1, cursor.outer + 1 + cursor.outer / 4, 0, 0, 0, 0}) {
      if (!(outside.x + outside.y + outside.z <= limit)) return true;
      IndexRange ball{};
      x.within(limit - (outside.y + outside.z), ball.low.x, ball.high.x);
      y.within(limit - (outside.z + outside.x), ball.low.y, ball.high.y);
      z.within(limit - (outside.x + outside.y), ball.low.z, ball.high.z);
      const Id farthest = largest(greater(home - ball.low, ball.high - home));
      if (farthest < cursor.inner) return true;
      const Vec3<Id> low = greater(ball.low, home - splat(cursor.outer));
      const Vec3<Id> high = lesser(ball.high, home + splat(cursor.outer));
      for (Id layer = greater(low.z, cursor.layer); layer <= high.z; ++layer) {
        const double to_layer = z.to(layer, layer + 1);
        for (Id row = layer == cursor.layer ? greater(low.y, cursor.row) : low.y; row <= high.y;
             ++row) {
          const double gap = to_layer + y.to(row, row + 1);
          if (gap + outside.x > limit) continue;
          if (budget-- == 0) {
            cursor.layer = layer;
            cursor.row = row;
            return false;
          }
          Id first = 0;
          Id last = 0;
          x.within(limit - gap, first, last);
          first = greater(first, low.x);
          last = lesser(last, high.x);
          // A row through the finished cube has a part on each side of it.
          const bool divided = greater(greater(row - home.y, home.y - row),
                                       greater(layer - home.z, home.z - layer)) < cursor.inner;
          const std::uint32_t start = grid.bin({0, row, layer});
          VTKM_LITE_NO_UNROLL
          for (int part = divided ? 0 : 1; part < 2; ++part) {
            const Id from = divided && part == 1 ? greater(first, home.x + cursor.inner) : first;
            const Id to = part == 0 ? lesser(last, home.x - cursor.inner) : last;
            if (from <= to) offer_bins(start + from, start + to, query, take);
          }
        }
      }
      if (farthest <= cursor.outer) return true;
    }
  }

 private:
  /// Lower bounds on the distances from a query to the bins, along one axis.
  struct AxisGaps {
    double offset;  ///< Of the query from the grid's origin.
    double width;
    double margin;
    double scale;
    Id size;

    VTKM_LITE_HD static VTKM_LITE_INLINE AxisGaps of(const BinFrame& frame, int axis, double at) {
      const double offset = at - frame.origin[axis];
      return {offset, frame.unit[axis] * 0x1p32, 16 * frame.unit[axis] + 0x1p-48 * absolute(offset),
              frame.scale[axis], frame.size[axis]};
    }

    /// Squared, to the bins from `first` up to `end`.
    [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double to(Id first, Id end) const {
      const double gap =
          greater(0.0, greater(first * width - offset, offset - end * width) - margin);
      return gap * gap * (1 - 0x1p-48);
    }

    /// The bins that may be within a squared distance, ends included.
    VTKM_LITE_HD VTKM_LITE_INLINE void within(double distance2, Id& low, Id& high) const {
      const double reach = std::sqrt(distance2) * (1 + 0x1p-48) + margin;
      low = static_cast<Id>(clamped((offset - reach) * scale, 0.0, size - 1.0));
      high = static_cast<Id>(clamped((offset + reach) * scale, 0.0, size - 1.0));
    }
  };

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void offer_bins(std::uint32_t first, std::uint32_t last,
                                                const Vec3<double>& query, Take& take) const {
    const std::uint32_t end = starts[last + 1];
    VTKM_LITE_NO_UNROLL
    for (std::uint32_t k = starts[first]; k < end; ++k) {
      StoredPoint::offer(stored_points + k, query, take);
    }
  }

  /// Searches the 27 bins around the query, and returns whether no other can matter.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search_nearby(const Vec3<double>& query, const double& limit,
                                                   Take& take) const {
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

    // Nine rows along x, nearest first. Each hexadecimal digit below is a row's offset: 0 for none,
    // 1 to the nearer side, 2 to the farther.
    VTKM_LITE_NO_UNROLL
    for (int row = 0; row < 9; ++row) {
      const int y = (0x221021010ULL >> (4 * row)) & 3;
      const int z = (0x212201100ULL >> (4 * row)) & 3;
      const double gap = (y == 0 ? 0 : (y == 1 ? nearer.y : farther.y)) +
                         (z == 0 ? 0 : (z == 1 ? nearer.z : farther.z));
      if (gap > limit) continue;
      const Vec3<Id> middle{home.x, home.y + (y == 2 ? -1 : y) * side.y,
                            home.z + (z == 2 ? -1 : z) * side.z};
      const std::uint32_t near_end = gap + nearer.x <= limit ? 1 : 0;
      const std::uint32_t far_end = gap + farther.x <= limit ? 1 : 0;
      const std::uint32_t first = grid.bin(middle) - (side.x < 0 ? near_end : far_end);
      offer_bins(first, first + near_end + far_end, query, take);
    }
    return beyond > limit;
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
    // Among coincident points the lower child has the lower ids, and this sends searches there.
    if (lower.low == upper.high && lower.high == upper.low)
      return {kInfinity, -static_cast<float>(kInfinity), 0};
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
  KdTree tree;
  const ClipPlanes* clip_planes;  ///< For each inner node, by `HeapNode::index`.
  const Id* lowest_ids;           ///< For each node.
  const StoredPoint* stored_points;

  VTKM_LITE_HD static VTKM_LITE_INLINE double along(const Vec3<double>& query, int axis) {
    // By value: `query[axis]` selects an address, which would keep the whole search in memory.
    const auto [x, y, z] = query;
    if (in_lockstep()) return choose(axis == 0, +x, choose(axis == 1, +y, +z));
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

  /// Coincident points all tie, so only their ids can rule them out.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool may_hold(std::uint32_t node,
                                                            const Vec3<double>& query,
                                                            const Cutoff& cutoff) const {
    const double gap = squared_gap(load_aligned<Box>(tree.boxes + node), query);
    if (!(gap <= cutoff.distance2)) return false;
    // Only a gap within rounding of the cutoff can tie. Reading the box again then saves registers.
    if (gap < cutoff.distance2 * (1 - 0x1p-48)) return true;
    const Box& box = tree.boxes[node];
    return !(box.low == box.high) ||
           cutoff.admits(lowest_ids[node], squared(strict(box.low - query)).value);
  }

  [[nodiscard]] VTKM_LITE_HD std::uint32_t leaf_of(const Vec3<double>& query) const {
    std::uint32_t pending = 0;
    return descend(1, query, 0, pending) - (1U << tree.depth);
  }

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search_ball(const Vec3<double>& query, const Cutoff& cutoff,
                                                 Take& take, PointCursor& cursor,
                                                 int budget) const {
    return search(query, cutoff, take, cursor, budget);
  }

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE bool search(const Vec3<double>& query, const Cutoff& cutoff,
                                            Take& take, PointCursor& cursor, int budget) const {
    const double& limit = cutoff.distance2;
    std::uint32_t pending = cursor.pending;
    for (std::uint32_t node = greater(1U, cursor.node);; --budget) {
      if (budget == 0) {
        cursor = {0, 0, 0, 0, node, pending};
        return false;
      }
      node = descend(node, query, limit, pending);
      if (may_hold(node, query, cutoff)) {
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
        if (may_hold(node, query, cutoff)) break;
      }
    }
  }
};

/// A point locator as kernels see it. A kernel constructs it, in the device's memory.
struct PointSearch {
  Horizon horizon;
  Variant<PointGrid, PointTree> structure;
};

}  // namespace vtkm_lite::locators_detail
