#pragma once

#include "virtuals/config.hpp"

namespace vtkm_lite::detail {

/// A segment of a line, or a vertex if both ends are one point.
struct Stroke {
  Id from;
  Id to;
  float scalar;  ///< Of its cell.
};

}  // namespace vtkm_lite::detail
