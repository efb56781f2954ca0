#pragma once

// The state machine that moves a particle through any mesh, and decides when it ends. A step counts
// towards the limit and gives one vertex of the line. It is split into substeps near a wall, at a
// jump in the velocity, at the length limit and at the times of the data. Each stage of a substep
// is a walk.

#include "vtkm_lite/filters/detail/flow/integrators.hpp"
#include "vtkm_lite/filters/detail/flow/solid_walk.hpp"
#include "vtkm_lite/filters/detail/flow/surface_walk.hpp"

namespace vtkm_lite::detail {

enum class Task : std::uint8_t {
  locate,  ///< Find the particle's cell and velocity.
  plan,    ///< Begin a substep.
  walk,
  settle,  ///< End where it is, part of the way through a step.
};

/// How a substep moves.
enum class Motion : std::uint8_t {
  integrated,
  sliding,     ///< Straight along a face, up to the next.
  chattering,  ///< Straight and very short, whatever faces it passes.
  leaping,     ///< Straight, with the mean velocity of the chatter.
};

/// The step that a particle is in the middle of. A new one, all zero, begins by locating it.
struct Step {
  Task task;
  Motion motion;
  ParticleStatus fate;  ///< The status for `Task::settle`.
  bool is_fresh;        ///< Whether nothing has been tried in this step yet.
  bool is_resumed;      ///< Whether it began in an earlier window of time.
  bool at_last_stage;
  int piece;        ///< The one that has the particle's cell.
  int destination;  ///< The one on which the task must run.
  Hit<double> hit;
  Point slope;

  Point first_position;
  double begin;
  double end;
  double max_substep;
  double wall_substep;  ///< The last whose first stage met a wall, while the particle closes in.
  int failures;
  int successes;

  double substep;
  double substep_end;
  Point move;  ///< From the particle to the current stage.
  int stage;
  FixedSteps fixed;
  DormandPrince adaptive;
  WalkState walk;

  int short_cuts;  ///< How many substeps in a row a face has cut very short.
  int chatters;
  double chatter_begin;
  double chatter_length;
  Watch chatter;
};

class Stepper {
 public:
  VTKM_LITE_HD Stepper(const Flow& flow, const StepRules& rules, const OtherPieces& others,
                       Particle& particle, Step& step)
      : flow_(flow), rules_(rules), others_(others), p_(particle), s_(step) {}

  /// Does a bounded part of the task. Returns whether the particle is then at a new vertex.
  VTKM_LITE_HD bool act() {
    switch (s_.task) {
      case Task::locate: return locate();
      case Task::plan: plan(); return false;
      case Task::settle: return settle();
      default: break;
    }
    return take(on_surface() ? SurfaceWalker(flow_, others_, s_.walk, s_.destination).advance()
                             : SolidWalker(flow_, others_, s_.walk, s_.destination).advance());
  }

 private:
  using Kind = WalkResult::Kind;
  static constexpr int kMostFailures = 1000;
  static constexpr double kLengthSlack = 1e-12;
  /// More short cuts than the faces around a vertex explain mean that the flow runs into an edge or
  /// a vertex. The particle then chatters about it, which shows whether it moves along.
  static constexpr int kMostShortCuts = 24;
  static constexpr int kChatters = 256;

  [[nodiscard]] VTKM_LITE_HD bool on_surface() const { return flow_.earlier.dimension == 2; }

  /// In a steady cell velocity, a path is exactly straight from face to face.
  [[nodiscard]] VTKM_LITE_HD bool has_straight_paths() const {
    return flow_.earlier.velocity.on_cells && rules_.is_steady() && !on_surface();
  }

  [[nodiscard]] VTKM_LITE_HD bool goes_straight() const {
    return s_.motion != Motion::integrated || has_straight_paths();
  }

