#pragma once

// The state machine that moves a particle and decides when it ends. It knows nothing of meshes: it
// sets the particle's query point, and the caller answers with a sample of the flow there.

#include "vtkm_lite/filters/detail/flow/integrators.hpp"

namespace vtkm_lite::detail {

/// `AdvectOptions` with the defaults filled in. A limit that does not apply has the largest value.
struct StepRules {
  double start;
  double direction;
  double step;  ///< Positive.
  double duration;
  double length;
  double horizon;  ///< The elapsed time up to which the flow is known.
  double error;
  double min_speed;  ///< Negative in an unsteady flow, where a still particle may move again.
  Plane plane;
  Id steps;
  Integrator integrator;

  [[nodiscard]] VTKM_LITE_HD double time(double elapsed) const {
    return start + direction * elapsed;
  }

  [[nodiscard]] VTKM_LITE_HD ParticleEnd end_of(const Particle& particle) const {
    return {particle.position, time(particle.elapsed), particle.length, particle.steps,
            particle.status};
  }
};

/// A step that ends within this fraction of a step from a time limit ends exactly on it, so that
/// rounding does not leave a tiny extra step.
inline constexpr double kTimeSlack = 1e-9;

class Stepper {
 public:
  VTKM_LITE_HD explicit Stepper(const StepRules& rules)
      : rules_(rules), integrator_(rules.integrator) {}

  [[nodiscard]] VTKM_LITE_HD const StepRules& rules() const { return rules_; }

  /// Begins the next substep of a paused particle, unless it has reached the end of the known flow.
  VTKM_LITE_HD void resume(Particle& p) const {
    if (p.elapsed >= rules_.horizon) return;
    if (absolute(p.step_end - rules_.horizon) <= kTimeSlack * rules_.step &&
        p.step_end < rules_.duration) {
      p.step_end = rules_.horizon;
    }
    const double goal = lesser(p.step_end, rules_.horizon);
    p.substep = lesser(goal - p.elapsed, p.max_substep);
    p.substep_end = p.substep < p.max_substep ? goal : lesser(goal, p.elapsed + p.substep);
    p.phase = Phase::stage;
    p.stage = 0;
    request_stage(p);
  }

  /// Consumes the sample at the particle's query. Returns whether its position is a new vertex.
  VTKM_LITE_HD bool take(Particle& p, const FlowSample& sample) const {
    if (p.phase == Phase::snap) return snap_to_boundary(p, sample);
    const Point slope = rules_.plane.along(sample.velocity) * rules_.direction;
    const bool usable = sample.found && is_finite(slope);
    if (!usable) p.status = sample.found ? ParticleStatus::bad_velocity : ParticleStatus::left_mesh;
    if (p.phase == Phase::seed) {
      if (!sample.found && p.steps == 0) p.status = ParticleStatus::started_outside;
      p.phase = Phase::ended;
      p.slopes[0] = slope;
      p.step_size = rules_.step;
      if (usable) begin_step(p);
      return true;
    }
    if (!usable) {
      halve_substep(p);
    } else if (p.stage != kLastStage) {
      p.slopes[p.stage] = slope;
      request_stage(p);
    } else {
      return finish_substep(p, slope);
    }
    return false;
  }

 private:
  VTKM_LITE_MEMBERS(rules_, integrator_)

  static constexpr std::uint8_t kLastStage = 255;
  static constexpr int kMostFailures = 200;
  static constexpr double kLengthSlack = 1e-12;
  /// The bounds of an adaptive step, as multiples of the first.
  static constexpr double kMinStepFactor = 1e-4;
  static constexpr double kMaxStepFactor = 100;

  /// Substeps this short only close in on the boundary, and an Euler step is accurate enough.
  VTKM_LITE_HD static bool is_tiny_substep(const Particle& p) {
    return p.failures > 0 && p.substep < 0x1p-12 * (p.elapsed - p.step_begin);
  }

  VTKM_LITE_HD static void end(Particle& p, ParticleStatus status) {
    p.phase = Phase::ended;
    p.status = status;
  }

  VTKM_LITE_HD void request_stage(Particle& p) const {
    const StagePoint next = is_tiny_substep(p) ? Euler::stage_point(1, p.slopes)
                                               : integrator_.stage_point(++p.stage, p.slopes);
    if (next.is_last) p.stage = kLastStage;
    p.move = next.move * p.substep;
    p.query = rules_.plane.onto(p.position + p.move);
    p.query_time = p.elapsed + next.time * p.substep;
  }

  [[nodiscard]] VTKM_LITE_HD bool reached_length_limit(const Particle& p) const {
    return p.length >= rules_.length * (1 - kLengthSlack);
  }

