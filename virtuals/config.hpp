#pragma once

// The basic definitions that every header needs.

#include <cstddef>
#include <cstdint>

#include "virtuals/platform.hpp"

namespace vtkm_lite {

/// The id of a cell or a point, and the index of a launch.
using Id = std::int32_t;

}  // namespace vtkm_lite
