#pragma once

// Finds the equal sides of a mesh, and reports them to a `Matcher`, which has:
// - `includes(cell)`: whether the cell's sides take part;
// - `can_match(cell, other)`: whether equal sides of these two cells count as a match;
// - `hash(cell)`: a value that is equal for cells that can match;
// - `on_match(side, first)`: called for every side but the first in each group of equal ones. A
//   degenerate side, which has no key, is matched with itself.
//
// The CPU and a GPU may give different indices to the edges of a cell.

#include <optional>

#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/topology/side_buckets.hpp"
#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

template <class Matcher>
struct MatchInTable {
  Sides sides;
  SideTable table;
  Matcher matcher;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (!matcher.includes(cell)) return;
    const std::uint64_t salt = matcher.hash(cell);
    for (int index = 0, count = sides.count(cell); index < count; ++index) {
      const SideKey key = sides.key(cell, index);
      SideId first{cell, index};
      if (!key.is_none()) {
        first =
            table.find_or_insert({cell, index}, key.a, key.hash() ^ salt, [&](const SideId& other) {
              return sides.same(key, cell, index, other.cell, other.index) &&
                     matcher.can_match(cell, other.cell);
            });
      }
      if (first.cell >= 0) matcher.on_match({cell, index}, first);
    }
  }
};

/// A caller that already has a `SideIndex` passes it, to save building another.
template <class Matcher>
void match_sides(const Device& device, const Label& label, const Sides& sides,
                 const Matcher& matcher, const SideIndex* index = nullptr) {
  if (SideBuckets::can_handle(device, sides)) {
    SideBuckets(device, sides).match_all(device, matcher);
    return;
  }
  std::optional<SideIndex> own;
  if (index == nullptr) index = &own.emplace(device, sides);
  Buffer<std::uint64_t> entries;
  launch(device, label, sides.mesh.cell_count,
         MatchInTable<Matcher>{sides, index->make_table(device, entries), matcher});
}

}  // namespace vtkm_lite::detail
