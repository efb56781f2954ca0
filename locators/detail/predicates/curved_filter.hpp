#pragma once

// The filter of a curved cell, in float for queries of either precision.
//
// In the cell's frame, the query's coordinates satisfy at == target - polynomial(at). The bound on
// the polynomial rules out most cells at once. For the others the equation is iterated, and the
// last move bounds the distance to any solution. docs/exactness.md derives this.

#include "locators/detail/elements/records.hpp"
#include "locators/detail/elements/shape_functions.hpp"
#include "locators/detail/predicates/filter.hpp"

namespace vtkm_lite::locators_detail {

/// The shape of a record's polynomial. The functions below are inlined, so where this is a constant
/// their loops unroll and their branches go.
struct CurvedShape : Lattice {
  int dimension;

  VTKM_LITE_HD static VTKM_LITE_INLINE CurvedShape of(const CurvedRecord& cell) {
    return {{vec_cast<int>(cell.degrees), cell.simplex}, cell.dimension};
  }
};

/// The powers of a barycentric coordinate, or Chebyshev's functions, one after another.
struct BasisSequence {
  float value;
  float previous;
  float factor;
  bool powers;

  VTKM_LITE_HD static VTKM_LITE_INLINE BasisSequence at(float t, bool of_simplex) {
    return of_simplex ? BasisSequence{1, 0, t, true}
                      : BasisSequence{1, 2 * t - 1, 4 * t - 2, false};
  }

  VTKM_LITE_HD VTKM_LITE_INLINE float next() {
    const float current = value;
    value = powers ? factor * current : factor * current - previous;
    previous = current;
    return current;
  }
};

/// The part of a cell's map that is not affine, in its frame. The powers of a simplex's last
/// barycentric coordinate enter by Horner's rule.
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> bulge_at(const CurvedRecord& cell,
                                                   const CurvedShape& shape,
                                                   const Vec3<float>& at) {
  const bool simplex = shape.simplex > 0;
  const float rest = simplex ? 1 - at.x - at.y - (shape.simplex == 3 ? at.z : 0) : 1;
  const BasisSequence first_x = BasisSequence::at(at.x, simplex);
  const BasisSequence first_y = BasisSequence::at(at.y, simplex);
  BasisSequence z = BasisSequence::at(at.z, shape.simplex == 3);
  const Vec3<float>* coefficient = cell.coefficients();
  Vec3<float> sum{};
  for (int k = 0; k <= shape.order.z; ++k) {
    BasisSequence y = first_y;
    Vec3<float> layer{};
    for (int j = 0; j <= shape.last_j(k); ++j) {
      BasisSequence x = first_x;
      Vec3<float> row = *coefficient++ * x.next();
      for (int i = shape.last_i(j, k); i > 0; --i) row = row * rest + *coefficient++ * x.next();
      layer = layer + row * y.next();
    }
    sum = sum + layer * z.next();
  }
  return sum;
}

/// Narrows down how far a point may move along a line and still meet some linear inequalities.
template <class T>
struct Passage {
  T low;
  T high;
  T low_rate = 0.0F;  ///< How quickly the inequality that sets each end changes.
  T high_rate = 0.0F;

  /// `value + rate * move >= 0`.
  VTKM_LITE_HD VTKM_LITE_INLINE void require(T value, T rate) {
    if (rate > T(0.0F) && rate * low < -value) {
      low = -value / rate;
      low_rate = rate;
    } else if (rate < T(0.0F) && rate * high < -value) {
      high = -value / rate;
      high_rate = -rate;
    }
  }

  /// The shortest move that meets them all, or else the one that misses least.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE T best_move() const {
    if (low <= high) return lesser(greater(low, T(0.0F)), high);
    return (low * low_rate + high * high_rate) / (low_rate + high_rate);
  }
};

/// The moves across a simplex's thickness, up to `reach`, that bring a point within `margins` of
/// it.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Passage<T> passage_across(const CurvedRecord& cell,
                                                        const CurvedShape& shape, const Vec3<T>& at,
                                                        const Vec3<T>& margins, T reach) {
  Passage<T> passage{-reach, reach};
  T rest = 1.0F;
  T rest_rate = 0.0F;
  VTKM_LITE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis >= shape.simplex) continue;
    passage.require(at[axis] + margins[axis], cell.thin[axis]);
    rest = rest - at[axis] + margins[axis];
    rest_rate = rest_rate - T(cell.thin[axis]);
  }
  passage.require(rest, rest_rate);
  return passage;
}

