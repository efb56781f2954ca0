#pragma once

// CUB's side of algorithms.hpp. Given null scratch, each only returns the bytes that it needs.

#include "virtuals/algorithms.hpp"

namespace vtkm_lite::virtuals_detail {

template <class T>
std::size_t cuda_scan(const Device& device, Span<T> values, Span<std::byte> scratch);

template <class Key>
std::size_t cuda_sort(const Device& device, DoubleBuffer<Key>& keys, DoubleBuffer<Id>& values,
                      int key_bits, Span<std::byte> scratch);

}  // namespace vtkm_lite::virtuals_detail
