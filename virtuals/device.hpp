#pragma once

// The choice of where work runs: CPU threads, a CUDA stream or the debug device.

#include <cstdint>
#include <memory>
#include <string>

#include "virtuals/config.hpp"
#include "virtuals/error.hpp"
#include "virtuals/error_sink.hpp"

struct CUstream_st;

namespace vtkm_lite {

/// `cudaStream_t`, without the CUDA headers.
using CudaStream = CUstream_st*;

enum class DeviceKind : std::uint8_t { cpu, cuda, debug };

/// "cpu", "cuda" or "debug".
[[nodiscard]] const char* to_string(DeviceKind kind);

/// The order in which the debug device runs the indices of a launch.
enum class DebugOrder : std::uint8_t { forward, reversed, shuffled };

namespace virtuals_detail {
class Backend;
}

/// Where kernels run and buffers live. Copies share one stream and one error state, and any
/// thread may use them, whichever GPU is its current one.
class Device {
 public:
  /// Zero threads means OpenMP's default: all cores, or `OMP_NUM_THREADS`.
  [[nodiscard]] static Device cpu(int threads = 0);
  /// The GPU of `stream`, or without one the current GPU; or an `Error` that says why there is none
  /// that our kernels can start on. `stream` must outlive the device and its buffers.
  [[nodiscard]] static Device cuda(CudaStream stream = nullptr);
  /// One host thread, with bounds-checked spans, and buffers that start full of NaN.
  [[nodiscard]] static Device debug(DebugOrder order = DebugOrder::forward);
  /// CUDA if it is available, or else the CPU.
  [[nodiscard]] static Device best();
  /// Whether `cuda()` would succeed. On a machine with a GPU, asking starts CUDA.
  [[nodiscard]] static bool cuda_available();

  [[nodiscard]] DeviceKind kind() const;
  /// The host threads that a launch uses: one, except on the CPU device.
  [[nodiscard]] int threads() const;
  /// Null except on a CUDA device.
  [[nodiscard]] CudaStream stream() const;
  /// One line for people, such as "cpu, 8 threads".
  [[nodiscard]] std::string description() const;

  /// Waits for all work, and throws an `Error` if a kernel failed or raised one.
  void synchronize() const;
  /// Whether this device's kernels may dereference the pointer.
  [[nodiscard]] bool can_access(const void* pointer) const;
  [[nodiscard]] ErrorSink errors() const;

  /// In checked mode every launch synchronises, so an error names exactly its cause. Devices start
  /// in it when the environment has `VTKM_LITE_CHECKED=1`.
  void set_checked(bool checked) const;
  [[nodiscard]] bool checked() const;

  /// Whether work now goes into a graph, ours or the caller's, and so must not allocate or wait.
  [[nodiscard]] bool is_recording() const;

  friend bool operator==(const Device& a, const Device& b) { return a.backend_ == b.backend_; }

 private:
  friend class virtuals_detail::Backend;
  explicit Device(std::shared_ptr<virtuals_detail::Backend> backend);

  std::shared_ptr<virtuals_detail::Backend> backend_;
};

}  // namespace vtkm_lite
