#pragma once

// The box tree of a mesh's cells, and the probes that take a query in double to its floats. Every
// conversion rounds so that no cell is missed; docs/exactness.md derives the margins.

#include "locators/box_tree.hpp"
#include "locators/detail/search/search_region.hpp"

namespace vtkm_lite::locators_detail {

struct CellTree {
  /// Coordinates in the tree's frame are clamped to this, so that their squares are finite.
  static constexpr double kFarthest = 0x1p60;

  const BoxNode* nodes;
  Box bounds;           ///< Of the cells' padded boxes, in world coordinates.
  Vec3<double> origin;  ///< Among the cells, where floats are densest.
  double scale;         ///< A power of two that makes the mesh's size about one.

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> local(const Vec3<double>& point) const {
    return lesser(greater(splat(-kFarthest), (point - origin) * scale), splat(kFarthest));
  }

  /// A box in the tree's frame that holds `box`, as far as the frame reaches.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FloatBox around(const Box& box) const {
    const Vec3<double> low = local(box.low);
    const Vec3<double> high = local(box.high);
    return {vec_cast<float>(low - (absolute(low) * 0x1p-23 + splat(0x1p-120))),
            vec_cast<float>(high + (absolute(high) * 0x1p-23 + splat(0x1p-120)))};
  }

  /// What a leaf stores. A side that was clamped becomes infinite.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FloatBox leaf_box(const Box& box) const {
    const FloatBox none = FloatBox::empty();
    if (is_empty(box)) return none;
    FloatBox leaf = around(box);
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (leaf.low[axis] <= static_cast<float>(-kFarthest)) leaf.low[axis] = none.high.x;
      if (leaf.high[axis] >= static_cast<float>(kFarthest)) leaf.high[axis] = none.low.x;
    }
    return leaf;
  }

  /// A `BoxProbe`'s limit for a squared distance.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE float squared_limit(double distance2) const {
    return limit_above(distance2 * scale * scale);
  }

  /// Whether a point is so far away that floats would round the distances of many cells alike.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_distant(const Vec3<double>& point) const {
    return max_norm(point - origin) > 64 * largest(bounds.high - bounds.low);
  }

  /// A finite float that exceeds `value` by more than a probe's rounding.
  VTKM_LITE_HD static VTKM_LITE_INLINE float limit_above(double value) {
    return static_cast<float>(clamped(value * (1 + 0x1p-20) + 0x1p-120, 0.0, 0x1p126));
  }
};

/// The probe for a distant point. Its bound is computed in double, and is the squared distance less
/// the part that all boxes have in common.
struct DistantProbe {
  static constexpr bool kSigned = false;

  Vec3<double> point;
  double common;

  VTKM_LITE_HD static DistantProbe from(const CellTree& tree, const Vec3<double>& query) {
    const Vec3<double> point = tree.local(query);
    return {point, squared_gap({tree.local(tree.bounds.low), tree.local(tree.bounds.high)}, point)};
  }

  [[nodiscard]] VTKM_LITE_HD float limit(const CellTree& tree, double distance2) const {
    return CellTree::limit_above(distance2 * tree.scale * tree.scale - common);
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE std::uint32_t meet(const BoxNode& node, float most,
                                                     Foursome<float>& bounds) const {
    VTKM_LITE_NO_UNROLL
    for (int k = 0; k < 4; ++k) {
      const Box box{{node.ends[0].of[k], node.ends[1].of[k], node.ends[2].of[k]},
                    {node.ends[3].of[k], node.ends[4].of[k], node.ends[5].of[k]}};
      bounds.of[k] = static_cast<float>(clamped(squared_gap(box, point) - common, 0.0, 0x1p127));
    }
    return remaining_ranges(bounds, {{most, most, most, most}});
  }
};

/// The part of a segment that is within a tree's bounds, as a ray. So a segment from far away is
/// rounded no worse than a near one.
struct SegmentProbe {
  using Ray = RayProbe<false>;

  Ray ray;
  double enter;   ///< The fraction of the segment at which the ray begins.
  double leave;   ///< Less than `enter` if the segment misses the bounds.
  double length;  ///< Of the segment, in multiples of the ray's direction.