/// Moves parametric coordinates into the cell. In a thin simplex, plain clamping would move a point
/// that is just above it far sideways, so `across` first moves it across the thickness.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> confined_to(const CurvedRecord& cell,
                                                  const CurvedShape& shape, Vec3<T> at,
                                                  bool across) {
  if (across && shape.simplex > 0) {
    const T move = passage_across(cell, shape, at, Vec3<T>{}, T(1e30F)).best_move();
    at = at + Vec3<T>{cell.thin.x, cell.thin.y, cell.thin.z} * move;
  }
  return clamped_to_shape(at, shape.simplex, shape.dimension);
}

/// Classifies the points that are within `radius` of a parametric point, along each axis of the
/// frame. "Inside" ignores the normals of a line or a surface.
VTKM_LITE_HD VTKM_LITE_INLINE Containment classify_near(const CurvedRecord& cell,
                                                        const CurvedShape& shape,
                                                        const Vec3<float>& at,
                                                        const Vec3<float>& radius) {
  bool outside = false;
  bool inside = true;
  const float across = cell.thin_axis == 0 ? radius.x : (cell.thin_axis == 1 ? radius.y : radius.z);
  Vec3<float> along{};
  float rest = 1;
  float rest_rate = 0;
  const auto test = [&](float value, float margin) {
    outside = outside || value < -margin;
    inside = inside && value > margin;
  };
  VTKM_LITE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < shape.simplex) {
      if (axis != cell.thin_axis) along[axis] = radius[axis];
      test(at[axis], along[axis] + absolute(cell.thin[axis]) * across);
      rest -= at[axis];
      rest_rate += cell.thin[axis];
    } else if (axis < shape.dimension) {
      test(lesser(at[axis], 1 - at[axis]), radius[axis]);
    } else {
      outside = outside || absolute(at[axis]) > radius[axis];
    }
  }
  const float sideways = along.x + along.y + along.z;
  if (shape.simplex > 0) test(rest, sideways + absolute(rest_rate) * across);
  if (!outside && !inside && shape.simplex > 0 && across > 4 * sideways) {
    // The points make a needle, which may pass beside the simplex without clearing any one face.
    const Passage<float> passage = passage_across(cell, shape, at, along, across);
    outside = passage.low > passage.high;
  }
  return outside ? Containment::outside : (inside ? Containment::inside : Containment::unsure);
}

class CurvedFilter {
 public:
  /// "Outside" will mean farther than `reach` plus the slack.
  VTKM_LITE_HD VTKM_LITE_INLINE CurvedFilter(const CurvedRecord& cell, const CurvedShape& shape,
                                             const Vec3<double>& query, double reach)
      : cell_(cell), shape_(shape), offset_(query - cell.origin) {
    const Vec3<float> offset = vec_cast<float>(offset_ * cell.scale);
    const float moved =
        0x1p-21F * max_norm(offset) + 2 * static_cast<float>(reach * cell.scale) + 0x1p-32F;
    target_ = times(cell.rows, offset);
    error_ = absolute_times(cell.rows, splat(moved)) + splat(0x1p-20F);
  }

