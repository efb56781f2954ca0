#pragma once

// Where a segment next meets a face of a solid, and how far to look beyond it.

#include "locators/faces.hpp"
#include "vtkm_lite/filters/detail/flow/flow_fields.hpp"

namespace vtkm_lite::detail {

/// Six digits are off by up to 5e-6 of a number, so cells that touch may be this share of their
/// coordinates apart in a file.
inline constexpr double kSixDigitGap = 1e-5;

/// The distances that matter at the faces of one cell.
struct CellScale {
  Point centre;
  double size;
  double coordinate;  ///< The largest.

  VTKM_LITE_HD VTKM_LITE_NOINLINE static CellScale of(const FlowLayer& layer, const Cell& cell) {
    return of(cell.count, [&](int node) { return layer.point_at(cell.point_id(node)); });
  }

  template <class Nodes>
  VTKM_LITE_HD static VTKM_LITE_INLINE CellScale of(int count, const Nodes& node) {
    Box box = empty_box();
    Point sum{};
    for (int k = 0; k < count; ++k) {
      const Point point = node(k);
      box = merged(box, point);
      sum = sum + point;
    }
    return {sum * (1.0 / count), largest(box.high - box.low),
            greater(max_norm(box.low), max_norm(box.high))};
  }

  /// A distance from a face at which the side is beyond doubt: 2^11 times the locator's slack, and
  /// 16 rounding steps.
  [[nodiscard]] VTKM_LITE_HD double nudge() const {
    return greater(0x1p-36 * size, 0x1p-48 * coordinate);
  }

  /// The widest gap behind a face that is a fault of rounding, and not a wall. Both sides of a face
  /// that is normal to an axis were rounded alike, so there it need only allow for a piece in
  /// floats and, in a mesh of floats, reach past the locator's tolerance.
  [[nodiscard]] VTKM_LITE_HD double gap(const Point& normal, bool doubles) const {
    const int axes = (normal.x != 0 ? 1 : 0) + (normal.y != 0 ? 1 : 0) + (normal.z != 0 ? 1 : 0);
    const double share = axes > 1 ? kSixDigitGap : (doubles ? 0x1p-23 : 0x1p-20);
    return greater(2 * nudge(), lesser(share * coordinate, size / 256));
  }
};

struct SolidExit {
  double fraction;  ///< Along the segment. Infinite if there is none.
  Point normal;     ///< Of any length, and to either side.
  int face;
  double margin = 0;  ///< From the face's nearest edge, as a share of the face.
};

/// Keeps in `first` the first crossing, from the fraction `after` on, of the line t `move` with the
/// patch a + u b + v c + u v d, which is a triangle or a bilinear quadrilateral.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline void cross_patch(const Point& a, const Point& b,
                                                        const Point& c, const Point& d,
                                                        bool triangle, const Point& move,
                                                        double after, SolidExit& first) {
  // Generous, since a false crossing costs only a search.
  constexpr double kEdgeSlack = 1e-9;
  // Seen along the line, a + u b and c + u d are parallel at a crossing: a quadratic in u.
  const Point seen_a = cross(move, a);
  const Point seen_b = cross(move, b);
  const double square = dot(seen_b, d);
  const double linear = dot(seen_a, d) + dot(seen_b, c);
  const double constant = dot(seen_a, c);
  const double root = std::sqrt(linear * linear - 4 * square * constant);
  const double half = -(linear + (linear < 0 ? -root : root)) / 2;
  for (int k = 0; k < 2; ++k) {
    const double u = k == 0 ? constant / half : half / square;
    if (!(absolute(u - 0.5) <= 0.5 + kEdgeSlack)) continue;
    const Point along = c + d * u;
    const Point seen = cross(move, along);
    const double v = -dot(seen_a + seen_b * u, seen) / dot(seen, seen);
    if (!(v >= -kEdgeSlack && v + (triangle ? u : 0) <= 1 + kEdgeSlack)) continue;
    const Point normal = cross(b + d * v, along);
    const double fraction = dot(a + b * u + along * v, move) / dot(move, move);
    const bool parallel = absolute(dot(normal, move)) <= 0x1p-44 * norm(normal) * norm(move);
    if (!parallel && fraction >= after && fraction < first.fraction) {
      const double margin = lesser(lesser(u, 1 - u), lesser(v, 1 - v - (triangle ? u : 0)));
      first = {fraction, normal, first.face, margin};
    }
  }
}

/// The first crossing of a face of a linear solid by `from` + t `move`, with t from `after` on.
/// Faces have the shapes of docs/locators.md, and `corner_of(face, k)` gives their points.
template <class Corners>
VTKM_LITE_HD VTKM_LITE_INLINE SolidExit first_face(const MeshView& mesh, const Cell& cell,
                                                   const Corners& corner_of, const Point& from,
                                                   const Point& move, double after) {
  SolidExit first{kInfinity, {}, -1};
  for (int index = 0, faces = face_count(mesh, cell); index < faces; ++index) {
    const Face face = face_of(mesh, cell, index);
    const auto corner = [&](int k) { return corner_of(face, k) - from; };
    const double known = first.fraction;
    if (face.count == 3 || face.count == 4) {
      const Point a = corner(0);
      const Point b = corner(1) - a;
      const Point c = corner(face.count - 1) - a;
      const Point d = face.count == 4 ? (corner(2) - a) - b - c : Point{};
      cross_patch(a, b, c, d, face.count == 3, move, after, first);
    } else if (face.count > 4) {
      Point mean{};
      for (int k = 0; k < face.count; ++k) mean = mean + corner(k) * (1.0 / face.count);
      for (int k = 0; k < face.count; ++k) {
        cross_patch(mean, corner(k) - mean, corner((k + 1) % face.count) - mean, {}, true, move,
                    after, first);
      }
    }
    if (first.fraction < known) first.face = index;
  }
  return first;
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline SolidExit first_face(const FlowLayer& layer,
                                                            const Cell& cell, const Point& from,
                                                            const Point& move, double after) {
  const auto corner = [&](const Face& face, int k) {
    return layer.point_at(face.point_id(cell, k));
  };
  return first_face(layer.mesh(), cell, corner, from, move, after);
}

/// Whether `other` has all the corners of a face of `cell`.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline bool shares_face(const MeshView& mesh, const Cell& cell,
                                                        int index, const Cell& other) {
  const Face face = face_of(mesh, cell, index);
  for (int k = 0; k < face.count; ++k) {
    int node = 0;
    while (node < other.count && other.point_id(node) != face.point_id(cell, k)) ++node;
    if (node == other.count) return false;
  }
  return face.count > 2;
}

}  // namespace vtkm_lite::detail
