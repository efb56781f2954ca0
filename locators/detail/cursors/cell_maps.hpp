#pragma once

// A cell's map from parametric space, inverted once so that many points can be tried in it. `depth`
// finds a point's coordinates, and says how far inside they are: negative or NaN if outside.
//
// The predicates cannot serve here. They take the corners relative to each query, which is what
// makes them exact, and so share no work between two queries.

#include "locators/detail/cursors/corner_values.hpp"
#include "locators/detail/predicates/classify.hpp"

namespace vtkm_lite::locators_detail {

/// How far outside its cell, in parametric coordinates, a cursor still accepts a point.
inline constexpr double kCursorSlack = 0x1p-46;

/// The inverse of a matrix with these columns.
struct InverseFrame {
  Vec3<Vec3<double>> rows;

  VTKM_LITE_HD static VTKM_LITE_INLINE InverseFrame of(const Vec3<double>& a, const Vec3<double>& b,
                                                       const Vec3<double>& c) {
    const Vec3<double> normal = cross(b, c);
    const double scale = 1 / dot(a, normal);
    return {{normal * scale, cross(c, a) * scale, cross(a, b) * scale}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> operator()(const Vec3<double>& v) const {
    return {dot(rows.x, v), dot(rows.y, v), dot(rows.z, v)};
  }
};

struct TetrahedronMap {
  using Reader = CellReader<Shapes::tetrahedra, void>;
  static constexpr int kMinBlocks = 4;

  Vec3<double> origin;
  InverseFrame inverse;
  Vec3<double> at;
  Vec3<double> values[4];

  VTKM_LITE_HD VTKM_LITE_INLINE void set_shape(const Vec3<double> (&p)[4]) {
    origin = p[0];
    inverse = InverseFrame::of(p[1] - p[0], p[2] - p[0], p[3] - p[0]);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE double depth(const Vec3<double>& point) {
    at = inverse(point - origin);
    const double rest = 1 - at.x - at.y - at.z;
    return lesser(lesser(at.x, at.y), lesser(at.z, rest)) + 0 * rest;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[4]) {
    read_triples(field, ids, values);
    VTKM_LITE_UNROLL
    for (int k = 1; k < 4; ++k) values[k] = values[k] - values[0];
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value() const {
    return (values[0] + values[1] * at.x) + (values[2] * at.y + values[3] * at.z);
  }
};

struct HexahedronMap {
  using Reader = CellReader<Shapes::hexahedra, void>;
  static constexpr int kMinBlocks = 2;
  static constexpr double kMildBend = 0.125;   ///< Below it, `Trilinear::step` converges quickly.
  static constexpr double kSettled = 0x1p-50;  ///< The error at which Newton's method stops.

  Vec3<double> origin;
  InverseFrame inverse;
  Vec3<double> centre;
  Trilinear<double> map;
  double bend;  ///< A bound on the nonlinear terms of `map`. Zero if the cell is affine.
  Vec3<double> at;
  TrilinearField<double> values;

  VTKM_LITE_HD VTKM_LITE_INLINE void set_shape(const Vec3<double> (&p)[8]) {
    origin = p[0];
    const Vec3<double> rise[] = {p[1] - p[0], p[2] - p[3], p[5] - p[4], p[6] - p[7]};
    const Vec3<double> sum[] = {rise[0], (p[3] - origin) * 2.0 + rise[1],
                                (p[4] - origin) * 2.0 + rise[2], (p[7] - origin) * 2.0 + rise[3]};
    inverse = InverseFrame::of((rise[1] + rise[0]) + (rise[3] + rise[2]),
                               (sum[1] - sum[0]) + (sum[3] - sum[2]),
                               (sum[3] + sum[2]) - (sum[1] + sum[0]));
    centre = inverse((sum[1] + sum[0]) + (sum[3] + sum[2]));
    map.rs = inverse((rise[0] - rise[1]) + (rise[2] - rise[3]));
    map.rt = inverse((rise[1] + rise[0]) - (rise[3] + rise[2]));
    map.st = inverse((sum[1] - sum[0]) - (sum[3] - sum[2]));
    map.rst = inverse((rise[1] - rise[0]) - (rise[3] - rise[2]));
    bend = largest(absolute(map.rs) + absolute(map.rt) + absolute(map.st) + absolute(map.rst));
  }

  VTKM_LITE_HD VTKM_LITE_INLINE double depth(const Vec3<double>& point) {
    at = map.centre = inverse(point - origin) * 8.0 - centre;
    if (!(max_norm(at) <= 1 + bend + kCursorSlack)) return -1;
    if (bend < kMildBend) at = map.step(map.step(at));
    return map.refine<false>(at, true, bend, kSettled) ? -1 : (1 - max_norm(at)) / 2;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[8]) {
    values.read(field, ids);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value() const {
    return values.at(at * 0.5 + splat(0.5));
  }
};

}  // namespace vtkm_lite::locators_detail
