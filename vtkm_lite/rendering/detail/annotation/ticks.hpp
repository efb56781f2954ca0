#pragma once

// Chooses the labelled values of a colour bar.

#include <string>
#include <vector>

#include "vtkm_lite/rendering/color_table.hpp"

namespace vtkm_lite::detail {

struct Tick {
  double position;  ///< From 0 to 1.
  std::string label;
};

/// Both ends of the range, and round numbers between them. No two are nearer than `gap`.
[[nodiscard]] std::vector<Tick> ticks_of(const ValueRange& range, bool log_scale, double gap);

}  // namespace vtkm_lite::detail
