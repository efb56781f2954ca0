#include "vtkm_lite/filters/detail/topology/side_buckets.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>
#include <utility>

namespace vtkm_lite::detail {
namespace {

constexpr Id kPointsInBucket = 256;
constexpr Id kCellsInCache = 256;

/// Calls `take(first cell, end cell, side index)` for each side of each run of cells. A run is
/// short enough for its connectivity to stay in the cache from one side to the next.
template <class Take>
void for_each_run(Id begin, Id end, int sides, const Take& take) {
  for (Id first = begin, last = 0; first < end; first = last) {
    last = first + lesser(kCellsInCache, end - first);
    for (int index = 0; index < sides; ++index) take(first, last, index);
  }
}

}  // namespace

SideReader::SideReader(const Sides& sides) : connectivity_(sides.mesh.connectivity) {
  if (sides.through == Through::points) return;
  const Id nodes[] = {0, 1, 2, 3, 4, 5, 6, 7};
  Sides model = Sides::of(sides.mesh, Through::faces);
  stride_ = model.nodes_per_cell;
  model.mesh.connectivity = nodes;
  for (int index = 0; index < model.listed_faces; ++index) {
    const auto [a, b, c, d] = model.corners(0, index);
    if (sides.through == Through::faces) {
      nodes_[count_++] = {a, b, c, d};
      most_corners_ = greater(most_corners_, d == a ? 3 : 4);
      continue;
    }
    // The faces run along each edge once in each direction.
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, d}, {d, a}}) {
      if (from < to) nodes_[count_++] = {from, to, to, to};
    }
  }
}

SideBuckets::SideBuckets(const Device& device, const Sides& sides)
    : reader_(sides),
      cells_(sides.mesh.cell_count),
      buckets_(sides.mesh.point_count / kPointsInBucket + 1),
      chunks_(clamped(cells_ / 16384, 1, 64)),
      side_ids_(device, static_cast<std::size_t>(cells_) * reader_.count()),
      starts_(device, static_cast<std::size_t>(chunks_) * (buckets_ + 1)) {
  for_each_share(device, chunks_, 1, [&](Id begin, Id end) {
    for (Id chunk = begin; chunk < end; ++chunk) sort(chunk);
  });
}

/// A counting sort of one chunk's sides by bucket.
void SideBuckets::sort(Id chunk) {
  const SideReader reader = reader_;
  const int listed = reader.count();
  const auto begin = static_cast<Id>(std::int64_t{cells_} * chunk / chunks_);
  const auto end = static_cast<Id>(std::int64_t{cells_} * (chunk + 1) / chunks_);
  std::uint32_t* starts = starts_.data() + static_cast<std::size_t>(chunk) * (buckets_ + 1);
  std::fill_n(starts, buckets_ + 1, 0);
  starts[0] = static_cast<std::uint32_t>(begin) * listed;
  const auto buckets = std::make_unique_for_overwrite<std::uint32_t[]>(
      static_cast<std::size_t>(end - begin) * listed);
  std::uint32_t* next = buckets.get();
  for_each_run(begin, end, listed, [&](Id first, Id last, int index) {
    const Sides::Corners nodes = reader.nodes(index);
    for (Id cell = first; cell < last; ++cell) {
      const auto [a, b, c, d] = reader.corners(cell, nodes);
      *next = static_cast<std::uint32_t>(lesser(lesser(a, b), lesser(c, d))) / kPointsInBucket;
      ++starts[*next++];
    }
  });
  std::partial_sum(starts, starts + buckets_ + 1, starts);
  next = buckets.get();
  std::uint32_t* side_ids = side_ids_.data();
  for_each_run(begin, end, listed, [&](Id first, Id last, int index) {
    for (Id cell = first; cell < last; ++cell) {
      side_ids[--starts[*next++]] = static_cast<std::uint32_t>(cell) * kIndices + index;
    }
  });
}

void SideBuckets::read(Id bucket, Contents& contents) const {
  contents.side_ids.clear();
  for (Id chunk = 0; chunk < chunks_; ++chunk) {
    const std::uint32_t* start =
        starts_.data() + static_cast<std::size_t>(chunk) * (buckets_ + 1) + bucket;
    if (start[0] == start[1]) continue;
    contents.side_ids.insert(contents.side_ids.end(), side_ids_.data() + start[0],
                             side_ids_.data() + start[1]);
  }
  const std::size_t count = contents.side_ids.size();
  if (contents.keys.size() < count) contents.keys.resize(count);
  constexpr std::array kReaders{&SideBuckets::read_keys<2>, &SideBuckets::read_keys<3>,
                                &SideBuckets::read_keys<4>};
  (this->*kReaders[reader_.most_corners() - 2])(contents.side_ids, contents.keys.data());
  contents.hash_bits = static_cast<int>(std::bit_width(2 * count + 1));
  contents.slots.clear();
  contents.slots.resize((std::size_t{1} << contents.hash_bits) + count);
}

/// Works in batches, so that the loop that sorts the ids has no gathers and can be vectorised.
template <int kCorners>
void SideBuckets::read_keys(Span<const std::uint32_t> side_ids, SideKey* keys) const {
  constexpr std::size_t kBatch = 64;
  const SideReader reader = reader_;
  for (std::size_t first = 0; first < side_ids.size(); first += kBatch) {
    const std::uint32_t* batch = side_ids.data() + first;
    const std::size_t size = lesser(kBatch, side_ids.size() - first);
    Id ids[kCorners][kBatch];
    for (std::size_t k = 0; k < size; ++k) {
      const auto [a, b, c, d] =
          reader.corners(batch[k] / kIndices, reader.nodes(batch[k] % kIndices));
      ids[0][k] = a;
      ids[1][k] = b;
      if constexpr (kCorners > 2) ids[2][k] = c;
      if constexpr (kCorners > 3) ids[3][k] = d;
    }
    for (std::size_t k = size; k < lesser(2 * kBatch, side_ids.size() - first); k += 2) {
      prefetch(reader.ids(batch[k] / kIndices));
    }
    const auto id = [&](int corner, std::size_t k) {
      return corner < kCorners ? ids[corner][k] : SideKey::kNone;
    };
    int repeats = 0;
    for (std::size_t k = 0; k < size; ++k) {
      const auto [a, b, c, d] = SideKey::sorted(id(0, k), id(1, k), id(2, k), id(3, k));
      repeats |= int{a == b} | int{b == c} | int{kCorners > 3 && c == d};
      keys[first + k] = {a, b, c, d};
    }
    for (std::size_t k = 0; repeats != 0 && k < size; ++k) {
      const auto [a, b, c, d] = SideKey::of(id(0, k), id(1, k), id(2, k), id(3, k));
      keys[first + k] = {(kCorners > 2 ? c : b) == SideKey::kNone ? SideKey::kNone : a, b, c, d};
    }
  }
}

}  // namespace vtkm_lite::detail
