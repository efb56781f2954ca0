#pragma once

// What can be checked of a lambda, whose captures the language gives no way to list.

#include <string_view>
#include <type_traits>

#include "virtuals/detail/layout/fingerprint.hpp"

namespace vtkm_lite::virtuals_detail {

/// The user's callable in a functor of ours that wraps one.
template <class F>
struct Innermost {
  using type = F;
};

template <class T>
struct Captures {
  static constexpr bool check() { return require_portable<T>(); }
};

// nvcc hands the host compiler an extended lambda as a template of this shape, whose last arguments
// are the types of the captures.
template <template <bool, bool, bool, class, class, class...> class Closure, bool Mutable,
          bool Converts, bool Noexcept, class Tag, class Signature, class... Captured>
struct Captures<Closure<Mutable, Converts, Noexcept, Tag, Signature, Captured...>> {
  static constexpr bool check() { return (Captures<std::remove_cv_t<Captured>>::check() && ...); }
  static constexpr bool kListed = true;
};

inline namespace VTKM_LITE_COMPILER {

template <class F>
constexpr bool is_lambda() {
#ifdef __CUDACC__
  if constexpr (__nv_is_extended_host_device_lambda_closure_type(F)) return true;
#endif
  if constexpr (!std::is_class_v<F> || std::is_aggregate_v<F> || std::is_copy_assignable_v<F> ||
                ListsMembers<F>) {
    return false;
  } else {
    return std::string_view(signature_of<F>()).find("lambda") != std::string_view::npos;
  }
}

template <class F>
constexpr bool require_portable_captures() {
  // nvcc's host pass wraps a lambda in a class that is never trivial, so under nvcc only the device
  // pass can check this.
#if !defined(__CUDACC__) || defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copy_constructible_v<F> && std::is_trivially_destructible_v<F>,
                "vtkm_lite: this lambda captures a polymorphic object or one that owns memory. "
                "Capture a Span or a view of it.");
#endif
  if constexpr (requires { Captures<F>::kListed; }) {
    return Captures<F>::check();
  } else {
    return true;
  }
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace vtkm_lite::virtuals_detail
