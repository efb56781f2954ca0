// The host's parallel loop, on OpenMP threads, with exceptions and interrupts.

#include "virtuals/host_loop.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

#include "virtuals/detail/host/host_threads.hpp"
#include "virtuals/interrupt.hpp"

namespace vtkm_lite {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

/// Tasks that threads claim one at a time, in order.
class TaskQueue {
 public:
  TaskQueue(std::size_t tasks, const std::function<void(std::size_t)>& work)
      : work_(work), tasks_(tasks), first_failed_(tasks) {}

  void drain() {
    for (std::size_t task = next_++; task < first_failed_; task = next_++) {
      try {
        check_interrupt();
        work_(task);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        if (task >= first_failed_) return;
        first_failed_ = task;
        failure_ = std::current_exception();
      }
    }
  }

  /// Only the caller's thread may poll for an interrupt, so when it runs out of tasks it keeps
  /// polling until the other threads are done.
  void drain_interruptibly(Interruptible& caller) {
    const Interruptible::Worker worker(&caller);
    drain();
    std::unique_lock lock(mutex_);
    if (++drained_ == omp_get_num_threads()) all_drained_.notify_one();
    if (omp_get_thread_num() != 0) return;
    while (!all_drained_.wait_for(lock, Interruptible::kPeriod,
                                  [this] { return drained_ == omp_get_num_threads(); })) {
      lock.unlock();
      static_cast<void>(caller.is_interrupted());
      lock.lock();
    }
  }

  void rethrow() const {
    if (first_failed_ < tasks_) std::rethrow_exception(failure_);
  }

 private:
  const std::function<void(std::size_t)>& work_;
  std::size_t tasks_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> first_failed_;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable all_drained_;
  int drained_ = 0;
};

}  // namespace

void virtuals_detail::run_on_threads(int threads, std::size_t tasks,
                                     const std::function<void(std::size_t)>& work) {
  TaskQueue queue(tasks, work);
  Interruptible* const caller = Interruptible::current();
  if (tasks <= 1 || threads == 1) {
    queue.drain();
  } else {
#pragma omp parallel num_threads(threads)
    caller == nullptr ? queue.drain() : queue.drain_interruptibly(*caller);
  }
  queue.rethrow();
  check_interrupt();
}

int virtuals_detail::default_thread_count() { return omp_get_max_threads(); }

Device internal::host_of(const Device& device) {
  return Device::cpu(device.kind() == DeviceKind::cuda ? 0 : device.threads());
}

void internal::for_each_task(const Device& host, std::size_t tasks,
                             const std::function<void(std::size_t)>& work) {
  virtuals_detail::run_on_threads(host.threads(), tasks, work);
}

void internal::for_each_range(const Device& host, std::size_t count,
                              const std::function<void(std::size_t, std::size_t)>& work,
                              std::size_t grain) {
  for_each_task(host, divide_up(count, grain), [&](std::size_t task) {
    work(task * grain, (std::min)(count, (task + 1) * grain));
  });
}

void internal::for_each_share(const Device& host, Id count, Id least,
                              const std::function<void(Id, Id)>& work) {
  const auto grain =
      static_cast<std::size_t>(virtuals_detail::share_of(count, least, host.threads()));
  const auto run = [&](std::size_t begin, std::size_t end) {
    work(static_cast<Id>(begin), static_cast<Id>(end));
  };
  for_each_range(host, static_cast<std::size_t>(count), run, grain);
}

void internal::release_host_threads() {
#ifndef _WIN32  // Which has no fork, and under cl.exe no such call.
  omp_pause_resource_all(omp_pause_soft);
#endif
}

}  // namespace vtkm_lite
