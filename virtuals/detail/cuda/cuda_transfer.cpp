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
  const OwnedEvent done = new_event();
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy");
  check(cudaEventRecord(done.get(), stream), "copy");
  check(cudaEventSynchronize(done.get()), "finish a copy");
}

struct Piece {
  Copy copy;
  cudaStream_t stream;
  bool upload;
  bool staged;
  double progress;  ///< The share of its copy that comes before it.
};

void move_piece(const Gpu& gpu, const Piece& piece) {
  const OnGpu on(gpu);
  const OutsideCapture outside;
  const auto [from, to, bytes] = piece.copy;
  if (!piece.staged) return copy_and_wait(piece.stream, from, to, bytes);
  const std::shared_ptr<void> staging = take_staging(kPieceBytes);
  if (piece.upload) {
    std::memcpy(staging.get(), from, bytes);
    copy_and_wait(piece.stream, staging.get(), to, bytes);
  } else {
    copy_and_wait(piece.stream, from, staging.get(), bytes);
    std::memcpy(to, staging.get(), bytes);
  }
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

void transfer(const Gpu& gpu, const std::vector<Copy>& copies) {
  const OnGpu on(gpu);
  const OutsideCapture outside;
  // The bus carries both directions at once, so each has a stream, and their pieces take turns.
  OwnedStream streams[2];
  std::vector<Piece> pieces;
  for (const auto& [from, to, bytes] : copies) {
    const bool upload = host_can_access(from);
    auto& stream = streams[upload ? 0 : 1];
    if (!stream) stream = new_stream();
    const bool staged = is_large_transfer(from, to, bytes);
    const std::size_t step = staged ? kPieceBytes : bytes;
    for (std::size_t at = 0; at < bytes; at += step) {
      const Copy part{static_cast<const std::byte*>(from) + at, static_cast<std::byte*>(to) + at,
                      (std::min)(step, bytes - at)};
      pieces.push_back({part, stream.get(), upload, staged,
                        static_cast<double>(at) / static_cast<double>(bytes)});
    }
  }
  std::ranges::sort(pieces, {}, &Piece::progress);
  // While some threads wait for the GPU to move their pieces, the others fill or empty theirs.
  run_on_threads((std::min)(default_thread_count(), kMostCopyingThreads), pieces.size(),
                 [&](std::size_t piece) { move_piece(gpu, pieces[piece]); });
}

}  // namespace vtkm_lite::virtuals_detail
