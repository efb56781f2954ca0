#pragma once

// The types whose layout is compared between host and device.
//
// Internal: this serves the layers above, and is not promised to users.

#include <boost/mp11/list.hpp>

#include "locators/cell_locator_view.hpp"
#include "locators/point_locator_view.hpp"

namespace vtkm_lite::internal {

/// This layer's types that cross to a device, with one instance of each template.
using LocatorCrossingTypes = boost::mp11::mp_list<
    Vec3<float>, Box, Hit<float>, Hit<double>, ClosestCell, Segment, FloatSegment, Crossing,
    BoxNode, locators_detail::CellTree, ClosedSurfaceView, Neighbor, locators_detail::Numbers,
    locators_detail::AnyHits, MeshView, locators_detail::UniformGrid,
    locators_detail::RectilinearGrid, locators_detail::Bins, locators_detail::Bih,
    locators_detail::LocatorState, CellLocatorView<>, locators_detail::StoredPoint,
    locators_detail::ClipPlanes, locators_detail::PointGrid, locators_detail::PointTree,
    locators_detail::PointSearch, PointLocatorView>;

}  // namespace vtkm_lite::internal
