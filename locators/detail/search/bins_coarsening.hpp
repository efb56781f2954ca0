#pragma once

// The kernels that keep bins correct when a moved mesh outgrows their storage and no more can be
// allocated, as in a graph. Subdivisions are dropped, and the number of roots is halved along every
// axis until the entries fit, as they always do in a single root. If the storage was not outgrown,
// these kernels do nothing.

#include "locators/detail/search/bins_tally.hpp"
#include "locators/detail/search/cell_boxes.hpp"

namespace vtkm_lite::locators_detail {

/// The root grid after `halvings`. The last resort is a single root.
VTKM_LITE_HD inline Vec3<Id> halved_roots(const Vec3<Id>& size, int halvings) {
  if (halvings == BinTally::kMostHalvings) return splat<Id>(1);
  return greater(splat<Id>(1), {size.x >> halvings, size.y >> halvings, size.z >> halvings});
}

struct CoarseEntriesOfCell {
  AnyBoxes boxes;
  const LocatorState* state;
  WhenEntries outgrown;

  [[nodiscard]] VTKM_LITE_HD bool is_needed() const { return outgrown.holds(); }

  VTKM_LITE_HD Counts<BinTally::kMostHalvings> operator()(Id cell) const {
    Counts<BinTally::kMostHalvings> entries{};
    const Box box = boxes(cell);
    if (is_empty(box)) return entries;
    const BinFrame& frame = state->structure.unsafe_get<Bins>().frame;
    const FixedBox fixed = frame.fixed(box);
    VTKM_LITE_NO_UNROLL
    for (int halvings = 0; halvings < BinTally::kMostHalvings; ++halvings) {
      const Vec3<Id> size = halved_roots(frame.size, halvings);
      double bins = 1;
      for (int axis = 0; axis < 3; ++axis) {
        // The margin, in bins, covers the coarser frame's different rounding (docs/exactness.md).
        const auto index = [&](Fixed at, double margin) {
          const double place = 0x1p-32 * static_cast<double>(at) * size[axis] / frame.size[axis];
          return std::floor(clamped(place + margin, 0.0, size[axis] - 1.0));
        };
        bins *= index(fixed.high[axis], 0x1p-16) - index(fixed.low[axis], -0x1p-16) + 1;
      }
      entries.of[halvings] = static_cast<std::uint64_t>(bins);
    }
    return entries;
  }
};

/// Empties the bins, and its first thread chooses the coarser ones.
struct Coarsen {
  static constexpr Id kGrain = 4096;

  LocatorState* state;
  const Box* bounds;
  Span<std::uint32_t> counts;
  WhenEntries outgrown;

  VTKM_LITE_HD void operator()(Id bin) const {
    if (!outgrown.holds()) return;
    counts[bin] = 0;
    if (bin > 0) return;
    const auto& entries = outgrown.tally->coarse_entries.of;
    int halvings = 0;
    while (halvings < BinTally::kMostHalvings && entries[halvings] > outgrown.capacity) ++halvings;
    Bins bins = state->structure.unsafe_get<Bins>();
    const Vec3<Id> size = halved_roots(bins.frame.size, halvings);
    bins.frame = BinFrame::over(*bounds, size);
    bins.root_count = static_cast<std::uint32_t>(size.x) * size.y * size.z;
    bins.splits = nullptr;
    state->structure = bins;
  }
};

}  // namespace vtkm_lite::locators_detail
