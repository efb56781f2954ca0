#pragma once

// The kernels that keep bins correct when a moved mesh outgrows their storage and no more can be
// allocated, as in a graph. Subdivisions are dropped, and the number of roots is halved along every
// axis until the entries fit, as they always do in a single root. If the storage was not outgrown,
// the kernels after `CheckRoom` do nothing.

#include "locators/detail/search/bins_placement.hpp"
#include "locators/detail/search/cell_boxes.hpp"

namespace vtkm_lite::locators_detail {

struct EntryCount {
  std::uint64_t count;

  VTKM_LITE_HD friend EntryCount merged(EntryCount a, EntryCount b) { return {a.count + b.count}; }
};

struct EntriesOfBin {
  Span<const std::uint32_t> counts;

  VTKM_LITE_HD EntryCount operator()(Id bin) const { return {counts[bin]}; }
};

struct CheckRoom {
  EntryBudget entry_budget;
  const EntryCount* total;
  bool* outgrown;

  VTKM_LITE_HD void operator()(Id) const {
    *outgrown = *entry_budget.spent > entry_budget.limit || total->count > entry_budget.limit;
  }
};

/// For each number of halvings, an upper bound on the entries that the bins would need.
struct CoarseEntries {
  static constexpr int kChoices = 12;

  double count[kChoices];

  /// The root grid after `halvings`. The last resort, `kChoices`, is a single root.
  VTKM_LITE_HD static Vec3<Id> roots(const Vec3<Id>& size, int halvings) {
    if (halvings == kChoices) return splat<Id>(1);
    return greater(splat<Id>(1), {size.x >> halvings, size.y >> halvings, size.z >> halvings});
  }

  VTKM_LITE_HD friend CoarseEntries merged(CoarseEntries a, const CoarseEntries& b) {
    for (int k = 0; k < kChoices; ++k) a.count[k] += b.count[k];
    return a;
  }
};

struct CoarseEntriesOfCell {
  AnyBoxes boxes;
  const LocatorState* state;
  const bool* outgrown;

  VTKM_LITE_HD CoarseEntries operator()(Id cell) const {
    CoarseEntries entries{};
    const Box box = *outgrown ? boxes(cell) : empty_box();
    if (is_empty(box)) return entries;
    const BinFrame& frame = state->structure.unsafe_get<Bins>().frame;
    const FixedBox fixed = frame.fixed(box);
    VTKM_LITE_NO_UNROLL
    for (int halvings = 0; halvings < CoarseEntries::kChoices; ++halvings) {
      const Vec3<Id> size = CoarseEntries::roots(frame.size, halvings);
      double bins = 1;
      for (int axis = 0; axis < 3; ++axis) {
        // The margin, in bins, covers the coarser frame's different rounding (docs/exactness.md).
        const auto index = [&](Fixed at, double margin) {
          const double place = 0x1p-32 * static_cast<double>(at) * size[axis] / frame.size[axis];
          return std::floor(clamped(place + margin, 0.0, size[axis] - 1.0));
        };
        bins *= index(fixed.high[axis], 0x1p-16) - index(fixed.low[axis], -0x1p-16) + 1;
      }
      entries.count[halvings] = bins;
    }
    return entries;
  }
};

struct Coarsen {
  LocatorState* state;
  const Box* bounds;
  const CoarseEntries* entries;
  double capacity;
  const bool* outgrown;

  VTKM_LITE_HD void operator()(Id) const {
    if (!*outgrown) return;
    int halvings = 0;
    while (halvings < CoarseEntries::kChoices && entries->count[halvings] > capacity) ++halvings;
    Bins bins = state->structure.unsafe_get<Bins>();
    const Vec3<Id> size = CoarseEntries::roots(bins.frame.size, halvings);
    bins.frame = BinFrame::over(*bounds, size);
    bins.root_count = static_cast<std::uint32_t>(size.x) * size.y * size.z;
    bins.splits = nullptr;
    state->structure = bins;
  }
};

struct ResetCounts {
  static constexpr Id kGrain = 4096;

  Span<std::uint32_t> counts;
  const bool* outgrown;

  VTKM_LITE_HD void operator()(Id bin) const {
    if (*outgrown) counts[bin] = 0;
  }
};

}  // namespace vtkm_lite::locators_detail
