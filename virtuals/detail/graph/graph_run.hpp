#pragma once

// The two ways to run an epoch: step by step, or as a CUDA graph.

#include <memory>
#include <mutex>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/graph/graph_plan.hpp"
#include "virtuals/graph.hpp"

namespace vtkm_lite::virtuals_detail {

/// Submits epochs to a device.
class EpochRunner {
 public:
  EpochRunner() = default;
  EpochRunner(const EpochRunner&) = delete;
  EpochRunner& operator=(const EpochRunner&) = delete;
  virtual ~EpochRunner() = default;

  /// Given the same epoch as last time, it need not run the bodies again.
  virtual void run(const std::shared_ptr<const Epoch>& epoch, GraphStatistics& statistics) = 0;
};

/// What a `GraphCache` holds. Only the CUDA runner knows the type of the executables.
struct CacheState {
  [[nodiscard]] static CacheState& of(const GraphCache& cache) { return *cache.state_; }

  std::mutex mutex;
  std::shared_ptr<void> executables;
};

/// Runs one step at a time, without a CUDA graph.
[[nodiscard]] std::unique_ptr<EpochRunner> make_stepwise_runner(const Device& device);
/// Defined by cuda_graph.cpp or by no_cuda.cpp. `target` may be null.
[[nodiscard]] std::unique_ptr<EpochRunner> make_cuda_runner(const Device& device,
                                                            const GraphCache& cache,
                                                            CudaGraph target);

/// Runs a body with access to its data. What it throws becomes an `Error` that names the task.
/// The work of a task that is not a host task goes to `capture`, if there is one.
void run_body(const Task& task, const Capture& capture);

/// Whether this thread is in the body of a task.
[[nodiscard]] bool inside_task();

}  // namespace vtkm_lite::virtuals_detail
