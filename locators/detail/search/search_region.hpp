#pragma once

// What a search asks of a structure: which boxes matter, and which come first.

#include <cstdint>

#include "locators/geometry.hpp"

namespace vtkm_lite::locators_detail {

inline constexpr double kLargest = (std::numeric_limits<double>::max)();

/// A budget of steps that no search uses up.
inline constexpr int kNoBudget = (std::numeric_limits<int>::max)();

/// A cell's box is widened by this share of its size, which covers the slack of containment and the
/// part of the default tolerance that depends on the cell (docs/exactness.md).
inline constexpr double kBoxPadding = 0x1p-20;

VTKM_LITE_HD VTKM_LITE_INLINE Box padded(const Box& box) {
  return is_empty(box) ? box : widened(box, kBoxPadding * largest(box.high - box.low));
}

struct SearchRegion {
  enum class Kind : std::uint8_t { box, point, segment };

  Kind kind;
  Box window;  ///< Nothing outside it matters.
  Vec3<double> origin;
  Vec3<double> direction;
  double start;  ///< The fraction at which the part of a segment that matters begins.
  double limit;  ///< A squared distance or a fraction. The searcher lowers it as it goes.

  VTKM_LITE_HD static SearchRegion in_box(const Box& box) { return {Kind::box, box, {}, {}, 0, 0}; }

  VTKM_LITE_HD static SearchRegion around(const Vec3<double>& point, double radius) {
    const Box window = is_finite(point) && radius >= 0 ? box_around(point, radius) : empty_box();
    return {Kind::point, window, point, {}, 0, lesser(kLargest, radius * radius)};
  }

  VTKM_LITE_HD static SearchRegion along(const Vec3<double>& from, const Vec3<double>& to,
                                         double start) {
    const Vec3<double> direction = to - from;
    const Box ends{lesser(from, to), greater(from, to)};
    const Box window = is_finite(direction) ? padded(ends) : empty_box();
    return {Kind::segment, window, from, direction, start, 1};
  }

  /// A lower bound on the squared distance to the box, or on the fraction at which the segment
  /// enters it. Infinite if the box cannot matter.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE double bound(const Box& box) const {
    if (!overlap(box, window) || is_empty(box)) return kInfinity;
    if (kind != Kind::segment) return kind == Kind::box ? 0 : squared_gap(box, origin);
    Box local{box.low - origin, box.high - origin};
    local = widened(local, 0x1p-44 * greater(max_norm(local.low), max_norm(local.high)));
    double enter = start;
    double leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] == 0) continue;  // The window has settled this axis.
      const double a = local.low[axis] / direction[axis];
      const double b = local.high[axis] / direction[axis];
      enter = greater(enter, lesser(a, b));
      leave = lesser(leave, greater(a, b));
    }
    return enter <= leave ? enter : kInfinity;
  }
};

}  // namespace vtkm_lite::locators_detail
