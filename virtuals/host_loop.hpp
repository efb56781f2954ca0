#pragma once

// Parallel loops of host code, which may allocate and throw.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstddef>
#include <functional>

#include "virtuals/device.hpp"

namespace vtkm_lite::internal {

/// The CPU threads that serve `device`: its own, or all cores beside a GPU.
[[nodiscard]] Device host_of(const Device& device);

/// Runs coarse tasks on the threads of `host`. Of several exceptions the lowest task's wins, so
/// that a message does not depend on timing.
void for_each_task(const Device& host, std::size_t tasks,
                   const std::function<void(std::size_t task)>& work);

/// The same, over [0, count) in ranges of `grain`.
void for_each_range(const Device& host, std::size_t count,
                    const std::function<void(std::size_t begin, std::size_t end)>& work,
                    std::size_t grain = std::size_t{1} << 16);

/// The same, in as many ranges of at least `least` as keep the threads evenly busy.
void for_each_share(const Device& host, Id count, Id least,
                    const std::function<void(Id begin, Id end)>& work);

/// Throws `Interrupted` (interrupt.hpp) if the current call should end. Launches and the loops
/// above call it, and so should any other loop that may take long. It costs tens of nanoseconds.
void check_interrupt();

/// Ends this thread's idle OpenMP workers. A forked child does not inherit them, and would hang
/// waiting for them. The next loop starts new ones.
void release_host_threads();

[[nodiscard]] constexpr std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

}  // namespace vtkm_lite::internal
