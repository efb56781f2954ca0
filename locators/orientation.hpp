#pragma once

// Which way round a curved solid's nodes are listed.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/elements/inversion.hpp"

namespace vtkm_lite::internal {

/// Whether the map from parametric space reverses orientation. The corners alone cannot tell, as
/// those of a thin, curved cell may enclose a negative volume.
VTKM_LITE_HD inline bool is_mirrored(const MeshView& mesh, const Cell& cell) {
  const auto centre = locators_detail::parametric_centre(cell.type);
  const auto along =
      locators_detail::curved_tangents(mesh, cell, mesh.point(cell.point_id(0)), centre).along;
  return dot(along.x, cross(along.y, along.z)) < 0.0;
}

}  // namespace vtkm_lite::internal
