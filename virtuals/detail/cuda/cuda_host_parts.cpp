// Host nodes of CUDA graphs, pinned staging memory, and their deferred release.

#include "virtuals/detail/cuda/cuda_host_parts.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

struct Retired {
  HostParts parts;
  Owned<CUevent_st, cudaEventDestroy> done;
};

struct Pinned {
  void* memory;
  Gpu gpu;  ///< Whose context allocated it. Every GPU can use it.
};

/// Never destroyed, as a static graph may outlive any other static.
struct Shared {
  static Shared& get() {
    static auto* const shared = new Shared;
    return *shared;
  }

  Shared() { std::atexit(free_spares); }

  /// Runs at exit, so that a leak checker shows only real leaks.
  static void free_spares() {
    const std::lock_guard lock(get().mutex);
    for (const auto& [size, spare] : std::exchange(get().spare_staging, {})) {
      const OnGpu on(spare.gpu);
      cudaFreeHost(spare.memory);
    }
  }

  std::mutex mutex;
  std::list<Retired> retired;
  std::multimap<std::size_t, Pinned> spare_staging;  ///< Freeing pinned memory would synchronise.
};

std::shared_ptr<void> take_staging(std::size_t bytes) {
  const std::size_t size = std::bit_ceil((std::max)(bytes, std::size_t{4096}));
  Shared& shared = Shared::get();
  Pinned pinned{};
  {
    const std::lock_guard lock(shared.mutex);
    if (const auto spare = shared.spare_staging.extract(size)) pinned = spare.mapped();
  }
  if (pinned.memory == nullptr) {
    const OutsideCapture outside;
    pinned.gpu = Gpu::current();
    check_memory(cudaHostAlloc(&pinned.memory, size, cudaHostAllocPortable),
                 "allocate pinned memory");
  }
  return {pinned.memory, [&shared, size, pinned](void*) {
            const std::lock_guard lock(shared.mutex);
            shared.spare_staging.emplace(size, pinned);
          }};
}

void CUDART_CB call_erased(void* function) { (*static_cast<std::function<void()>*>(function))(); }

bool is_ordinary(const void* pointer) {
  return host_can_access(pointer) && !cuda_can_access(pointer);
}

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
