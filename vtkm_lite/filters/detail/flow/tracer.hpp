#pragma once

#include <optional>

#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"
#include "vtkm_lite/filters/detail/flow/stepper.hpp"

namespace vtkm_lite::detail {

/// A velocity that has been checked, where a locator's device can read it.
class FlowStep {
 public:
  /// `plane` is that of the whole mesh.
  FlowStep(const CellLocator& locator, const Field& velocity, const Plane& plane, double time = 0);

  /// Ends any view of the caller's velocity.
  void copy_velocity();

  [[nodiscard]] const CellLocator& locator() const { return *locator_; }
  [[nodiscard]] Velocity velocity() const;
  [[nodiscard]] const Plane& plane() const { return plane_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  std::shared_ptr<const CellLocator> locator_;
  Field field_;
  Plane plane_;
  double time_;
};

/// Checks the options. The rules are for a steady flow.
[[nodiscard]] StepRules rules_of(const AdvectOptions& options);

/// Where `Tracer::run` puts lines: `quota` places for each particle, and how many it used.
struct VertexLog {
  Vertex* vertices;
  Id* counts;
  Id quota;
};

/// A flow and an integrator on a device, and the kernels that move particles with them.
class Tracer {
 public:
  Tracer(const FlowStep& flow, const StepRules& rules);
  /// Particles pause at the time of `later`.
  Tracer(const FlowStep& earlier, const FlowStep& later, const StepRules& rules);
  ~Tracer();

  [[nodiscard]] const Device& device() const { return steps_.front().locator().device(); }
  [[nodiscard]] const StepRules& rules() const { return rules_; }

  // These take spans in the device's memory, and are resumable launches.

  void run_to_ends(Span<const Point> seeds, Span<ParticleEnd> ends) const;
  /// Starts again from each end that reached a limit.
  void extend(Span<ParticleEnd> ends) const;
  /// Until each particle ends, pauses, or needs to know the owner of its query.
  void run(Span<Particle> particles, const VertexLog& log, const OtherPieces& others) const;

 private:
  struct Objects;

  std::vector<FlowStep> steps_;
  StepRules rules_;
  std::unique_ptr<Objects> objects_;
};

/// Takes whole RK4 steps for as long as nothing unusual happens, and leaves the rest `kUnfinished`.
/// Returns false, having done nothing, if it has no kernel for this flow.
bool advect_rk4_ends(const FlowStep& flow, const StepRules& rules, Span<const Point> seeds,
                     Span<ParticleEnd> ends);

}  // namespace vtkm_lite::detail
