// Scans and sorts on a CUDA device, by CUB.

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <utility>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_algorithms.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

void finish(const Device& device, const Label& label, cudaError_t status, bool launched) {
  Backend& backend = Backend::of(device);
  if (status != cudaSuccess) {
    cudaGetLastError();
    backend.fail("CUDA cannot start " + describe(label) + ": " + cudaGetErrorString(status));
  }
  if (launched) backend.submitted(label);
}

}  // namespace

template <class T>
std::size_t cuda_scan(const Device& device, Span<T> values, Span<std::byte> scratch) {
  const OnGpu on(*Backend::of(device).gpu());
  std::size_t bytes = scratch.size();
  const cudaError_t status =
      cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, values.data(), values.data(),
                                    static_cast<std::uint32_t>(values.size()), device.stream());
  finish(device, "scan", status, scratch.data() != nullptr);
  return bytes;
}

template <class Key>
std::size_t cuda_sort(const Device& device, DoubleBuffer<Key>& keys, DoubleBuffer<Id>& values,
                      int key_bits, Span<std::byte> scratch) {
  cub::DoubleBuffer<Key> cub_keys(keys.current.data(), keys.spare.data());
  cub::DoubleBuffer<Id> cub_values(values.current.data(), values.spare.data());
  const OnGpu on(*Backend::of(device).gpu());
  std::size_t bytes = scratch.size();
  const cudaError_t status = cub::DeviceRadixSort::SortPairs(
      scratch.data(), bytes, cub_keys, cub_values, static_cast<std::uint32_t>(keys.current.size()),
      0, key_bits, device.stream());
  finish(device, "sort", status, scratch.data() != nullptr);
  if (cub_keys.selector != 0) std::swap(keys.current, keys.spare);
  if (cub_values.selector != 0) std::swap(values.current, values.spare);
  return bytes;
}

template std::size_t cuda_scan(const Device&, Span<std::uint32_t>, Span<std::byte>);
template std::size_t cuda_scan(const Device&, Span<std::uint64_t>, Span<std::byte>);
template std::size_t cuda_sort(const Device&, DoubleBuffer<std::uint32_t>&, DoubleBuffer<Id>&, int,
                               Span<std::byte>);
template std::size_t cuda_sort(const Device&, DoubleBuffer<std::uint64_t>&, DoubleBuffer<Id>&, int,
                               Span<std::byte>);

}  // namespace vtkm_lite::virtuals_detail
