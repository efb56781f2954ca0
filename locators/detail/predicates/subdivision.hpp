#pragma once

// Divides a curved cell or one of its faces into pieces, for a branch-and-bound search. A piece is
// its tangent approximation plus a remainder, which the cell's bounds on its second derivatives
// limit. So a search needs no storage that grows with the order.

#include "locators/detail/elements/inversion.hpp"

namespace vtkm_lite::locators_detail {

/// Visits boxes of the unit cube depth first. Each is a half of its parent.
class Bisection {
 public:
  Vec3<double> low{0, 0, 0};
  Vec3<double> width{1, 1, 1};
  int visited = 0;

  [[nodiscard]] VTKM_LITE_HD bool can_split(int axis) const {
    return depth_ < kDeepest && width[axis] > 0x1p-50;
  }

  /// Moves to one half of this box. The other will follow.
  VTKM_LITE_HD void split(int axis, bool upper_first) {
    path_[depth_++] = static_cast<std::uint8_t>(axis | (upper_first ? kUpper : 0));
    width[axis] /= 2;
    if (upper_first) low[axis] += width[axis];
    ++visited;
  }

  /// Leaves this box undivided, and moves to the next. False if there is none.
  VTKM_LITE_HD bool skip() {
    for (++visited; depth_ > 0; --depth_) {
      std::uint8_t& step = path_[depth_ - 1];
      const int axis = step & 3;
      if ((step & kUpper) != 0) low[axis] -= width[axis];
      if ((step & kSecond) == 0) {
        step ^= kSecond | kUpper;
        if ((step & kUpper) != 0) low[axis] += width[axis];
        return true;
      }
      width[axis] *= 2;
    }
    return false;
  }

 private:
  static constexpr int kDeepest = 120;
  static constexpr int kUpper = 4;
  static constexpr int kSecond = 8;

  int depth_ = 0;
  std::uint8_t path_[kDeepest] = {};
};

/// A piece of a curved face.
struct FacePiece {
  Patch domain;     ///< Its parametric corners.
  Patch flat;       ///< Where the tangents at its centre put them.
  Local remainder;  ///< How far it may be from that, along each axis of the cell's frame.
  int axis;         ///< Halving it along this axis lowers the remainder most.
};

/// A curved cell with the bounds of its record.
class CurvedCell {
 public:
  const LocalCell& local;
  const CurvedRecord& record;

  VTKM_LITE_HD VTKM_LITE_NOINLINE explicit CurvedCell(const LocalCell& cell)
      : local(cell),
        record(cell.mesh.record<CurvedRecord>(cell.cell.id)),
        axes_(inverse_rows(widened_rows(record), 3)) {
    for (int axis = 0; axis < 3; ++axis) axes_[axis] = axes_[axis] * Strict(1 / record.scale);
  }

  [[nodiscard]] VTKM_LITE_HD Tangents at(const Local& parametric) const {
    return curved_tangents(local.mesh, local.cell, local.origin, parametric);
  }

  /// Taylor's remainder, for parametric moves from `centre` of up to `reach` along each axis of
  /// the frame.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local remainder(const Local& centre,
                                                                const Local& reach) const {
    Local sum{};
    for (int b = 0; b < 3; ++b) {
      for (int a = 0; a <= b; ++a) {
        const Local bound = strict(vec_cast<double>(record.curvature[axis_pair(a, b)]));
        const Strict share = lesser(pinch(centre, reach, a, b), pinch(centre, reach, b, a));
        sum = sum + bound * (reach[a] * reach[b] * share * (a == b ? 0.5 : 1.0));
      }
    }
    return sum;
  }

