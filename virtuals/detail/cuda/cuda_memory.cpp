// Finds which device a pointer belongs to, and copies or fills GPU memory for a host device.

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"
#include "virtuals/detail/cuda/cuda_transfer.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {

using virtuals_detail::MemoryPlace;

bool host_can_access(const void* pointer) {
  return pointer != nullptr && virtuals_detail::place_of(pointer).kind != MemoryPlace::Kind::device;
}

bool cuda_can_access(const void* pointer) {
  if (pointer == nullptr) return false;
  const MemoryPlace place = virtuals_detail::place_of(pointer);
  if (place.kind != MemoryPlace::Kind::device) return place.kind != MemoryPlace::Kind::ordinary;
  int current = 0;
  return cudaGetDevice(&current) == cudaSuccess && current == place.gpu;
}

int internal::gpu_holding(const void* pointer) {
  const auto [kind, gpu] = virtuals_detail::place_of(pointer);
  return kind == MemoryPlace::Kind::device || kind == MemoryPlace::Kind::managed ? gpu : -1;
}

Device internal::device_holding(const void* pointer) {
  if (pointer == nullptr || host_can_access(pointer)) return Device::cpu();
  const virtuals_detail::OnGpu on(virtuals_detail::Gpu::numbered(internal::gpu_holding(pointer)));
  return Device::cuda();
}

void internal::wait_for_gpu_holding(const void* pointer) {
  const int gpu = internal::gpu_holding(pointer);
  if (gpu < 0) return;
  const virtuals_detail::OnGpu on(virtuals_detail::Gpu::numbered(gpu));
  virtuals_detail::check(cudaDeviceSynchronize(), "finish its work");
}

void internal::select_gpu(int index) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    cudaGetLastError();  // Device::cuda gives the reason.
    return;
  }
  virtuals_detail::check(cudaSetDevice(virtuals_detail::Gpu::numbered(index % count).number),
                         "select a GPU");
}

void virtuals_detail::copy_through_cuda(const void* from, void* to, std::size_t bytes) {
  if (from == nullptr || to == nullptr) throw Error("cannot copy a null span");
  internal::wait_for_gpu_holding(from);
  internal::wait_for_gpu_holding(to);
  transfer(Gpu::numbered(internal::gpu_holding(host_can_access(to) ? from : to)),
           {{from, to, bytes}});
}

void virtuals_detail::fill_through_cuda(void* to, std::size_t bytes, std::uint8_t value) {
  if (to == nullptr) throw Error("cannot fill a null span");
  internal::wait_for_gpu_holding(to);
  const OnGpu on(Gpu::numbered(internal::gpu_holding(to)));
  check(cudaMemset(to, value, bytes), "fill");
  check(cudaDeviceSynchronize(), "finish a fill");
}

}  // namespace vtkm_lite
