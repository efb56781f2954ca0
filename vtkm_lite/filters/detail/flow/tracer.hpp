#pragma once

// The interface between the advection filters and their kernels.

#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"
#include "vtkm_lite/filters/detail/flow/stepper.hpp"

namespace vtkm_lite::detail {

/// What particles need in one piece of a distributed mesh. The default is a mesh of one piece.
struct Distribution {
  OtherPieces others{};
  /// Each particle's step, in which it may come from another piece or go to one.
  Span<Step> steps{};
};

/// Moves particles through a flow on a device. Two kernels take turns. That of cursor_stepper.hpp
/// or straight_paths.hpp takes most steps, and that of stepper.hpp the rest.
class Tracer {
 public:
  Tracer(const FlowStep& flow, const StepRules& rules);
  /// Particles pause at the time of `later`.
  Tracer(const FlowStep& earlier, const FlowStep& later, const StepRules& rules);

  [[nodiscard]] const Device& device() const { return steps_.front().locator().device(); }
  [[nodiscard]] const StepRules& rules() const { return rules_; }
  /// One in a steady flow, and otherwise two.
  [[nodiscard]] const std::vector<FlowStep>& steps() const { return steps_; }

  // These take and give arrays in the device's memory.

  /// Runs each particle until it ends, pauses, fills its row of the log, or needs another piece.
  void run(const Particles& particles, const VertexLog& log = {},
           const Distribution& distribution = {}) const;
  /// The same from seeds to ends, in a steady flow. If it is `queued`, a GPU is not waited for, at
  /// the price of a fixed number of turns.
  void run_to_ends(Span<const Point> seeds, Span<ParticleEnd> ends, bool queued) const;

 private:
  void choose_cursor();
  /// With `seeds`, the particles begin at them.
  void take_turns(Span<const Point> seeds, const Particles& particles, const VertexLog& log,
                  const Distribution& distribution, bool queued) const;

  std::vector<FlowStep> steps_;
  StepRules rules_;
  Flow flow_;
  CursorKind cursor_ = CursorKind::none;
  const Id* links_ = nullptr;
};

/// Makes the particles search for their cells again, in another mesh.
void forget_cells(const Device& device, Span<Particle> particles);
[[nodiscard]] bool have_all_ended(const Device& device, Span<const Particle> particles);
void write_ends(const Device& device, const StepRules& rules, Span<const Particle> particles,
                Span<ParticleEnd> ends);

}  // namespace vtkm_lite::detail
