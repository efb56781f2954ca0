#pragma once

// The warped lattice filled with cells of other shapes, in VTK's arrays.

#include <string>

#include "benchmarks/harness/values.hpp"

namespace harness {

struct ShapedMesh {
  Values<Point> points;
  std::vector<std::int32_t> connectivity;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::uint8_t> types;
  /// Empty but for polyhedra, each of which has six faces of four points.
  std::vector<std::int32_t> faces;
  Values<float> field;  ///< `linear_field` at each point. Every shape interpolates it exactly.
};

inline double linear_field(const Point& p) { return 1 + p[0] - 0.5 * p[1] + 0.25 * p[2]; }

/// About `cells` cells. `name` is `mixed` (every other cube is six pyramids), `polyhedra`, `tet4`,
/// `tet10`, `hex8`, `hex20`, `hex27`, or `hex125` (Lagrange, of order four).
ShapedMesh make_shaped_mesh(const std::string& name, double cells);

/// `where` is `random`, or `nodes` or `faces` for the corners and face centres of random cells.
Values<Point> make_shape_queries(const ShapedMesh& mesh, const std::string& where,
                                 std::size_t count);

}  // namespace harness
