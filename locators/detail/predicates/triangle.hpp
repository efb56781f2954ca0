#pragma once

// Distances and crossings for triangles, which most surfaces are made of. These tests are small
// enough to inline in a search, and the general ones serve whatever they leave in doubt.
// docs/exactness.md derives the bounds.

#include "locators/detail/elements/strict.hpp"
#include "locators/detail/platform.hpp"
#include "locators/mesh_view.hpp"
#include "locators/results.hpp"

namespace vtkm_lite::locators_detail {

/// The point ids of a triangle or a quad of an unstructured mesh.
template <int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE const Id* stored_corners(const MeshView& mesh, Id cell) {
  return mesh.connectivity + (mesh.offsets == nullptr ? cell * kCount : mesh.offsets[cell]);
}

/// Bounds on a distance, in a `DistanceFilter`'s units. Either may be NaN, which says nothing.
struct DistanceBounds {
  float lower;
  float upper;
};

/// Bounds in float the distance to a triangle or a quad. The lower bound is that of a plane with
/// all corners behind it, and the upper is that of a point of the cell. Any plane and any point
/// give valid bounds, so rounding in their choice can only make the bounds wider.
class DistanceFilter {
 public:
  /// `scale` is a power of two that brings the mesh's size near one.
  VTKM_LITE_HD VTKM_LITE_INLINE DistanceFilter(const Vec3<double>& query, double scale)
      : query_(query), scale_(scale) {
    if (!(max_norm(query) < 0x1p126 && scale > 0x1p-100 && scale < 0x1p100)) return;
    rounded_ = vec_cast<float>(query);
    rest_ = vec_cast<float>(query - vec_cast<double>(rounded_));
    float_scale_ = static_cast<float>(scale);
  }

  /// A distance in the bounds' units, rounded up. Its square is finite.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE float reach(double distance) const {
    return static_cast<float>(lesser(0x1p63, distance * scale_ * (1 + 0x1p-20) + 0x1p-60));
  }

  template <int kCount>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE DistanceBounds bounds(const MeshView& mesh,
                                                                    const Id* ids) const {
    Vec3<float> corners[kCount];
    float size = 0;
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      corners[k] = mesh.doubles
                       ? vec_cast<float>((mesh.stored_point<double>(ids[k]) - query_) * scale_)
                       : ((mesh.stored_point<float>(ids[k]) - rounded_) - rest_) * float_scale_;
      size = greater(size, max_norm(corners[k]));
    }
    if (!(size < 0x1p28F)) return {0, kEndless};

    const Vec3<float> normal =
        cross(corners[2] - corners[0], corners[kCount == 3 ? 0 : 3] - corners[1]);
    Vec3<float> nearest = corners[0];
    float nearest2 = kEndless;
    float areas[kCount];  // Of each edge and the query's projection. All are positive within.
    float least_area = kEndless;
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      const Vec3<float> edge = corners[(k + 1) % kCount] - corners[k];
      const float along =
          clamped(rough_quotient(-dot(corners[k], edge), dot(edge, edge)), 0.0F, 1.0F);
      const Vec3<float> point = corners[k] + edge * along;
      nearest = choose_point(dot(point, point) < nearest2, point, nearest);
      nearest2 = lesser(nearest2, dot(point, point));
      areas[k] = dot(cross(corners[k], edge), normal);
      least_area = lesser(least_area, areas[k]);
    }
    if (least_area > 0x1p-120F) {
      nearest = normal * std::copysign(1.0F, dot(normal, corners[0]));
      if constexpr (kCount == 3) {
        const float share = 1 / (areas[0] + areas[1] + areas[2]);
        const Vec3<float> point = corners[0] * (areas[1] * share) +
                                  corners[1] * (areas[2] * share) + corners[2] * (areas[0] * share);
        nearest2 = dot(point, point);
      }
    }
    float height = dot(corners[0], nearest);
    VTKM_LITE_UNROLL
    for (int k = 1; k < kCount; ++k) height = lesser(height, dot(corners[k], nearest));
    const float error = 0x1p-19F * size + 0x1p-45F;
    return {height / std::sqrt(dot(nearest, nearest) + 0x1p-120F) - error,
            std::sqrt(nearest2) + error};
  }

 private:
  static constexpr float kEndless = std::numeric_limits<float>::infinity();

  Vec3<double> query_;
  double scale_;
  /// For a mesh of floats: the query as the sum of two floats, and the scale. That is infinite if
  /// floats cannot serve.
  Vec3<float> rounded_{};
  Vec3<float> rest_{};
  float float_scale_ = kEndless;
};

/// A triangle's corners, relative to a query.
struct LocalTriangle {
  Local a;
  Local b;
  Local c;

  VTKM_LITE_HD static VTKM_LITE_INLINE LocalTriangle read(const MeshView& mesh, const Id* ids,
                                                          const Vec3<double>& query) {
    const auto corner = [&](int k) {
      return strict((mesh.doubles ? mesh.stored_point<double>(ids[k])
                                  : vec_cast<double>(mesh.stored_point<float>(ids[k]))) -
                    query);
    };
    return {corner(0), corner(1), corner(2)};
  }

  /// The largest coordinate.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double size() const {
    return greater(greater(max_norm(plain(a)), max_norm(plain(b))), max_norm(plain(c)));
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Local at(Strict r, Strict s) const {
    return a * ((1.0 - r) - s) + b * r + c * s;
  }
};

