// Builds adaptive bins: measures the cells, sizes the root grid, subdivides crowded bins, and fills
// them by a count, a scan and a write.

#include <cmath>

#include "locators/detail/search/bins_coarsening.hpp"
#include "locators/detail/search/bins_placement.hpp"
#include "locators/detail/search/bins_statistics.hpp"
#include "locators/detail/search/builder.hpp"
#include "locators/detail/search/cell_boxes.hpp"
#include "locators/detail/search/slab_fitting.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// The width of a bin in typical cell sizes. Wider bins take less memory, and longer to scan.
constexpr double kBinWidth = 1.25;
/// The least width of a child bin, in typical cell sizes. Their number is a power of two, so they
/// may be up to twice as wide.
constexpr double kLeastChildWidth = 1.0;
constexpr double kMostRootsAcrossCell = 16;
/// Cells get slabs if their mean looseness is above this. A CPU tests several cells with each
/// instruction but slabs one at a time, so they pay later there.
constexpr std::uint64_t kLeastLoosenessOnGpu = 5;
constexpr std::uint64_t kLeastLoosenessOnCpu = 12;
constexpr std::uint64_t kMostEntriesOfCell = 16;
constexpr std::uint64_t kMostEntries = (1U << 31) - 1024;

/// Whether the mesh's extent along an axis is only the padding of its boxes. Dividing such an axis
/// would separate no cells.
bool is_flat(const BoxStatistics& statistics, int axis) {
  return statistics.bounds.high[axis] - statistics.bounds.low[axis] <=
         4 * kBoxPadding * largest(statistics.most);
}

Vec3<Id> root_counts(const BoxStatistics& statistics, Id cells, double coarseness) {
  Vec3<double> counts = splat(1.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (is_flat(statistics, axis)) continue;
    const double width =
        greater(statistics.most[axis] / kMostRootsAcrossCell,
                kBinWidth * statistics.sum_of_squares[axis] / statistics.sum[axis]);
    const double extent = statistics.bounds.high[axis] - statistics.bounds.low[axis];
    counts[axis] = clamped<double>(extent / (coarseness * width), 1, kMostRootsAlongAxis);
  }
  while (counts.x * counts.y * counts.z > greater(1, cells / 2 * 3 / 2)) {
    counts = greater(splat(1.0), counts * 0.95);
  }
  return vec_cast<Id>(counts + splat(0.25));
}

class BinsBuilder final : public SearchBuilder {
 public:
  /// Null if `may_decline`, and the cells meet too many bins even at twice the usual width.
  static std::unique_ptr<BinsBuilder> make(const BuildTarget& target, double headroom,
                                           bool may_decline) {
    Buffer<BoxStatistics> scratch(target.device, reduce_scratch(target.mesh.cell_count));
    launch(target.device, "measure cells", threads_of_part(target.device),
           start_measuring(target, scratch.span()));
    const BoxStatistics statistics = read_back(target.device, scratch.data());
    auto builder = std::make_unique<BinsBuilder>();
    builder->headroom_ = headroom;
    for (double coarseness = 1;; coarseness *= 2) {
      if (builder->build(target, statistics, scratch.data(), coarseness)) return builder;
      if (may_decline && coarseness > 1) return nullptr;
      if (coarseness > kMostRootsAlongAxis) throw Error("the mesh has too many cells for bins");
    }
  }

  void rebuild(const BuildTarget& target) override {
    if (target.graph_rebuilds) return rebuild_in_place(target);
    recount(target);
    // Writing only if there is room keeps a GPU busy while the host learns whether there was.
    const BinTally tally = read_ahead(target.device, tally_.data(), [&] {
      scan(target);
      write(target, when_entries(true));
    });
    if (tally.entries() <= capacity()) return;
    try {
      *this = std::move(*make(target, headroom_, false));
    } catch (const OutOfMemory&) {
      rebuild_in_place(target);
    }
  }

  [[nodiscard]] std::size_t size_bytes() const override {
    return starts_.size_bytes() + splits_.size_bytes() + codes_.size_bytes() + cells_.size_bytes() +
           slabs_.size_bytes() + scan_scratch_.size_bytes();
  }

  [[nodiscard]] std::uint32_t bin_count() const override { return bin_count_; }
  [[nodiscard]] bool has_gaps() const override { return has_gaps_; }
  [[nodiscard]] bool has_slabs() const override { return !slabs_.empty(); }

