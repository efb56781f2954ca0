#pragma once

// The interface between the advection filters and their kernels.

#include <optional>

#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"
#include "vtkm_lite/filters/detail/flow/stepper.hpp"

namespace vtkm_lite::detail {

/// One time step of a flow: a locator, and a checked velocity field that its device can read.
class FlowStep {
 public:
  /// `plane` is that of the whole mesh.
  FlowStep(const CellLocator& locator, const Field& velocity, const Plane& plane, double time = 0);

  /// Takes a copy of the velocity, so that the caller may overwrite its own array.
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

/// Where `Tracer::run` writes lines: room for `quota` vertices a particle, and how many each wrote.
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
  /// Restarts each particle whose status is `limit_reached` from its end position.
  void extend(Span<ParticleEnd> ends) const;
  /// Runs each particle until it ends, pauses, or needs to know which piece owns its query.
  void run(Span<Particle> particles, const VertexLog& log, const OtherPieces& others) const;

 private:
  struct Objects;

  std::vector<FlowStep> steps_;
  StepRules rules_;
  std::unique_ptr<Objects> objects_;
};

/// The fast path. It takes whole RK4 steps until a particle nears the boundary or a limit, and
/// marks such particles `kUnfinished`. Returns false, having done nothing, if it has no kernel for
/// this flow.
bool advect_rk4_ends(const FlowStep& flow, const StepRules& rules, Span<const Point> seeds,
                     Span<ParticleEnd> ends);

}  // namespace vtkm_lite::detail
