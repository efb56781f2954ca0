#pragma once

// Every contender's answers are judged here, from the input alone.

#include "benchmarks/harness/contender.hpp"

namespace harness {

struct Verdict {
  std::size_t checked = 0;
  std::size_t wrong = 0;
  std::size_t missed = 0;   ///< Not found, though known to be in the mesh.
  std::size_t outside = 0;  ///< Not found, where that may be right.
};

/// An answer is right if its parametric coordinates lie in its cell and lead back to the query.
Verdict check_cells(const Mesh& mesh, const Values<Point>& queries, const Values<Found>& answers,
                    bool all_inside);

/// Compares a sample of the answers with brute force.
Verdict check_nearest(const Values<Point>& points, const Values<Point>& queries,
                      const Values<std::int32_t>& answers);

Verdict check_ends(const Flow& flow, const Values<Point>& ends, double within = 1e-4);

/// Of a generated mesh.
std::size_t external_face_count(const Mesh& mesh);

/// Compares a picture with the silhouette of the unit cube, except along its outline.
Verdict check_picture(const Scene& scene, const Values<std::uint8_t>& drawn);

}  // namespace harness
