#pragma once

// A cell's map from parametric space, inverted once so that many points can be tried in it.
//
// - `holds(point)` finds the point's `coordinates()`, and says whether they are in the cell. Far
//   outside the cell they are only `estimate(point)`, from the linear part of the map.
// - `depths(at, result)` says how far inside each face they are, in the order of `face_of`.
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
  static constexpr int kCorners = 4;
  static constexpr int kFaces = 4;
  static constexpr bool kAffine = true;
  static constexpr int kMinBlocks = 4;

  struct Values {
    Vec3<double> first;
    Vec3<Vec3<double>> rises;
  };

  Vec3<double> origin;
  InverseFrame inverse;
  Vec3<double> at;

  VTKM_LITE_HD static VTKM_LITE_INLINE void corner_ids(const MeshView& mesh, Id cell,
                                                       Id (&ids)[4]) {
    Reader::corner_ids(mesh, cell, ids);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool set_shape(const MeshView&, Id, const Vec3<double> (&p)[4]) {
    origin = p[0];
    inverse = InverseFrame::of(p[1] - p[0], p[2] - p[0], p[3] - p[0]);
    return true;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> estimate(
      const Vec3<double>& point) const {
    return inverse(point - origin);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    at = estimate(point);
    const double rest = 1 - at.x - at.y - at.z;
    return lesser(lesser(at.x, at.y), lesser(at.z, rest)) + 0 * rest >= -kCursorSlack;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void depths(const Vec3<double>& p, double (&result)[4]) {
    result[0] = p.y;
    result[1] = 1 - p.x - p.y - p.z;
    result[2] = p.x;
    result[3] = p.z;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[4],
                                                 Values& values) {
    Vec3<double> v[4];
    read_triples(field, ids, v);
    values = {v[0], {v[1] - v[0], v[2] - v[0], v[3] - v[0]}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(const Values& v) const {
    return (v.first + v.rises.x * at.x) + (v.rises.y * at.y + v.rises.z * at.z);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> parametric() const { return at; }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> coordinates() const { return at; }
};

/// Its coordinates run from -1 to 1.
struct HexahedronMap {
  using Reader = CellReader<Shapes::hexahedra, void>;
  using Values = TrilinearField<double>;
  static constexpr int kCorners = 8;
  static constexpr int kFaces = 6;
  static constexpr bool kAffine = false;
  static constexpr int kMinBlocks = 2;
  static constexpr double kMildBend = 0.125;   ///< Below it, `Trilinear::step` converges quickly.
  static constexpr double kSettled = 0x1p-50;  ///< The error at which Newton's method stops.

  Vec3<double> origin;
  InverseFrame inverse;
  Vec3<double> centre;
  Trilinear<double> map;
  double bend;  ///< A bound on the nonlinear terms of `map`. Zero if the cell is affine.
  Vec3<double> at;

  VTKM_LITE_HD static VTKM_LITE_INLINE void corner_ids(const MeshView& mesh, Id cell,
                                                       Id (&ids)[8]) {
    Reader::corner_ids(mesh, cell, ids);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool set_shape(const MeshView&, Id, const Vec3<double> (&p)[8]) {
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
    return true;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> estimate(
      const Vec3<double>& point) const {
    return inverse(point - origin) * 8.0 - centre;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    at = map.centre = estimate(point);
    if (!(max_norm(at) <= 1 + bend + kCursorSlack)) return false;
    if (bend < kMildBend) at = map.step(map.step(at));
    const bool lost = map.refine<false>(at, true, bend, kSettled);
    if (lost) at = map.centre;
    return !lost && max_norm(at) <= 1 + kCursorSlack;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void depths(const Vec3<double>& p, double (&result)[6]) {
    VTKM_LITE_UNROLL
    for (int face = 0; face < 6; ++face) {
      result[face] = face % 2 == 0 ? 1 + p[face / 2] : 1 - p[face / 2];
    }
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[8],
                                                 Values& values) {
    values.read(field, ids);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(const Values& v) const {
    return v.at(parametric());
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> parametric() const {
    return at * 0.5 + splat(0.5);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> coordinates() const { return at; }
};

}  // namespace vtkm_lite::locators_detail
