#pragma once

// What the library asks of the operating system.

#include <cstddef>

namespace vtkm_lite::virtuals_detail {

/// Aligned to a cache line, and on huge pages if it is large. Null when there is no memory left.
void* allocate_host(std::size_t bytes) noexcept;
void free_host(void* memory) noexcept;

/// Whether anything in this process has loaded the CUDA driver. Does not load it.
bool cuda_driver_loaded() noexcept;
/// A function of the driver, which must be loaded.
void* cuda_driver_function(const char* name) noexcept;
/// Whether the host can read the byte at an address, found without crashing.
bool is_readable(const void* address) noexcept;

}  // namespace vtkm_lite::virtuals_detail
