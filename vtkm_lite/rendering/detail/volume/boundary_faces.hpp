#pragma once

// Finds the faces through which a ray can enter a volume.

#include <vector>

#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"

namespace vtkm_lite::detail {

/// The faces of solids that have no neighbour, in the order of their cells. The mesh and the
/// neighbours must be in memory that `device` can read. It synchronises the device.
[[nodiscard]] std::vector<SideId> boundary_faces(const Device& device, const MeshView& mesh,
                                                 const FaceNeighborsView& neighbors);

}  // namespace vtkm_lite::detail
