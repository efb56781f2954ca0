#pragma once

// Interpolation in a polyhedron. Both methods are exact for linear fields, and take the nodes'
// values at the nodes. They work in parametric coordinates, where the cell fills the unit cube.

#include "locators/detail/elements/local_cell.hpp"
#include "locators/face_winding.hpp"

namespace vtkm_lite::locators_detail {

/// A polyhedron's corners in parametric coordinates, relative to a parametric point.
class PolyhedronCorners {
 public:
  VTKM_LITE_HD VTKM_LITE_INLINE PolyhedronCorners(const MeshView& mesh, const Cell& cell,
                                                  const Box& box, const Vec3<double>& origin)
      : mesh_(mesh), cell_(cell), low_(box.low), origin_(origin) {
    const Vec3<double> size = box.high - box.low;
    scale_ = {1 / size.x, 1 / size.y, 1 / size.z};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> point(Id id) const {
    const Vec3<double> offset = mesh_.point(id) - low_;
    return Vec3<double>{offset.x * scale_.x, offset.y * scale_.y, offset.z * scale_.z} - origin_;
  }

  template <class T = double>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> at(const Face& face, int corner) const {
    return vec_cast<T>(point(face.point_id(cell_, corner)));
  }

  template <class T = double>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> mean(const Face& face) const {
    Vec3<T> sum{};
    for (int k = 0; k < face.count; ++k) sum = sum + at<T>(face, k);
    return sum * (1 / static_cast<T>(face.count));
  }

 private:
  const MeshView& mesh_;
  const Cell& cell_;
  Vec3<double> low_;
  Vec3<double> origin_;
  Vec3<double> scale_{};
};

VTKM_LITE_HD inline double length_of(const Vec3<double>& v) { return std::sqrt(dot(v, v)); }

/// Whether the tetrahedra that join the mean of the nodes, the mean of a face and an edge of that
/// face fill the cell once. Then none is flat, and their solid angles add up to a sphere.
VTKM_LITE_HD inline bool is_star_shaped(const MeshView& mesh, const Cell& cell,
                                        const PolyhedronCorners& from_mean) {
  double half_angles = 0;
  for (int index = 0; index < face_count(mesh, cell); ++index) {
    const Face face = polyhedral_face(mesh, cell, index);
    const Vec3<double> c = from_mean.mean(face);
    const double lc = length_of(c);
    Vec3<double> a = from_mean.at(face, face.count - 1);
    double la = length_of(a);
    for (int k = 0; k < face.count && face.count > 2; ++k) {
      const Vec3<double> b = from_mean.at(face, k);
      const double lb = length_of(b);
      const double volume = absolute(dot(c, cross(a, b)));
      if (a != b && !(volume > 1e-9 * max_norm(b - a) * lc * greater(la, lb))) return false;
      half_angles +=
          std::atan2(volume, la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
      a = b;
      la = lb;
    }
  }
  constexpr double kTwoPi = 6.283185307179586;
  return absolute(half_angles - kTwoPi) < 1e-6;
}

/// The tetrahedron of a star-shaped cell that holds a point. Interpolation is linear in it.
template <class T>
struct Sector {
  int face;
  int end;             ///< Its edge runs from the corner before this one.
  Vec3<Vec3<T>> rows;  ///< The gradients of the weights of the face's mean and the edge's ends.
};

/// `offset` is the point's position relative to the mean of the nodes.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE Sector<T> sector_at(const MeshView& mesh, const Cell& cell,
                                                  const PolyhedronCorners& from_mean,
                                                  const Vec3<T>& offset) {
  Sector<T> best{0, 0, {}};
  auto best_weight = static_cast<T>(-kInfinity);
  VTKM_LITE_NO_UNROLL
  for (int index = 0, faces = face_count(mesh, cell); index < faces && best_weight < 0; ++index) {
    const Face face = polyhedral_face(mesh, cell, index);
    const Vec3<T> c = from_mean.mean<T>(face);
    const Vec3<T> sweep = cross(offset, c);
    Vec3<T> a = from_mean.at<T>(face, face.count - 1);
    for (int k = 0; k < face.count; ++k) {
      const Vec3<T> b = from_mean.at<T>(face, k);
      const Vec3<T> normal = cross(a, b);
      const T volume = dot(c, normal);
      const T scale = 1 / volume;
      const T least = lesser(lesser(dot(a, sweep) * scale, -dot(b, sweep) * scale),
                             dot(offset, normal) * scale);
      if (least > best_weight && absolute(volume) > 8 * std::numeric_limits<T>::epsilon() *
                                                        max_norm(c) * max_norm(a) * max_norm(b)) {
        best_weight = least;
        best = {index, k, {normal * scale, cross(b, c) * scale, cross(c, a) * scale}};
      }
      a = b;
    }
  }
  return best;
}

/// One face's part of the mean value coordinates of a point (Floater, Kos and Reimers 2005; Langer,
/// Belyaev and Seidel 2006, for faces of any shape). They are smooth in a cell of any shape.
///
/// The integral of the unit vectors towards the face is written as a combination of its corners,
/// by planar mean value coordinates in the plane normal to that integral. Over a closed surface the
/// integrals cancel, so the combinations reproduce the point.
class MeanValueFace {
 public:
  VTKM_LITE_HD VTKM_LITE_NOINLINE MeanValueFace(const PolyhedronCorners& from_point,
                                                const Face& face, bool flipped)
      : corners_(from_point), face_(face) {
    Vec3<double> integral{};
    for (int from = face.count - 1, to = 0; to < face.count; from = to++) {
      const Vec3<double> a = corners_.at(face, from);
      const Vec3<double> b = corners_.at(face, to);
      const Vec3<double> normal = cross(a, b);
      const double sine = length_of(normal);
      if (a != b && sine > 0) integral = integral + normal * (std::atan2(sine, dot(a, b)) / sine);
    }
    // A face that is seen edge on has no weight, and no direction but for rounding.
    const double size = length_of(integral);
    if (size < 0x1p-38) return;
    axis_ = integral * (1 / size);
    double height = 0;
    for (int k = 0; k < face.count; ++k)
      height += planar_weight(k) * dot(corners_.at(face, k), axis_);
    factor_ = (flipped ? -size : size) / height;
  }

