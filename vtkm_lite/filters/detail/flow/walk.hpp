#pragma once

// A walk takes a stage of the integrator from the particle, from cell to cell, to where the stage
// samples the flow. This is what walks through solids and over surfaces have in common.
//
// At each face a walk searches for the cell that touches its own there, so it needs no adjacency,
// and the cell may be in another piece of a distributed mesh.

#include "vtkm_lite/filters/detail/flow/flow_fields.hpp"
#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"

namespace vtkm_lite::detail {

/// The faces at which a walk ends early.
enum class Stops : std::uint8_t {
  at_jumps,  ///< Those where the velocity jumps.
  at_all,    ///< The particle is sliding, and every face may change that.
  at_none,
};

struct WalkResult {
  enum class Kind : std::uint8_t {
    pending,
    arrived,
    blocked,  ///< By a wall at `point`.
    lost,     ///< The end is not in the mesh, and nothing more is known.
    jumped,   ///< `point` is just beyond a jump in the velocity.
    opposed,  ///< `point` is just before a face that the flow meets from both sides.
  };

  Kind kind;
  double fraction = 1;  ///< How much of the move it made.
  Point point{};
  Hit<double> hit{};
  Point slope{};  ///< Where it is opposed, that of sliding along the face.
};

/// All of a walk's state, so that it can go on in another launch or on another rank.
struct WalkState {
  Point from;
  Point move;
  Point first_slope;
  double time;      ///< The elapsed time at `from`.
  double duration;  ///< That of the whole move.
  double fraction;
  Hit<double> at;  ///< The current cell and, on a surface, the place in it.
  int piece;       ///< The one that has the current cell.
  int hops;
  Stops stops;

  // The face or the edge that it is at.
  Point crossing;
  Point normal;        ///< A unit vector across it, in the direction of travel.
  Point slope_before;  ///< On the near side.
  Point probe;         ///< Where to search for the next cell.
  double size;         ///< Of the current cell.
  double gap;
  bool probing;
  bool all_asked;  ///< No other piece has a cell at the probe.
  int asked;       ///< The last piece that was asked for one.

  // In solids.
  Hit<double> target;  ///< The hit of the move's end, if `knows_target`.
  Point centre;        ///< Of the current cell.
  double nudge;
  bool knows_target;
  bool probes_gap;  ///< Whether the probe is `gap` beyond the face, and not `nudge`.
  bool lenient;     ///< Whether a hit may rest on the tolerance although other pieces are near.

  // On a surface.
  Point rest;        ///< What remains of the move.
  Point edge;        ///< A unit vector along the edge that it is at.
  Vec3<Point> axes;  ///< Where the turns so far have taken the world's axes.

  [[nodiscard]] VTKM_LITE_HD double time_at(double share) const { return time + share * duration; }

  VTKM_LITE_HD void start_probe(const Point& point) {
    probe = point;
    probing = true;
    all_asked = false;
    asked = -1;
  }

  /// After this piece has had no cell at the probe: the next piece to try, or else the walk's own
  /// to come back to. It is -1 if the walk is there already.
  VTKM_LITE_HD int next_piece(const OtherPieces& others) {
    knows_target = false;
    if (all_asked) return -1;
    asked = others.next_holder(probe, asked, piece);
    if (asked >= 0) return asked;
    all_asked = lenient = true;
    return others.own_piece == piece ? -1 : piece;
  }
};

/// A straight slide along a curved face would meet it again at once. So it leaves at up to this
/// angle, and lands after about twice that share of the radius of curvature.
inline constexpr double kBounceAngle = 0x1p-8;

/// Where two velocities oppose at a face, a particle slides with the mixture of them that is along
/// the face (Filippov's rule), or that leaves it at the speed `bounce`. `into` and `back` are their
/// positive speeds towards the face.
VTKM_LITE_HD inline Point sliding_slope(const Point& before, double into, const Point& after,
                                        double back, double bounce) {
  const Point slope = (before * back + after * into) * (1 / (into + back));
  if (norm(slope) <= 0x1p-30 * greater(norm(before), norm(after))) return {};
  bounce = lesser(lesser(bounce, back), kBounceAngle * norm(slope));
  return slope + (after - before) * (bounce / (into + back));
}

/// Whether a velocity has more than rounding across a face.
VTKM_LITE_HD inline bool heads_across(const Point& slope, double across) {
  return across > 0x1p-40 * norm(slope);
}

}  // namespace vtkm_lite::detail
