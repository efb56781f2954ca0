#pragma once

// The interface that the CPU, debug and CUDA devices implement.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "virtuals/detail/dispatch.hpp"

namespace vtkm_lite::virtuals_detail {

class LayoutMismatch : public Error {
 public:
  using Error::Error;
};

class HostParts;

/// Where the work of a task goes while a CUDA graph is recorded. Both are null at any other time.
struct Capture {
  CudaStream stream = nullptr;
  HostParts* parts = nullptr;  ///< Lives for as long as the graph may run.
};

/// While one lives, this thread is inside a graph's task: allocating and synchronising throw, and
/// every CUDA device sends its work to the capture, if there is one.
class StreamTask {
 public:
  explicit StreamTask(const Capture& capture);
  StreamTask(const StreamTask&) = delete;
  StreamTask& operator=(const StreamTask&) = delete;
  ~StreamTask();

  [[nodiscard]] static const StreamTask* current();
  [[nodiscard]] const Capture& capture() const { return capture_; }

 private:
  Capture capture_;
};

/// How a GPU divides long work. All zero for a host device.
struct SlicePolicy {
  int multiprocessors = 0;
  bool watchdog = false;  ///< Whether a kernel is ended after two seconds.
  std::chrono::nanoseconds length{};
};

struct Gpu;

struct Copy {
  const void* from;
  void* to;
  std::size_t bytes;
};

/// What differs between the kinds of device. It stays on the host, so it may have a vtable.
class Backend {
 public:
  [[nodiscard]] static Backend& of(const Device& device) { return *device.backend_; }

  Backend();
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual DeviceKind kind() const = 0;
  [[nodiscard]] virtual int threads() const { return 1; }
  [[nodiscard]] virtual CudaStream stream() const { return nullptr; }
  /// Null except on a CUDA device.
  [[nodiscard]] virtual const Gpu* gpu() const { return nullptr; }
  [[nodiscard]] virtual SlicePolicy slice_policy() const { return {}; }
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual bool can_access(const void* pointer) const = 0;
  [[nodiscard]] virtual ErrorState& error_state() = 0;

  /// Null when there is no room.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void deallocate(void* memory) noexcept = 0;
  virtual void copy(const void* from, void* to, std::size_t bytes) = 0;
  /// A copy to the host that is complete on return, and leaves any error to `synchronize`.
  virtual void read_now(const void* from, void* to, std::size_t bytes) { copy(from, to, bytes); }
  /// Copies in any order that are complete on return, and do not wait for the stream's work.
  virtual void copy_beside(const std::vector<Copy>& copies) {
    for (const Copy& each : copies) copy(each.from, each.to, each.bytes);
  }
  /// Copies to the host what the work so far has left. `queue_more` adds later work, which must not
  /// change it, and which the copy does not wait for.
  virtual void read_ahead(const Copy& read, const std::function<void()>& queue_more) {
    copy(read.from, read.to, read.bytes);
    queue_more();
  }
  virtual void fill(void* to, std::size_t bytes, std::uint8_t value) = 0;
  virtual void run(const Label& label, const HostLoop& loop);
  virtual void run(const Label& label, const KernelCall& call);

  void synchronize();
  /// Whether the stream's work goes into a CUDA graph: one of ours, or the caller's.
  [[nodiscard]] virtual bool capturing() const { return false; }
  /// Whether work is being recorded for a graph, so that it must not allocate.
  [[nodiscard]] bool is_recording() const {
    return StreamTask::current() != nullptr || capturing();
  }
  [[nodiscard]] bool checked() const { return checked_; }
  void set_checked(bool checked) { checked_ = checked; }

  /// Records an asynchronous launch, so that a later error can name it. In checked mode, waits for
  /// it.
  void submitted(const Label& label, bool lambda = false);
  /// Throws `problem`, with the launches that may have caused it.
  [[noreturn]] void fail(const std::string& problem);

 protected:
  virtual void wait() {}

 private:
  struct PendingLaunch {
    std::string name;
    const char* file;
    int line;
    bool lambda;
  };

  void wait_and_report();
  [[nodiscard]] std::optional<ErrorState> take_raised_error();
  [[nodiscard]] std::string take_pending_launches();

  std::atomic<bool> checked_;
  std::mutex error_mutex_;
  std::mutex mutex_;
  std::vector<PendingLaunch> pending_;  ///< Distinct launches since the last good synchronisation.
  bool pending_dropped_ = false;
};

/// "'name' (file:line)".
[[nodiscard]] std::string describe(const Label& label);

[[nodiscard]] std::shared_ptr<Backend> make_cpu_backend(int threads);
[[nodiscard]] std::shared_ptr<Backend> make_debug_backend(DebugOrder order);

// Defined by the CUDA sources, or by no_cuda.cpp.

[[nodiscard]] std::shared_ptr<Backend> make_cuda_backend(CudaStream stream);
/// For host devices that are handed GPU memory. These wait for all of the GPU's work.
void copy_through_cuda(const void* from, void* to, std::size_t bytes);
void fill_through_cuda(void* to, std::size_t bytes, std::uint8_t value);

}  // namespace vtkm_lite::virtuals_detail
