#pragma once

// Which GPU a call goes to. `cudaSetDevice` creates a context, which takes hundreds of megabytes,
// so switching back to a thread's GPU 0 would claim that GPU too. These use the driver's own stack
// of contexts instead.

#include <cuda_runtime_api.h>

struct CUctx_st;

namespace vtkm_lite::virtuals_detail {

struct Gpu {
  int number;
  CUctx_st* context;

  /// This thread's current GPU.
  [[nodiscard]] static Gpu current();
  /// The GPU `number`, with this thread's context if that is on it, or else its primary context.
  [[nodiscard]] static Gpu numbered(int number);
  /// The GPU of a stream. For a default stream, that is the current GPU.
  [[nodiscard]] static Gpu of(cudaStream_t stream);
};

/// Sends this thread's CUDA calls to a GPU for a scope, and then leaves the thread as it was.
class OnGpu {
 public:
  explicit OnGpu(const Gpu& gpu);
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu();

 private:
  bool pushed_ = false;
};

struct MemoryPlace {
  enum class Kind { ordinary, pinned, managed, device };

  Kind kind;
  int gpu;
};

/// What kind of memory a pointer is in. Neither starts CUDA nor creates a context.
[[nodiscard]] MemoryPlace place_of(const void* pointer);

/// Throws `GpuUnusable`, with the reason, unless the library's kernels can start there.
void require_kernels(const Gpu& gpu);

/// Any kernel of this build. cuda_probe.cu defines it.
[[nodiscard]] const void* probe_kernel();

}  // namespace vtkm_lite::virtuals_detail