  [[nodiscard]] VTKM_LITE_HD bool at_length_limit() const {
    return p_.length >= rules_.length * (1 - kLengthSlack);
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE bool locate() {
    const bool is_seed = p_.status == kSeed;
    const FlowLayer& layer = flow_.earlier;
    p_.status = kMoving;
    s_.piece = others_.own_piece;
    s_.hit = layer.find(p_.position, p_.cell);
    if (p_.cell < 0 || on_surface()) p_.cell = s_.hit.cell;
    // On a face, or in a crack between two cells, the particle keeps to its side.
    if (!s_.hit && p_.cell >= 0) {
      s_.hit = layer.find(CellScale::of(layer, layer.mesh().cell(p_.cell)).centre, p_.cell);
    }
    if (layer.velocity.on_cells) s_.hit.cell = p_.cell;
    const bool found = s_.hit && flow_.slope_at(s_.hit, p_.position, p_.elapsed, s_.slope);
    if (found && on_surface()) {
      const SurfacePatch patch(layer, layer.mesh().cell(p_.cell), s_.hit.parametric.z);
      s_.slope = patch.frame(s_.hit.parametric).tangential(s_.slope);
    }
    const bool is_resumed =
        !rules_.adapts() &&
        p_.elapsed > (p_.steps + 2 * StepRules::kTimeSlack) * rules_.step * (1 + 0x1p-50);
    if (found && is_finite(s_.slope)) {
      begin_step();
      s_.is_resumed = is_resumed;
      return is_seed;
    }
    p_.status = is_seed ? ParticleStatus::started_outside : ParticleStatus::left_mesh;
    if (found) p_.status = ParticleStatus::bad_velocity;
    if (is_resumed) ++p_.steps;
    return is_seed || is_resumed;
  }

  VTKM_LITE_HD void begin_step() {
    if (p_.steps >= rules_.steps || p_.elapsed >= rules_.duration || at_length_limit()) {
      p_.status = ParticleStatus::limit_reached;
    } else if (norm(s_.slope) <= rules_.min_speed) {
      p_.status = ParticleStatus::stagnant;
    }
    if (p_.steps == rules_.watch_start(p_.steps)) p_.watch = {p_.position, 0, 0};
    s_.task = Task::plan;
    s_.is_fresh = true;
    s_.is_resumed = false;
    s_.first_position = p_.position;
    s_.begin = p_.elapsed;
    s_.end = rules_.step_end(rules_.adapts() ? p_.elapsed + p_.step_size
                                             : (p_.steps + 1.0) * rules_.step);
    s_.max_substep = kInfinity;
    s_.wall_substep = 0;
    s_.failures = s_.short_cuts = 0;
    if (s_.motion != Motion::sliding) s_.motion = Motion::integrated;
  }

  VTKM_LITE_HD bool finish_step() {
    const double moved = norm(p_.position - s_.first_position);
    const Id watch = rules_.watch_start(p_.steps);
    bool is_stuck = rules_.is_steady() && StepRules::is_negligible(moved, p_.length, p_.position);
    if (++p_.steps > watch) {
      p_.watch.add(p_.position, moved);
      is_stuck = is_stuck || (p_.steps == watch + StepRules::kWatchedSteps && has_idled(moved));
    }
    begin_step();
    if (is_stuck && !p_.has_ended()) p_.status = ParticleStatus::stagnant;
    return true;
  }

  /// Whether, during the watch, it only went to and fro, or crept at a millionth of the speed in
  /// its cell without gaining.
  [[nodiscard]] VTKM_LITE_HD bool has_idled(double last_move) const {
    return p_.watch.stayed_within(3) ||
           (last_move * StepRules::kWatchedSteps <= 1.001 * p_.watch.stray &&
            norm(s_.slope) <= 0x1p-20 * flow_.earlier.top_speed(p_.cell));
  }

  VTKM_LITE_HD void plan() {
    const double goal = lesser(s_.end, rules_.horizon);
    double most = s_.max_substep;
    if (s_.motion >= Motion::chattering) most = lesser(most, s_.chatter_length / norm(s_.slope));
    s_.substep = lesser(goal - p_.elapsed, most);
    s_.substep_end = s_.substep < most ? goal : lesser(goal, p_.elapsed + s_.substep);
    s_.is_fresh = false;
    s_.stage = 0;
    start_stage(s_.slope);
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void start_stage(const Point& slope) {
    const bool euler = goes_straight() || rules_.integrator == Integrator::euler;
    const StagePoint next = rules_.adapts() && !euler ? s_.adaptive.after(s_.stage, slope, false)
                                                      : s_.fixed.after(s_.stage, slope, euler);
    ++s_.stage;
    s_.at_last_stage = next.is_last;
    s_.task = Task::walk;
    s_.move = next.move * s_.substep;
    WalkState& w = s_.walk;
    // Where no jump can end the substep, a stage goes on from the last, as a cursor's does. That is
    // a shorter way, and does not go back and forth between pieces.
    if (s_.stage > 1 && !on_surface() && !flow_.earlier.velocity.on_cells) {
      w.from = w.from + w.move;
      w.move = (p_.position + s_.move) - w.from;
    } else {
      w.from = p_.position;
      w.move = w.rest = s_.move;
      w.at = {p_.cell, s_.hit.parametric};
      w.piece = s_.piece;
    }
    s_.destination = w.piece;
    w.first_slope = s_.slope;
    w.time = p_.elapsed;
    w.duration = next.time * s_.substep;
    w.fraction = 0;
    w.hops = 0;
    w.stops = s_.motion == Motion::sliding ? Stops::at_all : Stops::at_jumps;
    if (s_.motion >= Motion::chattering) w.stops = Stops::at_none;
    w.probing = w.knows_target = w.lenient = false;
    w.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  }

  VTKM_LITE_HD bool take(const WalkResult& result) {
    if (result.kind == Kind::pending) return false;
    s_.task = Task::plan;
    if (result.kind == Kind::lost) {
      shorten(s_.substep / 2, ParticleStatus::left_mesh);
    } else if (result.kind == Kind::blocked) {
      meet_wall(result);
    } else if (result.kind != Kind::arrived) {
      return meet_jump(result);
    } else if (!is_finite(result.slope)) {
      shorten(s_.substep / 2, ParticleStatus::bad_velocity);
    } else if (s_.at_last_stage) {
      return finish_substep(result);
    } else {
      const Vec3<Point>& axes = s_.walk.axes;
      s_.walk.at = result.hit;
      start_stage(
          {dot(axes.x, result.slope), dot(axes.y, result.slope), dot(axes.z, result.slope)});
    }
    return false;
  }

  VTKM_LITE_HD void end_here(ParticleStatus fate) {
    s_.task = Task::settle;
    s_.fate = fate;
    s_.destination = s_.piece;
  }

  /// Retries with a shorter substep. Once the move is down to rounding, the particle is at the edge
  /// of whatever was in its way.
  VTKM_LITE_HD void shorten(double substep, ParticleStatus fate) {
    const double scale = greater(max_norm(p_.position), max_norm(p_.position - s_.first_position));
    s_.max_substep = substep;
    s_.successes = 0;
    const bool arrived = is_finite(s_.move) && max_norm(s_.move) <= 0x1p-51 * scale;
    if (arrived || ++s_.failures == kMostFailures) end_here(fate);
  }

  /// A stage that meets a wall does not show that the particle will. Only the first stage, which is
  /// along the velocity, tells how soon it could. The particle closes in until that is so soon that
  /// its path is straight to within rounding.
  VTKM_LITE_HD void meet_wall(const WalkResult& wall) {
    if (s_.stage > 1) return shorten(s_.substep / 2, ParticleStatus::left_mesh);
    const double soon = wall.fraction * s_.walk.duration;
    const double distance = wall.fraction * norm(s_.walk.move);
    if (!goes_straight() &&
        (soon > 0x1p-20 * (s_.end - s_.begin) || distance > 0x1p-20 * s_.walk.size)) {
      s_.wall_substep = s_.substep;
      return shorten(soon * (1 - 0x1p-8), ParticleStatus::left_mesh);
    }
    if (move_to(wall, p_.elapsed + soon, distance)) end_here(ParticleStatus::left_mesh);
  }

  /// Moves the particle, unless that overshoots the length limit and must be retried.
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool move_to(const WalkResult& result, double elapsed,
                                               double distance) {
    if (p_.length + distance > rules_.length * (1 + kLengthSlack)) {
      // A second retry undershoots on purpose: the substep that remains is then shorter and
      // straighter, and its length easier to predict.
      const double share = (rules_.length - p_.length) / distance;
      const bool again = s_.successes == 0 && s_.max_substep < kInfinity;
      s_.max_substep = s_.walk.duration * result.fraction * (again ? share * share : share);
      s_.successes = 0;
      return false;
    }
    p_.position = result.point;
    p_.elapsed = lesser(elapsed, s_.substep_end);
    p_.length += distance;
    p_.cell = result.hit.cell;
    s_.hit = result.hit;
    s_.piece = s_.walk.piece;
    if (result.kind != Kind::blocked) s_.slope = result.slope;
    return true;
  }

  /// Ends the substep at a face where the velocity jumps.
  VTKM_LITE_HD bool meet_jump(const WalkResult& jump) {
    const WalkState& w = s_.walk;
    const double distance = jump.fraction * norm(w.move);
    if (!move_to(jump, w.time_at(jump.fraction), distance)) return false;
    const bool is_opposed = jump.kind == Kind::opposed;
    s_.motion = is_opposed ? Motion::sliding : Motion::integrated;
    if (!is_finite(s_.slope) || (is_opposed && norm(s_.slope) <= rules_.min_speed)) {
      end_here(is_opposed ? ParticleStatus::stagnant : ParticleStatus::bad_velocity);
      return false;
    }
    if (distance > 0x1p-16 * w.size) {
      s_.short_cuts = 0;
      // An adaptive step is free to end here, which gives the line its corners.
      if (rules_.adapts()) s_.end = p_.elapsed;
    } else {
      s_.chatter_length =
          greater(distance, s_.short_cuts == 0 ? 0x1p-24 * w.size : s_.chatter_length);
      if (++s_.short_cuts > kMostShortCuts) {
        s_.motion = Motion::chattering;
        s_.chatter = {p_.position, 0, 0};
        s_.chatter_begin = p_.elapsed;
        s_.chatters = s_.short_cuts = 0;
      }
    }
    if (at_length_limit()) s_.end = p_.elapsed;
    // An opposed particle has no hit for a vertex yet. A substep of no length then finds one.
    return !is_opposed && p_.elapsed >= s_.end && finish_step();
  }

  VTKM_LITE_HD bool finish_substep(const WalkResult& end) {
    const double distance = norm(s_.move);
    if (rules_.adapts() && !goes_straight()) {
      const Vec3<Point>& axes = s_.walk.axes;
      const Point last{dot(axes.x, end.slope), dot(axes.y, end.slope), dot(axes.z, end.slope)};
      if (!s_.adaptive.accepts(rules_, last, s_.substep, distance, p_.step_size)) {
        s_.end = lesser(s_.end, p_.elapsed + p_.step_size);
        return false;
      }
    } else if (rules_.adapts() && has_straight_paths()) {
      p_.step_size = lesser(5 * p_.step_size, DormandPrince::kMaxStepFactor * rules_.step);
    }
    if (!move_to(end, s_.substep_end, distance)) return false;
    if (++s_.successes > 1) s_.max_substep *= 2;
    // After closing in on a wall, it tries again the substep that met it. A shorter one could end
    // beyond the wall but within the locator's tolerance, where only bisection finds an exit.
    s_.max_substep = greater(s_.max_substep, s_.wall_substep);
    s_.wall_substep = 0;
    if (s_.motion == Motion::chattering) {
      chatter(distance);
    } else {
      s_.motion = Motion::integrated;
      s_.short_cuts = 0;
    }
    return s_.task == Task::plan && (p_.elapsed >= s_.end || at_length_limit()) && finish_step();
  }

  VTKM_LITE_HD void chatter(double distance) {
    s_.chatter.add(p_.position, distance);
    if (++s_.chatters < kChatters) return;
    s_.motion = Motion::leaping;
    s_.chatter_length = s_.walk.size / 16;
    // A surface has no edge to move along, so there only a clear escape counts.
    const bool is_trapped = s_.chatter.stayed_within(on_surface() ? kChatters / 4 : 6);
    if (is_trapped || (on_surface() && ++s_.failures >= kMostFailures)) {
      s_.slope = {};
      if (rules_.is_steady()) end_here(ParticleStatus::stagnant);
    } else if (on_surface() || !(p_.elapsed > s_.chatter_begin)) {
      s_.motion = Motion::integrated;
    } else {
      s_.slope = (p_.position - s_.chatter.anchor) * (1 / (p_.elapsed - s_.chatter_begin));
    }
  }

  /// How far the particle is outside its cell of a layer. It sets `hit` for that layer.
  [[nodiscard]] VTKM_LITE_HD Point excess_in(const FlowLayer& layer, Hit<double>& hit) const {
    hit = layer.find(p_.position, p_.cell);
    return hit ? layer.offset_of(hit, p_.position) * -1.0 : Point{};
  }

  /// The locator's tolerance lets a particle end slightly outside solids. This moves it back: along
  /// its path if it crossed the boundary steeply, and otherwise to the nearest point.
  VTKM_LITE_HD void snap_to_boundary(double rounding) {
    Point beyond = excess_in(flow_.earlier, s_.hit);
    if (!flow_.has_one_mesh()) {
      Hit<double> later{};
      const Point more = excess_in(flow_.later, later);
      if (max_norm(more) > max_norm(beyond)) beyond = more;
    }
    if (s_.hit.cell != p_.cell) {
      // It is on a face, and its fields are those of the side that it came from.
      const CellScale scale = CellScale::of(flow_.earlier, flow_.earlier.mesh().cell(p_.cell));
      s_.hit = flow_.earlier.find(
          p_.position + normalized(scale.centre - p_.position) * scale.nudge(), p_.cell);
    }
    if (!(max_norm(beyond) > rounding)) return;
    const double ago = dot(beyond, beyond) / dot(beyond, s_.slope);
    const bool head_on = ago > 0 && ago * norm(s_.slope) < 1000 * norm(beyond);
    const double back = head_on ? lesser(ago, p_.elapsed - s_.begin) : 0;
    p_.position = p_.position - (head_on && back == ago ? s_.slope * ago : beyond);
    // A particle that began its step on the boundary has not moved.
    p_.elapsed = back > 0.999 * (p_.elapsed - s_.begin) ? s_.begin : p_.elapsed - back;
    p_.length = greater(0.0, p_.length - back * norm(s_.slope));
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE bool settle() {
    const double rounding = 0x1p-46 * max_norm(p_.position);
    p_.status = s_.fate;
    if (!on_surface()) snap_to_boundary(rounding);
    if (s_.is_resumed ||
        (p_.elapsed > s_.begin && max_norm(p_.position - s_.first_position) > rounding)) {
      ++p_.steps;
      return true;
    }
    p_.position = s_.first_position;
    p_.elapsed = s_.begin;
    return false;
  }

  const Flow& flow_;
  const StepRules& rules_;
  const OtherPieces& others_;
  Particle& p_;
  Step& s_;
};

}  // namespace vtkm_lite::detail
