// The host's side of time slices: whether a launch needs them, and when they are done.

#include "virtuals/detail/cuda/time_slices.hpp"

#include <algorithm>
#include <chrono>

#include "virtuals/detail/backend.hpp"
#include "virtuals/interrupt.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

// A graph cannot ask whether more slices are needed, so it holds a fixed number of longer ones.
// Those that are not needed return at once.
constexpr int kRecordedSlices = 8;
constexpr std::chrono::nanoseconds kRecordedSlice = std::chrono::milliseconds(500);

constexpr int kMostThreadsPerMultiprocessor = 2048;

}  // namespace

TimeSlices::TimeSlices(const Device& device, Id count, int threads_per_multiprocessor,
                       std::size_t slot_bytes)
    : device_(device), threads_(count) {
  Backend& backend = Backend::of(device);
  const SlicePolicy policy = backend.slice_policy();
  if (count <= 0 || policy.multiprocessors == 0) return;
  if (!policy.watchdog && Interruptible::current() == nullptr) return;
  recorded_ = backend.capturing();
  if (recorded_ && !policy.watchdog) return;

  if (threads_per_multiprocessor == 0) threads_per_multiprocessor = kMostThreadsPerMultiprocessor;
  threads_ = (std::min)(count, policy.multiprocessors * threads_per_multiprocessor);
  void* memory = backend.allocate(kSlotsOffset + static_cast<std::size_t>(threads_) * slot_bytes);
  if (memory == nullptr) throw OutOfMemory("out of memory: no room to work in slices of time");
  slice_ = {static_cast<SliceCounters*>(memory),
            static_cast<std::uint64_t>((recorded_ ? kRecordedSlice : policy.length).count()),
            count,
            0,
            {}};
  try {
    backend.fill(memory, sizeof(SliceCounters), 0);
  } catch (...) {
    backend.deallocate(memory);
    throw;
  }
}

TimeSlices::~TimeSlices() {
  if (slice_.counters != nullptr) Backend::of(device_).deallocate(slice_.counters);
}

bool TimeSlices::next() {
  if (slice_.counters == nullptr) return false;
  ++slice_.number;
  if (recorded_) {
    if (slice_.number == kRecordedSlices - 1) slice_.overrun = device_.errors();
    return slice_.number < kRecordedSlices;
  }
  std::int32_t needed = 0;
  Backend::of(device_).read_now(&slice_.counters->needed, &needed, sizeof(needed));
  check_interrupt();
  return needed >= slice_.number;
}

}  // namespace vtkm_lite::virtuals_detail

bool vtkm_lite::internal::has_watchdog(const Device& device) {
  return virtuals_detail::Backend::of(device).slice_policy().watchdog;
}
