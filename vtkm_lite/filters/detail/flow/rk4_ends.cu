// The quick way through the usual part of a particle's path. tracer.cu does the rest.

#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/rk4_stages.hpp"
#include "vtkm_lite/filters/detail/flow/tracer.hpp"
#include "vtkm_lite/filters/detail/held_cells.hpp"

namespace vtkm_lite::detail {
namespace {

template <class Held>
struct Cruise {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks = Held::kMinBlocks;
  static constexpr Id kGrain = 4;
  static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 1;
  /// It lets go of its cell after so many steps, whether or not it pauses there.
  static constexpr int kStepsAtATime = 128;

  using Progress = Voyage<double>;

  Course course;

  VTKM_LITE_HD void start(Id i, Progress& voyage) const {
    voyage = Progress::from(course.seeds[i]);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id i, Progress& voyage, int /*budget*/) const {
    constexpr int kStages = 4 * kStepsAtATime;
    Held cell(state_of(course.cells));
    int stage = 0;
    // Each thread uses up its cell, and then those of a warp search together.
    for (bool going = true; going && cell.enter(voyage.query, course.velocity);) {
      do {
        going = voyage.take(stage++ % 4, cell.velocity(), course);
      } while (going && stage < kStages && cell.holds(voyage.query));
      if (going && stage == kStages) return false;
    }
    course.ends[i] = end_of(voyage, course);
    return true;
  }
};

}  // namespace

bool cruise(const FlowStep& flow, const StepRules& rules, Span<const Point> seeds,
            Span<ParticleEnd> ends) {
  const Velocity velocity = flow.velocity();
  if (rules.integrator != Integrator::rk4 || velocity.on_cells) return false;
  // The step that ends on a limit of time is not a whole one.
  const double whole = greater(0.0, std::ceil(rules.duration / rules.step - 1e-6) - 1);
  const bool to_the_end = rules.steps <= whole;
  const Course course{flow.locator().view(),
                      velocity,
                      rules.start,
                      rules.step * rules.direction,
                      rules.length * (1 - 1e-9),
                      rules.min_speed * rules.min_speed * (1 + 1e-9),
                      to_the_end ? rules.steps : static_cast<Id>(whole),
                      to_the_end ? ParticleStatus::limit_reached : kUnfinished,
                      seeds,
                      ends};
  const CellLocator& locator = flow.locator();
  const auto run = [&](LocatorKind kind, CellType type, const auto& kernel) {
    const Id cells = locator.mesh().cell_count(type);
    if (locator.kind() != kind || cells == 0 || cells != locator.mesh().cell_count()) return false;
    const Device& device = locator.device();
    const bool done = kind == LocatorKind::bins ? cruise_in_fleets(device, type, course)
                                                : cruise_in_lanes(device, course);
    if (!done) launch_resumable(device, "cruise", static_cast<Id>(ends.size()), kernel);
    return true;
  };
  return run(LocatorKind::uniform, CellType::voxel, Cruise<HeldVoxel>{course}) ||
         run(LocatorKind::bins, CellType::tetrahedron, Cruise<HeldCell<TetrahedronMap>>{course}) ||
         run(LocatorKind::bins, CellType::hexahedron, Cruise<HeldCell<HexahedronMap>>{course});
}

}  // namespace vtkm_lite::detail