/// A point of a triangle by its parametric coordinates, and how far it is from the query.
struct TrianglePoint {
  double r;
  double s;
  double distance;
};

/// The distance is zero within the slack. Every candidate is a point of the triangle, so rounding
/// in a sliver can overstate the distance a little, but never understate it.
VTKM_LITE_HD VTKM_LITE_INLINE TrianglePoint closest_point(const LocalTriangle& triangle) {
  const auto& [a, b, c] = triangle;
  const Local base = b - a;
  const Local side = c - a;
  const Strict inverse = 1.0 / squared(base);
  // A second Gram-Schmidt pass keeps the height accurate in a sliver.
  Local height = side - base * (dot(side, base) * inverse);
  height = height - base * (dot(height, base) * inverse);
  const Strict s = unit_clamped(-dot(a, height) / dot(side, height));
  const Strict r = clamped((-dot(a + side * s, base) * inverse).value, 0.0, 1 - s.value);
  TrianglePoint best{r.value, s.value, squared(triangle.at(r, s)).value};
  if (!(r > 0.0 && s > 0.0 && r < 1.0 - s)) {
    const auto consider = [&](Strict along_base, Strict along_side) {
      const double distance2 = squared(triangle.at(along_base, along_side)).value;
      if (distance2 <= best.distance) best = {along_base.value, along_side.value, distance2};
    };
    const Local far_edge = c - b;
    const Strict along_far = unit_clamped(-dot(b, far_edge) / squared(far_edge));
    consider(unit_clamped(-dot(a, base) * inverse), 0.0);
    consider(0.0, unit_clamped(-dot(a, side) / squared(side)));
    consider(1.0 - along_far, along_far);
  }
  best.distance = std::sqrt(best.distance);
  if (best.distance <= kSlack * triangle.size()) best.distance = 0;
  return best;
}

VTKM_LITE_HD VTKM_LITE_INLINE ClosestCell closest_cell(Id cell, const LocalTriangle& triangle,
                                                       const TrianglePoint& at,
                                                       const Vec3<double>& query) {
  const Vec3<double> offset = at.distance == 0 ? Vec3<double>{} : plain(triangle.at(at.r, at.s));
  return {cell, at.distance, query + offset, {at.r, at.s, 0}};
}

/// Where a segment crosses a triangle.
struct TriangleCrossing {
  /// The fraction of one that is in doubt: near an edge, near an end, or nearly in the plane.
  static constexpr double kUnsure = -1;

  double fraction;  ///< Infinite for a miss.
  double r;
  double s;
};

/// A segment from the origin, as the shear that maps it to the unit interval of the z axis.
struct SegmentShear {
  int axis;  ///< The one that becomes z.
  Local slopes;

  VTKM_LITE_HD static VTKM_LITE_INLINE SegmentShear of(const Vec3<double>& direction) {
    SegmentShear shear{largest_axis(absolute(direction)), {}};
    const Local turned = with_last_axis(shear.axis, strict(direction));
    const Strict inverse = 1.0 / turned.z;
    shear.slopes = {turned.x * inverse, turned.y * inverse, inverse};
    return shear;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Local operator()(const Local& point) const {
    const Local v = with_last_axis(axis, point);
    return {v.x - slopes.x * v.z, v.y - slopes.y * v.z, v.z * slopes.z};
  }

  /// The margins exceed the slack, so where this is sure, the general test would agree.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE TriangleCrossing
  cross(const LocalTriangle& triangle) const {
    constexpr TriangleCrossing kMiss{kInfinity, 0, 0};
    constexpr TriangleCrossing kDoubt{TriangleCrossing::kUnsure, 0, 0};
    const Local a = (*this)(triangle.a);
    const Local b = (*this)(triangle.b);
    const Local c = (*this)(triangle.c);
    const Vec3<double> areas =
        plain({b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x});
    const double width =
        greater(max_norm(plain({a.x, b.x, c.x})), max_norm(plain({a.y, b.y, c.y})));
    const double margin = 32 * kSlack * triangle.size();
    const double error = margin * greater(width, margin);
    if (!(error > 1e-250 && error < 1e250 && absolute(slopes.z) < 1e250)) return kDoubt;
    const double most = largest(areas);
    const double least = -largest(areas * -1.0);
    if (least < -error && most > error) return kMiss;
    const Strict sum = Strict(areas.x) + areas.y + areas.z;
    if (!(least > error || most < -error) || absolute(sum) < 0x1p-20 * width * width) return kDoubt;

    const Strict inverse = 1.0 / sum;
    const Strict r = inverse * areas.y;
    const Strict s = inverse * areas.z;
    const Strict fraction = a.z + r * (b.z - a.z) + s * (c.z - a.z);
    const Strict doubt =
        absolute(inverse * (4 * error)) * (absolute(b.z - a.z) + absolute(c.z - a.z)) +
        absolute(slopes.z * margin);
    if (fraction < -doubt || fraction > 1.0 + doubt) return kMiss;
    if (!(fraction > doubt && fraction < 1.0 - doubt)) return kDoubt;
    return {fraction.value, r.value, s.value};
  }
};

VTKM_LITE_HD VTKM_LITE_INLINE Crossing crossing_at(Id cell, const TriangleCrossing& at,
                                                   const Vec3<double>& from,
                                                   const Vec3<double>& direction) {
  return {
      cell, at.fraction, from + plain(strict(direction) * Strict(at.fraction)), {at.r, at.s, 0}};
}

}  // namespace vtkm_lite::locators_detail
