#pragma once

// Relaxed atomics on 32- and 64-bit integers. Each returns the value that was there before.

#include <atomic>
#include <type_traits>

#include "virtuals/config.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

template <class T>
concept AtomicInteger = std::is_integral_v<T> &&(sizeof(T) == 4 || sizeof(T) == 8);

// CUDA's atomics are overloaded on these types, and `long` is not among them.
template <class T>
using UnsignedWord = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using OrderedWord =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<UnsignedWord<T>>, UnsignedWord<T>>;

}  // namespace virtuals_detail

template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_load(const T* address) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(address);
#else
  return std::atomic_ref<T>(*const_cast<T*>(address)).load(std::memory_order_relaxed);
#endif
}

template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_add(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Word = virtuals_detail::UnsignedWord<T>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
#else
  return std::atomic_ref<T>(*address).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_or(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Word = virtuals_detail::UnsignedWord<T>;
  return static_cast<T>(atomicOr(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
#else
  return std::atomic_ref<T>(*address).fetch_or(value, std::memory_order_relaxed);
#endif
}

/// Stores `desired` if the value is `expected`.
template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_compare_exchange(T* address, std::type_identity_t<T> expected,
                                       std::type_identity_t<T> desired) {
#ifdef __CUDA_ARCH__
  using Word = virtuals_detail::UnsignedWord<T>;
  return static_cast<T>(atomicCAS(reinterpret_cast<Word*>(address), static_cast<Word>(expected),
                                  static_cast<Word>(desired)));
#else
  std::atomic_ref<T>(*address).compare_exchange_strong(expected, desired,
                                                       std::memory_order_relaxed);
  return expected;
#endif
}

template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_min(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Word = virtuals_detail::OrderedWord<T>;
  return static_cast<T>(atomicMin(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
#else
  const std::atomic_ref<T> target(*address);
  T old = target.load(std::memory_order_relaxed);
  while (value < old && !target.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
#endif
}

template <virtuals_detail::AtomicInteger T>
VTKM_LITE_HD T atomic_max(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Word = virtuals_detail::OrderedWord<T>;
  return static_cast<T>(atomicMax(reinterpret_cast<Word*>(address), static_cast<Word>(value)));
#else
  const std::atomic_ref<T> target(*address);
  T old = target.load(std::memory_order_relaxed);
  while (value > old && !target.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
  return old;
#endif
}

namespace internal {

/// A GPU thread does not wait for this, as it may for an `atomic_add` whose result it ignores.
VTKM_LITE_HD VTKM_LITE_INLINE void atomic_increment(std::uint32_t* address) {
#ifdef __CUDA_ARCH__
  asm volatile("red.global.add.u32 [%0], 1;" ::"l"(__cvta_generic_to_global(address)));
#else
  atomic_add(address, 1);
#endif
}

}  // namespace internal

}  // namespace vtkm_lite
