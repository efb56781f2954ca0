#pragma once

// The host's part in tracing lines: it launches the kernel in rounds, and joins the vertices.

#include <vector>

#include "vtkm_lite/filters/detail/flow/tracer.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::detail {

/// A new particle at each seed. `home` is the MPI rank that the seeds belong to.
[[nodiscard]] std::vector<Particle> particles_at(Span<const Point> seeds, int home = 0);

/// Runs each particle until it ends, needs a later time step, or may have left this rank's piece.
/// Unless `vertices` is null, the new vertices are appended to it, in no particular order.
void trace(const Tracer& tracer, std::vector<Particle>& particles, std::vector<Vertex>* vertices,
           const OtherPieces& others = {});

/// Builds a poly-line for each of `ends`, from their vertices in any order. Each field of `samples`
/// has a tuple for each vertex.
[[nodiscard]] DataSet join_lines(const Device& host, Span<const ParticleEnd> ends,
                                 Span<const Vertex> vertices, std::vector<Field> samples);

/// The vertices as a mesh without cells, to probe at.
[[nodiscard]] Mesh vertex_mesh(Span<const Vertex> vertices);

/// The fields that `probe` sampled, without the cell ids and the validity mask that it adds.
[[nodiscard]] std::vector<Field> samples_of(const DataSet& probed);

}  // namespace vtkm_lite::detail
