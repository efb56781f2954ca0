#pragma once

// The host resources that must live as long as a CUDA graph may run.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace vtkm_lite::virtuals_detail {

/// What a CUDA graph uses on the host: the functions of its host nodes, and memory that it does not
/// allocate itself.
class HostParts {
 public:
  /// Adds a host node to the capture. `function` must not throw.
  void call(cudaStream_t capture, std::function<void()> function);

  /// Adds a copy between any memories, which reads its source only when its turn comes.
  void copy(cudaStream_t capture, const void* from, void* to, std::size_t bytes);

  void keep(std::shared_ptr<void> memory) { memory_.push_back(std::move(memory)); }

  /// Keeps the parts alive until `stream` has passed them, so that no one need wait for that.
  void retire(cudaStream_t stream) &&;

  /// Frees the retired parts whose graphs have finished.
  static void release_finished();

 private:
  std::deque<std::function<void()>> functions_;
  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace vtkm_lite::virtuals_detail
