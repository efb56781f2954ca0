#pragma once

// The one place that starts host threads. host_loop.cpp defines these.

#include <cstddef>
#include <functional>

namespace vtkm_lite::detail {

/// `for_each_task`, for a back end, which has no `Device` of its own.
void run_on_threads(int threads, std::size_t tasks, const std::function<void(std::size_t)>& work);

/// All cores, or `OMP_NUM_THREADS`.
[[nodiscard]] int default_thread_count();

}  // namespace vtkm_lite::detail
