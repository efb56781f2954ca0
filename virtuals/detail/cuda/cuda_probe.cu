// An empty kernel, to test whether a GPU can run this build's code. CUDA loads code a file at a
// time, so in a file of its own the test is cheap.

#include "virtuals/detail/cuda/cuda_context.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

__global__ void probe() {}

}  // namespace

const void* probe_kernel() { return reinterpret_cast<const void*>(&probe); }

}  // namespace vtkm_lite::virtuals_detail
