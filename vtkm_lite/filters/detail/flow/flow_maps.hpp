#pragma once

// The kernels of the Lagrangian filter. Every array is in the device's memory.

#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// Puts a new particle on each point of an image.
void reset_to_lattice(const Device& device, const Mesh& lattice, const StepRules& rules,
                      Span<Particle> particles);

/// Starts each particle that has reached its limit again, from where it is.
void restart_particles(const Device& device, const StepRules& rules, Span<Particle> particles);

/// The lattice, with the point fields "displacement" and "valid".
[[nodiscard]] DataSet flow_map(const Device& device, const Mesh& lattice,
                               Span<const Particle> particles);

/// The finite-time Lyapunov exponent at each point of the lattice.
[[nodiscard]] Buffer<double> compute_ftle(const Device& device, const Mesh& lattice,
                                          Span<const double> displacements,
                                          Span<const std::uint8_t> valid, double duration);

}  // namespace vtkm_lite::detail
