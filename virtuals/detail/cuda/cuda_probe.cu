// A file of its own, so that asking whether a GPU has our code loads next to nothing.

#include "virtuals/detail/cuda/cuda_context.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

__global__ void probe() {}

}  // namespace

const void* probe_kernel() { return reinterpret_cast<const void*>(&probe); }

}  // namespace vtkm_lite::virtuals_detail
