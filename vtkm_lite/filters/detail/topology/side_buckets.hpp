#pragma once

// The CPU's form of side matching. Atomics and cache misses take most of a `SideTable`'s time
// there. So where all cells are of one solid type, their faces or edges are sorted into buckets by
// lowest point id, and one thread matches each bucket within its cache.

#include <vector>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/filters/detail/topology/side_table.hpp"

namespace vtkm_lite::detail {

/// Reads the faces or edges of cells of one solid type from a table of their nodes.
class SideReader {
 public:
  /// `count()` is zero if the sides are points, or the cells are not all of one fixed solid type.
  explicit SideReader(const Sides& sides);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int most_corners() const { return most_corners_; }
  /// The cell's nodes that make side `index`. A side with fewer than four corners repeats some.
  [[nodiscard]] Sides::Corners nodes(std::uint32_t index) const { return nodes_[index]; }

  [[nodiscard]] const Id* ids(std::size_t cell) const { return connectivity_ + cell * stride_; }

  [[nodiscard]] Sides::Corners corners(std::size_t cell, const Sides::Corners& nodes) const {
    const Id* all = ids(cell);
    return {all[nodes.a], all[nodes.b], all[nodes.c], all[nodes.d]};
  }

 private:
  const Id* connectivity_;
  std::size_t stride_ = 0;
  int count_ = 0;
  int most_corners_ = 2;
  Sides::Corners nodes_[12] = {};
};

class SideBuckets {
 public:
  [[nodiscard]] static bool can_handle(const Device& device, const Sides& sides) {
    return device.kind() == DeviceKind::cpu && SideReader(sides).count() > 0 &&
           static_cast<std::uint32_t>(sides.mesh.cell_count) <= ~std::uint32_t{0} / kIndices;
  }

  SideBuckets(const Device& device, const Sides& sides);

  template <class Matcher>
  void match_all(const Device& device, const Matcher& matcher) const {
    for_each_share(device, buckets_, 1, [&](Id begin, Id end) {
      Contents contents;
      for (Id bucket = begin; bucket < end; ++bucket) {
        read(bucket, contents);
        match(contents, matcher);
      }
    });
  }

 private:
  static constexpr std::uint32_t kIndices = 16;

  /// The sides of one bucket. A thread reuses this storage for each of its buckets.
  struct Contents {
    std::vector<std::uint32_t> side_ids;
    /// One for each side, or more. Only `a` shows that a side has no key.
    std::vector<SideKey> keys;
    /// A hash table with linear probing, whose entries are an index into `keys` plus one. It has
    /// spare slots at its end, so probing never wraps around.
    std::vector<std::uint32_t> slots;
    int hash_bits = 0;
  };

  static SideId unpacked(std::uint32_t packed) {
    return {static_cast<Id>(packed / kIndices), static_cast<int>(packed % kIndices)};
  }

  template <class Matcher>
  VTKM_LITE_NOINLINE void match(Contents& contents, const Matcher matcher) const {
    const std::uint32_t* side_ids = contents.side_ids.data();
    const SideKey* keys = contents.keys.data();
    std::uint32_t* slots = contents.slots.data();
    const int shift = 64 - contents.hash_bits;
    const auto count = static_cast<std::uint32_t>(contents.side_ids.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      const SideId side = unpacked(side_ids[i]);
      if (!matcher.includes(side.cell)) continue;
      if (keys[i].is_none()) {
        matcher.on_match(side, side);
        continue;
      }
      for (std::size_t at = (keys[i].linear_hash() + matcher.hash(side.cell)) >> shift;; ++at) {
        const std::uint32_t slot = slots[at];
        if (slot == 0) {
          slots[at] = i + 1;
          break;
        }
        const SideId first = unpacked(side_ids[slot - 1]);
        if (keys[slot - 1] == keys[i] && matcher.can_match(side.cell, first.cell)) {
          matcher.on_match(side, first);
          break;
        }
      }
    }
  }

  void sort(Id chunk);
  void read(Id bucket, Contents& contents) const;
  template <int kCorners>
  void read_keys(Span<const std::uint32_t> side_ids, SideKey* keys) const;

  SideReader reader_;
  Id cells_;
  Id buckets_;
  Id chunks_;                       ///< Runs of cells, each of which is sorted by itself.
  Buffer<std::uint32_t> side_ids_;  ///< `kIndices` times the cell, plus the index.
  Buffer<std::uint32_t> starts_;    ///< For each chunk, where its buckets start, and where it ends.
};

}  // namespace vtkm_lite::detail
