#pragma once

// The primitive that lines, wireframe edges and vertices are drawn as.

#include "virtuals/config.hpp"

namespace vtkm_lite::detail {

/// A segment of a line, or a vertex if both ends are one point.
struct Stroke {
  Id from;
  Id to;
  float scalar;  ///< Its cell's scalar, for a cell field.
};

}  // namespace vtkm_lite::detail
