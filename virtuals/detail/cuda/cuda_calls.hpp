#pragma once

// Shared by the sources that call the CUDA runtime.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "virtuals/error.hpp"

namespace vtkm_lite::virtuals_detail {

/// The message for an error. It also clears the runtime's last error, so that the application's own
/// checks do not see it.
inline std::string take_error(cudaError_t status) {
  cudaGetLastError();
  std::string text =
      std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ")";
  if (status == cudaErrorInitializationError) {
    text +=
        "; a process that is forked after its parent has started CUDA cannot use it, so spawn a "
        "new one instead";
  }
  return text;
}

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw Error(std::string("CUDA cannot ") + action + ": " + take_error(status));
}

inline void check_memory(cudaError_t status, const char* action) {
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory(std::string("out of memory: CUDA cannot ") + action);
  }
  check(status, action);
}

/// Allows one-off set-up calls, which touch no stream, while a graph is being captured.
class OutsideCapture {
 public:
  OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// The address ranges that the graph being recorded on this thread will allocate. Until the graph
/// runs, CUDA reports them as ordinary host memory.
class GraphAllocations {
 public:
  GraphAllocations() { current_ = &ranges_; }
  GraphAllocations(const GraphAllocations&) = delete;
  GraphAllocations& operator=(const GraphAllocations&) = delete;
  ~GraphAllocations() { current_ = nullptr; }

  static void add(const void* memory, std::size_t bytes) {
    if (current_ != nullptr)
      current_->emplace_back(reinterpret_cast<std::uintptr_t>(memory), bytes);
  }

  [[nodiscard]] static bool hold(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    return current_ != nullptr &&
           std::any_of(current_->begin(), current_->end(),
                       [&](const auto& range) { return address - range.first < range.second; });
  }

 private:
  using Ranges = std::vector<std::pair<std::uintptr_t, std::size_t>>;

  static inline thread_local Ranges* current_ = nullptr;

  Ranges ranges_;
};

template <class Handle, cudaError_t(CUDARTAPI* Destroy)(Handle*)>
struct Destroyer {
  void operator()(Handle* handle) const {
    if (Destroy(handle) != cudaSuccess) cudaGetLastError();
  }
};

template <class Handle, cudaError_t(CUDARTAPI* Destroy)(Handle*)>
using Owned = std::unique_ptr<Handle, Destroyer<Handle, Destroy>>;
using OwnedStream = Owned<CUstream_st, cudaStreamDestroy>;
using OwnedEvent = Owned<CUevent_st, cudaEventDestroy>;

/// It does not wait for the default stream.
inline OwnedStream new_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

inline OwnedEvent new_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return OwnedEvent(event);
}

}  // namespace vtkm_lite::virtuals_detail
