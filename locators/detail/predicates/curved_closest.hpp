#pragma once

// The closest point of a curved cell. Newton's method only proposes points. A piece of the cell is
// given up only when a bound shows that it has no better one, and is otherwise divided.

#include "locators/detail/predicates/curved_filter.hpp"
#include "locators/detail/predicates/subdivision.hpp"

namespace vtkm_lite::locators_detail {

class CurvedClosest {
 public:
  /// A distance above `limit` may be overestimated.
  VTKM_LITE_HD CurvedClosest(const LocalCell& cell, Strict limit) : cell_(cell), limit_(limit) {}

  VTKM_LITE_HD VTKM_LITE_NOINLINE CellPoint run() {
    const LocalCell& local = cell_.local;
    const bool solid = cell_.record.dimension == 3;
    const CurvedFilter filter(cell_.record, CurvedShape::of(cell_.record), local.origin, 0);
    Vec3<float> guess = vec_cast<float>(plain(parametric_centre(local.cell.type)));
    bool outside = filter.is_clearly_outside() || filter.iterate(guess) == Containment::outside;
    if (!outside) outside = seek_query(strict(vec_cast<double>(guess)));
    if (outside && limit_ <= local.slack) return best_;
    for (int face = 0; face < face_count(local.mesh, local.cell) && !is_done(); ++face) {
      search_face(Surface(local, face).parametric_patch());
    }
    if (solid && !outside && !is_done()) search_interior();
    return best_;
  }

 private:
  [[nodiscard]] VTKM_LITE_HD bool is_done() const { return cell_.local.touches(best_); }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local confined(const Local& at) const {
    return confined_to(cell_.record, CurvedShape::of(cell_.record), at, true);
  }

  /// Newton's method for the query itself. It sets `best_` if it gets there within the cell. True
  /// if it gets there just outside, which proves the query beyond the slack.
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool seek_query(Local at) {
    const CurvedRecord& record = cell_.record;
    const Vec3<int> degrees = vec_cast<int>(record.degrees);
    // The filter's contraction holds this far outside (docs/exactness.md).
    const Strict overhang = 0x1p-7 / dot(degrees, degrees);
    bool may_leave = record.contracts;
    Local last = splat<Strict>(kInfinity);
    VTKM_LITE_NO_UNROLL
    for (int step = 0; step < 12; ++step) {
      const Strict beyond = max_norm(clamped_to_shape(at, record.simplex, record.dimension) - at);
      const bool leaves = may_leave && beyond > 0x1p-50 && beyond < overhang;
      if (!leaves) at = confined(at);
      if (at == last) break;
      last = at;
      const Tangents here = cell_.at(at);
      const CellPoint point{here.position, at, squared(here.position)};
      if (cell_.local.touches(point)) {
        if (!leaves) {
          best_ = point;
          break;
        }
        if (beyond > 4.0 * solution_error()) return true;
        may_leave = false;
        continue;
      }
      at = at - times(inverse_rows(here.along, record.dimension), here.position);
      if (!is_finite(at)) break;
      if (record.dimension < 3 && max_norm(at - last) < 0x1p-40) break;  // It is off the surface.
    }
    return false;
  }

  /// How far apart the parametric coordinates of two points within the slack of the query can be,
  /// summed over the axes of the frame.
  [[nodiscard]] VTKM_LITE_HD Strict solution_error() const {
    const Vec3<Local> rows = widened_rows(cell_.record);
    const Local reach = splat(3.0 * cell_.local.slack * cell_.record.scale);
    const Local moved = times({absolute(rows.x), absolute(rows.y), absolute(rows.z)}, reach);
    const auto& [x, y, z] = cell_.record.gain;
    return dot(strict(vec_cast<double>(x + y + z) + splat(1.0)), moved);
  }

  /// Gauss-Newton steps towards a local minimum on a face, damped where the face curves away.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void descend(const Patch& face, Local at) {
    CellPoint reached = nowhere();
    Local aim = at;
    Strict damping = 1.0;
    VTKM_LITE_NO_UNROLL
    for (int step = 0; step < 32; ++step) {
      const Tangents here = cell_.at(at);
      const Strict distance2 = squared(here.position);
      const bool improved = distance2 < reached.distance2;
      if (improved) {
        reached = {here.position, at, distance2};
        if (cell_.local.touches(reached)) break;
        aim = closest_on_flat(CurvedCell::linearised(here, at, face), face).parametric;
      } else {
        damping = damping * 0.5;
      }
      if (!(max_norm(aim - reached.parametric) * damping > (improved ? 0x1p-50 : 0x1p-28))) break;
      at = between(reached.parametric, aim, damping);
    }
    keep_nearer(best_, reached);
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void search_face(const Patch& face) {
    const Strict size = 1 / cell_.record.scale;
    const Strict noise = cell_.local.slack * 0.25;
    for (Bisection boxes; !is_done();) {
      const FacePiece piece = cell_.piece(face, boxes);
      const CellPoint flat = closest_on_flat(piece.flat, piece.domain);
      const Strict distance = root(flat.distance2);
      const Strict doubt = cell_.towards_query(piece.remainder, flat.position);
      // A piece must gain more than this to matter. It grows with the work done, which only tells
      // where much of the face is equally far, as from the centre of a sphere.
      const Strict work = boxes.visited / 64.0;
      const Strict gain =
          greater(noise, lesser(root(best_.distance2), size) * (1.0 + work * work) * 0x1p-34);
      const auto matters = [&] {
        return distance - doubt <= limit_ && distance - doubt < root(best_.distance2) - gain;
      };
      const Strict most = cell_.length(piece.remainder);
      const bool is_flat = most < gain * 0.5 || !boxes.can_split(piece.axis);
      if (matters() && (is_flat || distance + most < root(best_.distance2)))
        descend(face, flat.parametric);
      if (matters() && !is_flat) {
        const Patch& domain = piece.domain;
        const Local rise = piece.axis == 0 ? domain.b - domain.a : domain.d - domain.a;
        boxes.split(piece.axis, dot(flat.parametric - domain.at(0.5, 0.5), rise) > 0.0);
      } else if (!boxes.skip()) {
        return;
      }
    }
  }

