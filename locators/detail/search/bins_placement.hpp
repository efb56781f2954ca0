#pragma once

// The kernel that puts each cell in its bins. It runs twice: to count, and then to write.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/search/bin_entries.hpp"
#include "locators/detail/search/bins_tally.hpp"

namespace vtkm_lite::locators_detail {

/// Stops the counting pass early when cells meet very many bins, which bounds its time and keeps
/// the counts from overflowing. A cell adds to `spent` only after each `batch` of its entries, so
/// ordinary cells never touch that shared counter.
struct EntryBudget {
  std::uint64_t* spent;  ///< Null for no limit.
  std::uint64_t limit;
  std::uint32_t batch;
};

/// The bins that a cell's box meets, among the roots or among the children of one bin.
struct MetBins {
  std::uint32_t first;  ///< The grid's first bin, and its bins along x and y.
  Id width;
  Id height;
  IndexRange range;
  Vec3<std::uint32_t> low;   ///< Where the box begins in the lowest bin, as a 32-bit fraction.
  Vec3<std::uint32_t> high;  ///< Where it ends in the highest.
  std::uint32_t sides;       ///< Those six, as a `BoxCode`.

  VTKM_LITE_HD static VTKM_LITE_INLINE MetBins roots(const FixedBox& box, const Vec3<Id>& size) {
    MetBins met{0, size.x, size.y, {}, {}, {}, 0};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Fixed last = (Fixed{size[axis]} << kFractionBits) - 1;
      met.set(axis, greater<Fixed>(0, box.low[axis]), lesser(last, box.high[axis]), false);
    }
    return met;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE MetBins children(const Vec3<Id>& index, Split split,
                                                               std::uint32_t root_count) const {
    MetBins met{root_count + split.first(), 1 << split.bits(0), 1 << split.bits(1), {}, {}, {}, 0};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool lowest = index[axis] == range.low[axis];
      const Fixed from = lowest ? low[axis] : 0U;
      const Fixed to = index[axis] == range.high[axis] ? high[axis] : ~0U;
      met.set(axis, from << split.bits(axis), to << split.bits(axis),
              !lowest || BoxCode::field(sides, axis) == 0);
    }
    return met;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t bin(const Vec3<Id>& index) const {
    return bin_number(first, width, height, index);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool any_is_divided(const Split* splits) const {
    std::uint32_t words = 0;
    for (Id z = range.low.z; z <= range.high.z && words == 0; ++z) {
      for (Id y = range.low.y; y <= range.high.y; ++y) {
        VTKM_LITE_NO_UNROLL
        for (Id x = range.low.x; x <= range.high.x; ++x) words |= splits[bin({x, y, z})].word;
      }
    }
    return words != 0;
  }

  /// One axis of the box's code, in the bins that have `index` along it. A side that is beyond the
  /// bin is zero.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t code(int axis, Id index) const {
    return sides & BoxCode::pack(axis, index == range.low[axis] ? BoxCode::kTop : 0,
                                 index == range.high[axis] ? 0 : BoxCode::kTop);
  }

  /// The bin after `index`, with x fastest.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Id> after(const Vec3<Id>& index) const {
    if (index.x < range.high.x) return {index.x + 1, index.y, index.z};
    if (index.y < range.high.y) return {range.low.x, index.y + 1, index.z};
    return {range.low.x, range.low.y, index.z + 1};
  }

  /// `from` and `to` are in fixed point, in the bins of this grid.
  VTKM_LITE_HD VTKM_LITE_INLINE void set(int axis, Fixed from, Fixed to, bool begins_before) {
    range.low[axis] = static_cast<Id>(from >> kFractionBits);
    range.high[axis] = static_cast<Id>(to >> kFractionBits);
    low[axis] = static_cast<std::uint32_t>(from);
    high[axis] = static_cast<std::uint32_t>(to);
    const auto slot = [](std::uint32_t fraction) {
      return static_cast<int>(fraction >> (kFractionBits - BoxCode::kBits));
    };
    sides |= BoxCode::pack(axis, greater(begins_before ? 0 : 1, slot(low[axis])), slot(high[axis]));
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
  WhenEntries when;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (when.holds()) place(cell, entries);
  }

  /// One CPU thread's share of the cells.
  void place_range(Id begin, Id end) const {
    if (!when.holds()) return;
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
    const FixedBox box = bins.frame.fixed(world);
    // Two steps cover a query that is rounded differently from the box (docs/exactness.md).
    const MetBins met =
        MetBins::roots({box.low - splat<Fixed>(2), box.high + splat<Fixed>(2)}, bins.frame.size);
    if (bins.splits != nullptr && met.any_is_divided(bins.splits))
      return place_in_levels(cell, bins, met, out);
    const IndexRange& range = met.range;
    std::uint32_t uncharged = 0;
    for (Id z = range.low.z; z <= range.high.z; ++z) {
      for (Id y = range.low.y; y <= range.high.y; ++y) {
        const std::uint32_t row = met.code(2, z) | met.code(1, y);
        VTKM_LITE_NO_UNROLL
        for (Id x = range.low.x; x <= range.high.x; ++x) {
          out.add(met.bin({x, y, z}), row | met.code(0, x), cell);
          if (!charge(uncharged)) return;
        }
      }
    }
  }

  /// Charges one entry to the budget. False once the budget is spent.
  VTKM_LITE_HD VTKM_LITE_INLINE bool charge(std::uint32_t& uncharged) const {
    if (kWrite || ++uncharged != entry_budget.batch) return true;
    uncharged = 0;
    return entry_budget.spent == nullptr ||
           atomic_add(entry_budget.spent, entry_budget.batch) <= entry_budget.limit;
  }

  /// Adds a cell to the bins that it meets, depth first, where some are divided.
  template <class Entries>
  VTKM_LITE_HD VTKM_LITE_INLINE void place_in_levels(Id cell, const Bins& bins, MetBins met,
                                                     Entries& out) const {
    struct {
      MetBins met;
      Vec3<Id> next;
    } unfinished[kBinLevels];
    int depth = 0;
    std::uint32_t uncharged = 0;
    const Split* const splits = bins.splits;
    const std::uint32_t root_count = bins.root_count;
    for (Vec3<Id> index = met.range.low;;) {
      const std::uint32_t bin = met.bin(index);
      const bool is_last = index == met.range.high;
      if (const Split divided = splits[bin]; divided.word != 0) {
        const MetBins below = met.children(index, divided, root_count);
        const Vec3<Id> size = below.range.high - below.range.low + splat<Id>(1);
        if (size.x * size.y * size.z <= kMostChildren) {
          if (!is_last) unfinished[depth++] = {met, met.after(index)};
          met = below;
          index = met.range.low;
          continue;
        }
      }
      out.add(bin, met.code(0, index.x) | met.code(1, index.y) | met.code(2, index.z), cell);
      if (!charge(uncharged) || (is_last && depth == 0)) return;
      if (is_last) {
        met = unfinished[--depth].met;
        index = unfinished[depth].next;
      } else {
        index = met.after(index);
      }
    }
  }
};

}  // namespace vtkm_lite::locators_detail