 private:
  static FoldParts<BoxStatistics> start_measuring(const BuildTarget& target,
                                                  Span<BoxStatistics> scratch) {
    FoldParts<BoxStatistics> last_stage{};
    with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
      last_stage = start_reduction(target.device, "measure cells", target.mesh.cell_count,
                                   MeasureCell<Boxes>{boxes}, BoxStatistics::none(), scratch);
    });
    return last_stage;
  }

  /// False if the cells meet too many bins, in which case the caller tries wider ones. `measured`
  /// is the device's copy of `statistics`.
  bool build(const BuildTarget& target, const BoxStatistics& statistics, BoxStatistics* measured,
             double coarseness) {
    const Device& device = target.device;
    const Id cell_count = target.mesh.cell_count;
    size_ = root_counts(statistics, cell_count, coarseness);
    bin_count_ = root_count();
    splits_ = {};
    tally_ = Buffer<BinTally>(device, 1);
    divide(target, statistics, measured, coarseness);

    starts_ = Buffer<std::uint32_t>(device, bin_count_ + 1);
    scan_scratch_ = Buffer<std::byte>(device, scan_scratch_bytes(device, starts_.size()));
    const std::uint64_t budget = lesser(kMostEntries, kMostEntriesOfCell * cell_count + 4096);
    const FoldParts<BoxStatistics> nothing_left{BoxStatistics::none(), {measured, 1}, 1};
    count(target, nothing_left, budget);
    const Id samples = lesser(+SampleLooseness::kMostSamples, cell_count / 8);
    if (samples > 0) {
      add_up(device, "sample the cells' slabs", samples, SampleLooseness{target.state},
             &tally_.data()->looseness);
    }
    scan(target);
    const BinTally tally = read_back(device, tally_.data());
    if (tally.entries() > budget) return false;

    // There must be room for every cell in one bin, which is where coarsening ends, and for the
    // reduction that borrows the cells as scratch.
    const auto wanted = static_cast<std::size_t>(clamped<double>(
        static_cast<double>(tally.entries()) * (1 + headroom_), cell_count, kMostEntries));
    const std::size_t scratch = reduce_scratch(cell_count) * sizeof(BoxStatistics) / sizeof(Id);
    const std::size_t capacity =
        Bins::kGroup * divide_up(greater(wanted + 256, scratch), Bins::kGroup);
    codes_ = Buffer<std::uint32_t>(device, capacity);
    cells_ = Buffer<Id>(device, capacity);
    const std::uint64_t least_looseness =
        device.kind() == DeviceKind::cpu ? kLeastLoosenessOnCpu : kLeastLoosenessOnGpu;
    if (tally.looseness.of[0] > least_looseness * SampleLooseness::kOne * samples) {
      slabs_ = Buffer<CellSlab>(device, cell_count);
    }
    has_gaps_ = tally.empty_roots() > root_count() / 100;
    publish(target, measured);
    write(target);
    return true;
  }

  /// Fits the same bins to the moved cells, and counts their entries.
  const BoxStatistics* recount(const BuildTarget& target) {
    // The cells are about to be rewritten, so their storage serves as scratch.
    const Span<BoxStatistics> statistics(reinterpret_cast<BoxStatistics*>(cells_.data()),
                                         reduce_scratch(target.mesh.cell_count));
    count(target, start_measuring(target, statistics), capacity());
    return statistics.data();
  }

  /// Rebuilds without allocating or waiting. Kernels find out whether the entries fit, and coarsen
  /// the bins if they do not.
  void rebuild_in_place(const BuildTarget& target) {
    const Device& device = target.device;
    const BoxStatistics* statistics = recount(target);
    const WhenEntries outgrown = when_entries(false);
    // Launches on the host have finished, so the tally can be read here.
    if (device.kind() == DeviceKind::cuda || outgrown.holds()) {
      add_up(device, "count the entries of coarser bins", target.mesh.cell_count,
             CoarseEntriesOfCell{{target.mesh}, target.state, outgrown},
             &tally_.data()->coarse_entries);
      launch(device, "coarsen the bins", bin_total(),
             Coarsen{target.state, &statistics->bounds, cursors(), outgrown});
      place<false>(target, "count the cells of coarser bins", {}, outgrown);
    }
    scan(target);
    write(target);
  }

  /// Writes the current bins into the `LocatorState`, where the builder's kernels read them too.
  void publish(const BuildTarget& target, const BoxStatistics* measured) const {
    construct_state(target, bins(), &measured->bounds, &measured->most);
  }

  [[nodiscard]] WhenEntries when_entries(bool fit) const {
    return {tally_.data(), capacity(), fit};
  }

  [[nodiscard]] Id bin_total() const { return static_cast<Id>(bin_count_); }
  [[nodiscard]] std::uint32_t root_count() const {
    return static_cast<std::uint32_t>(size_.x) * size_.y * size_.z;
  }
  [[nodiscard]] std::uint64_t capacity() const { return codes_.size() - Bins::kGroup; }
  [[nodiscard]] Span<std::uint32_t> cursors() { return starts_.span().subspan(1, bin_count_); }

  [[nodiscard]] Bins bins() const {
    return {{{}, {}, {}, {}, size_}, root_count(),  starts_.data(),     splits_.data(),
            codes_.data(),           cells_.data(), {{}, slabs_.data()}};
  }

  /// Each cell may add up to a batch of entries uncharged. The batch is small enough that all of
  /// those, plus the limit, fit in a 32-bit count.
  EntryBudget entry_budget(const BuildTarget& target, std::uint64_t limit) {
    const std::uint64_t batch = kMostEntries / greater(1, target.mesh.cell_count);
    return {&tally_.data()->spent, limit,
            static_cast<std::uint32_t>(clamped<std::uint64_t>(batch, 1, 64))};
  }

  /// Divides crowded bins, a level at a time.
  void divide(const BuildTarget& target, const BoxStatistics& statistics,
              const BoxStatistics* measured, double coarseness) {
    const Device& device = target.device;
    Vec3<float> widths = splat(1e9F);
    bool has_small_cells = false;
    for (int axis = 0; axis < 3; ++axis) {
      if (is_flat(statistics, axis)) continue;
      widths[axis] = static_cast<float>(kLeastChildWidth * coarseness);
      const double root =
          (statistics.bounds.high[axis] - statistics.bounds.low[axis]) / size_[axis];
      has_small_cells = has_small_cells || 3 * coarseness * statistics.least[axis] < root;
    }
    if (!has_small_cells) return;

    const Id cell_count = target.mesh.cell_count;
    const Id stride = BinSample::stride(cell_count);
    fill_bytes(device, tally_.span(), 0);
    Division* const division = &tally_.data()->division;
    std::uint32_t first = 0;
    for (int level = 1; level < kBinLevels && first < bin_count_; ++level) {
      Buffer<BinSample> samples(device, bin_count_ - first);
      fill_bytes(device, samples.span(), 0);
      publish(target, measured);
      with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
        launch(device, "sample the bins", cell_count / stride,
               SampleBins<Boxes>{boxes, target.state, stride, first, samples.span()});
      });
      extend_splits(device);
      // Where bins outnumber samples, most that seem just crowded enough have one sample too many.
      const Id by_chance = static_cast<Id>(samples.size()) > cell_count / stride ? stride - 1 : 0;
      launch(device, "divide bins", static_cast<Id>(samples.size()),
             ChooseSplits{samples.span(), splits_.span().subspan(first, samples.size()), stride,
                          by_chance, widths, level, division});
      const Division divided = read_back(device, division);
      first = bin_count_;
      bin_count_ = root_count() + static_cast<std::uint32_t>(lesser<std::uint64_t>(
                                      Split::kMostChildren, divided.children));
      if (divided.crowded_level < static_cast<std::uint64_t>(level)) break;
    }
    if (bin_count_ == root_count()) {
      splits_ = {};
    } else {
      extend_splits(device);
    }
  }

  void extend_splits(const Device& device) {
    if (splits_.size() == bin_count_) return;
    Buffer<Split> extended(device, bin_count_);
    fill_bytes(device, extended.span(), 0);
    copy<Split>(device, splits_.span(), extended.span().subspan(0, splits_.size()));
    splits_ = std::move(extended);
  }

  void count(const BuildTarget& target, const FoldParts<BoxStatistics>& finish_measuring,
             std::uint64_t limit) {
    const BoxStatistics* const measured = finish_measuring.parts.data();
    // A whole warp finishes measuring, however few the bins are.
    launch(target.device, "empty the bins", bin_total() / StartCounting::kShare + kWarpSize,
           StartCounting{finish_measuring,
                         constructor_of(target, bins(), &measured->bounds, &measured->most),
                         starts_.span(), tally_.data()});
    place<false>(target, "count the cells of each bin", entry_budget(target, limit), {});
    add_up(target.device, "tally the bins", bin_total(),
           TallyBin{cursors().data(), splits_.data(), static_cast<Id>(root_count())},
           &tally_.data()->bins);
  }

  /// Leaves each bin's first entry in its cursor. Writing moves that on to the next bin's start.
  void scan(const BuildTarget& target) {
    exclusive_scan(target.device, cursors(), scan_scratch_.span());
  }

  void write(const BuildTarget& target, const WhenEntries& when = {}) {
    place<true>(target, "fill the bins", {}, when);
    if (slabs_.empty()) return;
    launch(target.device, "fit slabs to the cells", target.mesh.cell_count,
           FitSlabs{target.state, slabs_.span()});
  }

  template <bool kWrite>
  void place(const BuildTarget& target, const Label& label, const EntryBudget& limit,
             const WhenEntries& when) {
    with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
      const PlaceCells<Boxes, kWrite> kernel{
          boxes, target.state, limit, {cursors(), codes_.span(), cells_.span()}, when};
      const Id count = target.mesh.cell_count;
      if (target.device.kind() != DeviceKind::cpu)
        return launch(target.device, label, count, kernel);
      for_each_share(target.device, count, kernel.kGrain,
                     [&](Id begin, Id end) { kernel.place_range(begin, end); });
    });
  }

  double headroom_ = 0;
  bool has_gaps_ = false;
  Vec3<Id> size_{};
  std::uint32_t bin_count_ = 0;
  Buffer<std::uint32_t> starts_;
  Buffer<Split> splits_;
  Buffer<std::uint32_t> codes_;
  Buffer<Id> cells_;
  Buffer<CellSlab> slabs_;
  Buffer<BinTally> tally_;
  Buffer<std::byte> scan_scratch_;
};

}  // namespace

std::unique_ptr<SearchBuilder> build_bins(const BuildTarget& target, double headroom,
                                          bool may_decline) {
  return BinsBuilder::make(target, headroom, may_decline);
}

}  // namespace vtkm_lite::locators_detail
