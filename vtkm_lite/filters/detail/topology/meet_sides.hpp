#pragma once

// Brings the equal sides of a mesh together. What happens then is a `Meeting`, which has:
// - `takes(cell)`: whether the cell's sides take part;
// - `alike(cell, other)`: whether equal sides of the two meet, and `hash(cell)`, equal if they do;
// - `meet(side, first)`: called for each side but the first of its kind. One without a key meets
//   itself. The index of an edge differs between devices.

#include <optional>

#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/topology/side_buckets.hpp"
#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

template <class Meeting>
struct MeetInTable {
  Sides sides;
  SideTable table;
  Meeting meeting;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (!meeting.takes(cell)) return;
    const std::uint64_t salt = meeting.hash(cell);
    for (int index = 0, count = sides.count(cell); index < count; ++index) {
      const SideKey key = sides.key(cell, index);
      SideName first{cell, index};
      if (!key.is_none()) {
        first = table.meet({cell, index}, key.a, key.hash() ^ salt, [&](const SideName& other) {
          return sides.same(key, cell, index, other.cell, other.index) &&
                 meeting.alike(cell, other.cell);
        });
      }
      if (first.cell >= 0) meeting.meet({cell, index}, first);
    }
  }
};

/// A caller that has numbered the sides passes its `index`.
template <class Meeting>
void meet_sides(const Device& device, const Label& label, const Sides& sides,
                const Meeting& meeting, const SideIndex* index = nullptr) {
  if (SideBuckets::suit(device, sides)) {
    SideBuckets(device, sides).meet(device, meeting);
    return;
  }
  std::optional<SideIndex> own;
  if (index == nullptr) index = &own.emplace(device, sides);
  Buffer<std::uint64_t> entries;
  launch(device, label, sides.mesh.cell_count,
         MeetInTable<Meeting>{sides, index->make_table(device, entries), meeting});
}

}  // namespace vtkm_lite::detail
