// Stands in for the CUDA sources in a build without the toolkit.

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/graph/graph_run.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {

bool host_can_access(const void* pointer) { return pointer != nullptr; }

bool cuda_can_access(const void*) { return false; }

int internal::gpu_holding(const void*) { return -1; }

Device internal::device_holding(const void*) { return Device::cpu(); }

void internal::wait_for_gpu_holding(const void*) {}

bool internal::cuda_has_started() { return false; }

void internal::select_gpu(int) {}

namespace virtuals_detail {
namespace {

[[noreturn]] void refuse_cuda() {
  throw Error("no CUDA device: this build of vtkm_lite was made without the CUDA Toolkit");
}

}  // namespace

std::shared_ptr<Backend> make_cuda_backend(CudaStream) { refuse_cuda(); }

std::unique_ptr<EpochRunner> make_cuda_runner(const Device&, const GraphCache&, CudaGraph) {
  refuse_cuda();
}

// Null is the only pointer that the host cannot access here.
void copy_through_cuda(const void*, void*, std::size_t) { throw Error("cannot copy a null span"); }

void fill_through_cuda(void*, std::size_t, std::uint8_t) { throw Error("cannot fill a null span"); }

}  // namespace virtuals_detail
}  // namespace vtkm_lite
