// The back ends that run on the host: the CPU device and the debug device.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/host/host_pool.hpp"
#include "virtuals/detail/host/host_threads.hpp"
#include "virtuals/detail/host/platform.hpp"
#include "virtuals/interrupt.hpp"
#include "virtuals/pointer.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

class OutOfBounds : public Error {
 public:
  using Error::Error;
};

class HostBackend : public Backend {
 public:
  using Backend::run;

  [[nodiscard]] bool can_access(const void* pointer) const override {
    return host_can_access(pointer);
  }
  ErrorState& error_state() override { return errors_; }

  void copy(const void* from, void* to, std::size_t bytes) override {
    if (!host_can_access(to) || !host_can_access(from)) return copy_through_cuda(from, to, bytes);
    in_pieces(bytes, [&](std::size_t offset, std::size_t size) {
      std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, size);
    });
  }

  void fill(void* to, std::size_t bytes, std::uint8_t value) override {
    if (!host_can_access(to)) return fill_through_cuda(to, bytes, value);
    in_pieces(bytes, [&](std::size_t offset, std::size_t size) {
      std::memset(static_cast<char*>(to) + offset, value, size);
    });
  }

  // A host launch is over when it returns, so the one that raised an error is known exactly.
  void run(const Label& label, const HostLoop& loop) final {
    const bool raised_before = has_error();
    run_loop(label, loop);
    if (!raised_before && has_error()) submitted(label);
  }

 private:
  virtual void run_loop(const Label& label, const HostLoop& loop) = 0;

  [[nodiscard]] bool has_error() const { return atomic_load(&errors_.stage) != ErrorState::kFree; }

  /// Touching fresh pages is slow, and scales with the threads that do it.
  template <class Work>
  void in_pieces(std::size_t bytes, const Work& work) const {
    constexpr std::size_t kPiece = std::size_t{2} << 20;
    if (bytes <= kPiece) return work(0, bytes);
    run_on_threads(threads(), divide_up(bytes, kPiece), [&](std::size_t piece) {
      work(piece * kPiece, (std::min)(kPiece, bytes - piece * kPiece));
    });
  }

  ErrorState errors_;
};

class CpuBackend final : public HostBackend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cpu; }
  [[nodiscard]] int threads() const override { return threads_; }
  [[nodiscard]] std::string description() const override {
    return "cpu, " + std::to_string(threads_) + (threads_ == 1 ? " thread" : " threads");
  }

  void* allocate(std::size_t bytes) override { return HostPool::shared().allocate(bytes); }
  void deallocate(void* memory) noexcept override { HostPool::shared().deallocate(memory); }

 private:
  /// How many grains a thread runs between checks for an interrupt.
  static constexpr std::int64_t kGrainsPerCheck = 16;

  void run_loop(const Label&, const HostLoop& loop) override {
    const bool interruptible = Interruptible::current() != nullptr;
    if (loop.count <= loop.grain || (threads_ == 1 && !interruptible)) {
      return loop.run(loop.functor, 0, loop.count);
    }
    const std::int64_t grain = (std::max)(1, loop.grain);
    const std::int64_t chunk = share_of(loop.count, loop.grain, threads_);
    const std::int64_t part = interruptible ? grain * kGrainsPerCheck : chunk;
    run_on_threads(threads_, divide_up(loop.count, chunk), [&](std::size_t task) {
      const auto first = static_cast<std::int64_t>(task) * chunk;
      const std::int64_t end = (std::min<std::int64_t>)(first + chunk, loop.count);
      for (std::int64_t begin = first; begin < end; begin += part) {
        if (begin > first) check_interrupt();
        loop.run(loop.functor, static_cast<Id>(begin),
                 static_cast<Id>((std::min)(begin + part, end)));
      }
    });
  }

  int threads_;
};

class DebugBackend final : public HostBackend {
 public:
  explicit DebugBackend(DebugOrder order) : order_(order) {}

  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::debug; }
  [[nodiscard]] std::string description() const override { return "debug, 1 thread"; }

  void* allocate(std::size_t bytes) override {
    // NaN as a float and as a double, and far out of range as an index.
    constexpr unsigned char kPoison[4] = {0xA5, 0xA5, 0xF7, 0x7F};
    auto* memory = static_cast<unsigned char*>(allocate_host(bytes));
    if (memory == nullptr) return nullptr;
    for (std::size_t i = 0; i < bytes; ++i) memory[i] = kPoison[i % 4];
    return memory;
  }

  void deallocate(void* memory) noexcept override { free_host(memory); }

 private:
  void run_loop(const Label& label, const HostLoop& loop) override {
    std::vector<Id> indices(static_cast<std::size_t>(loop.count));
    std::iota(indices.begin(), indices.end(), 0);
    if (order_ == DebugOrder::reversed) std::reverse(indices.begin(), indices.end());
    if (order_ == DebugOrder::shuffled) {
      // A fixed seed, so that a failure can be reproduced under a debugger.
      std::shuffle(indices.begin(), indices.end(), std::minstd_rand(1));
    }
    const BoundsCheckScope bounds(true);
    for (const Id index : indices) {
      try {
        loop.run(loop.functor, index, index + 1);
      } catch (const OutOfBounds& error) {
        throw Error(error.what() + ("\n  at index " + std::to_string(index)) + " of launch " +
                    describe(label));
      }
    }
  }

  DebugOrder order_;
};

}  // namespace

void throw_out_of_bounds(std::size_t index, std::size_t size) {
  throw OutOfBounds("position " + std::to_string(static_cast<std::ptrdiff_t>(index)) +
                    " is outside a span of " + std::to_string(size));
}

std::shared_ptr<Backend> make_cpu_backend(int threads) {
  // OpenMP ends the process when it cannot start a thread.
  constexpr int kMostThreads = 4096;
  if (threads < 0 || threads > kMostThreads) {
    throw Error("the number of threads must be from 1 to " + std::to_string(kMostThreads) +
                ", or 0 for all cores, not " + std::to_string(threads));
  }
  return std::make_shared<CpuBackend>(threads == 0 ? default_thread_count() : threads);
}

std::shared_ptr<Backend> make_debug_backend(DebugOrder order) {
  return std::make_shared<DebugBackend>(order);
}

}  // namespace vtkm_lite::virtuals_detail