  /// The share of its bound that the derivative along `axis` and then `second` can reach in a
  /// piece. It is zero where the cell has collapsed along `axis`, and Markov's inequality limits
  /// its rise from there. Without this, an apex would be divided as finely as a whole face.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Strict pinch(const Local& centre,
                                                             const Local& reach, int axis,
                                                             int second) const {
    Strict least = 1.0;
    for (LineSet lines{axis, 0}; record.collapsed != 0 && lines.number < LineSet::kPerAxis;
         ++lines.number) {
      if ((record.collapsed & lines.bit()) == 0) continue;
      Strict share = 0.0;
      for (int k = 0; k < 2; ++k) {
        if (lines.end(k) == LineSet::kFree) continue;
        const int other = lines.other_axis(k);
        const Strict farthest = absolute(centre[other] - Strict(lines.end(k))) + reach[other];
        const int degree = record.degrees[other];
        share = share + (other == second ? Strict(1.0) : farthest * Strict(2 * degree * degree));
      }
      least = lesser(least, share);
    }
    return least;
  }

  /// The length of a parametric move, which counts for less where the cell has nearly collapsed.
  [[nodiscard]] VTKM_LITE_HD Strict stride(const Local& centre, const Local& reach,
                                           const Local& move) const {
    const int axis = largest_axis(absolute(move));
    return max_norm(move) * pinch(centre, reach, axis, axis);
  }

  /// The most that a remainder adds to the dot product with `direction`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Strict along(const Local& remainder,
                                                             const Local& direction) const {
    return dot(absolute(times(axes_, direction)), remainder);
  }

  /// The greatest length of a remainder.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Strict length(const Local& remainder) const {
    return dot({root(squared(axes_.x)), root(squared(axes_.y)), root(squared(axes_.z))}, remainder);
  }

  /// The most that a remainder takes from the distance of a convex set, whose point closest to the
  /// query is `nearest`. The direction of that point is uncertain when it is within rounding.
  [[nodiscard]] VTKM_LITE_HD Strict towards_query(const Local& remainder,
                                                  const Local& nearest) const {
    const Strict distance = root(squared(nearest));
    if (distance <= local.slack) return length(remainder);
    return (along(remainder, nearest) + length(remainder) * local.slack) / distance;
  }

  /// The current box of `boxes`, on the face whose parametric corners are `face`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE FacePiece piece(const Patch& face,
                                                                const Bisection& boxes) const {
    const Vec3<double> low = boxes.low;
    const Vec3<double> high = low + boxes.width;
    const Patch domain{face.at(low.x, low.y), face.at(high.x, low.y), face.at(high.x, high.y),
                       face.at(low.x, high.y)};
    const Local centre = domain.at(0.5, 0.5);
    const auto half = [this](const Local& one, const Local& other) {
      return greater(absolute(record.to_frame(one)), absolute(record.to_frame(other))) *
             Strict(0.5);
    };
    const Local u = half(domain.b - domain.a, domain.c - domain.d);
    const Local v = half(domain.d - domain.a, domain.c - domain.b);
    const Strict two = 2.0;
    const Local reach = u + v;
    const Strict u_stride = stride(centre, reach, u);
    const Strict v_stride = stride(centre, reach, v);
    const bool pinched = u_stride < max_norm(u) || v_stride < max_norm(v);
    const bool along_u =
        pinched ? u_stride >= v_stride
                : length(remainder(centre, u + v * two)) <= length(remainder(centre, u * two + v));
    return {domain, linearised(at(centre), centre, domain), remainder(centre, reach),
            along_u ? 0 : 1};
  }

  /// Where the tangents at the parametric point `centre` put some parametric corners.
  VTKM_LITE_HD static VTKM_LITE_NOINLINE Patch linearised(const Tangents& here, const Local& centre,
                                                          const Patch& corners) {
    const auto moved = [&](const Local& corner) {
      return here.position + here.towards(corner - centre);
    };
    return {moved(corners.a), moved(corners.b), moved(corners.c), moved(corners.d)};
  }

 private:
  Vec3<Local> axes_;  ///< Of the frame, in world units.
};

/// One of the two triangles of a flat, convex patch.
VTKM_LITE_HD inline Patch half_of(const Patch& patch, int half) {
  return half == 0 ? Patch{patch.a, patch.b, patch.c, patch.c}
                   : Patch{patch.a, patch.c, patch.d, patch.d};
}

/// The point of a flat, convex patch that is closest to the query, where `domain` has the
/// parametric coordinates of its corners.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellPoint closest_on_flat(const Patch& flat,
                                                                 const Patch& domain) {
  CellPoint best = nowhere();
  for (int half = 0; half < (domain.c == domain.d || domain.a == domain.d ? 1 : 2); ++half) {
    const Patch triangle = half_of(flat, half);
    const PatchPoint found = closest_on_triangle(triangle);
    keep_nearer(best, {triangle.at(found.u, found.v), half_of(domain, half).at(found.u, found.v),
                       found.distance2});
  }
  return best;
}

}  // namespace vtkm_lite::locators_detail
