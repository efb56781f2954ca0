// Host nodes of CUDA graphs, and the deferred release of what they use.

#include "virtuals/detail/cuda/cuda_host_parts.hpp"

#include <cstring>
#include <list>
#include <mutex>
#include <utility>

#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_transfer.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

struct Retired {
  HostParts parts;
  Owned<CUevent_st, cudaEventDestroy> done;
};

/// Never destroyed, as a static graph may outlive any other static.
struct Shared {
  static Shared& get() {
    static auto* const shared = new Shared;
    return *shared;
  }

  std::mutex mutex;
  std::list<Retired> retired;
};

void CUDART_CB call_erased(void* function) { (*static_cast<std::function<void()>*>(function))(); }

}  // namespace

void HostParts::call(cudaStream_t capture, std::function<void()> function) {
  check(cudaLaunchHostFunc(capture, call_erased, &functions_.emplace_back(std::move(function))),
        "add a host node to a graph");
}

// CUDA does not promise to access pageable memory in the graph's order, so host nodes copy it to
// and from a pinned staging buffer.
void HostParts::copy(cudaStream_t capture, const void* from, void* to, std::size_t bytes) {
  const bool stage_in = is_ordinary(from);
  const bool stage_out = is_ordinary(to);
  void* staging = nullptr;
  if (stage_in || stage_out) staging = memory_.emplace_back(take_staging(bytes)).get();
  if (stage_in) call(capture, [=] { std::memcpy(staging, from, bytes); });
  check(cudaMemcpyAsync(stage_out ? staging : to, stage_in ? staging : from, bytes,
                        cudaMemcpyDefault, capture),
        "add a copy to a graph");
  if (stage_out) call(capture, [=] { std::memcpy(to, staging, bytes); });
}

void HostParts::retire(cudaStream_t stream) && {
  if (functions_.empty() && memory_.empty()) return;
  cudaEvent_t event = nullptr;
  const bool made = cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess;
  Retired retired{std::move(*this), Owned<CUevent_st, cudaEventDestroy>(event)};
  if (!made || cudaEventRecord(event, stream) != cudaSuccess) {
    cudaStreamSynchronize(stream);
    cudaGetLastError();
    return;
  }
  const std::lock_guard lock(Shared::get().mutex);
  Shared::get().retired.push_back(std::move(retired));
}

void HostParts::release_finished() {
  std::list<Retired> finished;  // Destroyed once the lock is released, as that runs users' code.
  Shared& shared = Shared::get();
  const std::lock_guard lock(shared.mutex);
  if (shared.retired.empty()) return;
  const OutsideCapture outside;
  for (auto entry = shared.retired.begin(); entry != shared.retired.end();) {
    const auto current = entry++;
    if (cudaEventQuery(current->done.get()) != cudaErrorNotReady) {
      finished.splice(finished.end(), shared.retired, current);
    }
  }
}

}  // namespace vtkm_lite::virtuals_detail
