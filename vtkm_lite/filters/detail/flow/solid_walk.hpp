#pragma once

// A walk along a straight segment through solids. It finds where the segment next meets a face of
// its cell, and searches for a cell just beyond. If there is none, or a baffle lies between, that
// is a wall. It also serves a mesh of lines.

#include "vtkm_lite/filters/detail/flow/cell_exit.hpp"
#include "vtkm_lite/filters/detail/flow/surface_patch.hpp"
#include "vtkm_lite/filters/detail/flow/walk.hpp"

namespace vtkm_lite::detail {

class SolidWalker {
 public:
  /// `destination` is set to the piece on which the walk must go on, if that is another.
  VTKM_LITE_HD SolidWalker(const Flow& flow, const OtherPieces& others, WalkState& walk,
                           int& destination)
      : flow_(flow),
        layer_(flow.earlier),
        others_(others),
        walk_(walk),
        destination_(destination) {}

  /// Passes one cell, or tries one probe.
  VTKM_LITE_HD WalkResult advance() { return walk_.probing ? probe() : traverse(); }

 private:
  using Kind = WalkResult::Kind;
  static constexpr int kMostHops = 1 << 20;

  [[nodiscard]] VTKM_LITE_HD Point point_at(double fraction) const {
    return walk_.from + walk_.move * fraction;
  }

  /// Where another piece is near, a point that is only within the tolerance of this one may be
  /// truly in that.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> find(const Point& point) const {
    const bool is_own = others_.own_piece == walk_.piece;
    const Hit<double> hit = layer_.find(point, is_own ? walk_.at.cell : -1);
    if (!hit || !is_own || walk_.lenient || others_.next_holder(point, -1, walk_.piece) < 0) {
      return hit;
    }
    const double nudge = CellScale::of(layer_, layer_.mesh().cell(hit.cell)).nudge();
    return max_norm(layer_.offset_of(hit, point)) > nudge / 4 ? no_hit<double>() : hit;
  }

  /// Whether a face that two cells share can be passed without a closer look.
  [[nodiscard]] VTKM_LITE_HD bool shared_faces_are_open() const {
    return !flow_.has_baffles && (!layer_.velocity.on_cells || walk_.stops == Stops::at_none);
  }

  VTKM_LITE_HD WalkResult arrive(const Hit<double>& hit) const {
    WalkResult result{Kind::arrived, 1, point_at(1), hit};
    if (!flow_.slope_at(hit, result.point, walk_.time_at(1), result.slope)) return {Kind::lost};
    return result;
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE WalkResult traverse() {
    WalkState& w = walk_;
    if (!w.knows_target) w.target = find(point_at(1));
    w.knows_target = true;
    const Cell cell = layer_.mesh().cell(w.at.cell);
    const bool is_here = w.target.cell == cell.id;
    // Only a polyhedron can be so concave that a segment between two of its points leaves it.
    if (is_here && cell.type != CellType::polyhedron) return arrive(w.target);
    if (w.fraction >= 1 || point_at(1) == w.from) return arrive(is_here ? w.target : w.at);
    if (++w.hops > kMostHops || !is_finite(w.move)) return {Kind::lost};

    const CellScale scale = CellScale::of(layer_, cell);
    const double slack = scale.nudge() / norm(w.move) / 2;
    const bool curved = shape_of(cell.type).linear != cell.type;
    SolidExit exit{kInfinity, w.move, -1};
    if (!curved && layer_.dimension == 3) {
      exit = first_face(layer_, cell, w.from, w.move, w.fraction - slack);
    }
    if (is_here && exit.fraction >= 1 - slack) return arrive(w.target);
    if (exit.fraction > 1 + slack) {
      if (bisect(cell, curved, slack, exit)) return {Kind::pending};
    } else if (w.target && !is_here && shared_faces_are_open() &&
               shares_face(layer_.mesh(), cell, exit.face, layer_.mesh().cell(w.target.cell))) {
      w.at = w.target;
      w.fraction = greater(w.fraction, exit.fraction) + 2 * slack;
      return {Kind::pending};
    }

    w.fraction = clamped(exit.fraction, w.fraction, 1.0);
    w.crossing = point_at(w.fraction);
    w.normal = normalized(dot(exit.normal, w.move) < 0 ? exit.normal * -1.0 : exit.normal);
    w.centre = scale.centre;
    w.size = scale.size;
    w.nudge = scale.nudge();
    w.gap = scale.gap(exit.face < 0 ? splat(1.0) : w.normal, layer_.mesh().doubles);
    if (flow_.has_baffles && meets_baffle()) return blocked();
    w.slope_before = w.first_slope;
    if (layer_.velocity.on_cells && w.stops == Stops::at_jumps) {
      flow_.slope_at(w.at, w.crossing, w.time_at(w.fraction), w.slope_before);
    }
    w.probes_gap = false;
    w.start_probe(point_at(probe_fraction()));
    return {Kind::pending};
  }

  /// Finds the exit with searches alone, from a curved cell or where rounding hides the face.
  /// Returns true if it has gone on to a curved cell's neighbour instead.
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool bisect(const Cell& cell, bool curved, double slack,
                                              SolidExit& exit) {
    const MeshView& mesh = layer_.mesh();
    double inside = walk_.fraction;
    double outside = 1;
    Hit<double> beyond = walk_.target;
    // Most curved cells have straight faces, so the first two searches are about that of the
    // corners.
    SolidExit guess{kInfinity, {}, -1};
    if (curved && layer_.dimension == 3) {
      guess = first_face(layer_, cell, walk_.from, walk_.move, inside - slack);
    }
    for (int round = 0; round < 64 && outside - inside > slack; ++round) {
      if (curved && beyond && shared_faces_are_open()) {
        for (int face = 0; face < face_count(mesh, cell); ++face) {
          if (!shares_face(mesh, cell, face, mesh.cell(beyond.cell))) continue;
          walk_.at = beyond;
          walk_.fraction = outside;
          return true;
        }
      }
      double middle = guess.fraction + (round == 0 ? -0.4 : 0.4) * slack;
      if (round > 1 || !(middle > inside && middle < outside)) middle = (inside + outside) / 2;
      const Hit<double> hit = find(point_at(middle));
      (hit.cell == cell.id ? inside : outside) = middle;
      if (hit.cell != cell.id) beyond = hit;
    }
    exit = {inside, guess.face < 0 ? walk_.move : guess.normal, -1};
    return false;
  }

  /// A segment that grazes the face goes only so far to get beyond it.
  [[nodiscard]] VTKM_LITE_HD double probe_fraction() const {
    const WalkState& w = walk_;
    const double across = greater(dot(w.normal, w.move), norm(w.move) / 64);
    return w.fraction + greater((w.probes_gap ? w.gap : w.nudge) / across, 0x1p-51 * w.fraction);
  }

  /// Whether the segment passes through a surface cell at the crossing, away from its own cell.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE bool meets_baffle() const {
    const WalkState& w = walk_;
    const Point heading = normalized(w.move);
    bool met = false;
    for_each_patch_near(layer_, w.crossing, w.gap, [&](Id, const SurfacePatch& patch) {
      const SurfaceFrame nearest = patch.frame(patch.coordinates_of(w.crossing));
      const Point apart = (patch.origin() - w.crossing) + nearest.offset;
      const Point normal = nearest.normal();
      const double slope = dot(normal, heading);
      // It may also meet the baffle at an edge of the cell, through another face. A particle that
      // runs along a wall's patch does not meet that.
      const bool crosses =
          absolute(dot(normal, w.normal)) > 0.999 ||
          (absolute(slope) > 0x1p-10 && absolute(dot(normal, apart)) <= absolute(slope) * w.gap);
      met = met ||
            (norm(apart) <= w.gap && crosses && slope * dot(normal, w.crossing - w.centre) > 0);
    });
    return met;
  }

