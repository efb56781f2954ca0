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

/// The bins of one grid that a cell's box meets.
struct MetBins {
  IndexRange range;
  std::uint32_t
      sides;  ///< The box's low sides in the lowest bin, and its high sides in the highest.

  VTKM_LITE_HD static VTKM_LITE_INLINE MetBins of(const FixedBox& box, const BinGrid& grid) {
    constexpr int kBits = BoxCode::kBits;
    MetBins met{};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      // Counted through the whole grid, so that the upper bits are the index of the bin.
      const auto slot = [&](Fixed at) {
        const Fixed slots = (at - grid.origin[axis]) >> (grid.shift[axis] - kBits);
        return static_cast<Id>(clamped<Fixed>(slots, 0, (grid.size[axis] << kBits) - 1));
      };
      const Id low = slot(box.low[axis]);
      const Id high = slot(box.high[axis]);
      met.range.low[axis] = low >> kBits;
      met.range.high[axis] = high >> kBits;
      const int least = box.low[axis] < grid.origin[axis] ? 0 : 1;
      met.sides |= BoxCode::pack(axis, greater(least, low & BoxCode::kTop), high & BoxCode::kTop);
    }
    return met;
  }

  /// One axis of the box's code, in the bins that have `index` along it. A side that is beyond the
  /// bin is zero.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t code(int axis, Id index) const {
    return sides & BoxCode::pack(axis, index == range.low[axis] ? BoxCode::kTop : 0,
                                 index == range.high[axis] ? 0 : BoxCode::kTop);
  }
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
    const MetBins met = MetBins::of(box, roots);
    if (bins.splits != nullptr) return place_in_levels(cell, box, bins, met, out);
    const IndexRange& range = met.range;
    std::uint32_t uncharged = 0;
    for (Id z = range.low.z; z <= range.high.z; ++z) {
      for (Id y = range.low.y; y <= range.high.y; ++y) {
        const std::uint32_t row = met.code(2, z) | met.code(1, y);
        VTKM_LITE_NO_UNROLL
        for (Id x = range.low.x; x <= range.high.x; ++x) {
          out.add(roots.bin({x, y, z}), row | met.code(0, x), cell);
          if (!charge(uncharged)) return;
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

  /// Adds a cell to the bins that it meets, depth first, where some are divided.
  template <class Entries>
  VTKM_LITE_HD VTKM_LITE_INLINE void place_in_levels(Id cell, const FixedBox& box, const Bins& bins,
                                                     const MetBins& roots, Entries& out) const {
    struct Level {
      BinGrid grid;
      MetBins met;
    };
    // Each level is stored as it is made, because a CPU stalls on copying one that it has just
    // written.
    Level levels[kBinLevels];
    Vec3<Id> divided_bins[kBinLevels];
    int depth = 0;
    std::uint32_t uncharged = 0;
    BinGrid grid = bins.roots();
    MetBins met = roots;
    levels[0] = {grid, met};
    for (auto [x, y, z] = met.range.low;;) {
      const std::uint32_t bin = grid.bin({x, y, z});
      if (const Split divided = bins.splits[bin]; divided.word != 0) {
        const BinGrid children = grid.children({x, y, z}, divided, bins.root_count);
        const MetBins below = MetBins::of(box, children);
        const Vec3<Id> size = below.range.high - below.range.low + splat<Id>(1);
        if (size.x * size.y * size.z <= kMostChildren) {
          divided_bins[depth] = {x, y, z};
          levels[++depth] = {children, below};
          grid = children;
          met = below;
          x = met.range.low.x;
          y = met.range.low.y;
          z = met.range.low.z;
          continue;
        }
      }
      out.add(bin, met.code(0, x) | met.code(1, y) | met.code(2, z), cell);
      if (!charge(uncharged)) return;
      while (Vec3<Id>{x, y, z} == met.range.high) {
        if (depth-- == 0) return;
        grid = levels[depth].grid;
        met = levels[depth].met;
        x = divided_bins[depth].x;
        y = divided_bins[depth].y;
        z = divided_bins[depth].z;
      }
      if (x++ < met.range.high.x) continue;
      x = met.range.low.x;
      if (y++ < met.range.high.y) continue;
      y = met.range.low.y;
      ++z;
    }
  }
};

}  // namespace vtkm_lite::locators_detail
