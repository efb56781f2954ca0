#pragma once

// Lines, which stay on the device from the kernels that write them until they are joined.

#include <vector>

#include "vtkm_lite/filters/detail/flow/tracer.hpp"

namespace vtkm_lite::detail {

/// Which vertex of which line.
struct VertexKey {
  Id line;
  Id number;
};

/// Vertices of any lines, in any order.
struct LinePart {
  Array<VertexKey> keys;
  /// A tuple for each vertex: of its position, its time, and then each sampled field.
  std::vector<Field> columns;
};

/// The fields that `names` select, under the names that they have along lines, and where `device`
/// can read them. To blend two time steps, they must be `as_doubles`.
[[nodiscard]] std::vector<Field> fields_along_lines(const Device& device, const DataSet& data,
                                                    const std::vector<std::string>& names,
                                                    bool as_doubles = false);

/// A part without vertices, whose columns have the types that sampling these fields gives.
[[nodiscard]] LinePart empty_part(const std::vector<Field>& fields);

/// What `trace_lines` traces. Its arrays are in the device's memory.
struct LineRequest {
  Span<Particle> particles;
  /// The fields to sample, for each of the tracer's time steps.
  std::vector<std::vector<Field>> fields;
  /// Each particle's line. If this is empty, they are consecutive from `first_line`.
  Span<const Id> lines{};
  Id first_line = 0;
  Distribution distribution{};
};

/// As `Tracer::run`, and appends the new vertices to `parts`. A run without limits throws once
/// `parts` has grown beyond what any such run of this many `seeds` should need.
void trace_lines(const Tracer& tracer, const LineRequest& request, std::size_t seeds,
                 std::vector<LinePart>& parts);

/// A poly-line for each of `ends`, in the device's memory. `parts` begins with an `empty_part`.
/// Line i is from seed i modulo `seeds`.
[[nodiscard]] DataSet join_lines(const Device& device, Span<const ParticleEnd> ends,
                                 std::size_t seeds, std::vector<LinePart> parts);

}  // namespace vtkm_lite::detail
