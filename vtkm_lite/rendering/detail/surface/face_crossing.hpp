#pragma once

// Watertight intersection of a ray with a face. The corners are projected along the ray, which
// becomes the origin of a plane. The ray is inside the face if an odd number of edges cross the
// positive x axis. Both faces of an edge get the same answer for it, whatever the rounding, so no
// ray slips between them, and every ray that enters a closed cell also leaves it.

#include "vtkm_lite/rendering/detail/view.hpp"

namespace vtkm_lite::detail {

/// 1 if the edge crosses the positive x axis. The order of the ends does not matter.
VTKM_LITE_HD VTKM_LITE_INLINE unsigned crosses_x_axis(const Offset& p, const Offset& q) {
  // 1 if it rises through the axis, -1 if it falls, or else 0. So multiplying by it is exact.
  const float rise = static_cast<float>(q.y > 0) - static_cast<float>(p.y > 0);
  return unsigned{p.x * q.y * rise > q.x * p.y * rise};
}

/// Twice the signed area of the triangle of the origin, `p` and `q`.
VTKM_LITE_HD VTKM_LITE_INLINE float area(const Offset& p, const Offset& q) {
  return p.x * q.y - q.x * p.y;
}

struct FaceCrossing {
  float depth;  ///< `kFar` for a miss.
  float scalar;
  Vec3<float> normal;  ///< Not normalised, and of either sign.
};

VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing no_crossing() { return {kFar, 0, {0, 0, 0}}; }

VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing first_of(const FaceCrossing& a, const FaceCrossing& b,
                                                    float nearest) {
  return a.depth < nearest || (b.depth >= nearest && b.depth < a.depth) ? b : a;
}

/// The crossing of a triangle that the ray is known to pass through. The answer lies on the
/// triangle even if that is seen edge-on.
VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing within_triangle(const Ray& ray, const ViewPoint& a,
                                                           const ViewPoint& b, const ViewPoint& c) {
  const Offset p = ray.offset(a);
  const Offset q = ray.offset(b);
  const Offset r = ray.offset(c);
  const float for_b = absolute(area(r, p));
  const float for_c = absolute(area(p, q));
  const float scale = 1 / (absolute(area(q, r)) + for_b + for_c + 1e-30F);
  const float u = for_b * scale;
  const float v = for_c * scale;
  return {a.z + u * (b.z - a.z) + v * (c.z - a.z),
          a.scalar + u * (b.scalar - a.scalar) + v * (c.scalar - a.scalar),
          cross(b.position() - a.position(), c.position() - a.position())};
}

VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing cross_triangle(const Ray& ray, const ViewPoint& a,
                                                          const ViewPoint& b, const ViewPoint& c) {
  const Offset p = ray.offset(a);
  const Offset q = ray.offset(b);
  const Offset r = ray.offset(c);
  return (crosses_x_axis(p, q) ^ crosses_x_axis(q, r) ^ crosses_x_axis(r, p)) != 0
             ? within_triangle(ray, a, b, c)
             : no_crossing();
}

/// The first crossing beyond `nearest` of a quad that is split into triangles along `a`-`c`.
VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing cross_halves(const Ray& ray, const ViewPoint& a,
                                                        const ViewPoint& b, const ViewPoint& c,
                                                        const ViewPoint& d, float nearest) {
  const Offset p = ray.offset(a);
  const Offset q = ray.offset(b);
  const Offset r = ray.offset(c);
  const Offset s = ray.offset(d);
  const unsigned diagonal = crosses_x_axis(p, r);
  const unsigned in_first = crosses_x_axis(p, q) ^ crosses_x_axis(q, r) ^ diagonal;
  const unsigned in_second = crosses_x_axis(r, s) ^ crosses_x_axis(s, p) ^ diagonal;
  if ((in_first | in_second) == 0) return no_crossing();
  const FaceCrossing one = within_triangle(ray, a, in_first != 0 ? b : d, c);
  return (in_first & in_second) == 0 ? one : first_of(one, within_triangle(ray, a, d, c), nearest);
}

/// The bilinear patch of four corners, as one ray sees it.
class PatchInView {
 public:
  VTKM_LITE_HD VTKM_LITE_INLINE PatchInView(const Ray& ray, const ViewPoint& a, const ViewPoint& b,
                                            const ViewPoint& c, const ViewPoint& d)
      : corners_{a, b, c, d},
        offsets_{ray.offset(a), ray.offset(b), ray.offset(c), ray.offset(d)} {}

  /// Whether its outline surrounds the ray, which then meets it exactly once.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool surrounds_ray() const {
    return (crosses_x_axis(offsets_[0], offsets_[1]) ^ crosses_x_axis(offsets_[1], offsets_[2]) ^
            crosses_x_axis(offsets_[2], offsets_[3]) ^ crosses_x_axis(offsets_[3], offsets_[0])) !=
           0;
  }

