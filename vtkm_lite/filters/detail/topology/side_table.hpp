#pragma once

// A lock-free hash table for finding equal sides. An entry identifies a side instead of holding its
// key, so every match is confirmed on the mesh, and a hash collision costs only time.

#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "vtkm_lite/filters/detail/topology/sides.hpp"

namespace vtkm_lite::detail {

/// A side, as a cell and an index among that cell's sides.
struct SideId {
  Id cell;
  int index;
};

struct SideTable {
  static constexpr std::uint64_t kEmpty = ~std::uint64_t{0};
  static constexpr std::uint32_t kWindow = 32;
  static constexpr int kRun = 8;

  /// An entry has the cell in its high half. Its low half has the side's index under `index_mask`,
  /// and hash bits above that.
  std::uint64_t* entries;
  std::uint64_t home_slots;
  std::uint64_t slots_per_point;  ///< In units of 2^-24.
  std::uint32_t index_mask;

  /// Returns the stored side that `same` accepts. If there is none, it stores `side` and returns
  /// the cell -1.
  template <class Same>
  VTKM_LITE_HD VTKM_LITE_INLINE SideId find_or_insert(const SideId& side, Id lowest_point,
                                                      std::uint64_t hash, const Same& same) const {
    const std::uint32_t tag = static_cast<std::uint32_t>(hash >> 24) & ~index_mask;
    const std::uint64_t own =
        static_cast<std::uint64_t>(side.cell) << 32 | tag | static_cast<std::uint32_t>(side.index);
    // The first run of probes is placed by the point's id, so that neighbouring cells share cache
    // lines. Later runs are pseudo-random, so that a point with very many sides does not build a
    // long chain.
    std::uint64_t at =
        (slots_per_point * static_cast<std::uint32_t>(lowest_point) >> 24) + (hash >> 56) % kWindow;
    for (;;) {
      VTKM_LITE_NO_UNROLL
      for (int probe = 0; probe < kRun; ++probe) {
        std::uint64_t entry = atomic_load(entries + at + probe);
        if (entry == kEmpty) entry = atomic_compare_exchange(entries + at + probe, kEmpty, own);
        if (entry == kEmpty) return {-1, 0};
        const auto low = static_cast<std::uint32_t>(entry);
        const SideId other{static_cast<Id>(entry >> 32), static_cast<int>(low & index_mask)};
        if ((low & ~index_mask) == tag && same(other)) return other;
      }
      hash = hash * 6364136223846793005 + 1442695040888963407;
      at = (hash >> 32) * home_slots >> 32;
    }
  }
};

/// Numbers all the sides of a mesh consecutively.
class SideIndex {
 public:
  SideIndex(const Device& device, const Sides& sides);

  /// An empty table with room for every side. `entries` receives its storage.
  [[nodiscard]] SideTable make_table(const Device& device, Buffer<std::uint64_t>& entries) const;
  [[nodiscard]] std::size_t side_count() const { return side_count_; }
  /// The number of each cell's first side. It is null if every cell has `Sides::listed_faces`.
  [[nodiscard]] const std::uint64_t* first_sides() const { return first_sides_.data(); }
  [[nodiscard]] Buffer<std::uint64_t> take_first_sides() { return std::move(first_sides_); }

 private:
  Buffer<std::uint64_t> first_sides_;
  std::size_t side_count_ = 0;
  std::uint32_t most_in_cell_;
  Id point_count_;
};

}  // namespace vtkm_lite::detail