  [[nodiscard]] VTKM_LITE_HD WalkResult blocked() const {
    destination_ = walk_.piece;
    return {Kind::blocked, walk_.fraction, walk_.crossing, walk_.at};
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE WalkResult probe() {
    WalkState& w = walk_;
    const bool is_own = others_.own_piece == w.piece;
    double fraction = probe_fraction();
    const bool at_target = fraction >= 1 && w.knows_target && w.target;
    if (at_target) fraction = 1;
    const Hit<double> hit = at_target ? w.target : find(w.probe);
    if (!hit && !others_.tree.empty()) {
      const bool was_lenient = w.lenient;
      const int next = w.next_piece(others_);
      if (next >= 0) destination_ = next;
      if (next >= 0 || w.lenient != was_lenient) return {Kind::pending};
    }
    if (hit && (!is_own || hit.cell != w.at.cell)) return enter(hit, fraction);
    if (!w.probes_gap && !at_target) {
      w.probes_gap = true;
      w.start_probe(point_at(probe_fraction()));
      return {Kind::pending};
    }
    if (!hit) return blocked();
    // It is still in its cell, so the face was where it came in.
    w.probes_gap = w.probing = false;
    w.fraction = probe_fraction();
    w.at = hit;
    return {Kind::pending};
  }

  VTKM_LITE_HD WalkResult enter(const Hit<double>& hit, double fraction) {
    WalkState& w = walk_;
    if (others_.own_piece != w.piece && flow_.has_baffles && meets_baffle()) return blocked();
    WalkResult jump{Kind::pending, lesser(fraction, 1.0), point_at(fraction), hit};
    if (layer_.velocity.on_cells && w.stops != Stops::at_none) {
      if (!flow_.slope_at(hit, jump.point, w.time_at(w.fraction), jump.slope)) return {Kind::lost};
      const double into = dot(w.slope_before, w.normal);
      const double back = -dot(jump.slope, w.normal);
      if (heads_across(w.slope_before, into) && heads_across(jump.slope, back)) {
        // A slide that meets its face again shows that the face is curved.
        const bool grazes =
            w.stops == Stops::at_all && into < 4 * kBounceAngle * norm(w.slope_before);
        destination_ = w.piece;
        return {Kind::opposed, w.fraction, w.crossing - w.normal * w.nudge, w.at,
                sliding_slope(w.slope_before, into, jump.slope, back, grazes ? 2 * into : 0)};
      }
      if (w.stops == Stops::at_all || !(jump.slope == w.slope_before)) jump.kind = Kind::jumped;
    }
    w.at = hit;
    w.piece = others_.own_piece;
    w.fraction = fraction;
    w.probing = false;
    return jump;
  }

  const Flow& flow_;
  const FlowLayer& layer_;
  const OtherPieces& others_;
  WalkState& walk_;
  int& destination_;
};

}  // namespace vtkm_lite::detail
