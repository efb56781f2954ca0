// The fast RK4 path of rk4_stages.hpp, with one thread and one cell cursor for each particle.

#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/rk4_stages.hpp"
#include "vtkm_lite/filters/detail/flow/tracer.hpp"

namespace vtkm_lite::detail {
namespace {

template <class Cursor>
struct AdvectRk4 {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks = Cursor::kMinBlocks;
  static constexpr Id kGrain = 4;
  static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 1;
  /// The kernel may pause after this many steps. It drops its cursor there even if it goes on, so
  /// that results do not depend on where it pauses.
  static constexpr int kStepsAtATime = 128;

  using Progress = Rk4Particle<double>;

  Rk4Batch batch;

  VTKM_LITE_HD void start(Id i, Progress& particle) const {
    particle = Progress::from(batch.seeds[i]);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id i, Progress& particle, int /*budget*/) const {
    constexpr int kStages = 4 * kStepsAtATime;
    Cursor cursor(batch.cells);
    int stage = 0;
    // The inner loop stays in one cell. The threads of a warp thus reach the costly search
    // together.
    for (bool going = true; going && cursor.enter(particle.query, batch.velocity);) {
      do {
        going = particle.take(stage++ % 4, cursor.value(), batch);
      } while (going && stage < kStages && cursor.holds(particle.query));
      if (going && stage == kStages) return false;
    }
    batch.ends[i] = end_of(particle, batch);
    return true;
  }
};

}  // namespace

bool advect_rk4_ends(const FlowStep& flow, const StepRules& rules, Span<const Point> seeds,
                     Span<ParticleEnd> ends) {
  const Velocity velocity = flow.velocity();
  if (rules.integrator != Integrator::rk4 || velocity.on_cells) return false;
  // The step that reaches the time limit may be shorter, so it is left to the general kernel.
  const double full_steps = greater(0.0, std::ceil(rules.duration / rules.step - 1e-6) - 1);
  const bool to_the_end = rules.steps <= full_steps;
  const Rk4Batch batch{flow.locator().view(),
                       velocity.values,
                       rules.start,
                       rules.step * rules.direction,
                       rules.length * (1 - 1e-9),
                       rules.min_speed * rules.min_speed * (1 + 1e-9),
                       to_the_end ? rules.steps : static_cast<Id>(full_steps),
                       to_the_end ? ParticleStatus::limit_reached : kUnfinished,
                       seeds,
                       ends};
  const Device& device = flow.locator().device();
  const CellType type = cursor_type(flow.locator());
  if (type == CellType::empty) return false;
  if (advect_in_packets(device, type, batch)) return true;
  const auto run = [&](const auto& kernel) {
    launch_resumable(device, "advect with RK4", static_cast<Id>(ends.size()), kernel);
  };
  if (type == CellType::voxel) run(AdvectRk4<VoxelCursor>{batch});
  if (type == CellType::tetrahedron) run(AdvectRk4<TetrahedronCursor>{batch});
  if (type == CellType::hexahedron) run(AdvectRk4<HexahedronCursor>{batch});
  return true;
}

}  // namespace vtkm_lite::detail
