#pragma once

// The point of a segment, triangle or bilinear patch that is closest to the origin. Each answer is
// a point of the shape itself, so rounding can overstate a distance a little but never invent a
// hit.

#include "locators/detail/elements/quintic.hpp"

namespace vtkm_lite::locators_detail {

/// The corners at (u, v) = (0, 0), (1, 0), (1, 1) and (0, 1). A triangle has `c` equal to `d`.
struct Patch {
  Local a;
  Local b;
  Local c;
  Local d;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local at(Strict u, Strict v) const {
    return between(between(a, d, v), between(b, c, v), u);
  }

  [[nodiscard]] VTKM_LITE_HD Local normal() const { return cross(c - a, d - b); }
};

struct PatchPoint {
  Strict u;
  Strict v;
  Strict distance2;
};

VTKM_LITE_HD inline PatchPoint nearer(const PatchPoint& best, const PatchPoint& other) {
  return other.distance2 < best.distance2 ? other : best;
}

/// The closest point of the segment from `a` to `b`, which lies at `v` in its patch.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline PatchPoint closest_on_segment(const Local& a, const Local& b,
                                                                     Strict v = 0.0) {
  const Local along = b - a;
  const Strict u = unit_clamped(-dot(a, along) / squared(along));
  return {u, v, squared(between(a, b, u))};
}

/// The closest point of the patch's straight line at constant `v`.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline PatchPoint closest_across(const Patch& patch, Strict v) {
  return closest_on_segment(between(patch.a, patch.d, v), between(patch.b, patch.c, v), v);
}

/// Edges 0 to 3 are ab, dc, ad and bc.
VTKM_LITE_HD inline PatchPoint closest_on_edge(const Patch& patch, int edge) {
  if (edge < 2) return closest_across(patch, edge);
  const PatchPoint found =
      edge == 2 ? closest_on_segment(patch.a, patch.d) : closest_on_segment(patch.b, patch.c);
  return {edge - 2, found.u, found.distance2};
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline PatchPoint closest_on_edges(const Patch& patch) {
  PatchPoint best{0.0, 0.0, kInfinity};
  VTKM_LITE_NO_UNROLL
  for (int edge = 0; edge < 4; ++edge) best = nearer(best, closest_on_edge(patch, edge));
  return best;
}

/// The two v at which the line through the origin along `direction` meets the patch's surface,
/// clamped to [0, 1] and in order.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline void intersect_line(const Patch& patch,
                                                           const Local& direction, Strict& first,
                                                           Strict& second) {
  const Local rise = patch.d - patch.a;
  const Local base = cross(patch.b - patch.a, direction);
  const Local twist = cross((patch.c - patch.b) - rise, direction);
  const Strict a = dot(rise, twist);
  const Strict b = dot(rise, base) + dot(patch.a, twist);
  const Strict c = dot(patch.a, base);
  const Strict spread = root(greater(Strict(0.0), b * b - 4.0 * (a * c)));
  const Strict q = -0.5 * (b < 0.0 ? b - spread : b + spread);
  first = unit_clamped(q / a);
  second = unit_clamped(c / q);
  if (second < first) exchange(first, second);
}

