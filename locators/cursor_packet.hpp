#pragma once

// Sixteen of the cursors of cell_cursor.hpp, which one CPU thread moves together.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/cursors/bins_packet.hpp"
#include "locators/detail/cursors/voxel_packet.hpp"

namespace vtkm_lite::internal {

using TetrahedronPacket = locators_detail::BinsPacket<locators_detail::TetrahedronMap>;
using HexahedronPacket = locators_detail::BinsPacket<locators_detail::HexahedronMap>;
#if VTKM_LITE_HAS_LANES
using VoxelPacket = locators_detail::VoxelPacket;
#endif

}  // namespace vtkm_lite::internal
