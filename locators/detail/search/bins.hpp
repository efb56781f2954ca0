#pragma once

// Adaptive bins: a uniform grid whose crowded bins divide again, by a power of two along each axis.
// A bin lists the cells whose boxes meet it. A cell too large for a bin's children stays in the
// bin.

#include "locators/detail/search/cell_selection.hpp"
#include "locators/detail/search/cell_slab.hpp"
#include "locators/detail/search/traversal.hpp"

namespace vtkm_lite::locators_detail {

struct Bins {
  /// Codes are read this many at a time, so their array is padded to a multiple of it.
  static constexpr std::uint32_t kGroup = 4;

  BinFrame frame;
  std::uint32_t root_count;
  const std::uint32_t* starts;  ///< Each bin's first entry, and the end.
  const Split* splits;          ///< Null if no bin divides.
  const std::uint32_t* codes;
  const Id* cells;
  CellSlabs slabs;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE BinGrid roots() const {
    return {0, frame.size, splat(kFractionBits), {}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Split split(std::uint32_t bin) const {
    return splits == nullptr ? Split{} : splits[bin];
  }

  /// A bin, and a point's position within it as 32-bit fractions.
  struct Place {
    std::uint32_t bin;
    Vec3<std::uint32_t> fraction;

    /// The query of the point's slot, and of `spread` more on each side.
    [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t code(int spread) const {
      std::uint32_t result = 0;
      VTKM_LITE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const int slot = static_cast<int>(fraction[axis] >> (kFractionBits - BoxCode::kBits));
        result |= spread == 0 ? BoxCode::of_query(axis, slot, slot)
                              : BoxCode::of_query(axis, greater(0, slot - spread),
                                                  lesser(+BoxCode::kTop, slot + spread));
      }
      return result;
    }
  };

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Place root_place(const Vec3<double>& point) const {
    const Vec3<Fixed> at = frame.fixed(point);
    const Vec3<Fixed> index{at.x >> kFractionBits, at.y >> kFractionBits, at.z >> kFractionBits};
    return {roots().bin(vec_cast<Id>(index)), vec_cast<std::uint32_t>(at)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Place child_place(Place place, Split divided) const {
    place.bin = 0;
    VTKM_LITE_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      const std::uint64_t both = std::uint64_t{place.bin} << kFractionBits | place.fraction[axis];
      place.bin = static_cast<std::uint32_t>((both << divided.bits(axis)) >> kFractionBits);
      place.fraction[axis] <<= divided.bits(axis);
    }
    place.bin += root_count + divided.first();
    return place;
  }

  /// In the smallest bin that holds the point.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Place leaf_place(const Vec3<double>& point) const {
    Place place = root_place(point);
    for (Split divided = split(place.bin); divided.word != 0; divided = splits[place.bin]) {
      place = child_place(place, divided);
    }
    return place;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t leaf_of(
      const Vec3<double>& point) const {
    return leaf_place(point).bin;
  }

  /// The `spread` with which `for_each_near`, from any point of a box, gives the cells of all of
  /// it. Negative if the box is in several bins.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int spread_of(const Box& box) const {
    const Place low = leaf_place(box.low);
    const Place high = leaf_place(box.high);
    if (low.bin != high.bin) return -1;
    return 1 + static_cast<int>(largest(high.fraction - low.fraction) >>
                                (kFractionBits - BoxCode::kBits));
  }

  /// A bit for each of up to 32 entries from `base` to `end`, set where its box meets the query.
  /// `base` is a multiple of `kGroup`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t matches(std::uint32_t base,
                                                                    std::uint32_t end,
                                                                    std::uint32_t query) const {
    struct Group {
      std::uint32_t code[kGroup];
    };
    if (base >= end) return 0;
    const std::uint32_t count = end - base;
    const std::uint32_t* const first = codes + base;
    std::uint32_t mask = 0;
    VTKM_LITE_UNROLL
    for (std::uint32_t offset = 0; offset < 32; offset += kGroup) {
      if (offset >= count && !in_lockstep()) break;
      Group group{};
      if (offset < count) group = load_aligned<Group>(first + offset);
      for (std::uint32_t& code : group.code) code = BoxCode::borrows(code, query);
      mark_zero_lanes(group.code, offset, mask);
    }
    return count < 32 ? mask & ((1U << count) - 1) : mask;
  }

  /// Goes through the entries of the bins that hold a point, from the root down.
  class Scan {
   public:
    /// It also takes the boxes that come within `spread` slots of the point in its bin.
    VTKM_LITE_HD VTKM_LITE_INLINE Scan(const Bins& bins, const Vec3<double>& point, int spread = 0)
        : bins_(bins), place_(bins.root_place(point)), spread_(spread) {
      enter(bins.split(place_.bin));
    }

    /// Sets `found` to the next cells whose boxes may hold the point. False at the end. It tests 96
    /// entries in a call, or 32 without `kWide`, which makes shorter code.
    template <bool kWide = true>
    VTKM_LITE_HD VTKM_LITE_INLINE bool next(CellSelection& found) {
      while (at_ >= end_) {
        if (divided_.word == 0) return false;
        place_ = bins_.child_place(place_, divided_);
        enter(bins_.splits[place_.bin]);
      }
      const std::uint32_t query = place_.code(spread_);
      const std::uint32_t base = at_ & ~(kGroup - 1);
      found = {bins_.cells + base, bins_.matches(base, end_, query) & (~0U << (at_ - base)), 0, 0};
      if constexpr (kWide) {
        found.second = bins_.matches(base + 32, end_, query);
        found.third = bins_.matches(base + 64, end_, query);
      }
      at_ = base + (kWide ? CellSelection::kMost : 32);
      return true;
    }

    /// Adds the next cells for as long as there is room. False at the end.
    VTKM_LITE_HD VTKM_LITE_INLINE bool gather(GatheredCells& gathered) {
      bool more = true;
      for (CellSelection found{}; more && gathered.has_room();) {
        more = next(found);
        if (more) gathered.add(found);
      }
      return more;
    }

   private:
    VTKM_LITE_HD VTKM_LITE_INLINE void enter(Split divided) {
      at_ = bins_.starts[place_.bin];
      end_ = bins_.starts[place_.bin + 1];
      divided_ = divided;
    }

    const Bins& bins_;
    Place place_;
    int spread_;
    std::uint32_t at_ = 0;
    std::uint32_t end_ = 0;
    Split divided_{};
  };

  /// Calls `take(cell)` once for each cell of a `Scan`. Boxes are rejected in a loop of their own,
  /// so that the threads of a warp test their cells together.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_at(const Vec3<double>& point, Take&& take) const {
    CellSelection found{};
    for (Scan scan(*this, point); scan.next(found);) found.for_each(take);
  }

