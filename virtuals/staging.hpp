#pragma once

// Runs a batch whose arrays may be in any memory. Those that the device cannot read go through its
// buffers in parts, so a batch may be larger than its memory. While the kernels of one part run,
// the host fetches the results of the part before, and sends the next.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

#include "virtuals/buffer.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

struct StagedBytes {
  void* whole;  ///< Null for an array that is left out.
  std::size_t bytes_per_query;
  bool is_output;
};

/// `run` gets the number of queries in a part, and where the device finds that part of each array.
void run_in_parts(const Device& device, std::size_t count, Span<const StagedBytes> arrays,
                  const std::function<void(std::size_t, void* const*)>& run);

template <class Run, std::size_t... kIndex, class... Arrays>
void run_part(const Run& run, std::size_t size, void* const* starts, std::index_sequence<kIndex...>,
              const Arrays&... arrays) {
  run(static_cast<Id>(size), arrays.part_at(starts[kIndex], size)...);
}

}  // namespace virtuals_detail

namespace internal {

/// An array with `width` values for each query, or an empty one. It is an input if they are const.
template <class T>
class Staged {
 public:
  explicit Staged(Span<T> whole, std::size_t width = 1) : whole_(whole), width_(width) {
    static_assert(require_portable<std::remove_const_t<T>>());
  }

  [[nodiscard]] virtuals_detail::StagedBytes bytes() const {
    return {whole_.empty() ? nullptr : const_cast<std::remove_const_t<T>*>(whole_.data()),
            width_ * sizeof(T), !std::is_const_v<T>};
  }

  [[nodiscard]] Span<T> part_at(void* start, std::size_t queries) const {
    return {static_cast<T*>(start), start == nullptr ? 0 : queries * width_};
  }

 private:
  Span<T> whole_;
  std::size_t width_;
};

/// Calls `run(count, a span of each array)` for each part, in order. It waits for the device only
/// if an array had to be staged.
template <class Run, class... Ts>
void in_parts(const Device& device, std::size_t count, const Run& run,
              const Staged<Ts>&... arrays) {
  const virtuals_detail::StagedBytes bytes[] = {arrays.bytes()...};
  virtuals_detail::run_in_parts(device, count, bytes, [&](std::size_t size, void* const* starts) {
    virtuals_detail::run_part(run, size, starts, std::index_sequence_for<Ts...>{}, arrays...);
  });
}

}  // namespace internal
}  // namespace vtkm_lite
