#pragma once

// The cells of a list that have passed a test, as bits. The threads of a warp go through theirs
// together, so a loop over them takes as long as the thread that has the most.

#include <cstdint>

#include "locators/geometry.hpp"

namespace vtkm_lite::locators_detail {

/// Some of 96 consecutive cells of a list, with a bit for each.
struct CellSelection {
  static constexpr int kMost = 96;

  const Id* cells;
  std::uint32_t first;
  std::uint32_t second;
  std::uint32_t third;

  /// It leaves none selected.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each(Take&& take) {
    while ((first | second | third) != 0) {
      while (first == 0) {
        first = second;
        second = third;
        third = 0;
        cells += 32;
      }
      const Id cell = cells[lowest_bit(first)];
      first &= first - 1;
      take(cell);
    }
  }
};

/// Several selections from one list. In a crowded bin, each thread's cells cluster in different
/// selections. One loop over all of them has about half the turns of a loop for each.
class GatheredCells {
 public:
  /// Some of 32 consecutive cells.
  struct alignas(8) Run {
    std::uint32_t start;
    std::uint32_t bits;
  };
  static constexpr int kMostRuns = 24;
  /// It is outside the class, so that the other members can be in a GPU's registers.
  using Storage = Run[kMostRuns];

  VTKM_LITE_HD VTKM_LITE_INLINE GatheredCells(const Id* list, Storage& storage)
      : list_(list), runs_(storage) {}

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool has_room() const {
    return added_ + CellSelection::kMost / 32 <= kMostRuns;
  }

  /// Only before the first `pop`.
  VTKM_LITE_HD VTKM_LITE_INLINE void add(const CellSelection& found) {
    const auto start = static_cast<std::uint32_t>(found.cells - list_);
    add_run({start, found.first});
    add_run({start + 32, found.second});
    add_run({start + 64, found.third});
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int size() const { return size_; }

  /// Takes the first cell. A loop should test `size`: if it tested the bits, a compiler would make
  /// it a loop for each run.
  VTKM_LITE_HD VTKM_LITE_INLINE Id pop() {
    if (first_.bits == 0) first_ = runs_[taken_++];
    const Id cell = list_[first_.start + lowest_bit(first_.bits)];
    first_.bits &= first_.bits - 1;
    --size_;
    return cell;
  }

 private:
  VTKM_LITE_HD VTKM_LITE_INLINE void add_run(const Run& run) {
    if (run.bits == 0) return;
    if (size_ == 0) {
      first_ = run;
    } else {
      runs_[added_++] = run;
    }
    size_ += count_bits(run.bits);
  }

  const Id* list_;
  Run first_{};  ///< Often the only one, so it stays out of the storage.
  Run* runs_;
  int added_ = 0;
  int taken_ = 0;
  int size_ = 0;
};

}  // namespace vtkm_lite::locators_detail
