#pragma once

// The kernel that puts each cell in its bins. It runs twice: to count, and then to write.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/search/bin_entries.hpp"

namespace vtkm_lite::locators_detail {

/// Stops the counting pass early when cells meet very many bins, which bounds its time and keeps
/// the counts from overflowing. A cell adds to `spent` only after each `batch` of its entries, so
/// ordinary cells never touch that shared counter.
struct EntryBudget {
  std::uint64_t* spent;
  std::uint64_t limit;
  std::uint32_t batch;
};

template <class Boxes, bool kWrite>
struct PlaceCells {
  /// A cell that meets more of a bin's children than this stays in the bin.
  static constexpr int kMostChildren = 512;
  static constexpr int kGrain = 1024;

  Boxes boxes;
  const LocatorState* state;
  EntryBudget entry_budget;
  BinEntries<kWrite> entries;
  const bool* needed;  ///< If it is given and false, the kernel does nothing.

  VTKM_LITE_HD void operator()(Id cell) const {
    if (needed == nullptr || *needed) place(cell, entries);
  }

  /// One CPU thread's share of the cells.
  void place_range(Id begin, Id end) const {
    if (needed != nullptr && !*needed) return;
    const PlaceCells self = *this;  // A copy, which the stores cannot alias.
    EntryBuffer<kWrite> buffer(entries);
    for (Id cell = begin; cell < end; ++cell) self.place(cell, buffer);
    buffer.flush();
  }

  template <class Entries>
  VTKM_LITE_HD VTKM_LITE_INLINE void place(Id cell, Entries& out) const {
    const Box world = boxes(cell);
    if (is_empty(world) || is_empty(state->bounds)) return;
    const Bins& bins = state->structure.template unsafe_get<Bins>();
    FixedBox box = bins.frame.fixed(world);
    // Two steps cover a query that is rounded differently from the box (docs/exactness.md).
    box = {greater(splat<Fixed>(0), box.low - splat<Fixed>(2)), box.high + splat<Fixed>(2)};
    const BinGrid roots = bins.roots();
    const IndexRange range = roots.range(box);
    const Split* splits = bins.splits;
    std::uint32_t uncharged = 0;
    for (Id z = range.low.z; z <= range.high.z; ++z) {
      const std::uint32_t layer = BoxCode::along(2, box, roots, z);
      for (Id y = range.low.y; y <= range.high.y; ++y) {
        const std::uint32_t row = layer | BoxCode::along(1, box, roots, y);
        VTKM_LITE_NO_UNROLL
        for (Id x = range.low.x; x <= range.high.x; ++x) {
          const std::uint32_t bin = roots.bin({x, y, z});
          if (splits == nullptr || splits[bin].word == 0) {
            out.add(bin, row | BoxCode::along(0, box, roots, x), cell);
            if (!charge(uncharged)) return;
          } else if (!add_to_children(cell, box, bins, {x, y, z}, out, uncharged)) {
            return;
          }
        }
      }
    }
  }

  /// Charges one entry to the budget. False once the budget is spent.
  VTKM_LITE_HD VTKM_LITE_INLINE bool charge(std::uint32_t& uncharged) const {
    if (kWrite || ++uncharged != entry_budget.batch) return true;
    uncharged = 0;
    return atomic_add(entry_budget.spent, entry_budget.batch) <= entry_budget.limit;
  }

  /// Adds a cell to the bins that it meets under a subdivided root, depth first. False once the
  /// budget is spent.
  template <class Entries>
  VTKM_LITE_HD VTKM_LITE_INLINE bool add_to_children(Id cell, const FixedBox& box, const Bins& bins,
                                                     const Vec3<Id>& root, Entries& out,
                                                     std::uint32_t& uncharged) const {
    struct Level {
      BinGrid grid;
      IndexRange range;
      Vec3<Id> index;
    };
    Level above[kBinLevels];
    int depth = 0;
    for (Level level{bins.roots(), {root, root}, root};;) {
      if (const Split divided = bins.splits[level.grid.bin(level.index)]; divided.word != 0) {
        const BinGrid children = level.grid.children(level.index, divided, bins.root_count);
        const IndexRange range = children.range(box);
        const Vec3<Id> size = range.high - range.low + splat<Id>(1);
        if (size.x * size.y * size.z <= kMostChildren) {
          above[depth++] = level;
          level = {children, range, range.low};
          continue;
        }
      }
      auto& [x, y, z] = level.index;
      out.add(level.grid.bin(level.index),
              BoxCode::along(0, box, level.grid, x) | BoxCode::along(1, box, level.grid, y) |
                  BoxCode::along(2, box, level.grid, z),
              cell);
      if (!charge(uncharged)) return false;
      while (level.index == level.range.high) {
        if (depth <= 1) return true;
        level = above[--depth];
      }
      if (x++ < level.range.high.x) continue;
      x = level.range.low.x;
      if (y++ < level.range.high.y) continue;
      y = level.range.low.y;
      ++z;
    }
  }
};

}  // namespace vtkm_lite::locators_detail
