#pragma once

// Which processors may dereference a pointer.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "virtuals/config.hpp"

namespace vtkm_lite {

/// True for ordinary, pinned and managed memory; false for `cudaMalloc` memory and for null.
/// It never starts CUDA in a process that has not used it.
[[nodiscard]] bool host_can_access(const void* pointer);

/// True for `cudaMalloc`, pinned and managed memory; false for ordinary memory, for null, and
/// wherever there is no CUDA.
[[nodiscard]] bool cuda_can_access(const void* pointer);

#ifdef __CUDACC__
/// The address in the shared state space of a pointer to `__shared__` memory, for inline PTX:
/// `std::uint32_t` for an "r" operand, or `std::size_t` for an "l" operand.
template <class Address = std::uint32_t>
__device__ VTKM_LITE_INLINE Address shared_address(const void* pointer) {
  static_assert(std::is_same_v<Address, std::uint32_t> || std::is_same_v<Address, std::size_t>,
                "vtkm_lite: a shared-memory address is a std::uint32_t or a std::size_t.");
  return static_cast<Address>(__cvta_generic_to_shared(pointer));
}
#endif

}  // namespace vtkm_lite
