// Builds adaptive bins: measures the cells, sizes the root grid, subdivides crowded bins, and fills
// them by a count, a scan and a write.

#include <cmath>

#include "locators/detail/search/bins_coarsening.hpp"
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
/// Cells get slabs if their mean `Looseness` is above this. A CPU tests several cells with each
/// instruction but slabs one at a time, so they pay later there.
constexpr float kLeastLoosenessOnGpu = 5;
constexpr float kLeastLoosenessOnCpu = 12;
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

struct IsEmptyRoot {
  const std::uint32_t* starts;
  const Split* splits;  ///< Null if no bin divides.

  VTKM_LITE_HD EntryCount operator()(Id root) const {
    const bool divided = splits != nullptr && splits[root].word != 0;
    return {!divided && starts[root] == starts[root + 1] ? 1U : 0U};
  }
};

class BinsBuilder final : public SearchBuilder {
 public:
  /// Null if `may_decline`, and the cells meet too many bins even at twice the usual width.
  static std::unique_ptr<BinsBuilder> make(const BuildTarget& target, double headroom,
                                           bool may_decline) {
    Buffer<BoxStatistics> scratch(target.device, reduce_scratch(target.mesh.cell_count));
    measure(target, scratch.span());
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
    // A recorded graph holds the buffers' addresses and may be replayed at any time, so once there
    // is one they are never reallocated.
    in_a_graph_ = in_a_graph_ || target.device.is_recording();
    if (in_a_graph_) return rebuild_in_place(target);
    recount(target);
    scan(target);
    if (counted_entries(target) <= capacity()) return write(target);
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
  static void measure(const BuildTarget& target, Span<BoxStatistics> scratch) {
    with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
      reduce(target.device, "measure cells", target.mesh.cell_count, MeasureCell<Boxes>{boxes},
             BoxStatistics::none(), scratch);
    });
  }

  /// False if the cells meet too many bins, in which case the caller tries wider ones. `measured`
  /// is the device's copy of `statistics`.
  bool build(const BuildTarget& target, const BoxStatistics& statistics,
             const BoxStatistics* measured, double coarseness) {
    const Device& device = target.device;
    const Id cell_count = target.mesh.cell_count;
    size_ = root_counts(statistics, cell_count, coarseness);
    bin_count_ = root_count();
    splits_ = {};
    spent_ = Buffer<std::uint64_t>(device, 1);
    outgrown_ = Buffer<bool>(device, 1);
    divide(target, statistics, measured, coarseness);

    // One more start than the search needs, which receives the total from the scan.
    starts_ = Buffer<std::uint32_t>(device, bin_count_ + 2);
    scan_scratch_ = Buffer<std::byte>(device, scan_scratch_bytes(device, starts_.size()));
    const std::uint64_t budget = lesser(kMostEntries, kMostEntriesOfCell * cell_count + 4096);
    publish(target, measured);
    count(target, budget);
    scan(target);
    const std::uint64_t total = counted_entries(target);
    if (total > budget) return false;

    // There must be room for every cell in one bin, which is where coarsening ends, and for the
    // reductions that borrow these buffers as scratch.
    const auto wanted = static_cast<std::size_t>(
        clamped<double>(static_cast<double>(total) * (1 + headroom_), cell_count, kMostEntries));
    const std::size_t scratch = greater(reduce_scratch(cell_count) * sizeof(BoxStatistics),
                                        reduce_scratch(bin_total()) * sizeof(EntryCount));
    static_assert(sizeof(CoarseEntries) <= sizeof(BoxStatistics));
    const std::size_t capacity =
        Bins::kGroup * divide_up(greater(wanted + 256, scratch / sizeof(Id)), Bins::kGroup);
    codes_ = Buffer<std::uint32_t>(device, capacity);
    cells_ = Buffer<Id>(device, capacity);
    const auto roots = static_cast<Id>(root_count());
    const Span<EntryCount> empty = scratch_in<EntryCount>(codes_, roots);
    reduce(device, "count the empty bins", roots, IsEmptyRoot{starts_.data() + 1, splits_.data()},
           EntryCount{0}, empty);
    if (needs_slabs(target)) slabs_ = Buffer<CellSlab>(device, cell_count);
    has_gaps_ = read_back(device, empty.data()).count > root_count() / 100;
    publish(target, measured);
    write(target);
    return true;
  }

  bool needs_slabs(const BuildTarget& target) {
    const Id samples = lesser(+SampleLooseness::kMostSamples, target.mesh.cell_count / 8);
    if (samples == 0) return false;
    const Span<Looseness> looseness = scratch_in<Looseness>(cells_, samples);
    reduce(target.device, "sample the cells' slabs", samples, SampleLooseness{target.state},
           Looseness{0}, looseness);
    const bool on_cpu = target.device.kind() == DeviceKind::cpu;
    return read_back(target.device, looseness.data()).sum >
           (on_cpu ? kLeastLoosenessOnCpu : kLeastLoosenessOnGpu) * static_cast<float>(samples);
  }

  /// Fits the same bins to the moved cells, and counts their entries.
  const BoxStatistics* recount(const BuildTarget& target) {
    const Span<BoxStatistics> statistics =
        scratch_in<BoxStatistics>(cells_, target.mesh.cell_count);
    measure(target, statistics);
    publish(target, statistics.data());
    count(target, capacity());
    return statistics.data();
  }

  /// Rebuilds without allocating or waiting. Kernels find out whether the entries fit, and coarsen
  /// the bins if they do not.
  void rebuild_in_place(const BuildTarget& target) {
    const Device& device = target.device;
    const BoxStatistics* statistics = recount(target);
    const Span<EntryCount> total = scratch_in<EntryCount>(codes_, bin_total());
    reduce(device, "sum the entries", bin_total(), EntriesOfBin{cursors()}, EntryCount{0}, total);
    bool* const outgrown = outgrown_.data();
    launch(device, "check the room for bins", 1,
           CheckRoom{entry_budget(target, capacity()), total.data(), outgrown});
    // Launches on the host have finished, so the flag can be read here. On a GPU the kernels read
    // it.
    if (device.kind() == DeviceKind::cuda || *outgrown) {
      const Span<CoarseEntries> entries = scratch_in<CoarseEntries>(codes_, target.mesh.cell_count);
      reduce(device, "count the entries of coarser bins", target.mesh.cell_count,
             CoarseEntriesOfCell{{target.mesh}, target.state, outgrown}, CoarseEntries{}, entries);
      launch(device, "coarsen the bins", 1,
             Coarsen{target.state, &statistics->bounds, entries.data(),
                     static_cast<double>(capacity()), outgrown});
      launch(device, "empty the bins", bin_total(), ResetCounts{cursors(), outgrown});
      place<false>(target, "count the cells of coarser bins", entry_budget(target, UINT64_MAX),
                   outgrown);
    }
    scan(target);
    write(target);
  }

  /// Borrows entries that are about to be rewritten, as scratch for a reduction of `count` values.
  template <class T, class Entry>
  static Span<T> scratch_in(Buffer<Entry>& entries, Id count) {
    return {reinterpret_cast<T*>(entries.data()), reduce_scratch(count)};
  }

  /// Writes the current bins into the `LocatorState`, where the builder's kernels read them too.
  void publish(const BuildTarget& target, const BoxStatistics* measured) const {
    construct_state(target, bins(), &measured->bounds, &measured->most);
  }

  /// The number of entries, after `count` and `scan`. If counting ran out of budget, the result
  /// exceeds that budget.
  [[nodiscard]] std::uint64_t counted_entries(const BuildTarget& target) const {
    std::uint32_t total = 0;
    copy<std::uint32_t>(target.device, starts_.span().subspan(bin_count_ + 1, 1),
                        Span<std::uint32_t>(&total, 1));
    const std::uint64_t spent = read_back(target.device, spent_.data());
    return greater<std::uint64_t>(total, spent);
  }

  [[nodiscard]] Id bin_total() const { return static_cast<Id>(bin_count_); }
  [[nodiscard]] std::uint32_t root_count() const {
    return static_cast<std::uint32_t>(size_.x) * size_.y * size_.z;
  }
  [[nodiscard]] std::uint64_t capacity() const { return codes_.size() - Bins::kGroup; }
  [[nodiscard]] Span<std::uint32_t> cursors() { return starts_.span().subspan(1, bin_count_ + 1); }

  [[nodiscard]] Bins bins() const {
    return {{{}, {}, {}, {}, size_}, root_count(),  starts_.data(),     splits_.data(),
            codes_.data(),           cells_.data(), {{}, slabs_.data()}};
  }

  /// Each cell may add up to a batch of entries uncharged. The batch is small enough that all of
  /// those, plus the limit, fit in a 32-bit count.
  EntryBudget entry_budget(const BuildTarget& target, std::uint64_t limit) {
    const std::uint64_t batch = kMostEntries / greater(1, target.mesh.cell_count);
    return {spent_.data(), limit, static_cast<std::uint32_t>(clamped<std::uint64_t>(batch, 1, 64))};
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

    const Id stride = target.mesh.cell_count / BinSample::kMostSamples + 1;
    fill_bytes(device, spent_.span(), 0);
    std::uint32_t first = 0;
    for (int level = 1; level < kBinLevels && first < bin_count_; ++level) {
      Buffer<BinSample> samples(device, bin_count_ - first);
      fill_bytes(device, samples.span(), 0);
      publish(target, measured);
      with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
        launch(device, "sample the bins", target.mesh.cell_count / stride,
               SampleBins<Boxes>{boxes, target.state, stride, first, samples.span()});
      });
      extend_splits(device);
      launch(device, "divide bins", static_cast<Id>(samples.size()),
             ChooseSplits{samples.span(), splits_.span().subspan(first, samples.size()), stride,
                          widths, spent_.data()});
      first = bin_count_;
      bin_count_ = root_count() + static_cast<std::uint32_t>(lesser<std::uint64_t>(
                                      Split::kMostChildren, read_back(device, spent_.data())));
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

  void count(const BuildTarget& target, std::uint64_t limit) {
    fill_bytes(target.device, starts_.span(), 0);
    fill_bytes(target.device, spent_.span(), 0);
    place<false>(target, "count the cells of each bin", entry_budget(target, limit));
  }

  /// Leaves each bin's first entry in its cursor. Writing moves that on to the next bin's start.
  void scan(const BuildTarget& target) {
    exclusive_scan(target.device, cursors(), scan_scratch_.span());
  }

  void write(const BuildTarget& target) {
    place<true>(target, "fill the bins", {});
    if (slabs_.empty()) return;
    launch(target.device, "fit slabs to the cells", target.mesh.cell_count,
           FitSlabs{target.state, slabs_.span()});
  }

  template <bool kWrite>
  void place(const BuildTarget& target, const Label& label, const EntryBudget& limit,
             const bool* needed = nullptr) {
    with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
      const PlaceCells<Boxes, kWrite> kernel{
          boxes, target.state, limit, {cursors(), codes_.span(), cells_.span()}, needed};
      const Id count = target.mesh.cell_count;
      if (target.device.kind() != DeviceKind::cpu)
        return launch(target.device, label, count, kernel);
      for_each_share(target.device, count, kernel.kGrain,
                     [&](Id begin, Id end) { kernel.place_range(begin, end); });
    });
  }

  double headroom_ = 0;
  bool has_gaps_ = false;
  bool in_a_graph_ = false;
  Vec3<Id> size_{};
  std::uint32_t bin_count_ = 0;
  Buffer<std::uint32_t> starts_;
  Buffer<Split> splits_;
  Buffer<std::uint32_t> codes_;
  Buffer<Id> cells_;
  Buffer<CellSlab> slabs_;
  Buffer<std::uint64_t> spent_;
  Buffer<bool> outgrown_;
  Buffer<std::byte> scan_scratch_;
};

}  // namespace

std::unique_ptr<SearchBuilder> build_bins(const BuildTarget& target, double headroom,
                                          bool may_decline) {
  return BinsBuilder::make(target, headroom, may_decline);
}

}  // namespace vtkm_lite::locators_detail
