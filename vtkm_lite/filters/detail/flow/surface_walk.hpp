#pragma once

// A walk over a surface. It goes straight on within a patch, and at an edge it unfolds the next
// patch into the plane of the last, so it follows a geodesic. The same turns, undone, carry the
// velocity at its end back to the particle, where the integrator can add it to the others.

#include "vtkm_lite/filters/detail/flow/cell_exit.hpp"
#include "vtkm_lite/filters/detail/flow/surface_patch.hpp"
#include "vtkm_lite/filters/detail/flow/walk.hpp"

namespace vtkm_lite::detail {

class SurfaceWalker {
 public:
  /// `destination` is set to the piece on which the walk must go on, if that is another.
  VTKM_LITE_HD SurfaceWalker(const Flow& flow, const OtherPieces& others, WalkState& walk,
                             int& destination)
      : flow_(flow),
        layer_(flow.earlier),
        others_(others),
        walk_(walk),
        destination_(destination) {}

  /// Passes one patch, or searches for the next.
  VTKM_LITE_HD WalkResult advance() { return walk_.probing ? probe() : traverse(); }

 private:
  using Kind = WalkResult::Kind;
  /// The most edges that it may cross without moving, as it goes around a vertex.
  static constexpr int kMostTurns = 256;
  /// How far outside an edge, in parametric coordinates, a move may end without crossing it.
  static constexpr double kEdgeSlack = 0x1p-40;

