#pragma once

// Explicit Runge-Kutta methods. Stage 0 is at the particle. The last stage is at the step's end,
// which shows that the end is in the mesh, and serves as stage 0 of the next step.

#include "virtuals/variant.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// Where and when a stage samples the flow, relative to the particle, for a step of size one.
struct StagePoint {
  Point move;
  double time;
  bool is_last;
};

struct Euler {
  VTKM_LITE_HD static StagePoint stage_point(int, const Point* k) { return {k[0], 1, true}; }
  VTKM_LITE_HD static double error(const Point*, const Point&) { return 0; }
};

struct RungeKutta4 {
  VTKM_LITE_HD static StagePoint stage_point(int stage, const Point* k) {
    if (stage < 3) return {k[stage - 1] * 0.5, 0.5, false};
    if (stage == 3) return {k[2], 1, false};
    return {(k[0] + k[1] * 2.0 + k[2] * 2.0 + k[3]) * (1.0 / 6), 1, true};
  }
  VTKM_LITE_HD static double error(const Point*, const Point&) { return 0; }
};

/// Dormand and Prince's pair of orders 5 and 4.
struct RungeKutta45 {
  VTKM_LITE_HD static StagePoint stage_point(int stage, const Point* k) {
    switch (stage) {
      case 1: return {k[0] * 0.2, 0.2, false};
      case 2: return {k[0] * (3.0 / 40) + k[1] * (9.0 / 40), 0.3, false};
      case 3: return {k[0] * (44.0 / 45) - k[1] * (56.0 / 15) + k[2] * (32.0 / 9), 0.8, false};
      case 4:
        return {k[0] * (19372.0 / 6561) - k[1] * (25360.0 / 2187) + k[2] * (64448.0 / 6561) -
                    k[3] * (212.0 / 729),
                8.0 / 9, false};
      case 5:
        return {k[0] * (9017.0 / 3168) - k[1] * (355.0 / 33) + k[2] * (46732.0 / 5247) +
                    k[3] * (49.0 / 176) - k[4] * (5103.0 / 18656),
                1, false};
      default:
        return {k[0] * (35.0 / 384) + k[2] * (500.0 / 1113) + k[3] * (125.0 / 192) -
                    k[4] * (2187.0 / 6784) + k[5] * (11.0 / 84),
                1, true};
    }
  }

  VTKM_LITE_HD static double error(const Point* k, const Point& last) {
    return norm(k[0] * (71.0 / 57600) - k[2] * (71.0 / 16695) + k[3] * (71.0 / 1920) -
                k[4] * (17253.0 / 339200) + k[5] * (22.0 / 525) - last * (1.0 / 40));
  }
};

class AnyIntegrator {
 public:
  VTKM_LITE_HD explicit AnyIntegrator(Integrator kind) {
    if (kind == Integrator::euler) method_ = Euler{};
    if (kind == Integrator::rk45) method_ = RungeKutta45{};
  }

  [[nodiscard]] VTKM_LITE_HD bool adapts() const { return method_.holds<RungeKutta45>(); }

  /// `slopes` holds the velocities that the earlier stages sampled.
  [[nodiscard]] VTKM_LITE_HD StagePoint stage_point(int stage, const Point* slopes) const {
    return method_.visit([&](auto method) { return method.stage_point(stage, slopes); });
  }

  /// The estimated error of a step of size one, or zero if the method has no estimate.
  [[nodiscard]] VTKM_LITE_HD double error(const Point* slopes, const Point& last) const {
    return method_.visit([&](auto method) { return method.error(slopes, last); });
  }

 private:
  VTKM_LITE_MEMBERS(method_)

  Variant<RungeKutta4, Euler, RungeKutta45> method_;
};

}  // namespace vtkm_lite::detail
