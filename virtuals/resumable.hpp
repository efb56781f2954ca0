#pragma once

// Launches whose indices may each take any time, such as a particle's path or a search among
// equidistant cells. A GPU that drives a display is reset if a kernel runs for two seconds, so
// there the work is divided into time slices. It is also sliced on any GPU while an `Interruptible`
// is active.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstdint>

#include "virtuals/detail/cuda/time_slices.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

/// What a GPU thread keeps from one slice to the next.
template <class Progress>
struct SavedProgress {
  Id index;  ///< The index in progress, or negative if there is none.
  Progress progress;
};

template <class F>
concept MayBeIdle = requires(const F& functor) {
  functor.is_idle(Id{});
};

template <class F>
struct Resume {
  static constexpr int kBlockSize = block_size_of<F>();
  static constexpr int kMinBlocks = min_blocks_of<F>();
  static constexpr Id kGrain = grain_of<F>();
  using Progress = typename F::Progress;

  F functor;
  int budget;
  TimeSlice slice;
  Span<SavedProgress<Progress>> saved;  ///< Empty where each thread simply finishes its index.

#ifdef __CUDA_ARCH__
  /// One loop serves both ways of running, so that the functor is compiled once.
  __device__ void operator()(Id thread) const {
    const bool sliced = !saved.empty();
    if (sliced && !slice.is_needed()) return;
    if constexpr (MayBeIdle<F>) {
      if (!sliced && functor.is_idle(thread)) return;
    }
    const std::uint64_t deadline = sliced ? slice.begin(thread) : 0;
    const auto is_late = [&] { return sliced && gpu_nanoseconds() > deadline; };

    Progress progress;
    Id index = sliced && slice.number > 0 ? saved[thread].index : -1;
    if (index >= 0) progress = saved[thread].progress;
    for (;;) {
      if (index < 0) {
        index = sliced ? slice.claim() : thread;
        if (index < 0) break;
        functor.start(index, progress);
      }
      while (index >= 0) {
        if (functor.advance(index, progress, budget)) index = -1;
        if (is_late()) break;
      }
      if (!sliced) return;
      if (is_late()) {
        slice.leave_unfinished();
        break;
      }
      __syncwarp();  // So that a warp claims neighbouring indices, and runs them together.
    }
    saved[thread].index = index;
    if (index >= 0) saved[thread].progress = progress;
  }
#else
  VTKM_LITE_HD void operator()(Id index) const {
    Progress progress;
    functor.start(index, progress);
    while (!functor.advance(index, progress, budget)) check_interrupt();
  }
#endif
};

/// A GPU's kernel for work that is not in slices, without the registers that pausing takes.
template <class F>
struct RunToEnd {
  static constexpr int kBlockSize = block_size_of<F>();
  static constexpr int kMinBlocks = min_blocks_of<F>();

  F functor;

  VTKM_LITE_HD void operator()(Id index) const {
    typename F::Progress progress;
    functor.start(index, progress);
    while (!functor.advance(index, progress, INT32_MAX)) {
    }
  }
};

}  // namespace virtuals_detail

namespace internal {

/// Whether it is a GPU that ends a kernel after two seconds.
[[nodiscard]] bool has_watchdog(const Device& device);

inline namespace VTKM_LITE_COMPILER {

/// Does the work of each index in [0, count). Beside `launch`'s optional members, the functor has:
///
/// - `Progress`, a portable type that holds all that an index has found so far;
/// - `start(index, progress)`, which sets it;
/// - `advance(index, progress, budget)`, which takes up to `budget` steps, and returns whether the
///   index is done. The result must not depend on where it pauses;
/// - `kBudget`, a number of steps that a slow GPU takes in a few milliseconds at most. The debug
///   device pauses after every step instead;
/// - optionally `is_idle(index)`, a quick test that is true only if the index has nothing to do. A
///   GPU thread then leaves before it sets up a large kernel's registers;
/// - optionally `kCompileTwice`, for a small kernel, which is up to 15% faster in a form that
///   cannot pause.
///
/// In slices, the call waits for the GPU, except while a graph is recorded.
template <class F>
void launch_resumable(const Device& device, const Label& label, Id count, const F& functor) {
  using Kernel = virtuals_detail::Resume<F>;
  using Slot = virtuals_detail::SavedProgress<typename F::Progress>;
  virtuals_detail::TimeSlices slices(device, count, Kernel::kBlockSize * Kernel::kMinBlocks,
                                     sizeof(Slot));
  if constexpr (requires { F::kCompileTwice; }) {
    if (F::kCompileTwice && device.kind() == DeviceKind::cuda &&
        slices.current().counters == nullptr) {
      return launch(device, label, count, virtuals_detail::RunToEnd<F>{functor});
    }
  }
  const int budget = device.kind() == DeviceKind::debug ? 1 : F::kBudget;
  do {
    launch(device, label, slices.threads(),
           Kernel{functor, budget, slices.current(), slices.template slots<Slot>()});
  } while (slices.next());
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace internal
}  // namespace vtkm_lite
