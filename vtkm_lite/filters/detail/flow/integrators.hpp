#pragma once

// Explicit Runge-Kutta methods. Stage 0 is at the particle. The last stage is at the step's end,
// which shows that the end is in the mesh, and serves as stage 0 of the next step.
//
// `after(stage, slope)` takes the velocity of one stage, and gives the place of the next.

#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// Where and when a stage samples the flow, relative to the particle, for a step of size one.
struct StagePoint {
  Point move;
  double time;
  bool is_last;
};

/// Classical RK4, or Euler's method, which is its first stage alone.
struct FixedSteps {
  static constexpr bool kAdapts = false;

  Point sum;

  VTKM_LITE_HD VTKM_LITE_INLINE StagePoint after(int stage, const Point& slope, bool euler) {
    if (stage == 0) {
      sum = slope;
      return {euler ? slope : slope * 0.5, euler ? 1 : 0.5, euler};
    }
    if (stage == 3) return {(sum + slope) * (1.0 / 6), 1, true};
    sum = sum + (slope + slope);
    const double time = stage == 1 ? 0.5 : 1;
    return {slope * time, time, false};
  }
};

/// Dormand and Prince's pair of orders 5 and 4.
struct DormandPrince {
  static constexpr bool kAdapts = true;
  /// The bounds of a step, as multiples of the first.
  static constexpr double kMinStepFactor = 1e-4;
  static constexpr double kMaxStepFactor = 100;

  /// The slopes of the stages. Once the last stages need only sums of them, those replace them,
  /// which saves a kernel registers.
  Point first;
  Point a;
  Point b;
  Point c;

  VTKM_LITE_HD VTKM_LITE_INLINE StagePoint after(int stage, const Point& slope, bool) {
    switch (stage) {
      case 0: first = slope; return {slope * 0.2, 0.2, false};
      case 1: a = slope; return {first * (3.0 / 40) + a * (9.0 / 40), 0.3, false};
      case 2:
        b = slope;
        return {first * (44.0 / 45) - a * (56.0 / 15) + b * (32.0 / 9), 0.8, false};
      case 3: {
        const Point move = first * (19372.0 / 6561) - a * (25360.0 / 2187) + b * (64448.0 / 6561) -
                           slope * (212.0 / 729);
        // From here, a is the sum for the sixth stage, b for the step, and c for its error.
        a = first * (9017.0 / 3168) - a * (355.0 / 33) + b * (46732.0 / 5247) +
            slope * (49.0 / 176);
        c = first * (71.0 / 57600) - b * (71.0 / 16695) + slope * (71.0 / 1920);
        b = first * (35.0 / 384) + b * (500.0 / 1113) + slope * (125.0 / 192);
        return {move, 8.0 / 9, false};
      }
      case 4:
        b = b - slope * (2187.0 / 6784);
        c = c - slope * (17253.0 / 339200);
        return {a - slope * (5103.0 / 18656), 1, false};
      default: c = c + slope * (22.0 / 525); return {b + slope * (11.0 / 84), 1, true};
    }
  }

  /// Returns whether a step of this `duration` and `distance`, which ended in the slope `last`, was
  /// accurate enough. It adapts `step_size`, but not to a good step that a limit had shortened.
  VTKM_LITE_HD VTKM_LITE_INLINE bool accepts(const StepRules& rules, const Point& last,
                                             double duration, double distance,
                                             double& step_size) const {
    const double error = duration * norm(c - last * (1.0 / 40));
    const double allowed = rules.error * distance;
    const double factor =
        error == 0 ? 5 : clamped(0.9 * std::sqrt(std::sqrt(allowed / error)), 0.2, 5.0);
    const double least = kMinStepFactor * rules.step;
    const bool rejected = error > allowed && lesser(duration, step_size) > least;
    if (rejected || duration >= step_size * (1 - 1e-6)) {
      step_size = clamped(duration * factor, least, kMaxStepFactor * rules.step);
    }
    return !rejected;
  }
};

}  // namespace vtkm_lite::detail
