#pragma once

// Runs a batch whose arrays may be in host or device memory. Arrays that the device cannot read are
// staged through a buffer in chunks, so a batch may be larger than the device's memory.

#include <string>
#include <type_traits>

#include "locators/geometry.hpp"
#include "locators/results.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::locators_detail {

/// An array with `width` values for each query. It is an input if they are const.
template <class T>
class Staged {
 public:
  Staged(const Device& device, Span<T> whole, std::size_t width = 1)
      : device_(device),
        whole_(whole),
        width_(width),
        resident_(whole.empty() || device.can_access(whole.data())) {}

  /// The bytes of device memory that each query of a part takes.
  [[nodiscard]] std::size_t staged_bytes() const { return resident_ ? 0 : width_ * sizeof(T); }

  /// The device's span for these queries. An input is copied in now, and an output back by `leave`.
  Span<T> enter(std::size_t first, std::size_t count) {
    if (whole_.empty()) return {};
    part_ = whole_.subspan(first * width_, count * width_);
    if (resident_) return part_;
    if (buffer_.empty()) buffer_ = Buffer<Value>(device_, part_.size());
    const Span<Value> room = buffer_.span().subspan(0, part_.size());
    if constexpr (std::is_const_v<T>) copy<Value>(device_, part_, room);
    return room;
  }

  void leave() {
    if constexpr (!std::is_const_v<T>) {
      if (!resident_) copy<T>(device_, buffer_.span().subspan(0, part_.size()), part_);
    }
  }

 private:
  using Value = std::remove_const_t<T>;

  const Device& device_;
  Span<T> whole_;
  Span<T> part_;
  std::size_t width_;
  bool resident_;
  Buffer<Value> buffer_;
};

/// Calls `run(count, a span of each array)` for each part.
template <class Run, class... Ts>
void in_parts(const Device& device, std::size_t count, const Run& run, Staged<Ts>... arrays) {
  constexpr std::size_t kPartBytes = std::size_t{128} << 20;
  constexpr std::size_t kLargestLaunch = std::size_t{1} << 29;
  const std::size_t staged = (arrays.staged_bytes() + ...);
  const std::size_t part =
      staged == 0 ? kLargestLaunch : greater<std::size_t>(1, kPartBytes / staged);
  for (std::size_t first = 0; first < count; first += part) {
    check_interrupt();
    const std::size_t size = lesser(part, count - first);
    run(static_cast<Id>(size), arrays.enter(first, size)...);
    (arrays.leave(), ...);
  }
  if (staged != 0) device.synchronize();
}

inline void require_size(std::size_t size, std::size_t wanted, const char* what) {
  if (size != wanted) {
    throw Error("the batch needs " + std::to_string(wanted) + " " + what + ", not " +
                std::to_string(size));
  }
}

inline void require_positive(int count, const char* what) {
  if (count < 1)
    throw Error(std::string(what) + " must be at least 1, not " + std::to_string(count));
}

inline void require_distance(double distance, const char* what) {
  if (!(distance >= 0)) throw Error(std::string(what) + " must be zero or more");
}

}  // namespace vtkm_lite::locators_detail
