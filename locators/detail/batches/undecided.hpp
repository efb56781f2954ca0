#pragma once

// How the first kernel of a batch tells the second whether it has left it anything to do.

#include "locators/detail/cell_locator_storage.hpp"
#include "virtuals/atomic.hpp"

namespace vtkm_lite::locators_detail {

/// Batches are numbered, and a locator keeps the highest number that left a query undecided. Unlike
/// a flag that needs no reset, which makes it safe among threads and in a replayed graph.
struct UndecidedMark {
  std::uint64_t* last;
  std::uint64_t number;

  static UndecidedMark for_new_batch(CellLocatorStorage& storage) {
    return {storage.last_undecided.data(), ++storage.batches};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool may_be_set() const {
    return atomic_load(last) >= number;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void set() const {
    if (!may_be_set()) atomic_max(last, number);
  }
};

}  // namespace vtkm_lite::locators_detail
