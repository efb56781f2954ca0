#pragma once

// Picks tuples out of an array, on any device.
//
// Internal: this serves the layers above, and is not promised to users.

#include "virtuals/launch.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::internal {

/// A functor to launch for each of `indices`. A negative index gives a tuple of `missing`.
template <class T>
struct Gather {
  static constexpr int kGrain = 1 << 14;

  Span<const T> values;
  Span<const Id> indices;
  Span<T> tuples;
  std::size_t components;
  T missing;

  VTKM_LITE_HD void operator()(Id i) const {
    const Id index = indices[i];
    for (std::size_t c = 0; c < components; ++c) {
      tuples[i * components + c] = index < 0 ? missing : values[index * components + c];
    }
  }
};

}  // namespace vtkm_lite::internal
