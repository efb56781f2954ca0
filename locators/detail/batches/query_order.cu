// Detects a scattered batch of queries, and sorts it by bin or leaf.

#include "locators/detail/batches/query_order.hpp"

#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::locators_detail {

/// Where each query is. A query of two points is a quarter of the way from the first, as a segment
/// tends to end early.
struct QueryPlaces {
  AnyPoints points;
  int width = 1;

  [[nodiscard]] VTKM_LITE_HD Id size() const {
    return width == 1 ? points.size() : points.size() / 2;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> operator[](Id index) const {
    return width == 1 ? points[index] : points[2 * index] * 0.75 + points[2 * index + 1] * 0.25;
  }
};

/// The sort key of a query: the index of its bin or leaf, or its Morton code in a tree's bounds,
/// without the lowest `shift` bits. Exactly one of the three structures is set.
struct QueryKeys {
  static constexpr int kAxisBits = 7;

  const LocatorState* cells;
  const PointSearch* point_search;
  const CellTree* tree;
  QueryPlaces points;
  int shift;

  VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t operator()(Id index) const {
    const Vec3<double> point = points[index];
    if (cells != nullptr) return cells->structure.unsafe_get<Bins>().leaf_of(point) >> shift;
    if (tree != nullptr) return code_of(point) >> shift;
    const auto leaf_of = [&point](const auto& search) { return search.leaf_of(point); };
    return point_search->structure.visit(leaf_of) >> shift;
  }

  [[nodiscard]] VTKM_LITE_HD std::uint32_t code_of(const Vec3<double>& point) const {
    constexpr double kSteps = 1 << kAxisBits;
    const Box& bounds = tree->bounds;
    const Vec3<double> steps = (point - bounds.low) * (kSteps / largest(bounds.high - bounds.low));
    const Vec3<double> index = lesser(greater(splat(0.0), steps), splat(kSteps - 1));
    return static_cast<std::uint32_t>(morton_code(vec_cast<std::uint32_t>(index)));
  }
};

namespace {

constexpr std::size_t kFewestQueries = 1 << 16;
/// A smaller structure stays in the device's cache.
constexpr std::size_t kFewestCpuBytes = 2 << 20;
constexpr std::size_t kFewestGpuBytes = 16 << 20;
/// With more leaves than this for each query, even sorted queries rarely read the same memory.
constexpr std::uint32_t kMostLeavesPerQuery = 4;
constexpr int kMostKeyBits = 20;

/// The header of the counter buffer. It takes four words, to keep the buckets after it aligned.
struct Counters {
  static constexpr std::size_t kWords = 4;
  static constexpr std::size_t kScattered = 0;
  static constexpr std::size_t kJumps = 1;
};

/// Tests a sample of the queries for coherence. A query is a jump if the next one is not much
/// nearer to it than a random one is, and the batch is scattered if most are jumps.
struct SampleJumps {
  static constexpr Id kSamples = 256;

  QueryPlaces points;
  Span<std::uint32_t> counters;

  VTKM_LITE_HD void operator()(Id sample) const {
    // Scrambled, so that the samples do not all fall on the ends of a lattice's rows.
    const auto pick = [this](std::uint32_t seed) {
      return static_cast<Id>((std::uint64_t{seed * 0x9E3779B9U} * (points.size() - 1)) >> 32);
    };
    const Id at = pick(2 * sample);
    const bool is_far = 8 * max_norm(points[at + 1] - points[at]) >
                        max_norm(points[pick(2 * sample + 1)] - points[at]);
    if (is_far && atomic_add(&counters[Counters::kJumps], 1) == kSamples / 2) {
      counters[Counters::kScattered] = 1;
    }
  }
};

struct StoreKeys {
  QueryKeys key_of;
  Span<std::uint32_t> keys;
  Span<Id> indices;

  VTKM_LITE_HD void operator()(Id index) const {
    keys[index] = key_of(index);
    indices[index] = index;
  }
};

/// A query's bucket, and how many queries came to it before.
struct alignas(8) Ticket {
  std::uint32_t bucket;
  std::uint32_t rank;
};

/// One pass of a counting sort: gives each query a ticket or, given `indices`, writes it in its
/// place. A thread takes several, so that the launch is cheap when the batch needs no sort.
struct PlaceQueries {
  static constexpr int kShare = 4;

  QueryKeys key_of;
  QueryOrder order;
  Id threads;
  Span<std::uint32_t> buckets;  ///< Their counts, and in the second pass their starts.
  Span<Ticket> tickets;
  Span<Id> indices;

