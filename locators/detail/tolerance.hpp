#pragma once

// How far outside every cell a point may be and still find one: rule 2 of docs/locators.md.

#include "locators/cell_locator.hpp"
#include "locators/detail/mesh_data.hpp"
#include "locators/geometry.hpp"
#include "locators/shape.hpp"

namespace vtkm_lite::locators_detail {

/// The default in any direction, in rounding steps of the cell's largest coordinate.
inline constexpr double kToleranceSteps = 4;
inline constexpr double kFloatStep = std::numeric_limits<float>::epsilon();
inline constexpr double kDoubleStep = std::numeric_limits<double>::epsilon();

/// The default along a surface's normal, as a share of the mesh's largest coordinate. Six digits
/// are off by up to 5e-6 of a number, and both the mesh and the query may have been saved so.
inline constexpr double kSurfaceShareOfCoordinates = 1e-5;
/// It is never more than this share of the cell, which matters far from the origin.
inline constexpr double kSurfaceShareOfCell = 1.0 / 32;

VTKM_LITE_HD inline double largest_coordinate(const Box& box) {
  return is_empty(box) ? 0 : greater(max_norm(box.low), max_norm(box.high));
}

/// The tolerance of one locator.
struct Tolerance {
  double given;            ///< Negative for the default.
  double coordinate_size;  ///< See `LocatorOptions::coordinate_size`.
  bool has_surfaces;

  static Tolerance of(const Mesh& mesh, const LocatorOptions& options) {
    return {options.tolerance.value_or(-1), options.coordinate_size,
            has_type(mesh, [](CellType type) { return shape_of(type).dimension == 2; })};
  }

  /// The largest tolerance along a normal, in a mesh with no cell larger than `cell_size`.
  [[nodiscard]] VTKM_LITE_HD double off_surfaces(const Box& bounds, double cell_size) const {
    if (given >= 0 || !has_surfaces) return 0;
    return lesser(kSurfaceShareOfCoordinates * greater(coordinate_size, largest_coordinate(bounds)),
                  kSurfaceShareOfCell * cell_size);
  }

  /// How far outside `bounds` a point can be and still find a cell.
  [[nodiscard]] VTKM_LITE_HD double reach_beyond(const Box& bounds) const {
    if (given >= 0) return given;
    return (kToleranceSteps + 1) * kFloatStep * largest_coordinate(bounds) +
           off_surfaces(bounds, largest(bounds.high - bounds.low));
  }
};

}  // namespace vtkm_lite::locators_detail
