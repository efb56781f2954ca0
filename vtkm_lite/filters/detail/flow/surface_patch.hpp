#pragma once

// The smooth parts of surface cells, in their parametric coordinates: a whole triangle or
// quadrilateral, straight or curved, or one triangle of a strip or of a polygon's fan.

#include "vtkm_lite/filters/detail/flow/flow_fields.hpp"

namespace vtkm_lite::detail {

/// A place on a patch, relative to the patch's origin, and its derivatives.
struct SurfaceFrame {
  Point offset;
  Point du;
  Point dv;

  [[nodiscard]] VTKM_LITE_HD Point normal() const { return normalized(cross(du, dv)); }
  [[nodiscard]] VTKM_LITE_HD Point towards(const Point& change) const {
    return du * change.x + dv * change.y;
  }

  /// The change of coordinates that moves by the tangential part of `move`.
  [[nodiscard]] VTKM_LITE_HD Point change_for(const Point& move) const {
    const Point n = cross(du, dv);
    const Point turned = cross(n, move) * (1 / dot(n, n));
    return {dot(turned, dv), -dot(turned, du), 0};
  }

  [[nodiscard]] VTKM_LITE_HD Point tangential(const Point& v) const {
    const Point n = cross(du, dv);
    return v - n * (dot(n, v) / dot(n, n));
  }
};

/// Coordinates are those of a `Hit`, whose `z` is the number of the part.
class SurfacePatch {
 public:
  VTKM_LITE_HD static int parts_of(const Cell& cell) {
    if (cell.type == CellType::triangle_strip) return cell.count - 2;
    return cell.type == CellType::polygon ? cell.count : 1;
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE SurfacePatch(const FlowLayer& layer, const Cell& cell,
                                               double part)
      : layer_(layer), cell_(cell.id), part_(part), origin_(layer.point_at(cell.point_id(0))) {
    const CellType linear = shape_of(cell.type).linear;
    edges_ = linear == CellType::quad ? 4 : 3;
    curved_ = linear != cell.type;
    const auto place = [&](int k) {
      return cell.type == CellType::triangle_strip || cell.type == CellType::polygon
                 ? layer.offset_of({cell_, corner(k)}, origin_)
                 : layer.point_at(cell.point_id(k)) - origin_;
    };
    flat_.offset = place(0);
    flat_.du = place(1) - flat_.offset;
    flat_.dv = place(edges_ - 1) - flat_.offset;
    if (edges_ == 4) twist_ = place(2) - flat_.du - flat_.dv;
  }

  [[nodiscard]] VTKM_LITE_HD const Point& origin() const { return origin_; }
  [[nodiscard]] VTKM_LITE_HD int edges() const { return edges_; }
  [[nodiscard]] VTKM_LITE_HD bool is_curved() const { return curved_; }
  [[nodiscard]] VTKM_LITE_HD bool is_affine() const { return !curved_ && twist_ == Point{}; }
  [[nodiscard]] VTKM_LITE_HD double size() const {
    return greater(max_norm(flat_.du), max_norm(flat_.dv));
  }

  /// Corners run anticlockwise, and edge k goes from corner k to the next.
  [[nodiscard]] VTKM_LITE_HD Point corner(int k) const {
    k %= edges_;
    return {k == 1 || (k == 2 && edges_ == 4) ? 1.0 : 0.0, k >= 2 ? 1.0 : 0.0, part_};
  }

  [[nodiscard]] VTKM_LITE_HD Point edge(int k) const { return corner(k + 1) - corner(k); }
  [[nodiscard]] VTKM_LITE_HD Point on_edge(int k, double share) const {
    return corner(k) + edge(k) * share;
  }

  /// How far inside an edge the coordinates are.
  [[nodiscard]] VTKM_LITE_HD double depth(int k, const Point& at) const {
    return cross(edge(k), at - corner(k)).z;
  }

  [[nodiscard]] VTKM_LITE_HD Point confined(const Point& at) const {
    const double u = clamped(at.x, 0.0, 1.0);
    return {u, clamped(at.y, 0.0, edges_ == 3 ? 1 - u : 1.0), part_};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE SurfaceFrame frame(const Point& at) const {
    if (!curved_) {
      const Point dv = flat_.dv + twist_ * at.x;
      return {flat_.offset + flat_.du * at.x + dv * at.y, flat_.du + twist_ * at.y, dv};
    }
    // Central differences, whose error and rounding are both near 1e-11 at this spacing.
    constexpr double kSpacing = 0x1p-17;
    const auto place = [&](double u, double v) {
      return layer_.offset_of({cell_, at + Point{u, v, 0}}, origin_);
    };
    return {place(0, 0), (place(kSpacing, 0) - place(-kSpacing, 0)) * (0.5 / kSpacing),
            (place(0, kSpacing) - place(0, -kSpacing)) * (0.5 / kSpacing)};
  }

  /// The share of an edge at which it is nearest to a point.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE double nearest_on_edge(int k,
                                                                       const Point& point) const {
    double share = 0.5;
    for (int round = 0; round < (curved_ ? 6 : 1); ++round) {
      const SurfaceFrame here = frame(on_edge(k, share));
      const Point along = here.towards(edge(k));
      share =
          clamped(share + dot(point - origin_ - here.offset, along) / dot(along, along), 0.0, 1.0);
    }
    return share;
  }

  /// The coordinates of a point that is on the patch or nearly so.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Point coordinates_of(const Point& point) const {
    Point at{0.375, 0.375, part_};
    for (int round = 0; round < (is_affine() ? 1 : 8); ++round) {
      const SurfaceFrame here = frame(at);
      at = confined(at + here.change_for(point - origin_ - here.offset));
    }
    return at;
  }

 private:
  const FlowLayer& layer_;
  Id cell_;
  double part_;
  Point origin_;
  int edges_;
  bool curved_;
  SurfaceFrame flat_{};  ///< At the first corner, of the patch that the corners make.
  Point twist_{};
};

/// Calls `take(cell, patch)` for each patch of the surface cells whose boxes are within `reach` of
/// a point.
template <class Take>
VTKM_LITE_HD void for_each_patch_near(const FlowLayer& layer, const Point& point, double reach,
                                      Take&& take) {
  layer.cells.overlapping(box_around(point, reach), [&](Id id) {
    if (shape_of(layer.mesh().type(id)).dimension != 2) return;
    const Cell cell = layer.mesh().cell(id);
    for (int part = 0; part < SurfacePatch::parts_of(cell); ++part) {
      take(id, SurfacePatch(layer, cell, part));
    }
  });
}

}  // namespace vtkm_lite::detail
