#pragma once

// The cell types that a mesh may hold.

#include <cstdint>
#include <string>

namespace vtkm_lite {

/// The supported cells, with VTK's numbers, node order and parametric coordinates.
enum class CellType : std::uint8_t {
  empty = 0,
  vertex = 1,
  poly_vertex = 2,
  line = 3,
  poly_line = 4,
  triangle = 5,
  triangle_strip = 6,
  polygon = 7,
  pixel = 8,
  quad = 9,
  tetrahedron = 10,
  voxel = 11,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  pentagonal_prism = 15,
  hexagonal_prism = 16,
  quadratic_edge = 21,
  quadratic_triangle = 22,
  quadratic_quad = 23,
  quadratic_tetrahedron = 24,
  quadratic_hexahedron = 25,
  quadratic_wedge = 26,
  quadratic_pyramid = 27,
  biquadratic_quad = 28,
  triquadratic_hexahedron = 29,
  quadratic_linear_quad = 30,
  quadratic_linear_wedge = 31,
  biquadratic_quadratic_wedge = 32,
  biquadratic_quadratic_hexahedron = 33,
  biquadratic_triangle = 34,
  polyhedron = 42,
  lagrange_curve = 68,
  lagrange_triangle = 69,
  lagrange_quad = 70,
  lagrange_tetrahedron = 71,
  lagrange_hexahedron = 72,
  lagrange_wedge = 73,
};

/// The highest order of a Lagrange cell along any axis.
inline constexpr int kHighestOrder = 10;

/// VTK's name for a cell type, such as "Hexahedron". It knows the unsupported types too.
std::string cell_type_name(CellType type);

}  // namespace vtkm_lite
