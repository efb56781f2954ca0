#pragma once

// Nearest points or cells for all the points of a mesh, as the `nearest` command needs them.

#include <limits>
#include <vector>

#include "locators/cell_locator.hpp"

namespace vtkm_lite {

struct NearestOptions {
  static constexpr Id kAll = (std::numeric_limits<Id>::max)();

  /// The most answers to a query.
  Id k = 1;
  double radius = kUnlimited;
  /// Whether to look for cells, and not for points.
  bool cells = false;
  LocatorOptions locator{};
  /// Whether distances are negative for a query inside the mesh, which must be a closed surface.
  /// It needs `cells`.
  bool signed_distances = false;
};

/// One element for each answer: by query, then nearest first, with ties to the lowest id.
struct Nearest {
  std::vector<Id> queries;
  std::vector<Id> ids;
  std::vector<double> distances;
  std::vector<Vec3<double>> points;  ///< The point found, or the closest point of the cell.
};

/// The points or cells of `mesh` that are nearest to each point of `queries`.
[[nodiscard]] Nearest nearest(const Device& device, const Mesh& mesh, const Mesh& queries,
                              const NearestOptions& options = {});

/// How far each point, in host memory, is from the locator's cells. Beyond `radius` it is infinite.
[[nodiscard]] std::vector<double> distances_to_cells(const CellLocator& locator,
                                                     Span<const Vec3<double>> points,
                                                     double radius = kUnlimited);

}  // namespace vtkm_lite
