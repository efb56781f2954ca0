#pragma once

#include <cstddef>

#include "virtuals/host_loop.hpp"

namespace vtkm_lite::detail {

/// Lets Ctrl-C end a serial loop whose steps are too short to call `check_interrupt` in each.
/// `step` must grow by one from call to call.
inline void poll_interrupt(std::size_t step) {
  constexpr std::size_t kStepsBetweenChecks = 1 << 14;
  if ((step + 1) % kStepsBetweenChecks == 0) internal::check_interrupt();
}

}  // namespace vtkm_lite::detail
