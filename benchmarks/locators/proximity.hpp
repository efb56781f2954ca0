#pragma once

#include "benchmarks/harness/contender.hpp"
#include "virtuals/device.hpp"

namespace vtkm_lite::benchmarks {

/// A cell locator for triangles, or a point locator for a cloud.
std::unique_ptr<harness::ProximitySearch> make_proximity_search(const Device& device,
                                                                const harness::Surface& surface);

}  // namespace vtkm_lite::benchmarks
