#pragma once

// The host's part in tracing lines: rounds of the kernel, and the joining of their vertices.

#include <vector>

#include "vtkm_lite/filters/detail/flow/tracer.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::detail {

[[nodiscard]] std::vector<Particle> particles_at(Span<const Point> seeds, int home = 0);

/// Runs each particle until it ends, reaches the horizon or needs an owner. Unless `vertices` is
/// null, the new vertices join it, in no order.
void trace(const Tracer& tracer, std::vector<Particle>& particles, std::vector<Vertex>* vertices,
           const OtherPieces& others = {});

/// The lines of `ends`, from all their vertices in any order. `samples` has a tuple for each.
[[nodiscard]] DataSet join_lines(const Device& host, Span<const ParticleEnd> ends,
                                 Span<const Vertex> vertices, std::vector<Field> samples);

/// The vertices as a mesh without cells, to probe at.
[[nodiscard]] Mesh vertex_mesh(Span<const Vertex> vertices);

/// What `probe` sampled, without its own fields.
[[nodiscard]] std::vector<Field> samples_of(const DataSet& probed);

}  // namespace vtkm_lite::detail