/// The derivative by v of half the squared distance, where u is the best for each v.
struct Slope {
  PatchPoint point;
  Strict value;
  Strict steepness;  ///< The Gauss-Newton estimate of the second derivative.
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline Slope slope_at(const Patch& patch, Strict v) {
  const Local from = between(patch.a, patch.d, v);
  const Local to = between(patch.b, patch.c, v);
  const PatchPoint point = closest_on_segment(from, to, v);
  Local rise = between(patch.d - patch.a, patch.c - patch.b, point.u);
  if (point.u > 0.0 && point.u < 1.0) {
    // At the best u, the component along the segment contributes only rounding error. In a sliver
    // that error would swamp the rest, so it is projected out.
    const Local along = to - from;
    rise = rise - along * (dot(rise, along) / squared(along));
  }
  return {point, dot(between(from, to, point.u), rise), squared(rise)};
}

/// The minimum between a falling and a rising slope: secant steps, safeguarded by bisection.
VTKM_LITE_HD inline PatchPoint minimum_between(const Patch& patch, const Slope& falling,
                                               const Slope& rising, Strict noise2) {
  Strict low = falling.point.v;
  Strict high = rising.point.v;
  Slope last = rising.point.distance2 < falling.point.distance2 ? rising : falling;
  Strict rate = last.steepness;
  VTKM_LITE_NO_UNROLL
  for (int step = 0; step < 80; ++step) {
    if (last.value * last.value <= noise2 * last.steepness || high - low <= 0x1p-53) break;
    Strict v = last.point.v - last.value / rate;
    if (!(v > low && v < high) || (step > 6 && step % 2 == 1)) v = 0.5 * (low + high);
    const Slope next = slope_at(patch, v);
    rate = (next.value - last.value) / (v - last.point.v);
    (next.value < 0.0 ? low : high) = v;
    last = next;
  }
  return last.point;
}

/// For a patch whose `c` and `d` coincide.
VTKM_LITE_HD inline PatchPoint closest_on_triangle(const Patch& patch) {
  // The lines of constant v are parallel to ab, so v follows from the height above ab. A second
  // Gram-Schmidt pass keeps that accurate in a sliver.
  const Local base = patch.b - patch.a;
  const Local side = patch.c - patch.a;
  Local height = side;
  for (int pass = 0; pass < 2; ++pass) height = height - base * (dot(height, base) / squared(base));
  const Strict v = unit_clamped(-dot(patch.a, height) / dot(side, height));
  const PatchPoint inner = closest_across(patch, v);
  const bool interior = v > 0.0 && v < 1.0 && inner.u > 0.0 && inner.u < 1.0;
  return interior ? inner : nearer(closest_on_edges(patch), inner);
}

/// Improves on `best` with every local minimum inside a warped patch. The line at v is
/// `from + u * along`, and its squared distance N / D = |from x along|^2 / |along|^2 has the slope
/// of the quintic N' D - N D'.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline PatchPoint closest_on_saddle(const Patch& patch,
                                                                    PatchPoint best, Strict noise) {
  const Local rise = patch.d - patch.a;
  const Local twist = (patch.c - patch.b) - rise;
  const Strict from_scale = 1.0 / greater(max_norm(patch.a), max_norm(rise));
  const Strict along_scale = 1.0 / greater(max_norm(patch.b - patch.a), max_norm(twist));
  const Local from[] = {patch.a * from_scale, rise * from_scale};
  const Local along[] = {(patch.b - patch.a) * along_scale, twist * along_scale};
  if (!(absolute(dot(from[1], cross(along[0], along[1]))) > 0.0)) return best;  // It is flat.

  const Local moment[] = {cross(from[0], along[0]),
                          cross(from[0], along[1]) + cross(from[1], along[0]),
                          cross(from[1], along[1])};
  const Strict n[] = {squared(moment[0]), 2.0 * dot(moment[0], moment[1]),
                      squared(moment[1]) + 2.0 * dot(moment[0], moment[2]),
                      2.0 * dot(moment[1], moment[2]), squared(moment[2])};
  const Strict d[] = {squared(along[0]), 2.0 * dot(along[0], along[1]), squared(along[1])};
  Quintic slope{};
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 3; ++j) {
      if (i != j) slope.powers[i + j - 1] = slope.powers[i + j - 1] + n[i] * d[j] * Strict(i - j);
    }
  }
  slope.for_each_rising_root([&](Strict v) {
    const PatchPoint found = closest_across(patch, v);
    // The same minimum, found less accurately, must not replace it by rounding.
    if (root(found.distance2) + 4.0 * noise < root(best.distance2)) best = found;
  });
  return best;
}

VTKM_LITE_HD inline PatchPoint closest_on_quad(const Patch& patch) {
  const Strict noise = 0x1p-52 * greater(greater(max_norm(patch.a), max_norm(patch.b)),
                                         greater(max_norm(patch.c), max_norm(patch.d)));
  // If the patch is flat or the origin is on it, the answer is where the normal through the origin
  // meets it. A warped patch can have several minima, so the other stops divide v into brackets.
  Strict stops[] = {0.0, 0.0, 0.5, 0.0, 1.0};
  intersect_line(patch, patch.normal(), stops[1], stops[3]);
  if (stops[1] > stops[2]) exchange(stops[1], stops[2]);
  if (stops[2] > stops[3]) exchange(stops[2], stops[3]);

  Slope last = slope_at(patch, 0.0);
  PatchPoint best = closest_on_edges(patch);
  VTKM_LITE_NO_UNROLL
  for (int stop = 1; stop < 5; ++stop) {
    if (stops[stop] == last.point.v) continue;
    const Slope next = slope_at(patch, stops[stop]);
    best = nearer(best, next.point);
    if (last.value < 0.0 && next.value > 0.0) {
      best = nearer(best, minimum_between(patch, last, next, noise * noise));
    }
    last = next;
  }
  // A bracket that also holds a maximum hides its minimum.
  return root(best.distance2) > 4.0 * noise ? closest_on_saddle(patch, best, noise) : best;
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline PatchPoint closest_on_patch(const Patch& patch) {
  // A collapsed edge makes a triangle. Turn the patch until that edge is cd, then turn the answer.
  Patch turned = patch;
  VTKM_LITE_NO_UNROLL
  for (int turns = 0; turns < 4; ++turns) {
    if (turned.c == turned.d) {
      PatchPoint found = closest_on_triangle(turned);
      for (; turns > 0; --turns) found = {1.0 - found.v, found.u, found.distance2};
      return found;
    }
    turned = {turned.b, turned.c, turned.d, turned.a};
  }
  return closest_on_quad(patch);
}

/// Whether the patch is certainly farther from the origin than `limit`.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline bool is_beyond(const Patch& patch, Strict limit) {
  const Local low = lesser(lesser(patch.a, patch.b), lesser(patch.c, patch.d));
  const Local high = greater(greater(patch.a, patch.b), greater(patch.c, patch.d));
  const Strict reach = limit + kSlack * largest(greater(high, low * Strict(-1.0)));
  if (squared(greater(Local{}, greater(low, high * Strict(-1.0)))) > reach * reach) return true;
  const Local normal = patch.normal();
  const Local heights{dot(patch.a, normal), dot(patch.b, normal), dot(patch.c, normal)};
  const Strict last = dot(patch.d, normal);
  const Strict gap = greater(lesser(lesser(heights.x, heights.y), lesser(heights.z, last)),
                             -greater(largest(heights), last));
  return gap > reach * root(squared(normal));
}

}  // namespace vtkm_lite::locators_detail
