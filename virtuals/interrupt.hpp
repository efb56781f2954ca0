#pragma once

// Lets a binding end a long call, as Ctrl-C does in Python.
//
// Internal: this serves the layers above, and is not promised to users.

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

#include "virtuals/host_loop.hpp"

namespace vtkm_lite::internal {

/// Not an `Error`, so that code which handles or rewords those lets it pass.
class Interrupted : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the call was interrupted"; }
};

/// While one lives, library calls on the thread that made it poll `wanted` about every `kPeriod`,
/// on that thread. Once it returns true, they throw `Interrupted`.
class Interruptible {
 public:
  static constexpr std::chrono::milliseconds kPeriod{50};

  explicit Interruptible(std::function<bool()> wanted);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  /// This thread's innermost one or, in a worker, that of the loop's caller. Null if there is none.
  [[nodiscard]] static Interruptible* current();

  /// Makes a worker of a parallel loop share the `Interruptible` of the loop's caller, if any.
  class Worker {
   public:
    explicit Worker(Interruptible* caller);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

   private:
    Interruptible* previous_;
  };

  /// Any thread may call this, but only the owning thread polls `wanted`.
  [[nodiscard]] bool is_interrupted();

 private:
  std::function<bool()> wanted_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + kPeriod;
  std::atomic<bool> interrupted_ = false;
  Interruptible* previous_;
};

}  // namespace vtkm_lite::internal
