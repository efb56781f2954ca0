#pragma once

// Floating-point filters: quick containment tests that bound their own error, in float or double
// and with or without fused multiply-adds. They answer only where rounding cannot change the
// answer, and leave the rest to the deciding test of closest.hpp. docs/exactness.md derives the
// bounds.
//
// All take corners relative to the query. "Outside" means farther from the cell than `reach` plus
// the slack. The number type may be `Lanes`, for several cells at once, so they branch only on
// `any`.

#include "locators/detail/elements/strict.hpp"

namespace vtkm_lite::locators_detail {

enum class Containment : int { outside, inside, unsure };

/// A filter's answer, for one cell or for each lane. Where neither is set, it is unsure.
template <class T>
struct CertainContainment {
  using Truth = decltype(T{} < T{});

  Truth outside;
  Truth inside;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Containment containment() const {
    return outside ? Containment::outside : (inside ? Containment::inside : Containment::unsure);
  }
};

template <class T>
struct LimitsOf : std::numeric_limits<T> {};
template <template <class, class> class Several, class T, class Arch>
struct LimitsOf<Several<T, Arch>> : std::numeric_limits<T> {};

/// A bound on the error of a determinant of three corners, where `extent` bounds the corners'
/// coordinates. It includes the volume that moving the query by `reach` and the slack can add.
/// docs/exactness.md derives the 64, the 8 and the 32.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T volume_error(const Vec3<T>& extent, T reach) {
  using Limits = LimitsOf<T>;
  const T area = extent.x * extent.y + (extent.x + extent.y) * extent.z;
  const T size = largest(extent);
  const T underflow = 32 * (Limits::min)() * (1 + size);
  // Scaled first, so that it is infinite whenever a determinant overflows.
  const T volume = 64 * extent.x * extent.y * extent.z;
  return Limits::epsilon() / 2 * volume + 8 * area * (reach + T(2 * kSlack) * size) + underflow;
}

template <class T, int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> extent_of(const Vec3<T> (&corners)[kCount]) {
  Vec3<T> extent = absolute(corners[0]);
  VTKM_LITE_UNROLL
  for (int k = 1; k < kCount; ++k) extent = greater(extent, absolute(corners[k]));
  return extent;
}

/// Each w is six times the signed volume that the query makes with one face. The query is inside if
/// all have one sign, and outside if two differ.
template <class T>
struct FaceVolumes {
  T w[4];

  VTKM_LITE_HD static VTKM_LITE_INLINE FaceVolumes of(const Vec3<T> (&corners)[4]) {
    const Vec3<T> first = cross(corners[0], corners[1]);
    const Vec3<T> last = cross(corners[2], corners[3]);
    return {{dot(corners[1], last), -dot(corners[0], last), dot(corners[3], first),
             -dot(corners[2], first)}};
  }

  VTKM_LITE_HD VTKM_LITE_INLINE CertainContainment<T> classify(T error, Vec3<T>& parametric) const {
    const T low = lesser(lesser(w[0], w[1]), lesser(w[2], w[3]));
    const T high = greater(greater(w[0], w[1]), greater(w[2], w[3]));
    const CertainContainment<T> certain{(low < -error) && (high > error),
                                        (low > error) || (high < -error)};
    if (any(certain.inside))
      parametric = Vec3<T>{w[1], w[2], w[3]} * (1 / ((w[0] + w[1]) + (w[2] + w[3])));
    return certain;
  }
};

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE CertainContainment<T> classify_tetrahedron(
    const Vec3<T> (&corners)[4], T reach, Vec3<T>& parametric) {
  return FaceVolumes<T>::of(corners).classify(volume_error(extent_of(corners), reach), parametric);
}

