// What all back ends share: checks of arguments, and the reporting of errors from kernels.

#include "virtuals/detail/backend.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>

#include "virtuals/buffer.hpp"
#include "virtuals/detail/layout/layout.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

constexpr std::size_t kMostPendingLaunches = 16;

thread_local const StreamTask* current_task = nullptr;

bool checked_by_environment() {
  const char* value = std::getenv("VTKM_LITE_CHECKED");
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

void require_valid_count(const Label& label, Id count) {
  if (count < 0) {
    throw Error("launch " + describe(label) + " has a negative count, " + std::to_string(count));
  }
}

}  // namespace

std::string describe(const Label& label) {
  return "'" + std::string(label.name) + "' (" + label.file + ":" + std::to_string(label.line) +
         ")";
}

StreamTask::StreamTask(const Capture& capture) : capture_(capture) { current_task = this; }

StreamTask::~StreamTask() { current_task = nullptr; }

const StreamTask* StreamTask::current() { return current_task; }

Backend::Backend() : checked_(checked_by_environment()) {}

void Backend::run(const Label& label, const HostLoop&) {
  throw Error("launch " + describe(label) + " is a host loop, which this device cannot run");
}

void Backend::run(const Label& label, const KernelCall&) {
  throw Error("launch " + describe(label) + " is a CUDA kernel, which this device cannot run");
}

void Backend::submitted(const Label& label, bool lambda) {
  {
    const std::lock_guard lock(mutex_);
    const bool known = std::any_of(pending_.begin(), pending_.end(), [&](const PendingLaunch& s) {
      return s.line == label.line && s.file == label.file && s.name == label.name;
    });
    if (!known) {
      if (pending_.size() == kMostPendingLaunches) {
        pending_.erase(pending_.begin());
        pending_dropped_ = true;
      }
      pending_.push_back({label.name, label.file, label.line, lambda});
    }
  }
  if (checked_ && !capturing()) wait_and_report();
}

void Backend::synchronize() {
  if (StreamTask::current() != nullptr) {
    throw Error("a task cannot synchronise: read the result in a host task, or after the fence");
  }
  wait_and_report();
}

void Backend::wait_and_report() {
  wait();
  const std::optional<ErrorState> raised = take_raised_error();
  if (!raised) return;
  if (raised->mismatched_type == nullptr) fail(raised->message);
  throw LayoutMismatch("the host and the device lay out " + type_name(raised->mismatched_type) +
                       " differently, so its kernel did not run" + take_pending_launches());
}

std::optional<ErrorState> Backend::take_raised_error() {
  ErrorState& state = error_state();
  const std::atomic_ref<std::uint32_t> stage(state.stage);
  // A mutex of its own, because `wait` below locks `mutex_` if it fails.
  const std::lock_guard taking(error_mutex_);
  if (stage.load() == ErrorState::kFree) {
    const std::lock_guard lock(mutex_);
    pending_.clear();
    pending_dropped_ = false;
    return std::nullopt;
  }
  // Another thread's launch may be in the middle of its message.
  while (stage.load() != ErrorState::kPublished) {
    wait();
    std::this_thread::yield();
  }
  ErrorState raised;
  raised.mismatched_type = std::exchange(state.mismatched_type, nullptr);
  std::copy_n(state.message, ErrorState::kCapacity, raised.message);
  stage.store(ErrorState::kFree);
  return raised;
}

void Backend::fail(const std::string& problem) { throw Error(problem + take_pending_launches()); }

std::string Backend::take_pending_launches() {
  const std::lock_guard lock(mutex_);
  std::string text;
  if (pending_.size() > 1) {
    text = "\n  in one of these launches (VTKM_LITE_CHECKED=1 tells which):";
  }
  if (pending_dropped_) text += "\n    earlier ones";
  bool any_lambda = false;
  for (const PendingLaunch& pending : pending_) {
    text += pending_.size() > 1 ? "\n    " : "\n  in launch ";
    text += describe({pending.name.c_str(), pending.file, pending.line});
    any_lambda = any_lambda || pending.lambda;
  }
  if (any_lambda) text += "\n  A lambda must not capture `this` or a pointer to host memory.";
  pending_.clear();
  pending_dropped_ = false;
  return text;
}

const KnownKernel* KnownKernel::first = nullptr;

KnownKernel::KnownKernel(const Kernel& known) noexcept : kernel(known), next(first) {
  first = this;
}

Id count_threads(const Label& label, Id blocks, Id threads, int largest_block) {
  if (blocks < 0 || threads < 1 || threads > largest_block || blocks > INT32_MAX / threads) {
    throw Error("launch " + describe(label) + " asks for " + std::to_string(blocks) +
                " blocks of " + std::to_string(threads) + " threads, but a block has from 1 to " +
                std::to_string(largest_block) + ", and a grid fewer than 2^31");
  }
  return blocks * threads;
}

void run_on_host(const Device& device, const Label& label, const HostLoop& loop) {
  require_valid_count(label, loop.count);
  if (loop.count > 0) Backend::of(device).run(label, loop);
}

void run_on_cuda(const Device& device, const Label& label, const KernelCall& call) {
  require_valid_count(label, call.count);
  if (call.kernel.function == nullptr) {
    throw Error("launch " + describe(label) +
                " is on a CUDA device, but nvcc did not compile that file: make it a .cu file");
  }
  if (call.count > 0) Backend::of(device).run(label, call);
}

void* allocate(const Device& device, std::size_t count, std::size_t element_size) {
  if (count == 0) return nullptr;
  if (StreamTask::current() != nullptr) {
    throw Error("a task cannot allocate: make the buffer beforehand, or use Graph::temporary");
  }
  const bool fits = count <= static_cast<std::size_t>(PTRDIFF_MAX) / element_size;
  void* memory = fits ? Backend::of(device).allocate(count * element_size) : nullptr;
  if (memory == nullptr) {
    throw OutOfMemory("out of memory: no room for " + std::to_string(count) + " elements of " +
                      std::to_string(element_size) + " bytes on " + device.description());
  }
  return memory;
}

void deallocate(const Device& device, void* memory) noexcept {
  Backend::of(device).deallocate(memory);
}

void copy_bytes(const Device& device, const void* from, std::size_t from_bytes, void* to,
                std::size_t to_bytes) {
  if (from_bytes != to_bytes) {
    throw Error("cannot copy " + std::to_string(from_bytes) + " bytes into a span of " +
                std::to_string(to_bytes));
  }
  if (to_bytes > 0 && from != to) Backend::of(device).copy(from, to, to_bytes);
}

void fill_bytes(const Device& device, void* to, std::size_t bytes, std::uint8_t value) {
  if (bytes > 0) Backend::of(device).fill(to, bytes, value);
}

}  // namespace vtkm_lite::virtuals_detail