  /// A piece of a solid: the hull of eight parametric corners.
  struct SolidPiece {
    Local corners[8];
    Local centre;
    Tangents here;
    Local remainder;
  };

  /// The simplex is the image of the unit cube under Duffy's map, which collapses some of its
  /// faces.
  [[nodiscard]] VTKM_LITE_HD Local collapsed(const Vec3<double>& in_cube) const {
    Local at = strict(in_cube);
    if (cell_.record.simplex == 3) at = {at.x * (1.0 - at.z), at.y * (1.0 - at.z), at.z};
    if (cell_.record.simplex > 0) at.x = at.x * (1.0 - Strict(in_cube.y));
    return at;
  }

  /// Whether the piece is wholly to one side of the plane through the query with this normal.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE bool is_beside(const SolidPiece& piece,
                                                               const Local& normal) const {
    const Strict at_centre = dot(piece.here.position, normal);
    const Local rates = times(piece.here.along, normal);
    const Strict doubt =
        cell_.along(piece.remainder, normal) + cell_.local.slack * max_norm(normal) * 0.5;
    int above = 0;
    int below = 0;
    for (const Local& corner : piece.corners) {
      const Strict height = at_centre + dot(rates, corner - piece.centre);
      above += height > doubt ? 1 : 0;
      below += height < -doubt ? 1 : 0;
    }
    return above == 8 || below == 8;
  }

  /// Looks for the query among the points that are clear of the faces.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void search_interior() {
    // A valid cell needs far fewer. One that is folded or has no volume could need any number.
    constexpr int kMostPieces = 1 << 15;
    const CurvedRecord& record = cell_.record;
    for (Bisection boxes; !is_done() && boxes.visited < kMostPieces;) {
      SolidPiece piece{};
      piece.centre = collapsed(boxes.low + boxes.width * 0.5);
      piece.here = cell_.at(piece.centre);
      Local reach{};
      Local longest{};  // Of the edges along each axis of the box.
      for (int k = 0; k < 8; ++k) {
        Vec3<double> corner = boxes.low;
        for (int axis = 0; axis < 3; ++axis)
          corner[axis] += (k >> axis & 1) != 0 ? boxes.width[axis] : 0;
        piece.corners[k] = collapsed(corner);
        reach = greater(reach, absolute(record.to_frame(piece.corners[k] - piece.centre)));
        for (int axis = 0; axis < 3; ++axis) {
          const Local edge = piece.corners[k] - piece.corners[k & ~(1 << axis)];
          longest[axis] = greater(longest[axis], max_norm(edge));
        }
      }
      piece.remainder = cell_.remainder(piece.centre, reach);
      for (int axis = 0; axis < 3; ++axis) {
        longest[axis] = longest[axis] * cell_.pinch(piece.centre, reach, axis, axis);
      }

      // The normals of the parametric planes, of the simplex's last face, and of the cell's frame.
      const auto& [a, b, c] = piece.here.along;
      const Vec3<Local> normals{cross(b, c), cross(c, a), cross(a, b)};
      const Vec3<Local> frame = widened_rows(record);
      bool beside =
          is_beside(piece, normals.x + normals.y + (record.simplex == 3 ? normals.z : Local{}));
      for (int axis = 0; axis < 3; ++axis) {
        beside = beside || is_beside(piece, normals[axis]) || is_beside(piece, frame[axis]);
      }
      const int axis = largest_axis(longest);
      const Local guess =
          piece.centre - times(normals, piece.here.position) * (1.0 / dot(a, normals.x));
      if (!beside && guess == clamped_to_shape(guess, record.simplex, 3)) seek_query(guess);
      if (!beside && boxes.can_split(axis) &&
          cell_.length(piece.remainder) > cell_.local.slack * 0.125) {
        boxes.split(axis, guess[axis] > piece.centre[axis]);
      } else if (!boxes.skip()) {
        return;
      }
    }
  }

  CurvedCell cell_;
  Strict limit_;
  CellPoint best_ = nowhere();
};

}  // namespace vtkm_lite::locators_detail
