#pragma once

// The non-owning array view that kernels take.

#include <cstddef>
#include <type_traits>
#include <utility>

#include "virtuals/portable.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

/// A type of its own, so that the optimiser knows that a kernel's stores do not change it.
enum class BoundsChecks : int { off, on };

/// On while this thread runs a debug device's work.
inline thread_local BoundsChecks bounds_checks = BoundsChecks::off;

class BoundsCheckScope {
 public:
  explicit BoundsCheckScope(bool on) : previous_(bounds_checks) {
    if (on) bounds_checks = BoundsChecks::on;
  }
  BoundsCheckScope(const BoundsCheckScope&) = delete;
  BoundsCheckScope& operator=(const BoundsCheckScope&) = delete;
  ~BoundsCheckScope() { bounds_checks = previous_; }

 private:
  BoundsChecks previous_;
};

[[noreturn]] void throw_out_of_bounds(std::size_t index, std::size_t size);

}  // namespace virtuals_detail

namespace internal {

template <class Range>
using RangeElement = std::remove_pointer_t<decltype(std::declval<Range&>().data())>;

/// A contiguous range of `T`, or of `T` without its const.
template <class Range, class T>
concept RangeOf = requires(Range& range) {
  range.size();
  requires std::is_same_v<RangeElement<Range>, T> || std::is_same_v<const RangeElement<Range>, T>;
};

}  // namespace internal

/// A pointer and a count, in host or device memory. It checks its bounds in the launches and tasks
/// of a debug device.
template <class T>
class Span {
 public:
  using value_type = std::remove_cv_t<T>;

  constexpr Span() = default;
  VTKM_LITE_HD constexpr Span(T* data, std::size_t size) : data_(data), size_(size) {}

  template <class U>
  requires(std::is_same_v<const U, T> && !std::is_same_v<U, T>) VTKM_LITE_HD
      constexpr Span(Span<U> other)
      : data_(other.data()), size_(other.size()) {}

  /// A temporary container converts only to a span of const.
  template <class Range>
  requires(!std::is_same_v<std::remove_cvref_t<Range>, Span> &&
           !std::is_same_v<std::remove_cvref_t<Range>, Span<value_type>> &&
           (std::is_const_v<T> ||
            std::is_lvalue_reference_v<Range>)&&internal::RangeOf<Range,
                                                                  T>) constexpr Span(Range&& range)
      : data_(range.data()), size_(range.size()) {}

  template <std::size_t N>
  VTKM_LITE_HD constexpr Span(T (&array)[N]) : data_(array), size_(N) {}

  [[nodiscard]] VTKM_LITE_HD constexpr T* data() const { return data_; }
  [[nodiscard]] VTKM_LITE_HD constexpr std::size_t size() const { return size_; }
  [[nodiscard]] VTKM_LITE_HD constexpr std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] VTKM_LITE_HD constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] VTKM_LITE_HD constexpr T* begin() const { return data_; }
  [[nodiscard]] VTKM_LITE_HD constexpr T* end() const { return data_ + size_; }

  VTKM_LITE_HD VTKM_LITE_INLINE T& operator[](std::size_t index) const {
#ifndef __CUDA_ARCH__
    if (checked() && index >= size_) virtuals_detail::throw_out_of_bounds(index, size_);
#endif
    return data_[index];
  }

  [[nodiscard]] VTKM_LITE_HD Span subspan(std::size_t offset, std::size_t count) const {
#ifndef __CUDA_ARCH__
    if (checked() && (offset > size_ || count > size_ - offset)) {
      virtuals_detail::throw_out_of_bounds(offset + count, size_);
    }
#endif
    return {data_ + offset, count};
  }

 private:
  static VTKM_LITE_INLINE bool checked() {
    return virtuals_detail::bounds_checks == virtuals_detail::BoundsChecks::on;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class Range>
Span(Range&&) -> Span<internal::RangeElement<Range>>;

namespace internal {

/// `span[index]` for the few inner loops that the debug device's check slows on every CPU: in a
/// library that may be shared, reading a thread-local takes a call. Like an `assert`, the check
/// stays in a build without NDEBUG, such as CI's.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T& unchecked(const Span<T>& span, std::size_t index) {
#ifdef NDEBUG
  return span.data()[index];
#else
  return span[index];
#endif
}

}  // namespace internal

template <class T>
struct virtuals_detail::Contents<Span<T>> {
  using type = Types<T>;
};

}  // namespace vtkm_lite
