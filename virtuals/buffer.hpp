#pragma once

// Device memory: owning it, copying it and filling it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "virtuals/device.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

/// Null for no elements.
void* allocate(const Device& device, std::size_t count, std::size_t element_size);
void deallocate(const Device& device, void* memory) noexcept;
void copy_bytes(const Device& device, const void* from, std::size_t from_bytes, void* to,
                std::size_t to_bytes);
void fill_bytes(const Device& device, void* to, std::size_t bytes, std::uint8_t value);

template <class From, class To>
concept CopiesTo = RangeOf<From, const RangeElement<To>> && !std::is_const_v<RangeElement<To>>;

}  // namespace virtuals_detail

/// Copies between spans or containers of one size, in any memories, in the device's stream order.
template <class T>
void copy(const Device& device, std::type_identity_t<Span<const T>> from, Span<T> to) {
  static_assert(require_portable<T>());
  virtuals_detail::copy_bytes(device, from.data(), from.size_bytes(), to.data(), to.size_bytes());
}

template <class From, class To>
requires(virtuals_detail::CopiesTo<const From, To> &&
         !std::is_same_v<To, Span<internal::RangeElement<To>>>) void copy(const Device& device,
                                                                          const From& from,
                                                                          To& to) {
  vtkm_lite::copy<internal::RangeElement<To>>(device, from, Span<internal::RangeElement<To>>(to));
}

/// Sets every byte, in the device's stream order.
template <class T>
void fill_bytes(const Device& device, Span<T> to, std::uint8_t value) {
  static_assert(require_portable<T>());
  virtuals_detail::fill_bytes(device, to.data(), to.size_bytes(), value);
}

/// Owns an array in a device's memory. It is allocated and freed in the device's stream order.
template <class T>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;

  /// Uninitialised, and aligned to 64 bytes. Throws `OutOfMemory` if there is no room.
  Buffer(const Device& device, std::size_t size)
      : device_(device),
        data_(static_cast<T*>(virtuals_detail::allocate(device, size, sizeof(T)))),
        size_(size) {
    static_assert(require_portable<T>());
    static_assert(alignof(T) <= 64, "vtkm_lite: a buffer is aligned to 64 bytes and no more.");
  }

  Buffer(const Device& device, Span<const T> values) : Buffer(device, values.size()) {
    vtkm_lite::copy<T>(device, values, span());
  }

  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) virtuals_detail::deallocate(*device_, data_);
  }

  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t size_bytes() const { return span().size_bytes(); }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Span<T> span() { return {data_, size_}; }
  [[nodiscard]] Span<const T> span() const { return {data_, size_}; }

  /// Synchronises the device.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    if (device_) {
      vtkm_lite::copy<T>(*device_, span(), Span<T>(values));
      device_->synchronize();
    }
    return values;
  }

 private:
  void swap(Buffer& other) noexcept {
    device_.swap(other.device_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::optional<Device> device_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class Range>
Buffer(const Device&, const Range&) -> Buffer<std::remove_const_t<internal::RangeElement<Range>>>;

}  // namespace vtkm_lite
