#pragma once

// Carries constructor arguments to a device, and constructs an object from them there.

#include <type_traits>

#include "virtuals/portable.hpp"

namespace vtkm_lite::virtuals_detail {

/// Calls a constructor, or fills an aggregate.
template <class T, class... Args>
VTKM_LITE_HD T construct(const Args&... args) {
  if constexpr (std::is_aggregate_v<T> &&
                !(sizeof...(Args) == 1 && (std::is_same_v<T, Args> && ...))) {
    return T{args...};
  } else {
    // With one argument the next line is a cast, which would turn any pointer into any other.
    static_assert(std::is_constructible_v<T, const Args&...>,
                  "vtkm_lite: the type has no constructor that takes these arguments.");
    return T(args...);
  }
}

/// Arguments on their way to the device. `std::tuple` is not portable.
template <class... Args>
struct Arguments {
  template <class T, class... Earlier>
  VTKM_LITE_HD T make(const Earlier&... earlier) const {
    return construct<T>(earlier...);
  }

  template <class F, class... Earlier>
  VTKM_LITE_HD void call(const F& functor, const Earlier&... earlier) const {
    functor(earlier...);
  }
};

template <class First, class... Rest>
struct Arguments<First, Rest...> {
  VTKM_LITE_HD explicit Arguments(const First& head, const Rest&... tail)
      : first(head), rest{tail...} {}

  template <class T, class... Earlier>
  VTKM_LITE_HD T make(const Earlier&... earlier) const {
    return rest.template make<T>(earlier..., first);
  }

  template <class F, class... Earlier>
  VTKM_LITE_HD void call(const F& functor, const Earlier&... earlier) const {
    rest.call(functor, earlier..., first);
  }

  First first;
  Arguments<Rest...> rest;
  VTKM_LITE_MEMBERS(first, rest)
};

/// A defaulted template argument of this type gives a member function different symbols under nvcc
/// and under a plain compiler, so that the linker cannot substitute one body for the other.
inline namespace VTKM_LITE_COMPILER {
struct ThisCompiler {};
}  // namespace VTKM_LITE_COMPILER

}  // namespace vtkm_lite::virtuals_detail
