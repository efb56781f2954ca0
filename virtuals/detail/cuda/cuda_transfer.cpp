#include "virtuals/detail/cuda/cuda_transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/host/host_threads.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// A piece stays in a core's cache between the thread's copy and the GPU's.
constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
/// More threads than this copy faster than any bus.
constexpr int kMostCopyingThreads = 16;

struct Pinned {
  void* memory;
  Gpu gpu;  ///< Whose context allocated it. Every GPU can use it.
};

/// Freeing pinned memory would synchronise. Never destroyed, as a static graph may outlive any
/// other static.
struct SpareStaging {
  static SpareStaging& get() {
    static auto* const spares = new SpareStaging;
    return *spares;
  }

  SpareStaging() { std::atexit(free_all); }

  /// Runs at exit, so that a leak checker shows only real leaks.
  static void free_all() {
    const std::lock_guard lock(get().mutex);
    for (const auto& [size, spare] : std::exchange(get().by_size, {})) {
      const OnGpu on(spare.gpu);
      cudaFreeHost(spare.memory);
    }
  }

  std::mutex mutex;
  std::multimap<std::size_t, Pinned> by_size;
};

/// Waits for this copy alone, as other threads add theirs to the same stream.
void copy_and_wait(cudaStream_t stream, const void* from, void* to, std::size_t bytes) {
  cudaEvent_t done = nullptr;
  check(cudaEventCreateWithFlags(&done, cudaEventDisableTiming), "copy");
  const Owned<CUevent_st, cudaEventDestroy> owner(done);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy");
  check(cudaEventRecord(done, stream), "copy");
  check(cudaEventSynchronize(done), "finish a copy");
}

}  // namespace

bool is_ordinary(const void* pointer) {
  return host_can_access(pointer) && !cuda_can_access(pointer);
}

std::shared_ptr<void> take_staging(std::size_t bytes) {
  const std::size_t size = std::bit_ceil((std::max)(bytes, std::size_t{4096}));
  SpareStaging& spares = SpareStaging::get();
  Pinned pinned{};
  {
    const std::lock_guard lock(spares.mutex);
    if (const auto spare = spares.by_size.extract(size)) pinned = spare.mapped();
  }
  if (pinned.memory == nullptr) {
    const OutsideCapture outside;
    pinned.gpu = Gpu::current();
    check_memory(cudaHostAlloc(&pinned.memory, size, cudaHostAllocPortable),
                 "allocate pinned memory");
  }
  return {pinned.memory, [&spares, size, pinned](void*) {
            const std::lock_guard lock(spares.mutex);
            spares.by_size.emplace(size, pinned);
          }};
}

bool is_large_transfer(const void* from, const void* to, std::size_t bytes) {
  return bytes >= 4 * kPieceBytes && default_thread_count() > 1 &&
         ((is_ordinary(from) && !host_can_access(to)) ||
          (is_ordinary(to) && !host_can_access(from)));
}

void transfer(const Gpu& gpu, const void* from, void* to, std::size_t bytes) {
  const OnGpu on(gpu);
  const OutsideCapture outside;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const Owned<CUstream_st, cudaStreamDestroy> owner(stream);
  if (!is_large_transfer(from, to, bytes)) return copy_and_wait(stream, from, to, bytes);

  // While some threads wait for the GPU to move their pieces, the others fill or empty theirs.
  const bool upload = is_ordinary(from);
  const auto move_piece = [&](std::size_t piece) {
    const OnGpu worker_on(gpu);
    const OutsideCapture worker_outside;
    const std::size_t offset = piece * kPieceBytes;
    const std::size_t size = (std::min)(kPieceBytes, bytes - offset);
    const void* source = static_cast<const std::byte*>(from) + offset;
    void* target = static_cast<std::byte*>(to) + offset;
    const std::shared_ptr<void> staging = take_staging(kPieceBytes);
    if (upload) std::memcpy(staging.get(), source, size);
    copy_and_wait(stream, upload ? staging.get() : source, upload ? target : staging.get(), size);
    if (!upload) std::memcpy(target, staging.get(), size);
  };
  run_on_threads((std::min)(default_thread_count(), kMostCopyingThreads),
                 divide_up(bytes, kPieceBytes), move_piece);
}

}  // namespace vtkm_lite::virtuals_detail