  /// Not normalised.
  [[nodiscard]] VTKM_LITE_HD double weight(int corner) const {
    return factor_ == 0 ? 0 : factor_ * planar_weight(corner);
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE double planar_weight(int corner) const {
    const auto projected = [&](int k) {
      const Vec3<double> point = corners_.at(face_, k % face_.count);
      return point - axis_ * dot(point, axis_);
    };
    const auto half_tangent = [&](const Vec3<double>& a, const Vec3<double>& b) {
      const double lengths = length_of(a) * length_of(b);
      const double sine = dot(cross(a, b), axis_);
      return dot(a, b) < 0 ? (lengths - dot(a, b)) / sine : sine / (lengths + dot(a, b));
    };
    const Vec3<double> here = projected(corner);
    return (half_tangent(projected(corner + face_.count - 1), here) +
            half_tangent(here, projected(corner + 1))) /
           length_of(here);
  }

  const PolyhedronCorners& corners_;
  Face face_;
  Vec3<double> axis_{};
  double factor_ = 0;
};

/// Calls `take(point id, weight)` with the mean value coordinates. False, having called nothing, if
/// the cell has none, as when it has no volume.
template <class Take>
VTKM_LITE_HD bool for_each_mean_value(const MeshView& mesh, const Cell& cell,
                                      const Vec3<double>& parametric, Take&& take) {
  const auto& record = mesh.record<PolyhedronRecord>(cell.id);
  // The formulas divide by zero on the boundary, so the point is moved off any face or edge.
  const PolyhedronCorners corners(mesh, cell, record.box,
                                  parametric + Vec3<double>{0.62, 0.41, 0.87} * 0x1p-44);
  double total = 0;
  VTKM_LITE_NO_UNROLL
  for (int pass = 0; pass < 2; ++pass) {
    for (int index = 0; index < face_count(mesh, cell); ++index) {
      const Face face = face_of(mesh, cell, index);
      const MeanValueFace part(corners, face, (record.marks()[index] & kFlippedFace) != 0);
      for (int k = 0; k < face.count; ++k) {
        const double weight = part.weight(k);
        if (pass == 0) total += weight;
        if (pass == 1) take(face.point_id(cell, k), weight / total);
      }
    }
    if (!(absolute(total) > 0 && absolute(total) < kInfinity)) return false;
  }
  return true;
}

/// Calls `take(point id, weight)`. `T` is float, double, `Strict` or `Dual`.
template <class T, class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_polyhedral_weight(const MeshView& mesh,
                                                              const Cell& cell,
                                                              const Vec3<double>& parametric,
                                                              Take&& take) {
  using Real = Constant<T>;
  constexpr bool kSlopes = std::is_same_v<T, Dual>;
  const auto& record = mesh.record<PolyhedronRecord>(cell.id);
  // Round 0 gives the weights, and the others their derivatives, by central differences.
  bool done = false;
  VTKM_LITE_NO_UNROLL
  for (int round = 0; !record.is_star_shaped && round < (kSlopes ? 7 : 1); ++round) {
    constexpr double kStep = 0x1p-16;
    Vec3<double> side{};
    if (round > 0) side[(round - 1) / 2] = round % 2 == 0 ? 1 : -1;
    done = for_each_mean_value(mesh, cell, parametric + side * kStep,
                               [&](Id point, double weight) {
                                 if constexpr (kSlopes) {
                                   take(point, Dual(round == 0 ? weight : 0,
                                                    strict(side * (weight / (2 * kStep)))));
                                 } else {
                                   take(point, static_cast<T>(weight));
                                 }
                               }) ||
           done;
    if (!done) break;
  }
  if (done) return;

  const Vec3<Real> offset = vec_cast<Real>(parametric - record.mean);
  const Sector<Real> sector =
      sector_at(mesh, cell, PolyhedronCorners(mesh, cell, record.box, record.mean), offset);
  const auto weight = [&](const Vec3<Real>& row) -> T {
    if constexpr (kSlopes) {
      return {dot(row, offset), strict(row)};
    } else {
      return dot(row, offset);
    }
  };
  const Face face = polyhedral_face(mesh, cell, sector.face);
  const Vec3<T> w{weight(sector.rows.x), weight(sector.rows.y), weight(sector.rows.z)};
  const T of_node = (1 / static_cast<Real>(cell.count)) * (T(1.0F) - w.x - w.y - w.z);
  const T of_corner = (1 / static_cast<Real>(face.count)) * w.x;
  const int start = (sector.end == 0 ? face.count : sector.end) - 1;
  // One loop with a single call, because `take` is the user's code and is inlined at each.
  for (int k = -cell.count; k < face.count; ++k) {
    T share = k < 0 ? of_node : of_corner;
    if (k == start) share = share + w.y;
    if (k == sector.end) share = share + w.z;
    take(k < 0 ? cell.point_id(k + cell.count) : face.point_id(cell, k), share);
  }
}

}  // namespace vtkm_lite::locators_detail
