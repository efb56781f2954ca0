#pragma once

// The connected components of a mesh. docs/filters.md is the guide.

#include <cstdint>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite {

/// What two cells must share to be joined. Surface cells never need more than an edge, nor lines
/// more than a point.
enum class Through : std::uint8_t { points, edges, faces };

struct RegionOptions {
  Through through = Through::points;
  /// Joins only cells with equal values of this field. A point field of a structured mesh labels
  /// the points instead, as the voxels of an image.
  std::string field{};
};

struct Regions {
  /// "RegionId", as Int32 in the device's memory. Hidden and duplicate cells have -1.
  Field ids;
  /// How many cells each region has.
  std::vector<Id> sizes;
};

/// The connected components, numbered in the order of their lowest cell ids. Points that coincide
/// across pieces are merged first.
[[nodiscard]] Regions regions(const Device& device, const DataSet& data,
                              const RegionOptions& options = {});

}  // namespace vtkm_lite
