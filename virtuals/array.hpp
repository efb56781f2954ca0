#pragma once

// Shared read-only arrays, as meshes and fields hold them.

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "virtuals/buffer.hpp"

namespace vtkm_lite {

/// A read-only array in host or device memory. It views the caller's memory, or owns what is moved
/// into it; copies share the elements.
template <class T>
class Array {
 public:
  using value_type = T;

  Array() = default;

  /// These view, so the elements must outlive the array and its copies.
  Array(Span<const T> values) : values_(values) {}
  Array(Span<T> values) : values_(values) {}
  Array(const std::vector<T>& values) : values_(values) {}
  Array(const Buffer<T>& values) : values_(values) {}

  /// Views memory that `owner` keeps alive.
  Array(Span<const T> values, std::shared_ptr<const void> owner)
      : values_(values), owner_(std::move(owner)) {}

  /// These own.
  Array(std::vector<T>&& values) { own(std::move(values)); }
  Array(Buffer<T>&& values) { own(std::move(values)); }

  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] Span<const T> span() const { return values_; }

  /// These need an array in host memory.
  const T& operator[](std::size_t index) const { return values_[index]; }
  [[nodiscard]] const T* begin() const { return values_.begin(); }
  [[nodiscard]] const T* end() const { return values_.end(); }

  /// This array if `device` can read it, or else a copy there, complete on return.
  [[nodiscard]] Array on(const Device& device) const {
    if (empty() || device.can_access(data())) return *this;
    Buffer<T> copied(device, values_);
    device.synchronize();
    return Array(std::move(copied));
  }

 private:
  template <class Container>
  void own(Container container) {
    auto owner = std::make_shared<const Container>(std::move(container));
    values_ = *owner;
    owner_ = std::move(owner);
  }

  Span<const T> values_;
  std::shared_ptr<const void> owner_;
};

}  // namespace vtkm_lite
