#pragma once

// The boundary surface of a mesh. docs/filters.md is the guide.

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite {

/// The Int32 fields of `external_faces` that hold the source of each face and of each point.
inline constexpr const char* kOriginalCellField = "vtkOriginalCellIds";
inline constexpr const char* kOriginalPointField = "vtkOriginalPointIds";

struct SurfaceOptions {
  /// Passes vertices, lines and surface cells on. Otherwise only solids give faces.
  bool keep_other_cells = false;
  /// Gives curved cells as polygons and poly-lines through their edges' nodes, as poly data needs.
  bool straighten = false;
};

/// The faces that belong to only one solid, anticlockwise from outside, in the order of their
/// cells. The result is an unstructured mesh of the points that they use, with every point and cell
/// field. It is in the device's memory, and complete on return. Points that coincide across pieces
/// are merged first.
[[nodiscard]] DataSet external_faces(const Device& device, const DataSet& data,
                                     const SurfaceOptions& options = {});

}  // namespace vtkm_lite