/// Whether the query is certainly beside the hull of a pyramid's corners, which is much quicker to
/// see than that it is inside. Looking from the query to the apex, it is if one corner of the base
/// has the other three all on the same side.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_beside_pyramid(const Vec3<T> (&p)[8], T reach) {
  const Vec3<T> corners[] = {p[0], p[1], p[2], p[3], p[4]};
  const T error = volume_error(extent_of(corners), reach);
  const Vec3<T> planes[] = {cross(p[4], p[0]), cross(p[4], p[1]), cross(p[4], p[2])};
  const T w01 = dot(planes[0], p[1]);
  const T w02 = dot(planes[0], p[2]);
  const T w03 = dot(planes[0], p[3]);
  const T w12 = dot(planes[1], p[2]);
  const T w13 = dot(planes[1], p[3]);
  const T w23 = dot(planes[2], p[3]);
  const auto least = [](T a, T b, T c) { return lesser(lesser(a, b), c); };
  return greater(greater(least(w01, w02, w03), least(-w01, w12, w13)),
                 greater(least(-w02, -w12, w23), least(-w03, -w13, -w23))) > error;
}

/// The inversion of a hexahedron's map from [-1, 1]^3, as a fixed-point problem: the query's
/// coordinates satisfy `at == step(at)`. The members are the map's constant and nonlinear
/// coefficients, multiplied by the negated inverse of its Jacobian at the centre.
template <class T>
struct Trilinear {
  Vec3<T> centre;
  Vec3<T> rs;
  Vec3<T> rt;
  Vec3<T> st;
  Vec3<T> rst;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> step(const Vec3<T>& at) const {
    return centre + (rs + rst * at.z) * (at.x * at.y) + (rt * at.x + st * at.y) * at.z;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> newton_move(const Vec3<T>& at) const {
    const Vec3<T> twist = rs + rst * at.z;
    const Vec3<T> a = Vec3<T>{1, 0, 0} - twist * at.y - rt * at.z;
    const Vec3<T> b = Vec3<T>{0, 1, 0} - twist * at.x - st * at.z;
    const Vec3<T> c = Vec3<T>{0, 0, 1} - (rt + rst * at.y) * at.x - st * at.y;
    const Vec3<T> miss = step(at) - at;
    const Vec3<T> normal = cross(b, c);
    const Vec3<T> turn = cross(miss, a);
    return Vec3<T>{dot(miss, normal), -dot(c, turn), dot(b, turn)} * (1 / dot(a, normal));
  }

  /// Newton's method from `at`, in the lanes where `open` is set. After a move m the error is below
  /// `curvature` * |m|^2, and it stops once that is below `precision`. Returns the lanes that have
  /// not converged. `kConfined` clamps to the cell, for a query that is known to be in it.
  template <bool kConfined, class Truth>
  VTKM_LITE_HD VTKM_LITE_INLINE Truth refine(Vec3<T>& at, Truth open, T curvature,
                                             T precision) const {
    VTKM_LITE_NO_UNROLL
    for (int iteration = 0; iteration < 8 && any(open); ++iteration) {
      const Vec3<T> move = newton_move(at);
      at = choose_point(open, kConfined ? confined(at + move) : at + move, at);
      open = open && !(curvature * dot(move, move) < precision);
    }
    return open;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<T> confined(const Vec3<T>& at) {
    return lesser(greater(splat<T>(-1), at), splat<T>(1));
  }
};

/// Which part of a hexahedron stands for another shape. See `CellReader::embed`.
struct Embedding {
  bool half;   ///< It is the part where r + s <= 1.
  bool sheet;  ///< It is the surface t = 1/2.
};

/// Iterates `Trilinear::step`. Where that is a contraction, the map is one to one and the last move
/// bounds the distance to the solution. A strongly distorted cell is left unsure, unless the query
/// is well outside it. With `kNearFaces`, it also sets `parametric` where it is unsure only because
/// the query is near a face.
template <bool kNearFaces = false, class T>
VTKM_LITE_HD VTKM_LITE_INLINE CertainContainment<T> classify_hexahedron(const Vec3<T> (&p)[8],
                                                                        T reach,
                                                                        Vec3<T>& parametric,
                                                                        Embedding embedding = {}) {
  const Vec3<T> sum[] = {p[1] + p[0], p[2] + p[3], p[5] + p[4], p[6] + p[7]};
  const Vec3<T> rise[] = {p[1] - p[0], p[2] - p[3], p[5] - p[4], p[6] - p[7]};
  const Vec3<T> along_r = (rise[1] + rise[0]) + (rise[3] + rise[2]);
  const Vec3<T> along_s = (sum[1] - sum[0]) + (sum[3] - sum[2]);
  const Vec3<T> along_t = (sum[3] + sum[2]) - (sum[1] + sum[0]);
  const Vec3<T> normal = cross(along_s, along_t);
  const T scale = -1 / dot(along_r, normal);
  const Vec3<Vec3<T>> rows{normal * scale, cross(along_t, along_r) * scale,
                           cross(along_r, along_s) * scale};
  const auto mapped = [&rows](const Vec3<T>& v) {
    return Vec3<T>{dot(rows.x, v), dot(rows.y, v), dot(rows.z, v)};
  };
  const Trilinear<T> map{mapped((sum[1] + sum[0]) + (sum[3] + sum[2])),
                         mapped((rise[1] - rise[0]) + (rise[3] - rise[2])),
                         mapped((rise[3] + rise[2]) - (rise[1] + rise[0])),
                         mapped((sum[3] - sum[2]) - (sum[1] - sum[0])),
                         mapped((rise[3] - rise[2]) - (rise[1] - rise[0]))};
  // The sums above reach 8 extents. Doubling that covers their many roundings (docs/exactness.md).
  const T precision = 8 * LimitsOf<T>::epsilon();
  const T error = volume_error(extent_of(p) * T(16), 2 * reach) * absolute(scale) + precision;
  auto open = error < T(1e30F);

  const Vec3<T> bend = absolute(map.rs) + absolute(map.rt) + absolute(map.st);
  CertainContainment<T> certain{
      open && largest(absolute(map.centre) - bend - absolute(map.rst)) > 1 + error, {}};
  // A Lipschitz constant of `step` on the cube, in the maximum norm (docs/exactness.md).
  const T contraction = largest(bend * T(2) + absolute(map.rst) * T(3));
  open = open && !certain.outside && contraction < T(0.9375);
  if (!any(open)) return certain;

  const T gain = 1 / (1 - contraction);
  Vec3<T> at = map.confined(map.centre);
  // Bounds the distance from `free` to the solution, apart from rounding (docs/exactness.md).
  T doubt = 0;
  VTKM_LITE_NO_UNROLL
  for (int step = 0; step <= 32 && any(open); ++step) {
    const Vec3<T> free = map.step(at);
    const Vec3<T> next = map.confined(free);
    doubt = choose(open, contraction * max_norm(next - at) * gain, doubt);
    at = choose_point(open, next, at);
    const T margin = doubt + error * gain;
    T excess = max_norm(free) - 1;
    if (embedding.half) excess = greater(excess, (free.x + free.y) / 2);
    if (embedding.sheet) excess = greater(excess, absolute(free.z));
    certain = {certain.outside || (open && excess > margin),
               certain.inside || (open && excess < -margin)};
    open = open && !(certain.outside || certain.inside || doubt < error);
  }
  if constexpr (kNearFaces) {
    if (!certain.outside && !certain.inside) {
      map.template refine<true>(at, true, 2 * contraction * gain, precision);
      parametric = at * T(0.5) + splat<T>(0.5);
    }
  }
  if (!any(certain.inside)) return certain;

  open = map.template refine<true>(at, certain.inside && doubt > precision, 2 * contraction * gain,
                                   precision);
  parametric = at * T(0.5) + splat<T>(0.5);
  return {certain.outside, certain.inside && !open};
}

}  // namespace vtkm_lite::locators_detail
