#pragma once

// Whole steps of a fixed size through linear solids or over a plane, in a steady cell velocity,
// where a path is straight from face to face. Like a cursor, this follows the links between cells
// and stops at the last whole step before anything unusual, which stepper.hpp then takes.

#include "vtkm_lite/filters/detail/flow/cursor_stepper.hpp"

namespace vtkm_lite::detail {

/// The batch's first field is the velocity of the cells.
void step_straight(const Device& device, CursorKind kind, const CursorBatch& batch);

}  // namespace vtkm_lite::detail
