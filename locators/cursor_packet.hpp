#pragma once

// Several of the cursors of cell_cursor.hpp, which one CPU thread moves together.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/detail/cursors/voxel_packet.hpp"
#include "locators/detail/cursors/walk_packet.hpp"

namespace vtkm_lite::internal {

using locators_detail::kPacketSize;
using locators_detail::move_cursors;
using locators_detail::PacketSlot;
using locators_detail::SlotList;
#if VTKM_LITE_HAS_LANES
using locators_detail::VoxelPacket;
#endif

}  // namespace vtkm_lite::internal
