#pragma once

// A lock-free hash table in which equal sides meet. An entry names a side, so a match is always
// confirmed on the mesh itself, and equal hashes cost time alone.

#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "vtkm_lite/filters/detail/topology/sides.hpp"

namespace vtkm_lite::detail {

struct SideId {
  Id cell;
  int index;
};

struct SideTable {
  static constexpr std::uint64_t kEmpty = ~std::uint64_t{0};
  static constexpr std::uint32_t kWindow = 32;
  static constexpr int kRun = 8;

  /// The cell in the high half. In the low half, the index under `index_mask` and hash bits above.
  std::uint64_t* entries;
  std::uint64_t home_slots;
  std::uint64_t slots_per_point;  ///< In units of 2^-24.
  std::uint32_t index_mask;

  /// The first side to have come that `same` accepts. If there is none, it stores `side` and
  /// returns the cell -1.
  template <class Same>
  VTKM_LITE_HD VTKM_LITE_INLINE SideId find_or_insert(const SideId& side, Id lowest_point,
                                                      std::uint64_t hash, const Same& same) const {
    const std::uint32_t tag = static_cast<std::uint32_t>(hash >> 24) & ~index_mask;
    const std::uint64_t own =
        static_cast<std::uint64_t>(side.cell) << 32 | tag | static_cast<std::uint32_t>(side.index);
    // The first place follows the point's id, so that neighbours share cache lines. Later ones are
    // anywhere, so that a point with very many sides does not make a long queue.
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

/// A number for every side of a mesh.
class SideIndex {
 public:
  SideIndex(const Device& device, const Sides& sides);

  /// An empty table with room for them all, in `entries`.
  [[nodiscard]] SideTable make_table(const Device& device, Buffer<std::uint64_t>& entries) const;
  [[nodiscard]] std::size_t side_count() const { return side_count_; }
  /// The number of each cell's first side; null where `Sides::listed_faces` gives it.
  [[nodiscard]] const std::uint64_t* first_sides() const { return first_sides_.data(); }
  [[nodiscard]] Buffer<std::uint64_t> take_first_sides() { return std::move(first_sides_); }

 private:
  Buffer<std::uint64_t> first_sides_;
  std::size_t side_count_ = 0;
  std::uint32_t most_in_cell_;
  Id point_count_;
};

}  // namespace vtkm_lite::detail
