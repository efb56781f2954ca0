#pragma once

// What the kernels that fill the bins add up. The host reads it in one copy, and in a graph the
// kernels decide by it themselves.

#include "locators/detail/search/bins_statistics.hpp"
#include "locators/detail/search/builder.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {

struct BinTally {
  static constexpr int kMostHalvings = 12;

  Division division;
  std::uint64_t spent;  ///< See `EntryBudget`.
  Counts<2> bins;       ///< What `entries` and `empty_roots` return.
  Counts<1> looseness;  ///< See `SampleLooseness`.
  /// For each number of halvings of the roots, an upper bound on the entries that they would need.
  Counts<kMostHalvings> coarse_entries;

  /// If counting stopped at its limit, this is some number above the limit.
  [[nodiscard]] VTKM_LITE_HD std::uint64_t entries() const { return greater(spent, bins.of[0]); }
  [[nodiscard]] std::uint64_t empty_roots() const { return bins.of[1]; }
};

/// Lets a kernel run only if the entries fit their storage, or only if they do not.
struct WhenEntries {
  const BinTally* tally = nullptr;  ///< Null lets it always run.
  std::uint64_t capacity = 0;
  bool fit = true;

  [[nodiscard]] VTKM_LITE_HD bool holds() const {
    return tally == nullptr || (tally->entries() <= capacity) == fit;
  }
};

/// Finishes measuring the mesh, fits the bins to its bounds, and zeroes what counting adds to.
struct StartCounting {
  static constexpr Id kGrain = 4096;
  static constexpr Id kShare = 4;

  FoldParts<BoxStatistics> finish_measuring;
  ConstructState<Bins> construct;
  Span<std::uint32_t> counts;
  BinTally* tally;

  VTKM_LITE_HD void operator()(Id thread) const {
    if (thread < threads_of_part()) finish_measuring(thread);
    const std::size_t first = static_cast<std::size_t>(thread) * kShare;
    for (std::size_t bin = first; bin < lesser(first + kShare, counts.size()); ++bin) {
      counts[bin] = 0;
    }
    if (thread > 0) return;
    construct(0);
    *tally = {};
  }
};

struct TallyBin {
  const std::uint32_t* counts;
  const Split* splits;  ///< Null if no bin divides.
  Id roots;

  VTKM_LITE_HD Counts<2> operator()(Id bin) const {
    const std::uint32_t contents = counts[bin] | (splits == nullptr ? 0 : splits[bin].word);
    return {{counts[bin], contents == 0 && bin < roots ? 1U : 0U}};
  }
};

}  // namespace vtkm_lite::locators_detail
