#pragma once

// The dimension and the corners of each cell type.
//
// Internal: this serves the layers above, and is not promised to users.

#include <utility>

#include "locators/cell_type.hpp"
#include "locators/vec.hpp"

namespace vtkm_lite::internal {

/// Every supported `CellType` is below this.
inline constexpr int kCellTypeLimit = static_cast<int>(CellType::lagrange_wedge) + 1;

struct Shape {
  int dimension;    ///< Negative for a type that is empty or unsupported.
  int nodes;        ///< The number of nodes, or its minimum if that is not fixed.
  bool varies;      ///< Whether a cell may have more corners.
  CellType linear;  ///< The type that the corners alone make. A cell is curved if it has more.
};

VTKM_LITE_HD constexpr Shape describe_shape(CellType type) {
  using T = CellType;
  switch (type) {
    case T::vertex: return {0, 1, false, type};
    case T::poly_vertex: return {0, 1, true, type};
    case T::line: return {1, 2, false, type};
    case T::poly_line: return {1, 1, true, type};
    case T::triangle: return {2, 3, false, type};
    case T::triangle_strip:
    case T::polygon: return {2, 3, true, type};
    case T::pixel:
    case T::quad: return {2, 4, false, type};
    case T::tetrahedron: return {3, 4, false, type};
    case T::voxel:
    case T::hexahedron: return {3, 8, false, type};
    case T::wedge: return {3, 6, false, type};
    case T::pyramid: return {3, 5, false, type};
    case T::pentagonal_prism: return {3, 10, false, type};
    case T::hexagonal_prism: return {3, 12, false, type};
    case T::polyhedron: return {3, 1, true, type};
    case T::quadratic_edge: return {1, 3, false, T::line};
    case T::quadratic_triangle: return {2, 6, false, T::triangle};
    case T::biquadratic_triangle: return {2, 7, false, T::triangle};
    case T::quadratic_linear_quad: return {2, 6, false, T::quad};
    case T::quadratic_quad: return {2, 8, false, T::quad};
    case T::biquadratic_quad: return {2, 9, false, T::quad};
    case T::quadratic_tetrahedron: return {3, 10, false, T::tetrahedron};
    case T::quadratic_hexahedron: return {3, 20, false, T::hexahedron};
    case T::biquadratic_quadratic_hexahedron: return {3, 24, false, T::hexahedron};
    case T::triquadratic_hexahedron: return {3, 27, false, T::hexahedron};
    case T::quadratic_linear_wedge: return {3, 12, false, T::wedge};
    case T::quadratic_wedge: return {3, 15, false, T::wedge};
    case T::biquadratic_quadratic_wedge: return {3, 18, false, T::wedge};
    case T::quadratic_pyramid: return {3, 13, false, T::pyramid};
    case T::lagrange_curve: return {1, 2, false, T::line};
    case T::lagrange_triangle: return {2, 3, false, T::triangle};
    case T::lagrange_quad: return {2, 4, false, T::quad};
    case T::lagrange_tetrahedron: return {3, 4, false, T::tetrahedron};
    case T::lagrange_hexahedron: return {3, 8, false, T::hexahedron};
    case T::lagrange_wedge: return {3, 6, false, T::wedge};
    default: return {-1, 0, false, type};
  }
}

/// The last entry stands for every higher number. The table is a plain array, because nvcc silently
/// leaves zeros on the device in a static object that a constexpr constructor fills.
template <int... kNumbers>
VTKM_LITE_HD VTKM_LITE_INLINE Shape look_up_shape(int number,
                                                  std::integer_sequence<int, kNumbers...>) {
  static constexpr Shape kShapeTable[] = {describe_shape(static_cast<CellType>(kNumbers))...};
  constexpr int kLast = sizeof...(kNumbers) - 1;
  return kShapeTable[number < kLast ? number : kLast];
}

/// From a table, because nvcc would repeat the switch as hundreds of branches at every use.
VTKM_LITE_HD VTKM_LITE_INLINE Shape shape_of(CellType type) {
  constexpr int kEntries = kCellTypeLimit + 1;
  return look_up_shape(static_cast<int>(type), std::make_integer_sequence<int, kEntries>{});
}

/// The types whose order follows from each cell's number of nodes, or from its degrees.
VTKM_LITE_HD constexpr bool is_lagrange(CellType type) {
  return type >= CellType::lagrange_curve && type <= CellType::lagrange_wedge;
}

/// The types with nodes besides their corners. VTK numbers them all above the linear types.
VTKM_LITE_HD constexpr bool is_curved(CellType type) {
  return type >= CellType::quadratic_edge && type != CellType::polyhedron;
}

/// Solids without a reference element, which only their faces describe.
VTKM_LITE_HD constexpr bool is_polyhedral(CellType type) {
  return type == CellType::polyhedron || type == CellType::pentagonal_prism ||
         type == CellType::hexagonal_prism;
}

/// The parametric coordinates of a corner, each 0 or 1, for a type with a reference element.
VTKM_LITE_HD VTKM_LITE_INLINE Vec3<int> corner_place(CellType linear, int corner) {
  // An octal digit for each corner, the first one lowest, whose bits are its coordinates.
  int digits = 067542310;
  if (linear == CellType::triangle || linear == CellType::tetrahedron) digits = 04210;
  if (linear == CellType::wedge) digits = 0654210;
  const int bits = digits >> (3 * corner);
  return {bits & 1, (bits >> 1) & 1, (bits >> 2) & 1};
}

VTKM_LITE_HD inline Vec3<double> corner_parametric(CellType type, int corner) {
  return vec_cast<double>(corner_place(shape_of(type).linear, corner));
}

/// How many of the leading parametric coordinates sum to at most one.
VTKM_LITE_HD constexpr int simplex_axes(CellType linear) {
  if (linear == CellType::tetrahedron) return 3;
  return linear == CellType::triangle || linear == CellType::wedge ? 2 : 0;
}

}  // namespace vtkm_lite::internal
