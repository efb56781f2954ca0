#pragma once

// Pinned staging memory, and large copies through it.

#include <cstddef>
#include <memory>
#include <vector>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"

namespace vtkm_lite::virtuals_detail {

/// Whether this is host memory that a GPU cannot reach.
[[nodiscard]] bool is_ordinary(const void* pointer);

/// At least so many pinned bytes, which go back to a pool.
[[nodiscard]] std::shared_ptr<void> take_staging(std::size_t bytes);

/// Whether `transfer` is quicker than the driver's own copy, which stages on one thread.
[[nodiscard]] bool is_large_transfer(const void* from, const void* to, std::size_t bytes);

/// Copies on streams of its own, and is complete on return. It waits for no other work.
void transfer(const Gpu& gpu, const std::vector<Copy>& copies);

}  // namespace vtkm_lite::virtuals_detail