  VTKM_LITE_HD static VTKM_LITE_INLINE SegmentProbe along(const CellTree& tree,
                                                          const Vec3<double>& from,
                                                          const Vec3<double>& direction,
                                                          double start) {
    Box box{tree.bounds.low - from, tree.bounds.high - from};
    box = widened(box, 0x1p-44 * greater(max_norm(box.low), max_norm(box.high)));
    double enter = start;
    double leave = is_empty(box) || !is_finite(direction) ? -1 : 1;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!(absolute(direction[axis]) > 1e-300)) continue;
      const double inverse = 1 / direction[axis];
      enter = greater(enter, (inverse > 0 ? box.low[axis] : box.high[axis]) * inverse);
      leave = lesser(leave, (inverse > 0 ? box.high[axis] : box.low[axis]) * inverse);
    }
    const double span = greater(1e-300, max_norm(direction));
    const Vec3<double> unit = direction * (1 / span);
    const Vec3<double> offset = (from - tree.origin) * tree.scale;
    const double length = span * tree.scale;
    const double reach = max_norm(offset) + leave * length;
    // Beyond the frame's range, a ray with this padding meets every box.
    if (!(reach < CellTree::kFarthest / 2)) {
      return {Ray::along({}, splat(1.0F), splat(0x1p100F), 0), enter, leave, 0};
    }
    const Vec3<double> origin = offset + unit * (enter * length);
    const Vec3<double> extent = absolute(origin) + absolute(unit) * ((leave - enter) * length);
    const Vec3<double> padding = extent * 0x1p-21 + splat(0x1p-44 * reach + 0x1p-100);
    return {Ray::along(vec_cast<float>(origin), vec_cast<float>(unit), vec_cast<float>(padding), 0),
            enter, leave, length};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool misses() const { return !(enter <= leave); }

  /// The ray's limit for a fraction of the segment.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE float limit(double fraction) const {
    return CellTree::limit_above((lesser(fraction, leave) - enter) * length);
  }
};

/// A search of a tree for any kind of region.
struct RegionWalk {
  TreeStack stack;
  TreeWalk walk;
  bool is_distant;
  BoxProbe box;
  DistantProbe distant;
  SegmentProbe segment;

  /// With `kPointsOnly` there is code only for a region around a point.
  template <bool kPointsOnly>
  VTKM_LITE_HD void start(const CellTree& tree, const SearchRegion& region) {
    walk.start(stack);
    const bool is_point = kPointsOnly || region.kind == SearchRegion::Kind::point;
    is_distant = is_point && tree.is_distant(region.origin);
    if (!kPointsOnly && region.kind == SearchRegion::Kind::segment) {
      segment = SegmentProbe::along(tree, region.origin, region.direction, region.start);
      if (segment.misses()) walk.size = 0;
    } else if (is_distant) {
      distant = DistantProbe::from(tree, region.origin);
    } else {
      box = {tree.around(is_point ? Box{region.origin, region.origin} : region.window)};
    }
  }

  /// The next cell that may matter, or -1.
  template <bool kPointsOnly>
  VTKM_LITE_HD Id next(const CellTree& tree, const SearchRegion& region) {
    if (!kPointsOnly && region.kind == SearchRegion::Kind::segment) {
      return pull(tree, segment.ray, segment.limit(region.limit));
    }
    // The limit of an unlimited search has overflowed, and must stay out of reach.
    double limit = region.limit;
    if (limit >= kLargest) limit = kInfinity;
    if (is_distant) return pull(tree, distant, distant.limit(tree, limit));
    return pull(tree, box, tree.squared_limit(limit));
  }

 private:
  /// Works on copies, which a GPU can keep in registers.
  template <class Probe>
  VTKM_LITE_HD VTKM_LITE_INLINE Id pull(const CellTree& tree, Probe probe, float limit) {
    TreeWalk copy = walk;
    const Id cell = copy.next(tree.nodes, stack, probe, limit);
    walk = copy;
    return cell;
  }
};

}  // namespace vtkm_lite::locators_detail