  /// The quick test, which reads only the start of the record.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_clearly_outside() const {
    return classify_near(cell_, shape_, from_frame(target_), with_margin(cell_.bulge + error_)) ==
           Containment::outside;
  }

  /// Sets `parametric`, to the precision of float, if the query is inside.
  VTKM_LITE_HD VTKM_LITE_INLINE Containment iterate(Vec3<float>& parametric) const {
    if (!cell_.contracts) return Containment::unsure;
    const Vec3<float> error = error_ + cell_.rounding;
    const Vec3<float> floor = error + times(cell_.gain, error);
    const bool is_thin = max_norm(absolute_times(cell_.gain, splat(1.0F))) > 2;
    Containment answer = Containment::unsure;
    Vec3<float> at = allowed(from_frame(target_), is_thin);
    VTKM_LITE_NO_UNROLL
    for (int step = 0; step < 64; ++step) {
      const Vec3<float> free = from_frame(target_ - bulge_at(cell_, shape_, at));
      // Where one way of clamping has not settled it, the other may.
      const Vec3<float> next = allowed(free, is_thin == ((step & 4) == 0));
      // Clamping to an interval moves nothing away from a solution, which is not so in a simplex.
      const Vec3<float> reached{shape_.simplex > 0 ? free.x : next.x,
                                shape_.simplex > 0 ? free.y : next.y,
                                shape_.simplex > 2 ? free.z : next.z};
      const Vec3<float> doubt = times(
          cell_.gain, absolute(shape_.simplex > 0 ? cell_.to_frame(reached - at) : reached - at));
      if (answer == Containment::unsure)
        answer = classify_near(cell_, shape_, free, with_margin(doubt + floor));
      const Vec3<float> excess = doubt * 8.0F - floor;
      at = next;
      if (answer == Containment::outside || largest(excess) < 0) break;
      if (step == 63 || (step == 15 && answer == Containment::unsure && !(free == next))) {
        return Containment::unsure;
      }
    }
    parametric = at;
    return answer == Containment::inside && !is_in_plane() ? Containment::unsure : answer;
  }

 private:
  /// Covers the rounding of the bounds themselves.
  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<float> with_margin(const Vec3<float>& bound) {
    return bound * (1 + 0x1p-16F);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<float> absolute_times(const Vec3<Vec3<float>>& rows,
                                                                  const Vec3<float>& v) {
    return times({absolute(rows.x), absolute(rows.y), absolute(rows.z)}, v);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> from_frame(
      const Vec3<float>& point) const {
    return shape_.simplex > 0 ? cell_.from_frame(point) : point;
  }

  /// The nearby point at which the bounds hold: in the cell, or a little outside a simplex.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> allowed(const Vec3<float>& at,
                                                                  bool across) const {
    if (shape_.simplex == 0) return clamped_to_shape(at, 0, shape_.dimension);
    const float z = shape_.simplex == 3 ? at.z : 0;
    const float negative = greater(0.0F, -at.x) + greater(0.0F, -at.y) + greater(0.0F, -z) +
                           greater(0.0F, at.x + at.y + z - 1);
    Vec3<float> result = at;
    if (!(negative <= cell_.overhang)) {
      const Vec3<float> within = confined_to(cell_, shape_, at, across);
      result = within + (at - within) * (cell_.overhang / negative);
    }
    if (shape_.simplex == 2) result.z = clamped_to_shape(at, 0, shape_.dimension).z;
    return result;
  }

  /// A query is certainly on a line or a surface only if it shares coordinates with all the nodes.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_in_plane() const {
    int dimension = shape_.dimension;
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if ((cell_.flat_axes >> axis & 1) != 0 && offset_[axis] == 0) ++dimension;
    }
    return dimension >= 3;
  }

  const CurvedRecord& cell_;
  CurvedShape shape_;
  Vec3<double> offset_;
  Vec3<float> target_{};
  Vec3<float> error_{};
};

/// Gives `use` the filter of a cell, with a constant shape if it is a quadratic tetrahedron or
/// hexahedron.
template <class Use>
VTKM_LITE_HD VTKM_LITE_INLINE auto with_curved_filter(const CurvedRecord& cell,
                                                      const Vec3<double>& query, double reach,
                                                      const Use& use) {
  const bool quadratic = cell.degrees == splat<std::uint8_t>(2);
  if (quadratic && cell.simplex == 3)
    return use(CurvedFilter(cell, {{{2, 2, 2}, 3}, 3}, query, reach));
  if (quadratic && cell.simplex == 0)
    return use(CurvedFilter(cell, {{{2, 2, 2}, 0}, 3}, query, reach));
  return use(CurvedFilter(cell, CurvedShape::of(cell), query, reach));
}

/// The two stages of `CurvedFilter`, for `with_curved_filter`.
struct IsClearlyOutside {
  VTKM_LITE_HD VTKM_LITE_INLINE bool operator()(const CurvedFilter& filter) const {
    return filter.is_clearly_outside();
  }
};

struct Iterate {
  Vec3<float>& parametric;

  VTKM_LITE_HD VTKM_LITE_INLINE Containment operator()(const CurvedFilter& filter) const {
    return filter.iterate(parametric);
  }
};

}  // namespace vtkm_lite::locators_detail
