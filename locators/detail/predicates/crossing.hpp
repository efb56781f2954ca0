#pragma once

// Where a segment from the origin first touches a cell. The faces are projected along the segment,
// which reduces it to a point, and a crossing is a point of a face within the slack of that. Edges
// are tested on their own, so no segment slips between two faces.

#include "locators/detail/predicates/closest.hpp"

namespace vtkm_lite::locators_detail {

class CrossingSearch {
 public:
  /// `direction` leads from the cell's origin to the segment's end.
  VTKM_LITE_HD CrossingSearch(const LocalCell& cell, const Local& direction)
      : cell_(cell), along_(direction * (1.0 / squared(direction))) {
    right_ = unit(any_normal(direction));
    up_ = unit(cross(direction, right_));
    margin_ = cell.slack * root(squared(along_));
  }

  /// The result of `run`: how far along the segment the cell begins. Infinite for a miss.
  Strict fraction = kInfinity;
  Local parametric{};

  template <bool kCurved>
  VTKM_LITE_HD VTKM_LITE_NOINLINE void run() {
    const CellPoint start = closest_in_cell<kCurved>(cell_, 0);
    if (start.distance2 == 0.0) {
      fraction = 0.0;
      parametric = start.parametric;
      return;
    }
    if (!is_finite(along_)) return;
    for (int face = 0; face < face_count(cell_.mesh, cell_.cell); ++face) {
      const Surface surface(cell_, face);
      if (kCurved && is_curved(cell_.cell.type)) {
        cross_curved(surface);
      } else {
        cross_straight(surface);
      }
    }
  }

 private:
  static constexpr int kCandidates = 7;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Local projected(const Local& position) const {
    return {dot(position, right_), dot(position, up_), 0.0};
  }

  [[nodiscard]] VTKM_LITE_HD Patch projected(const Patch& patch) const {
    return {projected(patch.a), projected(patch.b), projected(patch.c), projected(patch.d)};
  }

  /// The points of a projected patch that may be crossings: 0 to 3 are on its edges, 4 is its
  /// closest point, and 5 and 6 are the two roots that a warped patch can have.
  VTKM_LITE_HD static PatchPoint candidate(const Patch& flat, int index) {
    if (index < 4) return closest_on_edge(flat, index);
    if (index == 4) return closest_on_patch(flat);
    Strict roots[2];
    intersect_line(flat, {0.0, 0.0, 1.0}, roots[0], roots[1]);
    return closest_across(flat, roots[index - 5]);
  }

  [[nodiscard]] VTKM_LITE_HD bool is_earlier(const Local& position) const {
    const Strict at = dot(position, along_);
    return at >= -margin_ && at <= 1.0 + margin_ && at < fraction;
  }

  VTKM_LITE_HD void take(const Local& position, const Local& place) {
    fraction = unit_clamped(dot(position, along_));
    parametric = place;
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void cross_straight(const Surface& surface) {
    for (int k = 0; k < surface.patch_count(); ++k) {
      const Patch patch = surface.patch(k);
      const Patch flat = projected(patch);
      if (is_beyond(flat, cell_.slack)) continue;
      for (int index = 0; index < kCandidates; ++index) {
        const PatchPoint found = candidate(flat, index);
        if (!(found.distance2 <= cell_.slack * cell_.slack)) continue;
        const Local position = patch.at(found.u, found.v);
        const bool on_outline = index == 0 || (index < 4 && !surface.is_fan());
        if (is_earlier(position) && (on_outline || !surface.is_outside_outline(position))) {
          take(position, surface.parametric(k, found, position));
        }
      }
    }
  }

  /// Divides the face until each piece is clear of the segment, or flat to within the slack. The
  /// nearer half comes first, so that a crossing rules out most of what lies behind it.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void cross_curved(const Surface& surface) {
    const CurvedCell curved(cell_);
    const Patch face = surface.parametric_patch();
    for (Bisection boxes;;) {
      const FacePiece piece = curved.piece(face, boxes);
      const auto& [a, b, c, d] = piece.flat;
      const Local seen = closest_on_flat(projected(piece.flat), piece.domain).position;
      const Strict doubt = curved.towards_query(piece.remainder, right_ * seen.x + up_ * seen.y);
      const Strict spread = curved.along(piece.remainder, along_);
      const Local ends{dot(a, along_), dot(b, along_), dot(c, along_)};
      const Strict first = lesser(-largest(ends * Strict(-1.0)), dot(d, along_)) - spread;
      const Strict last = greater(largest(ends), dot(d, along_)) + spread;
      const bool matters = root(squared(seen)) - doubt <= cell_.slack && last >= -margin_ &&
                           first <= 1.0 + margin_ && greater(first, Strict(0.0)) < fraction;
      // A segment that runs just off a flat face keeps a whole row of pieces in doubt. So what
      // counts as flat grows with the work done.
      const Strict work = boxes.visited / 512.0;
      const Strict error = curved.length(piece.remainder);
      if (matters && error > cell_.slack * (0.25 + work * work * work * work) &&
          boxes.can_split(piece.axis)) {
        boxes.split(piece.axis,
                    dot(piece.axis == 0 ? (b - a) + (c - d) : (d - a) + (c - b), along_) < 0.0);
        continue;
      }
      for (int half = 0; matters && half < 2; ++half) {
        cross_triangle(half_of(piece.flat, half), half_of(piece.domain, half), cell_.slack + doubt);
      }
      if (!boxes.skip()) return;
    }
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void cross_triangle(const Patch& triangle, const Patch& domain,
                                                      Strict reach) {
    const Patch flat = projected(triangle);
    for (int index = 0; index < 5; ++index) {
      const PatchPoint found = candidate(flat, index);
      const Local position = triangle.at(found.u, found.v);
      if (found.distance2 <= reach * reach && is_earlier(position))
        take(position, domain.at(found.u, found.v));
    }
  }

  const LocalCell& cell_;
  Local along_;  ///< Its dot product with a position is the fraction along the segment.
  Local right_{};
  Local up_{};
  Strict margin_{};
};

}  // namespace vtkm_lite::locators_detail
