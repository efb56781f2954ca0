#pragma once

// The map of cell_maps.hpp for a mesh that mixes linear solids. A wedge is half of a hexahedron. A
// tetrahedron or a pyramid is a cone, which has an inverse in closed form.

#include "locators/detail/cursors/cell_maps.hpp"

namespace vtkm_lite::locators_detail {

/// With the edges a, b and c from its first corner, a cone is u a + v b + t c + w d. Here d is what
/// keeps a pyramid's base from being a parallelogram, and w = u v / (1 - t). A cone keeps (u, v, t)
/// in `box.at`, and d, in the frame of the edges, in `box.map.rs`.
struct SolidMap {
  using Values = TrilinearField<double>;
  static constexpr int kCorners = 8;
  static constexpr int kFaces = 6;
  static constexpr bool kAffine = false;
  static constexpr int kMinBlocks = 2;

  HexahedronMap box;
  double twist;  ///< A cone's w.
  CellType type;

  /// In a hexahedron's order. A corner that the cell lacks repeats another.
  VTKM_LITE_HD static VTKM_LITE_INLINE void corner_ids(const MeshView& mesh, Id cell,
                                                       Id (&ids)[8]) {
    const CellType type = mesh.type(cell);
    std::uint32_t nodes = type == CellType::hexahedron ? 0x76543210 : 0;
    if (type == CellType::voxel) nodes = 0x67542310;
    if (type == CellType::wedge) nodes = 0x53432010;
    if (type == CellType::pyramid) nodes = 0x44443210;
    if (type == CellType::tetrahedron) nodes = 0x33332010;
    const Id* stored = mesh.connectivity +
                       (mesh.offsets != nullptr ? mesh.offsets[cell] : cell * shape_of(type).nodes);
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) ids[k] = stored[nodes >> (4 * k) & 15];
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_cone() const {
    return type == CellType::tetrahedron || type == CellType::pyramid;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool set_shape(const MeshView& mesh, Id cell,
                                               const Vec3<double> (&corners)[8]) {
    type = mesh.type(cell);
    Vec3<double> p[8];
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) p[k] = corners[k] - corners[0];
    if (is_cone()) {
      box.inverse = InverseFrame::of(p[1], p[3], p[4]);
      box.map.rs = box.inverse(p[2] - p[1] - p[3]);
    } else {
      if (type == CellType::wedge) {
        p[2] = p[1] + p[3];
        p[6] = p[5] + p[7] - p[4];
      }
      box.set_shape(mesh, cell, p);
    }
    box.origin = corners[0];
    return type >= CellType::tetrahedron && type <= CellType::pyramid;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> estimate(
      const Vec3<double>& point) const {
    return is_cone() ? box.inverse(point - box.origin) : box.estimate(point);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    Vec3<double>& at = box.at;
    if (!is_cone()) {
      return box.holds(point) && (type != CellType::wedge || at.x + at.y <= kCursorSlack);
    }
    at = estimate(point);
    twist = 0;
    double side = at.x + at.y;
    if (type == CellType::pyramid) {
      // w (1 - t) = u v is a quadratic in w. Near the cell, its small root is the one.
      const Vec3<double> d = box.map.rs;
      const double linear = 1 - at.z + at.x * d.y + at.y * d.x;
      const double square = linear * linear + 4 * (d.z - d.x * d.y) * at.x * at.y;
      if (!(linear > 0 && square >= 0)) return false;
      twist = 2 * at.x * at.y / (linear + std::sqrt(square));
      at = at - d * twist;
      side = greater(at.x, at.y);
    }
    return lesser(lesser(at.x, at.y), lesser(at.z, 1 - at.z - side)) + zero_if_finite(at) >=
           -kCursorSlack;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void depths(const Vec3<double>& p, double (&result)[6]) const {
    const auto set = [&](double a, double b, double c, double d, double e) {
      const double all[] = {a, b, c, d, e, 1};
      VTKM_LITE_UNROLL
      for (int face = 0; face < 6; ++face) result[face] = all[face];
    };
    if (type == CellType::tetrahedron) {
      set(p.y, 1 - p.x - p.y - p.z, p.x, p.z, 1);
    } else if (type == CellType::pyramid) {
      set(p.y, 1 - p.z - p.x, 1 - p.z - p.y, p.x, p.z);
    } else if (type == CellType::wedge) {
      set(1 + p.z, 1 - p.z, 1 + p.y, -p.x - p.y, 1 + p.x);
    } else {
      HexahedronMap::depths(p, result);
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[8],
                                          Values& values) const {
    values.read(field, ids);
    if (is_cone()) values.rt = values.st = values.rst = {};
    if (type == CellType::wedge || type == CellType::tetrahedron) values.rs = values.rst = {};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(const Values& v) const {
    if (!is_cone()) return box.value(v);
    return (v.one + v.r * box.at.x + v.s * box.at.y) + (v.t * box.at.z + v.rs * twist);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> parametric() const {
    if (type != CellType::pyramid) return is_cone() ? box.at : box.parametric();
    const double scale = 1 / (1 - box.at.z);
    return {clamped(box.at.x * scale, 0.0, 1.0), clamped(box.at.y * scale, 0.0, 1.0), box.at.z};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> coordinates() const { return box.at; }
};

}  // namespace vtkm_lite::locators_detail