  /// The crossing, given `surrounds_ray()`. The answer lies on the patch, whatever the rounding.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing within() const {
    const Quadratic quadratic = equation();
    Root root = root_at(quadratic.constant / quadratic.pivot);
    if (root.excess > 0) {
      const Root other = root_at(quadratic.pivot / quadratic.square);
      if (other.excess < root.excess) root = other;
    }
    return at(clamped(root.u, 0.0F, 1.0F), clamped(root.v, 0.0F, 1.0F));
  }

  /// The first crossing beyond `nearest`. A ray outside the outline may still meet a fold twice.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing first(float nearest) const {
    if (surrounds_ray()) return within();
    const Quadratic quadratic = equation();
    if (!quadratic.has_roots) return no_crossing();
    const Root one = root_at(quadratic.constant / quadratic.pivot);
    if (one.excess > 0) return no_crossing();
    const Root other = root_at(quadratic.pivot / quadratic.square);
    if (other.excess > 0) return no_crossing();
    return first_of(at(one.u, one.v), at(other.u, other.v), nearest);
  }

 private:
  /// The roots are constant / pivot and pivot / square, a form that avoids cancellation.
  struct Quadratic {
    float square;
    float pivot;
    float constant;
    bool has_roots;
  };

  struct Root {
    float u;
    float v;
    float excess;  ///< How far it lies outside the unit square.
  };

  VTKM_LITE_HD static VTKM_LITE_INLINE Offset from_to(const Offset& p, const Offset& q) {
    return {q.x - p.x, q.y - p.y};
  }

  /// The equation for u such that the line from u on side 0-1 to u on side 3-2 meets the ray.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Quadratic equation() const {
    const Offset low = from_to(offsets_[0], offsets_[1]);
    const Offset high = from_to(offsets_[3], offsets_[2]);
    const float square = area(low, high);
    const float linear = area(offsets_[0], high) + area(low, offsets_[3]);
    const float constant = area(offsets_[0], offsets_[3]);
    const float discriminant = linear * linear - 4 * square * constant;
    const float root = std::sqrt(greater(0.0F, discriminant));
    return {square, -0.5F * (linear + std::copysign(root, linear)), constant, discriminant > 0};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Root root_at(float u) const {
    const Offset low = from_to(offsets_[0], offsets_[1]);
    const Offset high = from_to(offsets_[3], offsets_[2]);
    const Offset start{offsets_[0].x + u * low.x, offsets_[0].y + u * low.y};
    const Offset line = from_to(start, {offsets_[3].x + u * high.x, offsets_[3].y + u * high.y});
    const float v = -(start.x * line.x + start.y * line.y) / (line.x * line.x + line.y * line.y);
    // A NaN in u is in v too.
    return {u, v, v == v ? greater(absolute(u - 0.5F), absolute(v - 0.5F)) - 0.5F : kFar};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing at(float u, float v) const {
    const ViewPoint* p = corners_;
    const Vec3<float> low = p[1].position() - p[0].position();
    const Vec3<float> high = p[2].position() - p[3].position();
    const Vec3<float> start = p[0].position() + low * u;
    const Vec3<float> line = p[3].position() + high * u - start;
    const float low_scalar = p[0].scalar + u * (p[1].scalar - p[0].scalar);
    const float high_scalar = p[3].scalar + u * (p[2].scalar - p[3].scalar);
    return {start.z + v * line.z, low_scalar + v * (high_scalar - low_scalar),
            cross(low + (high - low) * v, line)};
  }

  ViewPoint corners_[4];
  Offset offsets_[4];
};

/// Crosses a face of any number of corners, which `corner(k)` gives. One with more than four is a
/// fan of triangles about their mean, clipped to its outline, which may be concave.
template <class Corner>
VTKM_LITE_HD VTKM_LITE_NOINLINE FaceCrossing cross_polygon(Ray ray, int count, Corner corner) {
  unsigned inside = 0;
  Offset last = ray.offset(corner(count - 1));
  for (int k = 0; k < count; ++k) {
    const Offset next = ray.offset(corner(k));
    inside ^= crosses_x_axis(last, next);
    last = next;
  }
  if (inside == 0) return no_crossing();
  if (count == 3) return within_triangle(ray, corner(0), corner(1), corner(2));
  if (count == 4) return PatchInView(ray, corner(0), corner(1), corner(2), corner(3)).within();

  ViewPoint mean{0, 0, 0, 0};
  const float share = 1 / static_cast<float>(count);
  for (int k = 0; k < count; ++k) {
    const ViewPoint p = corner(k);
    mean = {mean.x + p.x * share, mean.y + p.y * share, mean.z + p.z * share,
            mean.scalar + p.scalar * share};
  }
  for (int k = 0; k < count; ++k) {
    const FaceCrossing found = cross_triangle(ray, mean, corner(k), corner((k + 1) % count));
    if (found.depth != kFar) return found;
  }
  return no_crossing();
}

}  // namespace vtkm_lite::detail
