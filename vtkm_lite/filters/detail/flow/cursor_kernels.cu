// The steps of cursor_stepper.hpp, with one thread and one cell cursor for each particle.

#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/cursor_stepper.hpp"

namespace vtkm_lite::detail {
namespace {

template <class Method, class Cursor, int kFields>
struct StepOnCursor {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks =
      Cursor::kMinBlocks - (Method::kAdapts && Cursor::kMinBlocks > 2 ? 1 : 0);
  static constexpr Id kGrain = 4;
  static constexpr int kBudget = 1;
  /// The kernel may pause after this many steps. It drops its cursor there even if it goes on, so
  /// that results do not depend on where it pauses.
  static constexpr Id kStepsAtATime = 128;
  /// The threads of a warp take the costly hop together, so those that need one wait for the rest.
  /// To make them wait for no more than this many stages is 1.5 to 1.9 times as fast on an H100.
  static constexpr int kStagesBetweenHops = 4;

  /// All of its progress is in the particle.
  struct Progress {
    int unused;
  };

  CursorBatch batch;

  VTKM_LITE_HD static void start(Id, Progress&) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id i, Progress&, int /*budget*/) const {
    CursorStepper<Method, kFields> stepper;
    Cursor cursor(batch.mesh);
    if (!stepper.load(batch, i, kStepsAtATime) || !cursor.enter(stepper.cell())) return true;
    Point from = stepper.query();
    Id previous = -1;
    for (int hops = 0;; ++hops) {
      bool going = true;
      int stages = 0;
      for (; going && stages < kStagesBetweenHops && cursor.holds(stepper.query()); ++stages) {
        from = stepper.query();
        going = stepper.take(batch, cursor);
      }
      if (!going || hops == kMostHops) break;
      if (stages > 0) {
        hops = 0;
        previous = -1;
      }
      if (stages == kStagesBetweenHops) continue;
      const Id left = cursor.cell();
      if (!cursor.hop(from, stepper.query(), previous)) break;
      previous = left;
    }
    return stepper.store(batch, i) < kStepsAtATime;
  }
};

}  // namespace

void step_on_cursors(const CellLocator& locator, CursorKind kind, const CursorBatch& batch) {
  if (locator.device().kind() == DeviceKind::cpu) return step_in_packets(locator, kind, batch);
  with_cursor_types(
      kind, batch.rules,
      [&]<class Method, class Cursor, int kFields>(CursorTypes<Method, Cursor, kFields>) {
        launch_resumable(locator.device(), "advect on cursors", batch.particles.size(),
                         StepOnCursor<Method, Cursor, kFields>{batch});
      });
}

}  // namespace vtkm_lite::detail
