#pragma once

#include "virtuals/device.hpp"
#include "vtkm_lite/rendering/detail/surface/surface_kernels.hpp"

namespace vtkm_lite::detail {

/// Does the work of `surface` on the CPU, with one search for all the rays of a tile. Returns false
/// on other devices, and where pixels differ so much in size, from the front of the surface to its
/// back, that such a search would be too wide.
bool trace_in_tiles(const Device& device, const TraceSurface& surface, float front, float back);

}  // namespace vtkm_lite::detail
