#pragma once

// The CPU's form of `TraceSurface`.

#include "virtuals/device.hpp"
#include "vtkm_lite/rendering/detail/surface/surface_kernels.hpp"

namespace vtkm_lite::detail {

/// Does the work of `surface` with one traversal for all the rays of a tile. `front` and `back`
/// bound the surface's depth. Returns false, having done nothing, on a device other than the CPU,
/// or if perspective spreads the rays so much between those depths that one traversal would be too
/// wide.
bool trace_in_tiles(const Device& device, const TraceSurface& surface, float front, float back);

}  // namespace vtkm_lite::detail
