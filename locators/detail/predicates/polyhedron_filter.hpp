#pragma once

// The filter of a polyhedron: the parity of a ray's crossings with its faces, as in parity.hpp, but
// with a bound on each sign. docs/exactness.md derives the bounds.

#include "locators/detail/elements/records.hpp"
#include "locators/detail/predicates/filter.hpp"
#include "locators/faces.hpp"

namespace vtkm_lite::locators_detail {

/// Counts the crossings of the ray along +z, with corners relative to the query.
template <class T>
class RayParity {
 public:
  /// No coordinate exceeds `size`, and each may be off by `error`.
  VTKM_LITE_HD VTKM_LITE_INLINE RayParity(T size, T error)
      : area_error_(8 * size * error + (LimitsOf<T>::min)()),
        volume_error_(32 * size * size * error + 32 * (LimitsOf<T>::min)() * (1 + size)) {}

  bool odd = false;
  bool sure = true;

  VTKM_LITE_HD VTKM_LITE_INLINE void add_triangle(const Vec3<T>& a, const Vec3<T>& b,
                                                  const Vec3<T>& c) {
    odd = odd != test({area(b, c), area(c, a), area(a, b)}, {a.z, b.z, c.z}).crosses;
  }

  /// A bilinear patch. The two ways to split it agree, unless the query is between them.
  VTKM_LITE_HD VTKM_LITE_INLINE void add_quad(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c,
                                              const Vec3<T>& d) {
    const T ab = area(a, b);
    const T bc = area(b, c);
    const T cd = area(c, d);
    const T da = area(d, a);
    const T ac = area(a, c);
    const T bd = area(b, d);
    const Test abc = test({bc, -ac, ab}, {a.z, b.z, c.z});
    const Test acd = test({cd, da, ac}, {a.z, c.z, d.z});
    const Test abd = test({bd, da, ab}, {a.z, b.z, d.z});
    const Test bcd = test({cd, -bd, bc}, {b.z, c.z, d.z});
    bool crosses = abc.crosses != acd.crosses;
    if (crosses != (abd.crosses != bcd.crosses)) {
      const T unit = 1 / volume_error_;
      const T v[] = {abc.volume * unit, acd.volume * unit, abd.volume * unit, bcd.volume * unit};
      const T lead = v[0] * v[1] - v[2] * v[3];
      sure = sure && absolute(lead) > 2 * (v[0] + v[1] + v[2] + v[3]) + 4;
      if (lead < 0) crosses = !crosses;
    }
    odd = odd != crosses;
  }

 private:
  struct Test {
    bool crosses;
    T volume;  ///< Without its sign.
  };

  VTKM_LITE_HD static VTKM_LITE_INLINE T area(const Vec3<T>& a, const Vec3<T>& b) {
    return a.x * b.y - a.y * b.x;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Test test(const Vec3<T>& areas, const Vec3<T>& heights) {
    const T low = lesser(lesser(areas.x, areas.y), areas.z);
    const T high = largest(areas);
    const T volume = dot(areas, heights);
    const bool misses = low < -area_error_ && high > area_error_;
    const bool hits = low > area_error_ || high < -area_error_;
    sure = sure && (misses || (hits && absolute(volume) > volume_error_));
    return {hits && (volume > 0) == (high > 0), absolute(volume)};
  }

  T area_error_;
  T volume_error_;
};

/// `relative(point id)` gives a point's position relative to the query.
template <class T, class Relative>
VTKM_LITE_HD VTKM_LITE_INLINE Containment classify_polyhedron(const MeshView& mesh,
                                                              const Cell& cell,
                                                              const Vec3<T>& query, T reach,
                                                              const Relative& relative,
                                                              Vec3<T>& parametric) {
  const Box& box = mesh.record<PolyhedronRecord>(cell.id).box;
  const Vec3<T> below = vec_cast<T>(vec_cast<double>(query) - box.low);
  const Vec3<T> above = vec_cast<T>(box.high - vec_cast<double>(query));
  const T size = T(1.5) * greater(max_norm(below), max_norm(above));
  const T error = (4 * LimitsOf<T>::epsilon() + T(2 * kSlack)) * size + reach;
  if (!(size < T(1e12F))) return Containment::unsure;
  // This shear tilts the ray, so that it does not run along the faces and edges of a regular mesh.
  const auto corner = [&](const Face& face, int k) {
    const Vec3<T> point = relative(face.point_id(cell, k));
    return Vec3<T>{point.x - T(0.3183F) * point.z, point.y - T(0.4343F) * point.z, point.z};
  };
  const auto is_clear = [margin = 2 * error](const Vec3<T>& low, const Vec3<T>& high) {
    return greater(low.x, low.y) > margin || lesser(lesser(high.x, high.y), high.z) < -margin;
  };

  RayParity<T> parity(size, error);
  VTKM_LITE_NO_UNROLL
  for (int index = 0, faces = face_count(mesh, cell); index < faces; ++index) {
    const Face face = polyhedral_face(mesh, cell, index);
    const Vec3<T> a = corner(face, 0);
    const Vec3<T> b = corner(face, lesser(1, face.count - 1));
    const Vec3<T> c = corner(face, lesser(2, face.count - 1));
    const Vec3<T> d = corner(face, lesser(3, face.count - 1));
    Vec3<T> low = lesser(lesser(a, b), lesser(c, d));
    Vec3<T> high = greater(greater(a, b), greater(c, d));
    Vec3<T> sum = (a + b) + (c + d);
    for (int k = 4; k < face.count; ++k) {
      const Vec3<T> point = corner(face, k);
      low = lesser(low, point);
      high = greater(high, point);
      sum = sum + point;
    }
    if (is_clear(low, high)) continue;
    if (face.count < 4) parity.add_triangle(a, b, c);
    if (face.count == 4) parity.add_quad(a, b, c, d);
    if (face.count <= 4) continue;

    const auto count = static_cast<T>(face.count);
    const Vec3<T> centre = sum * (1 / count);
    RayParity<T> fan(size, error + count * LimitsOf<T>::epsilon() * size / 4);
    Vec3<T> from = a;
    for (int k = face.count - 1; k >= 0; --k) {
      const Vec3<T> to = corner(face, k);
      fan.add_triangle(from, to, centre);
      from = to;
    }
    parity.odd = parity.odd != fan.odd;
    parity.sure = parity.sure && fan.sure;
  }
  if (!parity.sure) return Containment::unsure;
  if (!parity.odd) return Containment::outside;
  const Vec3<T> extent = below + above;
  parametric = {below.x / extent.x, below.y / extent.y, below.z / extent.z};
  return Containment::inside;
}

}  // namespace vtkm_lite::locators_detail