  VTKM_LITE_HD void begin_step(Particle& p) const {
    if (p.steps >= rules_.steps || p.elapsed >= rules_.duration || reached_length_limit(p)) {
      return end(p, ParticleStatus::limit_reached);
    }
    if (norm(p.slopes[0]) <= rules_.min_speed) return end(p, ParticleStatus::stagnant);
    p.step_position = p.position;
    p.step_begin = p.elapsed;
    p.step_end = integrator_.adapts() ? p.elapsed + p.step_size : (p.steps + 1.0) * rules_.step;
    if (p.step_end >= rules_.duration - kTimeSlack * rules_.step) p.step_end = rules_.duration;
    p.max_substep = kInfinity;
    p.failures = 0;
    p.phase = Phase::paused;
  }

  /// After a stage that left the mesh or met a bad velocity, retries with half the substep. This
  /// bisection ends when the move is down to rounding, and the particle is then at the edge.
  VTKM_LITE_HD void halve_substep(Particle& p) const {
    const double scale = greater(max_norm(p.position), max_norm(p.position - p.step_position));
    const bool arrived = is_finite(p.move) && max_norm(p.move) <= 0x1p-51 * scale;
    p.max_substep = p.substep / 2;
    p.successes = 0;
    p.phase = Phase::paused;
    if (!arrived && ++p.failures < kMostFailures) return;
    p.phase = Phase::snap;
    p.query = p.position;
  }

  /// Returns whether the substep was accurate enough, and adapts the step size to its error.
  VTKM_LITE_HD bool control_error(Particle& p, const Point& slope, double distance) const {
    const double error = p.substep * integrator_.error(p.slopes, slope);
    const double ratio = error == 0 ? 0 : error / (rules_.error * distance);
    const double factor = clamped(0.9 / std::sqrt(std::sqrt(ratio)), 0.2, 5.0);
    const double least = kMinStepFactor * rules_.step;
    const double step_size = clamped(p.substep * factor, least, kMaxStepFactor * rules_.step);
    if (ratio > 1 && lesser(p.substep, p.step_size) > least) {
      p.step_size = step_size;
      p.step_end = lesser(p.step_end, p.elapsed + step_size);
      return false;
    }
    if (p.elapsed == p.step_begin && p.substep_end == p.step_end) p.step_size = step_size;
    return true;
  }

  /// Accepts the substep, or sets up a shorter retry. Returns whether it completed a step.
  VTKM_LITE_HD bool finish_substep(Particle& p, const Point& slope) const {
    p.phase = Phase::paused;
    const double distance = norm(p.move);
    if (integrator_.adapts() && !is_tiny_substep(p) && !control_error(p, slope, distance))
      return false;
    if (p.length + distance > rules_.length * (1 + kLengthSlack)) {
      // It overshoots the length limit, so scale it back. A second retry undershoots on purpose:
      // the substep that remains is then shorter and straighter, and its length easier to predict.
      const double share = (rules_.length - p.length) / distance;
      p.max_substep =
          p.substep * (p.successes == 0 && p.max_substep < kInfinity ? share * share : share);
      p.successes = 0;
      return false;
    }
    p.position = p.query;
    p.elapsed = p.substep_end;
    p.length += distance;
    p.slopes[0] = slope;
    if (++p.successes > 1) p.max_substep *= 2;
    if (p.elapsed < p.step_end && !reached_length_limit(p)) return false;
    const bool moved = !(p.position == p.step_position);
    ++p.steps;
    begin_step(p);
    if (!moved && rules_.min_speed >= 0 && p.phase != Phase::ended) {
      end(p, ParticleStatus::stagnant);
    }
    return true;
  }

  /// The locator's tolerance lets a particle end slightly outside the mesh. This moves it back:
  /// along its path if it crossed the boundary steeply, and otherwise to the nearest point.
  VTKM_LITE_HD bool snap_to_boundary(Particle& p, const FlowSample& nearest) const {
    p.phase = Phase::ended;
    const Point beyond = rules_.plane.along(p.position - nearest.velocity);
    const double rounding = 0x1p-46 * max_norm(p.position);
    if (nearest.found && max_norm(beyond) > rounding) {
      const double ago = dot(beyond, beyond) / dot(beyond, p.slopes[0]);
      const bool head_on = ago > 0 && ago * norm(p.slopes[0]) < 1000 * norm(beyond);
      const double back = head_on ? lesser(ago, p.elapsed - p.step_begin) : 0;
      p.position = head_on && back == ago ? p.position - p.slopes[0] * ago : p.position - beyond;
      // A particle that began its step on the boundary has not moved.
      p.elapsed = back > 0.999 * (p.elapsed - p.step_begin) ? p.step_begin : p.elapsed - back;
      p.length = greater(0.0, p.length - back * norm(p.slopes[0]));
    }
    if (p.elapsed > p.step_begin && max_norm(p.position - p.step_position) > rounding) {
      ++p.steps;
      return true;
    }
    p.position = p.step_position;
    p.elapsed = p.step_begin;
    return false;
  }

  StepRules rules_;
  AnyIntegrator integrator_;
};

}  // namespace vtkm_lite::detail
