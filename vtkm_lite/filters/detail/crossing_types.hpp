#pragma once

// The filters' entries in the list that `doctor` and the layout checks go through.

#include <boost/mp11/list.hpp>

#include "vtkm_lite/filters/detail/flow/cursor_stepper.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"
#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"
#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

/// The types of advection and of the topology filters that cross to a device.
using FilterCrossingTypes =
    boost::mp11::mp_list<FaceNeighborsView, SideId, SideTable, Sides, ParticleEnd, Particle, Vertex,
                         VertexKey, VertexLog, Velocity, PieceNode, Flow, StepRules, Step,
                         Distribution, CursorBatch>;

}  // namespace vtkm_lite::detail
