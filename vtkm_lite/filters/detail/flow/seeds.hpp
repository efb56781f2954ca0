#pragma once

// Starts particles at their seeds.

#include "locators/cell_locator.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// A new particle at each seed. The seeds may be in any memory.
[[nodiscard]] Buffer<Particle> particles_at(const Device& device, const StepRules& rules,
                                            Span<const Point> seeds);

// These take arrays in the device's memory.

/// The particles have yet to find their cells.
void place_seeds(const Device& device, const StepRules& rules, Span<const Point> seeds,
                 const Particles& particles);

/// Also finds their cells, so that cursors can take them on at once. That makes a call of one step
/// up to three times as fast. It does nothing and returns false unless the cells are linear solids.
[[nodiscard]] bool locate_seeds(const CellLocator& locator, const StepRules& rules,
                                Span<const Point> seeds, const Particles& particles);

}  // namespace vtkm_lite::detail
