#pragma once

#include <boost/mp11/list.hpp>

#include "locators/crossing_types.hpp"
#include "virtuals/crossing_types.hpp"
#include "vtkm_lite/filters/detail/crossing_types.hpp"
#include "vtkm_lite/rendering/detail/crossing_types.hpp"

namespace vtkm_lite::detail {

/// Every type in a header of ours that crosses to a device. `vtkm-lite doctor` compares each on the
/// host and the device, and ci/legs/ms-layout under Microsoft's layout and nvcc's.
using CrossingTypes = boost::mp11::mp_append<VirtualsCrossingTypes, LocatorCrossingTypes,
                                             FilterCrossingTypes, RenderingCrossingTypes>;

}  // namespace vtkm_lite::detail