  /// Applies the rotation that takes two orthogonal unit vectors, `hinge` and `from`, to `hinge`
  /// and `to`.
  VTKM_LITE_HD VTKM_LITE_NOINLINE void turn(const Point& hinge, const Point& from,
                                            const Point& to) const {
    const auto turned = [&](const Point& v) {
      return v + (to - from) * dot(v, from) + cross(hinge, to - from) * dot(v, cross(hinge, from));
    };
    walk_.rest = turned(walk_.rest);
    walk_.axes = {turned(walk_.axes.x), turned(walk_.axes.y), turned(walk_.axes.z)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE WalkResult result_at(Kind kind,
                                                                     const Hit<double>& hit,
                                                                     const SurfacePatch& patch,
                                                                     double fraction) const {
    const SurfaceFrame frame = patch.frame(hit.parametric);
    WalkResult result{kind, fraction, patch.origin() + frame.offset, hit};
    if (!flow_.slope_at(hit, result.point, walk_.time_at(fraction), result.slope)) {
      return {Kind::lost};
    }
    result.slope = frame.tangential(result.slope);
    return result;
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE WalkResult traverse() {
    WalkState& w = walk_;
    Point& at = w.at.parametric;
    const SurfacePatch patch(layer_, layer_.mesh().cell(w.at.cell), at.z);
    SurfaceFrame frame = patch.frame(at);
    // Newton's method. Its steps are damped where the patch is not affine, to keep to the line.
    for (int round = 0; round < 64; ++round) {
      const Point change = frame.change_for(w.rest);
      if (!is_finite(change)) break;
      double share = patch.is_affine() ? 1 : lesser(1.0, 0.25 / max_norm(change));
      int exit = -1;
      for (int k = 0; k < patch.edges(); ++k) {
        const double depth = greater(0.0, patch.depth(k, at));
        const double end = patch.depth(k, at + change * share);
        if (end >= -kEdgeSlack) continue;
        share *= depth / (depth - end);
        exit = k;
      }
      const Point reached = patch.confined(at + change * share);
      const SurfaceFrame next = patch.frame(reached);
      const bool has_moved = max_norm(reached - at) > kEdgeSlack;
      Point chord = next.offset - frame.offset;
      if (const Point hinge = cross(frame.normal(), next.normal()); max_norm(hinge) > 0x1p-40) {
        // The patch is unrolled as the walk goes. An arc of angle a is 1 + a^2 / 24 times its
        // chord.
        const Point axis = normalized(hinge);
        const Point along = axis * dot(axis, chord);
        const Point side = cross(axis, frame.normal());
        const double arc = norm(chord - along) * (1 + dot(hinge, hinge) / 24);
        w.rest = w.rest - along - side * (dot(side, chord) < 0 ? -arc : arc);
        turn(axis, frame.normal(), next.normal());
        chord = {};
      }
      w.rest = next.tangential(w.rest - chord);
      at = reached;
      frame = next;
      if (has_moved) w.hops = 0;
      if (exit >= 0 && (patch.is_affine() || !has_moved)) return reach_edge(patch, exit);
      if (exit < 0 && (patch.is_affine() || max_norm(change) < 0x1p-26)) {
        return result_at(Kind::arrived, w.at, patch, 1);
      }
    }
    return {Kind::lost};
  }

  VTKM_LITE_HD WalkResult reach_edge(const SurfacePatch& patch, int k) {
    WalkState& w = walk_;
    w.fraction = clamped(1 - norm(w.rest) / norm(w.move), w.fraction, 1.0);
    const WalkResult here = result_at(Kind::pending, w.at, patch, w.fraction);
    if (here.kind == Kind::lost || ++w.hops > kMostTurns) return {Kind::lost};
    // The search keeps away from the edge's ends, where it would also find patches that touch only
    // there.
    const Point edge = patch.edge(k);
    const double share = dot(w.at.parametric - patch.corner(k), edge) / dot(edge, edge);
    const SurfaceFrame inner = patch.frame(patch.on_edge(k, clamped(share, 0x1p-8, 1 - 0x1p-8)));
    const SurfaceFrame frame = patch.frame(w.at.parametric);
    w.crossing = here.point;
    w.edge = normalized(frame.towards(edge));
    w.normal = cross(w.edge, frame.normal());
    w.slope_before = here.slope;
    w.size = patch.size();
    w.gap =
        lesser(kSixDigitGap * (max_norm(here.point) + w.size), norm(inner.towards(edge)) / 1024);
    w.start_probe(patch.origin() + inner.offset);
    return {Kind::pending};
  }

  /// Of the patches that have an edge along this one, takes the one that goes on straightest.
  VTKM_LITE_HD VTKM_LITE_NOINLINE WalkResult probe() {
    WalkState& w = walk_;
    Hit<double> best = no_hit<double>();
    Point best_inward{};
    // One that folds right back is the walk's own patch, or a copy of it.
    double best_cosine = -1 + 1e-8;
    for_each_patch_near(layer_, w.probe, w.gap, [&](Id cell, const SurfacePatch& patch) {
      if (others_.own_piece == w.piece && cell == w.at.cell &&
          patch.corner(0).z == w.at.parametric.z) {
        return;
      }
      for (int k = 0; k < patch.edges(); ++k) {
        const SurfaceFrame nearest =
            patch.frame(patch.on_edge(k, patch.nearest_on_edge(k, w.probe)));
        if (!(norm((patch.origin() - w.probe) + nearest.offset) <= w.gap)) continue;
        const Point at = patch.on_edge(k, patch.nearest_on_edge(k, w.crossing));
        const SurfaceFrame frame = patch.frame(at);
        const Point edge = normalized(frame.towards(patch.edge(k)));
        const Point inward = cross(frame.normal(), edge);
        if (!(absolute(dot(edge, w.edge)) > 0.999 && dot(inward, w.normal) > best_cosine)) continue;
        best = {cell, at};
        best_inward = inward;
        best_cosine = dot(inward, w.normal);
      }
    });
    if (best) return enter(best, best_inward);
    const int next = w.next_piece(others_);
    if (next < 0) return {Kind::blocked, w.fraction, w.crossing, w.at};
    destination_ = next;
    return {Kind::pending};
  }

  VTKM_LITE_HD WalkResult enter(const Hit<double>& hit, const Point& inward) {
    // Between cells whose normals differ by a small angle, a tangential velocity changes by its
    // square. A larger change than this is a crease, which a step should not straddle.
    constexpr double kCrease = 1.0 / 16;
    WalkState& w = walk_;
    const SurfacePatch patch(layer_, layer_.mesh().cell(hit.cell), hit.parametric.z);
    WalkResult result = result_at(Kind::pending, hit, patch, w.fraction);
    if (result.kind == Kind::lost) return result;
    const double into = dot(w.slope_before, w.normal);
    const double back = -dot(result.slope, inward);
    if (w.stops != Stops::at_none && heads_across(w.slope_before, into)) {
      const Point before = w.edge * dot(w.slope_before, w.edge) + w.normal * into;
      const Point after = w.edge * dot(result.slope, w.edge) - w.normal * back;
      const double jump = norm(after - before) / norm(before);
      if (heads_across(result.slope, back) && jump > 0x1p-12) {
        destination_ = w.piece;
        return {Kind::opposed, w.fraction, w.crossing, w.at,
                sliding_slope(before, into, after, back, patch.is_curved() ? back : 0)};
      }
      if (jump > (layer_.velocity.on_cells ? 0x1p-40 : kCrease)) result.kind = Kind::jumped;
    }
    if (w.stops == Stops::at_all) result.kind = Kind::jumped;
    turn(w.edge, w.normal, normalized(inward - w.edge * dot(inward, w.edge)));
    w.at = hit;
    w.piece = others_.own_piece;
    w.probing = false;
    return result;
  }

  const Flow& flow_;
  const FlowLayer& layer_;
  const OtherPieces& others_;
  WalkState& walk_;
  int& destination_;
};

}  // namespace vtkm_lite::detail
