#pragma once

// Errors that a kernel raises, and the host throws when it next synchronises.

#include <cstdint>

#include "virtuals/atomic.hpp"
#include "virtuals/portable.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

/// Lives in host memory that the device can write, so it outlasts a kernel that crashes. One thread
/// claims it, writes the error and publishes it; the host then takes it, and frees the state.
struct ErrorState {
  static constexpr int kCapacity = 240;
  static constexpr std::uint32_t kFree = 0;
  static constexpr std::uint32_t kClaimed = 1;
  static constexpr std::uint32_t kPublished = 2;

  std::uint32_t stage = kFree;
  const char* mismatched_type = nullptr;  ///< A host string, which the device only passes on.
  char message[kCapacity] = {};

  /// True for the first caller alone.
  VTKM_LITE_HD bool claim() {
    if (atomic_load(&stage) != kFree) return false;
#ifdef __CUDA_ARCH__
    return atomic_compare_exchange(&stage, kFree, kClaimed) == kFree;
#else
    std::uint32_t expected = kFree;
    return std::atomic_ref<std::uint32_t>(stage).compare_exchange_strong(expected, kClaimed);
#endif
  }

  VTKM_LITE_HD void publish() {
#ifdef __CUDA_ARCH__
    __threadfence_system();
    *static_cast<volatile std::uint32_t*>(&stage) = kPublished;
#else
    std::atomic_ref<std::uint32_t>(stage).store(kPublished);
#endif
  }
};

}  // namespace virtuals_detail

/// How a kernel reports an error. It comes from `Device::errors`, and is valid while that device
/// or a copy of it lives.
class ErrorSink {
 public:
  /// A sink that drops what it is given.
  ErrorSink() = default;
  explicit ErrorSink(virtuals_detail::ErrorState* state) : state_(state) {}

  /// Makes the device's next `synchronize` throw. The kernel goes on, and the first message wins.
  VTKM_LITE_HD void raise(const char* message) const {
    if (state_ == nullptr || !state_->claim()) return;
    int length = 0;
    VTKM_LITE_NO_UNROLL
    for (; length < virtuals_detail::ErrorState::kCapacity - 1; ++length) {
      if (message[length] == '\0') break;
      state_->message[length] = message[length];
    }
    state_->message[length] = '\0';
    state_->publish();
  }

 private:
  VTKM_LITE_MEMBERS(state_)

  virtuals_detail::ErrorState* state_ = nullptr;
};

}  // namespace vtkm_lite
