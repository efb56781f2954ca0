#pragma once

// The bookkeeping of `launch_resumable`. A slice is one launch of as many threads as the GPU holds
// at once. They claim indices until none is left or the slice's time is up.

#include <cstddef>
#include <cstdint>

#include "virtuals/device.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::virtuals_detail {

/// What the slices of one call share, in device memory. It starts as zeros.
struct SliceCounters {
  std::uint64_t next_index;
  std::uint64_t began[2];  ///< The start times of the even and the odd slice, or zero.
  std::int32_t needed;     ///< The number of the last slice that is known to be needed.
};

struct TimeSlice {
  SliceCounters* counters;
  std::uint64_t nanoseconds;
  Id count;
  std::int32_t number;
  ErrorSink overrun;  ///< Reports unfinished work. Set only in a graph's last slice.

#ifdef __CUDA_ARCH__
  [[nodiscard]] __device__ bool is_needed() const {
    return atomic_load(&counters->needed) >= number;
  }

  /// Returns the slice's deadline. The first thread to arrive starts the clock.
  [[nodiscard]] __device__ std::uint64_t begin(Id thread) const {
    if (thread == 0) counters->began[(number + 1) % 2] = 0;
    std::uint64_t* const began = &counters->began[number % 2];
    if (atomic_load(began) == 0) atomic_compare_exchange(began, 0, gpu_nanoseconds());
    return atomic_load(began) + nanoseconds;
  }

  /// An index that no thread has had, or -1.
  [[nodiscard]] __device__ Id claim() const {
    const std::uint64_t index = atomic_add(&counters->next_index, 1);
    return index < static_cast<std::uint64_t>(count) ? static_cast<Id>(index) : -1;
  }

  __device__ void leave_unfinished() const {
    atomic_max(&counters->needed, number + 1);
    overrun.raise(
        "a call in a graph takes more than four seconds, which a GPU that drives a display does "
        "not allow: make it outside the graph, or give it less to do");
  }
#endif
};

/// The host's side. Where the work needs no slices, there is one launch of a thread for each index.
class TimeSlices {
 public:
  /// `threads_per_multiprocessor` is zero if the kernel does not say.
  TimeSlices(const Device& device, Id count, int threads_per_multiprocessor,
             std::size_t slot_bytes);
  TimeSlices(const TimeSlices&) = delete;
  TimeSlices& operator=(const TimeSlices&) = delete;
  ~TimeSlices();

  [[nodiscard]] Id threads() const { return threads_; }
  [[nodiscard]] const TimeSlice& current() const { return slice_; }

  /// One for each thread, or none.
  template <class Slot>
  [[nodiscard]] Span<Slot> slots() const {
    if (slice_.counters == nullptr) return {};
    return {reinterpret_cast<Slot*>(reinterpret_cast<std::byte*>(slice_.counters) + kSlotsOffset),
            static_cast<std::size_t>(threads_)};
  }

  /// Moves on to another slice, if one is needed.
  [[nodiscard]] bool next();

 private:
  static constexpr std::size_t kSlotsOffset = 64;

  const Device& device_;
  Id threads_;
  bool recorded_ = false;
  TimeSlice slice_{};
};

}  // namespace vtkm_lite::virtuals_detail
