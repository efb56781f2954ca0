#pragma once

// Where the builder adds a cell to a bin: it counts the entry or, with `kWrite`, stores it.

#include "virtuals/atomic.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

template <bool kWrite>
struct BinEntries {
  Span<std::uint32_t> cursors;  ///< Of each bin: its count so far, or its next entry.
  Span<std::uint32_t> codes;
  Span<Id> cells;

  VTKM_LITE_HD VTKM_LITE_INLINE void add(std::uint32_t bin, std::uint32_t code, Id cell) const {
    if constexpr (kWrite) {
      store(atomic_add(&cursors[bin], 1), code, cell);
    } else {
      atomic_increment(&cursors[bin]);
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void store(std::uint32_t entry, std::uint32_t code, Id cell) const {
    if constexpr (kWrite) {
      codes[entry] = code;
      cells[entry] = cell;
    }
  }
};

/// Neighbouring cells share bins, and atomics are slow when many CPU threads contend. So this
/// buffers one thread's entries, and moves each bin's cursor once for all of them.
template <bool kWrite>
class EntryBuffer {
 public:
  explicit EntryBuffer(const BinEntries<kWrite>& target) : target_(target) {}

  VTKM_LITE_HD VTKM_LITE_INLINE void add(std::uint32_t bin, std::uint32_t code, Id cell) {
    const std::uint32_t place = bin * 0x9E3779B9U >> (32 - kSlotBits);
    Slot& slot = slots_[place];
    // Without a branch on whether the slot is new, which could not be predicted.
    const std::uint32_t is_new = slot.count == 0 ? 1 : 0;
    if (std::uint64_t{slot.bin ^ bin} * slot.count != 0) return target_.add(bin, code, cell);
    slot = {bin, slot.count + 1};
    used_[used_count_] = place;
    used_count_ += is_new;
    if constexpr (kWrite) buffered_[buffered_count_] = {place, code, cell};
    if (++buffered_count_ == kMostBuffered || used_count_ == kMostUsed) flush();
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void flush() {
    const Span<const std::uint32_t> used(used_, used_count_);
    for (const std::uint32_t place : used) prefetch(&target_.cursors[slots_[place].bin]);
    for (const std::uint32_t place : used) {
      Slot& slot = slots_[place];
      slot.count = atomic_add(&target_.cursors[slot.bin], slot.count);
      if constexpr (kWrite) {
        prefetch(target_.codes.data() + slot.count);
        prefetch(target_.cells.data() + slot.count);
      }
    }
    for (std::size_t k = 0; kWrite && k < buffered_count_; ++k) {
      target_.store(slots_[buffered_[k].place].count++, buffered_[k].code, buffered_[k].cell);
    }
    for (const std::uint32_t place : used) slots_[place].count = 0;
    used_count_ = 0;
    buffered_count_ = 0;
  }

 private:
  static constexpr int kSlotBits = 12;
  static constexpr std::size_t kMostUsed = 1024;
  static constexpr std::size_t kMostBuffered = 4096;

  struct Slot {
    std::uint32_t bin;
    std::uint32_t count;  ///< During `flush`, the bin's next entry.
  };
  struct Entry {
    std::uint32_t place;
    std::uint32_t code;
    Id cell;
  };

  const BinEntries<kWrite> target_;
  Slot slots_[1 << kSlotBits] = {};
  std::uint32_t used_[kMostUsed];
  Entry buffered_[kMostBuffered];
  std::size_t used_count_ = 0;
  std::size_t buffered_count_ = 0;
};

}  // namespace vtkm_lite::locators_detail
