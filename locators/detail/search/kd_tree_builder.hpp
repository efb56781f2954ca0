#pragma once

// The host's side of a `KdTree`.

#include "locators/detail/search/kd_tree.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::locators_detail {

/// The storage of a `KdTree`. Its owner fills the boxes.
class KdTreeStorage {
 public:
  /// Orders the items, whose boxes are in the device's memory, into leaves of at most `leaf_size`.
  KdTreeStorage(const Device& device, Span<const Box> items, int leaf_size);

  [[nodiscard]] KdTree tree() const {
    return {boxes_.data(), items_.data(), static_cast<Id>(items_.size()), depth_};
  }
  [[nodiscard]] Span<Box> boxes() { return boxes_.span(); }
  [[nodiscard]] Id leaf_count() const { return 1 << depth_; }
  [[nodiscard]] std::size_t size_bytes() const { return boxes_.size_bytes() + items_.size_bytes(); }

 private:
  int depth_ = 0;
  Buffer<Box> boxes_;
  Buffer<Id> items_;
};

}  // namespace vtkm_lite::locators_detail
