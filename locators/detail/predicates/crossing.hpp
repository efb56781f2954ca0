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
    Local other{};
    other[(largest_axis(absolute(direction)) + 1) % 3] = 1.0;
    right_ = unit(cross(direction, other));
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
  static constexpr int kTiles = 4;  ///< Along each side of a curved face.

  VTKM_LITE_HD static Local unit(const Local& v) { return v * (1.0 / root(squared(v))); }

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

  /// Newton's method on the true face, and on its edges, from each tile that is near the axis.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void cross_curved(const Surface& surface) {
    const Strict bulge = root(squared(strict(bulge_of(cell_.mesh, cell_.cell))));
    const Patch chord = projected(surface.patch(0));
    const Patch domain = surface.parametric_patch();
    const int rows = surface.face.count > 2 ? kTiles : 1;
    for (int tile = 0; tile < kTiles * rows; ++tile) {
      const int column = tile % kTiles;
      const int row = tile / kTiles;
      const Strict u[] = {Strict(column) / kTiles, Strict(column + 1) / kTiles};
      const Strict v[] = {Strict(row) / kTiles, Strict(row + 1) / kTiles};
      const Patch part{chord.at(u[0], v[0]), chord.at(u[1], v[0]), chord.at(u[1], v[1]),
                       chord.at(u[0], v[1])};
      if (is_beyond(part, bulge + cell_.slack)) continue;
      const Strict mid_u = 0.5 * (u[0] + u[1]);
      const Strict mid_v = 0.5 * (v[0] + v[1]);
      if (rows > 1)
        refine_crossing(domain.at(mid_u, mid_v), {domain.b - domain.a, domain.d - domain.a, {}}, 2);
      if (row == 0) refine_crossing(domain.at(mid_u, 0.0), {domain.b - domain.a, {}, {}}, 1);
      if (rows == 1) continue;
      if (row == kTiles - 1)
        refine_crossing(domain.at(mid_u, 1.0), {domain.c - domain.d, {}, {}}, 1);
      if (column == 0) refine_crossing(domain.at(0.0, mid_v), {domain.d - domain.a, {}, {}}, 1);
      if (column == kTiles - 1)
        refine_crossing(domain.at(1.0, mid_v), {domain.c - domain.b, {}, {}}, 1);
    }
  }

  /// Newton's method from `at` along `count` parametric `directions`. Records the crossing, if any.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void refine_crossing(Local at, const Vec3<Local>& directions,
                                                       int count) {
    VTKM_LITE_NO_UNROLL
    for (int step = 0; step < 16; ++step) {
      const Tangents here = tangents_at(cell_, at);
      const Local miss = projected(here.position);
      if (squared(miss) <= cell_.slack * cell_.slack) {
        if (is_earlier(here.position)) take(here.position, at);
        return;
      }
      const Vec3<Local> rows = inverse_rows(
          {projected(here.towards(directions.x)), projected(here.towards(directions.y)), {}},
          count);
      const Local move = directions.x * dot(rows.x, miss) + directions.y * dot(rows.y, miss);
      const Local next = clamped_to_cell(cell_.cell.type, at - move);
      if (!is_finite(move) || next == at) return;
      at = next;
    }
  }

  const LocalCell& cell_;
  Local along_;  ///< Its dot product with a position is the fraction along the segment.
  Local right_{};
  Local up_{};
  Strict margin_{};
};

}  // namespace vtkm_lite::locators_detail
