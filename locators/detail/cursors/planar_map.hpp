#pragma once

// The map of cell_maps.hpp for triangles and quadrilaterals. Its faces are their edges, and its
// values are tangential. It refuses a cell that is warped or not in the plane of the last, so a
// cursor never has to turn.

#include "locators/detail/cursors/cell_maps.hpp"

namespace vtkm_lite::locators_detail {

/// The plane of two vectors of a flat cell.
struct CellPlane {
  static constexpr double kFlat = 0x1p-36;

  Vec3<double> normal;  ///< Of unit length.
  double area;          ///< Of the vectors' parallelogram.

  VTKM_LITE_HD static VTKM_LITE_INLINE CellPlane along(const Vec3<double>& a,
                                                       const Vec3<double>& b) {
    const Vec3<double> product = cross(a, b);
    const double area = std::sqrt(dot(product, product));
    // Division leaves a normal along an axis exact, so that particles stay exactly in such a plane.
    return {{product.x / area, product.y / area, product.z / area}, area};
  }

  /// Whether a vector lies in it, to the rounding of a cell of this size.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& vector,
                                                         double size) const {
    return absolute(dot(normal, vector)) <= kFlat * size;
  }

  /// True too if the other plane's normal is zero.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_parallel_to(const Vec3<double>& other) const {
    return max_norm(cross(normal, other)) <= kFlat;
  }
};

/// With the edges a and b from its first corner, a cell is u a + v b + u v d.
struct PlanarMap {
  static constexpr int kCorners = 4;
  static constexpr int kFaces = 4;
  static constexpr bool kAffine = false;
  static constexpr int kMinBlocks = 4;

  struct Values {
    Vec3<double> one, u, v, uv;
  };

  Vec3<double> origin;
  InverseFrame inverse;  ///< Of a, b and the unit normal, which is thus its last row.
  double twist_u;        ///< The coordinates of d.
  double twist_v;
  Vec3<double> at;
  bool triangle;

  VTKM_LITE_HD static VTKM_LITE_INLINE bool suits(const Cell& cell) {
    return cell.type == CellType::triangle || cell.type == CellType::quad;
  }

  /// A triangle repeats its last corner.
  VTKM_LITE_HD static VTKM_LITE_INLINE void corner_ids(const MeshView& mesh, Id id, Id (&ids)[4]) {
    const Cell cell = mesh.cell(id);
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) ids[k] = cell.point_id(lesser(k, cell.count - 1));
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool set_shape(const MeshView& mesh, Id id,
                                               const Vec3<double> (&p)[4]) {
    const Cell cell = mesh.cell(id);
    const Vec3<double> a = p[1] - p[0];
    const Vec3<double> b = p[3] - p[0];
    const auto plane = CellPlane::along(a, b);
    const bool in_plane = plane.is_parallel_to(inverse.rows.z);
    const double scale = 1 / plane.area;
    origin = p[0];
    inverse = {{cross(b, plane.normal) * scale, cross(plane.normal, a) * scale, plane.normal}};
    triangle = cell.type == CellType::triangle;
    const Vec3<double> d = triangle ? Vec3<double>{} : (p[2] - p[1]) - b;
    twist_u = dot(inverse.rows.x, d);
    twist_v = dot(inverse.rows.y, d);
    return suits(cell) && in_plane && plane.holds(d, max_norm(a));
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> estimate(
      const Vec3<double>& point) const {
    return {dot(inverse.rows.x, point - origin), dot(inverse.rows.y, point - origin), 0};
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    at = estimate(point);
    if (!triangle) {
      // The product u v solves a quadratic. Near the cell, its small root is the one.
      const double linear = 1 + at.x * twist_v + at.y * twist_u;
      const double square = linear * linear - 4 * twist_u * twist_v * at.x * at.y;
      if (!(linear > 0 && square >= 0)) return false;
      const double product = 2 * at.x * at.y / (linear + std::sqrt(square));
      at = {at.x - twist_u * product, at.y - twist_v * product, 0};
    }
    const double side = triangle ? at.x + at.y : greater(at.x, at.y);
    return lesser(lesser(at.x, at.y), 1 - side) + zero_if_finite(at) >= -kCursorSlack;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void depths(const Vec3<double>& p, double (&result)[4]) const {
    result[0] = p.y;
    result[1] = 1 - p.x - (triangle ? p.y : 0);
    result[2] = triangle ? p.x : 1 - p.y;
    result[3] = triangle ? 1 : p.x;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[4],
                                          Values& values) const {
    const Vec3<double> normal = inverse.rows.z;
    Vec3<double> v[4];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) {
      v[k] = field[ids[k]];
      v[k] = v[k] - normal * dot(normal, v[k]);
    }
    values = {v[0], v[1] - v[0], v[3] - v[0],
              triangle ? Vec3<double>{} : (v[2] - v[1]) - (v[3] - v[0])};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(const Values& v) const {
    return (v.one + v.u * at.x) + (v.v + v.uv * at.x) * at.y;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> parametric() const { return at; }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> coordinates() const { return at; }
};

}  // namespace vtkm_lite::locators_detail
