// Tracks each thread's `Interruptible`, and limits how often it is polled.

#include "virtuals/interrupt.hpp"

#include <utility>

namespace vtkm_lite::internal {
namespace {

thread_local Interruptible* current_interruptible = nullptr;

}  // namespace

Interruptible::Interruptible(std::function<bool()> wanted)
    : wanted_(std::move(wanted)), previous_(std::exchange(current_interruptible, this)) {}

Interruptible::~Interruptible() { current_interruptible = previous_; }

Interruptible* Interruptible::current() { return current_interruptible; }

Interruptible::Worker::Worker(Interruptible* caller)
    : previous_(std::exchange(current_interruptible, caller)) {}

Interruptible::Worker::~Worker() { current_interruptible = previous_; }

bool Interruptible::is_interrupted() {
  if (interrupted_) return true;
  if (std::this_thread::get_id() != owner_ || std::chrono::steady_clock::now() < next_)
    return false;
  interrupted_ = wanted_();
  next_ = std::chrono::steady_clock::now() + kPeriod;
  return interrupted_;
}

void check_interrupt() {
  if (current_interruptible != nullptr && current_interruptible->is_interrupted()) {
    throw Interrupted();
  }
}

}  // namespace vtkm_lite::internal