  VTKM_LITE_HD void operator()(Id thread) const {
    if (!order.is_sorted()) return;
    const auto count = static_cast<Id>(tickets.size());
    const auto for_each_query = [&](const auto& step) {
      VTKM_LITE_UNROLL
      for (int k = 0; k < kShare; ++k) {
        if (thread + k * threads < count) step(k, thread + k * threads);
      }
    };
    // A stage at a time, so that the queries' loads overlap.
    Ticket own[kShare] = {};
    if (indices.empty()) {
      for_each_query([&](int k, Id index) { own[k].bucket = key_of(index); });
      for_each_query([&](int k, Id) { own[k].rank = atomic_add(&buckets[own[k].bucket], 1); });
      for_each_query([&](int k, Id index) { tickets[index] = own[k]; });
    } else {
      for_each_query([&](int k, Id index) { own[k] = tickets[index]; });
      for_each_query([&](int k, Id) { own[k].rank += buckets[own[k].bucket]; });
      for_each_query([&](int k, Id index) { indices[own[k].rank] = index; });
    }
  }
};

/// The GPU's sort. Unlike CUB's radix sort, it can be skipped by a flag in device memory, which the
/// host then need not wait for.
void sort_by_counting(const Device& device, const QueryKeys& key_of, QueryOrder order,
                      Span<std::uint32_t> buckets, Span<Id> indices) {
  Buffer<Ticket> tickets(device, indices.size());
  Buffer<std::byte> scratch(device, scan_scratch_bytes(device, buckets.size()));
  const auto threads = static_cast<Id>((indices.size() - 1) / PlaceQueries::kShare + 1);
  launch(device, "count the queries of bins", threads,
         PlaceQueries{key_of, order, threads, buckets, tickets.span(), {}});
  exclusive_scan(device, buckets, scratch.span());
  launch(device, "sort the queries", threads,
         PlaceQueries{key_of, order, threads, buckets, tickets.span(), indices});
}

/// The CPU's sort: a radix sort, which needs no atomics.
Buffer<Id> sort_by_digits(const Device& device, const QueryKeys& key_of, int bits) {
  const auto count = static_cast<std::size_t>(key_of.points.size());
  Buffer<std::uint32_t> keys(device, 2 * count);
  Buffer<Id> first(device, count);
  Buffer<Id> second(device, count);
  Buffer<std::byte> scratch(device, sort_scratch_bytes<std::uint32_t>(device, count));
  DoubleBuffer<std::uint32_t> sorted{keys.span().subspan(0, count),
                                     keys.span().subspan(count, count)};
  DoubleBuffer<Id> indices{first.span(), second.span()};
  launch(device, "key the queries", static_cast<Id>(count),
         StoreKeys{key_of, sorted.current, indices.current});
  sort_pairs(device, sorted, indices, bits, scratch.span());
  return std::move(indices.current.data() == first.data() ? first : second);
}

/// How many bits of their leaves to sort queries by. Zero if a sort would not pay.
int leaf_bits(const Device& device, Id queries, std::uint32_t leaves, std::size_t bytes) {
  const auto count = static_cast<std::uint32_t>(queries);
  if (count < leaves / kMostLeavesPerQuery ||
      bytes < (device.kind() == DeviceKind::cuda ? kFewestGpuBytes : kFewestCpuBytes)) {
    return 0;
  }
  return lesser(lesser(+kMostKeyBits, bit_width(leaves - 1)), bit_width(count / 16));
}

}  // namespace

QuerySorter::QuerySorter(const CellLocatorStorage& storage, const AnyPoints& points) {
  if (storage.kind != LocatorKind::bins) return;
  const std::uint32_t bins = storage.builder->bin_count();
  sort(storage.device, {storage.state.data(), nullptr, nullptr, {points}, 0}, bins,
       leaf_bits(storage.device, points.size(), bins, storage.builder->size_bytes()));
}

QuerySorter::QuerySorter(const PointLocatorStorage& storage, const AnyPoints& points,
                         bool several) {
  const auto leaves = static_cast<std::uint32_t>(storage.leaf_count());
  sort(storage.device(), {nullptr, storage.search(), nullptr, {points}, 0}, leaves,
       leaf_bits(storage.device(), points.size(), several ? leaves / 8 + 1 : leaves,
                 storage.size_bytes()));
}

// Even a tree that fits in the cache gains, because neighbouring queries take the same branches.
QuerySorter::QuerySorter(const Device& device, const CellTreeStorage* tree, const AnyPoints& points,
                         int width) {
  constexpr int kBits = 3 * QueryKeys::kAxisBits;
  if (tree == nullptr) return;
  sort(device, {nullptr, nullptr, tree->get(), {points, width}, 0}, 1U << kBits,
       lesser(kBits, bit_width(static_cast<std::uint32_t>(points.size() / width))));
}

void QuerySorter::sort(const Device& device, QueryKeys key_of, std::uint32_t leaves, int bits) {
  const bool on_gpu = device.kind() == DeviceKind::cuda;
  const auto count = static_cast<std::uint32_t>(key_of.points.size());
  if (count < kFewestQueries || bits == 0 || device.is_recording()) return;
  key_of.shift = bit_width(leaves - 1) - bits;
  const std::size_t buckets = on_gpu ? ((leaves - 1) >> key_of.shift) + 1 : 0;
  try {
    counters_ = Buffer<std::uint32_t>(device, Counters::kWords + buckets);
    fill_bytes(device, counters_.span(), 0);
    launch(device, "sample the queries", SampleJumps::kSamples,
           SampleJumps{key_of.points, counters_.span()});
    const QueryOrder verdict{counters_.data() + Counters::kScattered, {}};
    if (on_gpu) {
      indices_ = Buffer<Id>(device, count);
      sort_by_counting(device, key_of, verdict, counters_.span().subspan(Counters::kWords, buckets),
                       indices_.span());
    } else if (verdict.is_sorted()) {
      indices_ = sort_by_digits(device, key_of, bits);
    }
    order_ = {verdict.scattered, indices_.span()};
  } catch (const OutOfMemory&) {
    order_ = {};  // The answers are the same in any order.
  }
}

}  // namespace vtkm_lite::locators_detail
