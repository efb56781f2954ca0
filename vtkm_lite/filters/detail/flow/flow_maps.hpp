#pragma once

// The kernels of the Lagrangian filter. Every array is in the device's memory.

#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::detail {

/// Puts a particle on each point of an image. Its status is `limit_reached`, which is what
/// `Tracer::extend` continues from.
void reset_to_lattice(const Device& device, const Mesh& lattice, Span<ParticleEnd> particles);

/// The lattice, with the point fields "displacement" and "valid".
[[nodiscard]] DataSet flow_map(const Device& device, const Mesh& lattice,
                               Span<const ParticleEnd> particles);

/// The finite-time Lyapunov exponent at each point of the lattice.
[[nodiscard]] Buffer<double> compute_ftle(const Device& device, const Mesh& lattice,
                                          Span<const double> displacements,
                                          Span<const std::uint8_t> valid, double duration);

}  // namespace vtkm_lite::detail
