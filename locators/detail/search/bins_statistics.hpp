#pragma once

// The kernels that measure a mesh's cells, to choose how large each bin should be.

#include "locators/detail/locator_state.hpp"
#include "virtuals/atomic.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

/// The cells' bounds, and the sizes of their boxes along each axis.
struct BoxStatistics {
  Box bounds;
  Vec3<double> sum;
  Vec3<double> sum_of_squares;
  Vec3<double> least;
  Vec3<double> most;

  VTKM_LITE_HD static BoxStatistics none() { return {empty_box(), {}, {}, splat(kInfinity), {}}; }

  VTKM_LITE_HD friend BoxStatistics merged(const BoxStatistics& a, const BoxStatistics& b) {
    return {merged(a.bounds, b.bounds), a.sum + b.sum, a.sum_of_squares + b.sum_of_squares,
            lesser(a.least, b.least), greater(a.most, b.most)};
  }
};

template <class Boxes>
struct MeasureCell {
  Boxes boxes;

  VTKM_LITE_HD VTKM_LITE_INLINE BoxStatistics operator()(Id cell) const {
    const Box box = boxes(cell);
    if (is_empty(box)) return BoxStatistics::none();
    const Vec3<double> size = box.high - box.low;
    return {box, size, {size.x * size.x, size.y * size.y, size.z * size.z}, size, size};
  }
};

/// Statistics of the cells that were sampled in one bin. Sizes are in 64ths of the bin's width.
struct BinSample {
  static constexpr int kSizeBits = 6;
  static constexpr int kSumBits = 29;
  static constexpr Id kMostSamples = 1 << 21;

  std::uint64_t count;
  std::uint64_t moments[3];  ///< Low bits: the sum of the sizes. High bits: of their squares.

  /// One cell in this many is sampled. One in five is enough, and a small mesh can afford more.
  static Id stride(Id cells) {
    constexpr Id kCheapSamples = 1 << 18;
    return greater(1 + cells / kMostSamples, lesser(5, 1 + cells / kCheapSamples));
  }

  /// The mean size weighted by size, which is the expected size of the cell at a random point.
  [[nodiscard]] VTKM_LITE_HD float typical_size(int axis) const {
    return static_cast<float>(moments[axis] >> kSumBits) /
           static_cast<float>(moments[axis] & ((1U << kSumBits) - 1));
  }
};

/// Samples one cell in every `stride`, and adds it to its bin if that is on the newest level.
template <class Boxes>
struct SampleBins {
  Boxes boxes;
  const LocatorState* state;
  Id stride;
  std::uint32_t first_bin;
  Span<BinSample> samples;

  VTKM_LITE_HD void operator()(Id sample) const {
    // A pseudo-random cell of the run, as a fixed stride would alias with a mesh's regular pattern.
    const std::uint64_t scrambled = static_cast<std::uint64_t>(sample) * 0x9E3779B97F4A7C15U;
    const Box box = boxes(sample * stride +
                          static_cast<Id>(static_cast<std::uint32_t>(scrambled >> 40) % stride));
    if (is_empty(box)) return;
    // A pseudo-random point of its box, as a bin that long cells cross may hold none of their
    // centres.
    Vec3<double> point = box.low;
    for (int axis = 0; axis < 3; ++axis) {
      const auto share = static_cast<int>((scrambled >> (16 + 8 * axis)) & 255);
      point[axis] += (box.high[axis] - box.low[axis]) * ((share + 0.5) / 256);
    }
    const Bins& bins = state->structure.template unsafe_get<Bins>();
    Bins::Place place = bins.root_place(point);
    Vec3<int> shift = splat(kFractionBits - BinSample::kSizeBits);
    while (place.bin < first_bin) {
      const Split divided = bins.splits[place.bin];
      if (divided.word == 0) return;
      place = bins.child_place(place, divided);
      shift = shift - Vec3<int>{divided.bits(0), divided.bits(1), divided.bits(2)};
    }
    BinSample& sampled = samples[place.bin - first_bin];
    const FixedBox fixed = bins.frame.fixed(box);
    // A cell that spans n bins is sampled in only one of them, so it counts n times there.
    std::uint64_t weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      weight *= static_cast<std::uint64_t>(clamped<Fixed>(
          (fixed.high[axis] - fixed.low[axis]) >> (shift[axis] + BinSample::kSizeBits), 1, 16));
      const Fixed halves = (fixed.high[axis] - fixed.low[axis]) >> (shift[axis] - 1);
      const auto size = static_cast<std::uint64_t>(
          clamped<Fixed>((halves + 1) / 2, 1, 1 << BinSample::kSizeBits));
      atomic_add(&sampled.moments[axis], size | (size * size) << BinSample::kSumBits);
    }
    atomic_add(&sampled.count, weight);
  }
};

/// What dividing the bins has done so far.
struct Division {
  std::uint64_t children;
  std::uint64_t crowded_level;  ///< The last level that divided a bin of `kCellsForMore` or more.
};

/// Divides the bins whose cells are much smaller than they are.
struct ChooseSplits {
  /// At four bits an axis for each level, the deepest bins still have the five that a `BoxCode`
  /// needs.
  static constexpr int kMostBits = 4;
  static constexpr std::uint64_t kFewestCells = 24;
  /// Each level costs a pass over the samples. The children of bins with fewer cells than this
  /// would not repay one of their own.
  static constexpr std::uint64_t kCellsForMore = 128;

  Span<const BinSample> samples;
  Span<Split> splits;
  Id stride;
  Id by_chance;        ///< How many of a bin's estimated cells to put down to the luck of sampling.
  Vec3<float> widths;  ///< The least width of a bin, in typical sizes. Huge along a flat axis.
  int level;
  Division* division;

  VTKM_LITE_HD void operator()(Id bin) const {
    const BinSample& sampled = samples[bin];
    const std::uint64_t cells = sampled.count * static_cast<std::uint64_t>(stride);
    splits[bin] = {};
    if (cells < kFewestCells + by_chance) return;
    Vec3<int> bits{};
    for (int axis = 0; axis < 3; ++axis) {
      const float fit = (1 << BinSample::kSizeBits) / (widths[axis] * sampled.typical_size(axis));
      bits[axis] = clamped(bit_width(static_cast<std::uint32_t>(fit)) - 1, 0, kMostBits);
    }
    while ((std::uint64_t{1} << (bits.x + bits.y + bits.z)) > cells) --bits[largest_axis(bits)];
    if (bits == Vec3<int>{}) return;
    const int children = greater(Split::kAlignment, 1 << (bits.x + bits.y + bits.z));
    const std::uint64_t first = atomic_add(&division->children, children);
    if (cells >= kCellsForMore) atomic_max(&division->crowded_level, level);
    if (first + children <= Split::kMostChildren) {
      splits[bin] = Split::of(bits, static_cast<std::uint32_t>(first));
    }
  }
};

}  // namespace vtkm_lite::locators_detail
