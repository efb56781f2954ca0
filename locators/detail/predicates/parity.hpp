#pragma once

// Whether a ray from the origin along +z crosses a face an odd number of times. Faces that share an
// edge see the same signs there, so a closed surface has no leaks, whatever its winding.

#include "locators/detail/elements/patch.hpp"

namespace vtkm_lite::locators_detail {

/// Another ray from the origin, as the map that takes it to +z. The map rounds each corner once,
/// and alike in all its faces.
struct ParityRay {
  int axis = 2;
  bool backward = false;
  double slope = 0;  ///< Zero or a power of two: along the next axis, and half that along the last.

  [[nodiscard]] VTKM_LITE_HD Vec3<double> direction() const {
    Vec3<double> along{};
    along[axis] = backward ? -1 : 1;
    along[(axis + 1) % 3] = slope;
    along[(axis + 2) % 3] = slope / 2;
    return along;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Local operator()(const Local& v) const {
    const Local turned = with_last_axis(axis, v);
    const Strict z = backward ? -turned.z : turned.z;
    return {turned.x - z * slope, turned.y - z * (slope / 2), z};
  }
};

/// The side of the edge ab on which the ray passes. A ray that meets the edge is perturbed
/// symbolically, along x and then y, so that both faces of the edge break the tie alike.
VTKM_LITE_HD inline int side_of(const Local& a, const Local& b, Strict area) {
  const Strict side = area != 0.0 ? area : (a.y != b.y ? a.y - b.y : b.x - a.x);
  return side > 0.0 ? 1 : (side < 0.0 ? -1 : 0);
}

struct RayTriangleTest {
  bool crosses;
  Strict volume;  ///< Six times the signed volume of the triangle and the origin.
};

VTKM_LITE_HD VTKM_LITE_NOINLINE inline RayTriangleTest test_triangle(const Local& a, const Local& b,
                                                                     const Local& c) {
  const Local areas{accurate_cross_z(b, c), accurate_cross_z(c, a), accurate_cross_z(a, b)};
  const int sides = side_of(b, c, areas.x) + side_of(c, a, areas.y) + side_of(a, b, areas.z);
  const Strict volume = dot(areas, Local{a.z, b.z, c.z});
  return {sides == 3 ? volume > 0.0 : (sides == -3 && volume < 0.0), volume};
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline bool ray_crosses(const Patch& patch) {
  const auto& [a, b, c, d] = patch;
  const Local low = lesser(lesser(a, b), lesser(c, d));
  const Local high = greater(greater(a, b), greater(c, d));
  if (low.x > 0.0 || low.y > 0.0 || high.x < 0.0 || high.y < 0.0 || high.z < 0.0) return false;
  const RayTriangleTest abc = test_triangle(a, b, c);
  if (c == d) return abc.crosses;
  // The patch cuts its corners' tetrahedron in two, along the surface where the products of
  // opposite barycentric coordinates are equal. Each half is closed by a pair of triangles. The
  // half that does not hold the origin is crossed an even number of times, so its pair has the
  // patch's parity.
  const RayTriangleTest acd = test_triangle(a, c, d);
  const RayTriangleTest abd = test_triangle(a, b, d);
  const RayTriangleTest bcd = test_triangle(b, c, d);
  return absolute(abc.volume * acd.volume) >= absolute(abd.volume * bcd.volume)
             ? abc.crosses != acd.crosses
             : abd.crosses != bcd.crosses;
}

}  // namespace vtkm_lite::locators_detail
