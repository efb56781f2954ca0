// Where memory is, and copies for host devices that are handed a GPU's.

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {

using detail::MemoryPlace;

bool host_can_access(const void* pointer) {
  return pointer != nullptr && detail::place_of(pointer).kind != MemoryPlace::Kind::device;
}

bool cuda_can_access(const void* pointer) {
  if (pointer == nullptr) return false;
  const MemoryPlace place = detail::place_of(pointer);
  if (place.kind != MemoryPlace::Kind::device) return place.kind != MemoryPlace::Kind::ordinary;
  int current = 0;
  return cudaGetDevice(&current) == cudaSuccess && current == place.gpu;
}

int gpu_holding(const void* pointer) {
  const auto [kind, gpu] = detail::place_of(pointer);
  return kind == MemoryPlace::Kind::device || kind == MemoryPlace::Kind::managed ? gpu : -1;
}

Device device_holding(const void* pointer) {
  if (pointer == nullptr || host_can_access(pointer)) return Device::cpu();
  const detail::OnGpu on(detail::Gpu::numbered(gpu_holding(pointer)));
  return Device::cuda();
}

void wait_for_gpu_holding(const void* pointer) {
  const int gpu = gpu_holding(pointer);
  if (gpu < 0) return;
  const detail::OnGpu on(detail::Gpu::numbered(gpu));
  detail::check(cudaDeviceSynchronize(), "finish its work");
}

void select_gpu(int index) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    cudaGetLastError();  // Device::cuda gives the reason.
    return;
  }
  detail::check(cudaSetDevice(detail::Gpu::numbered(index % count).number), "select a GPU");
}

void detail::copy_through_cuda(const void* from, void* to, std::size_t bytes) {
  if (from == nullptr || to == nullptr) throw Error("cannot copy a null span");
  wait_for_gpu_holding(from);
  wait_for_gpu_holding(to);
  const OnGpu on(Gpu::numbered(gpu_holding(host_can_access(to) ? from : to)));
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy");
  check(cudaDeviceSynchronize(), "finish a copy");
}

void detail::fill_through_cuda(void* to, std::size_t bytes, std::uint8_t value) {
  if (to == nullptr) throw Error("cannot fill a null span");
  wait_for_gpu_holding(to);
  const OnGpu on(Gpu::numbered(gpu_holding(to)));
  check(cudaMemset(to, value, bytes), "fill");
  check(cudaDeviceSynchronize(), "finish a fill");
}

}  // namespace vtkm_lite