  /// The same with a `spread`. Few points need it, so it is built for short code.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_near(const Vec3<double>& point, int spread,
                                                   Take&& take) const {
    CellSelection found{};
    for (Scan scan(*this, point, spread); scan.next<false>(found);) found.for_each(take);
  }

  /// As `for_each_at`, for crowded bins, without the cells that slabs rule out. Those that remain
  /// are few and far apart, so they are collected first, again for the sake of warps.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_in_slab(const Vec3<double>& point,
                                                      Take&& take) const {
    GatheredCells::Storage storage;
    Id kept[SlabFilter::kMostKept];
    const bool filtered = slabs.cells != nullptr;
    Scan scan(*this, point);
    for (bool more = true; more;) {
      GatheredCells gathered(cells, storage);
      more = scan.gather(gathered);
      while (gathered.size() > 0) {
        const int count =
            filtered ? SlabFilter(slabs, point).sift(gathered, kept) : gathered.size();
        VTKM_LITE_NO_UNROLL
        for (int k = 0; k < count; ++k) take(filtered ? kept[k] : gathered.pop());
      }
    }
  }

  /// One step of a traversal: a candidate cell, `kNoCellYet` or `kEndOfTraversal`.
  VTKM_LITE_HD VTKM_LITE_NOINLINE Id next(Traversal& traversal) const {
    if (traversal.is_new()) {
      traversal.window = frame.fixed(traversal.region.window);
      traversal.levels[0] = {{}, roots().range(traversal.window), roots()};
    }
    if (traversal.at == traversal.end && !enter_next_bin(traversal)) return kEndOfTraversal;
    constexpr std::uint32_t kEntriesInAStep = 128;
    for (const auto end = lesser(traversal.end, traversal.at + kEntriesInAStep);
         traversal.at < end;) {
      const std::uint32_t code = codes[traversal.at++];
      if (!BoxCode::meets(code, traversal.window_code)) continue;
      const Box box = frame.world(BoxCode::unpack(code, traversal.corner, traversal.shift));
      if (!(traversal.region.bound(box) <= traversal.region.limit)) continue;
      // A cell is listed in every bin that it meets. To report it once, count only the bin that
      // holds the lowest corner of its box's overlap with the window.
      traversal.first = true;
      for (int axis = 0; axis < 3; ++axis) {
        const bool both_begin_before =
            BoxCode::field(code, axis) == 0 && traversal.window.low[axis] < traversal.corner[axis];
        if (both_begin_before) traversal.first = false;
      }
      return cells[traversal.at - 1];
    }
    return kNoCellYet;
  }

  /// Moves to the next bin that may matter, depth first. False if none is left.
  VTKM_LITE_HD bool enter_next_bin(Traversal& traversal) const {
    for (; traversal.depth >= 0; --traversal.depth) {
      Traversal::Level& level = traversal.levels[traversal.depth];
      const auto bound = [&](const IndexRange& range) {
        return traversal.region.bound(frame.world(level.grid.box(range)));
      };
      IndexRange leaf{};
      if (!level.descent.next(level.range, bound, traversal.region.limit, leaf)) continue;

      const std::uint32_t bin = level.grid.bin(leaf.low);
      traversal.at = starts[bin];
      traversal.end = starts[bin + 1];
      traversal.corner = level.grid.corner(leaf.low);
      traversal.shift = level.grid.shift;
      traversal.window_code = 0;
      for (int axis = 0; axis < 3; ++axis) {
        traversal.window_code |=
            BoxCode::of_query(axis,
                              BoxCode::slot(traversal.window.low[axis] - traversal.corner[axis],
                                            traversal.shift[axis]),
                              BoxCode::slot(traversal.window.high[axis] - traversal.corner[axis],
                                            traversal.shift[axis]));
      }
      if (const Split divided = split(bin); divided.word != 0) {
        const BinGrid children = level.grid.children(leaf.low, divided, root_count);
        traversal.levels[++traversal.depth] = {{}, children.range(traversal.window), children};
      }
      return true;
    }
    return false;
  }
};

}  // namespace vtkm_lite::locators_detail
