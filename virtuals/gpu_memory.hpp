#pragma once

// What bindings need to exchange memory with other CUDA libraries, on a machine with any number of
// GPUs.
//
// Internal: this serves the layers above, and is not promised to users.

#include <atomic>

#include "virtuals/device.hpp"

namespace vtkm_lite::internal {

/// The number of the GPU whose device or managed memory this is, or else -1.
[[nodiscard]] int gpu_holding(const void* pointer);

/// The CPU for null and for memory that the host can access, or else the GPU that holds it.
[[nodiscard]] Device device_holding(const void* pointer);

/// Waits for every stream of the GPU that holds this memory, if one does.
void wait_for_gpu_holding(const void* pointer);

/// Whether anything in this process has started CUDA, which a forked child then cannot use.
[[nodiscard]] bool cuda_has_started();

/// While one lives, the program promises that it has no GPU memory. Asking where a pointer is then
/// does not call the driver, which would wait for a thread that is starting CUDA.
class NoGpuMemory {
 public:
  NoGpuMemory() { ++promises_; }
  NoGpuMemory(const NoGpuMemory&) = delete;
  NoGpuMemory& operator=(const NoGpuMemory&) = delete;
  ~NoGpuMemory() { --promises_; }

  [[nodiscard]] static bool is_promised() { return promises_ > 0; }

 private:
  static inline std::atomic<int> promises_ = 0;
};

/// Makes the GPU `index`, modulo their number, this thread's current one. It touches no other.
void select_gpu(int index);

}  // namespace vtkm_lite::internal
