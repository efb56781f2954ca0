#pragma once

// The check that a mesh has an inside.

#include "locators/mesh.hpp"

namespace vtkm_lite::locators_detail {

/// Throws, saying why, unless the mesh has only linear surface cells, and an even number of them
/// at every edge. Edges are matched by their ends' positions, so cells need not share points.
void require_closed_surface(const Device& device, const Mesh& mesh);

}  // namespace vtkm_lite::locators_detail
