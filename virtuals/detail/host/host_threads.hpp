#pragma once

// The one place that starts host threads. host_loop.cpp defines these.

#include <algorithm>
#include <cstddef>
#include <functional>

namespace vtkm_lite::virtuals_detail {

/// `for_each_task`, for a back end, which has no `Device` of its own.
void run_on_threads(int threads, std::size_t tasks, const std::function<void(std::size_t)>& work);

/// How many indices a thread claims at a time: few enough to balance uneven work, and enough that
/// the cost of claiming is negligible.
[[nodiscard]] inline int share_of(int count, int least, int threads) {
  constexpr int kSharesPerThread = 32;
  return (std::max)({1, least, count / (threads * kSharesPerThread)});
}

/// All cores, or `OMP_NUM_THREADS`.
[[nodiscard]] int default_thread_count();

}  // namespace vtkm_lite::virtuals_detail
