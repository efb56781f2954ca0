// Switches CUDA contexts, classifies pointers, and explains why a GPU is unusable.

#include "virtuals/detail/cuda/cuda_context.hpp"

#include <cuda.h>

#include <atomic>
#include <iterator>
#include <mutex>
#include <set>
#include <string>

#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/host/platform.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/platform.hpp"

namespace vtkm_lite {
namespace virtuals_detail {
namespace {

/// The driver calls that have no equivalent in the runtime. They are looked up rather than linked,
/// so that a program can start on a machine without a driver.
struct Driver {
  /// Null until something in the process has loaded the driver.
  static const Driver* get() {
    static std::atomic<bool> loaded = false;
    if (!loaded && !cuda_driver_loaded()) return nullptr;
    loaded = true;
    static const Driver driver;
    return &driver;
  }

  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(cuda_driver_function(name));
  }

#define VTKM_LITE_DRIVER_CALL(member, name) decltype(&name) member = find<decltype(name)>(#name)
  VTKM_LITE_DRIVER_CALL(current_context, cuCtxGetCurrent);
  VTKM_LITE_DRIVER_CALL(push_context, cuCtxPushCurrent_v2);
  VTKM_LITE_DRIVER_CALL(pop_context, cuCtxPopCurrent_v2);
  VTKM_LITE_DRIVER_CALL(retain_primary, cuDevicePrimaryCtxRetain);
  VTKM_LITE_DRIVER_CALL(release_primary, cuDevicePrimaryCtxRelease_v2);
  VTKM_LITE_DRIVER_CALL(context_of_stream, cuStreamGetCtx);
  VTKM_LITE_DRIVER_CALL(pointer_attributes, cuPointerGetAttributes);
#undef VTKM_LITE_DRIVER_CALL
};

/// Whether this process, or one that it was forked from, has run our code on a GPU.
std::atomic<bool> used_a_gpu = false;

std::string version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

std::string name_of(int gpu) {
  cudaDeviceProp properties{};
  if (cudaGetDeviceProperties(&properties, gpu) != cudaSuccess) return "the GPU";
  return properties.name + (" (sm_" + std::to_string(properties.major * 10 + properties.minor)) +
         ')';
}

std::string explain(cudaError_t status, int gpu) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
      return "the NVIDIA driver is too old: it has CUDA " + version_text(driver) +
             ", and this build needs " + version_text(CUDART_VERSION);
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "this build has no code for " + name_of(gpu) +
             ", which CMAKE_CUDA_ARCHITECTURES must name";
    case cudaErrorDevicesUnavailable:
    case cudaErrorDeviceAlreadyInUse: return name_of(gpu) + " is busy: another process holds it";
    case cudaErrorMemoryAllocation: return name_of(gpu) + " is busy: its memory is full";
    default: return take_error(status);
  }
}

void require_usable(cudaError_t status, int gpu) {
  if (status == cudaSuccess) return;
  int driver = 0;
  const bool has_driver = cudaDriverGetVersion(&driver) != cudaSuccess || driver != 0;
  const bool absent = !has_driver || status == cudaErrorNoDevice || status == cudaErrorStubLibrary;
  const std::string reason = !absent      ? explain(status, gpu)
                             : has_driver ? "the driver finds no GPU"
                                          : "no NVIDIA driver is installed";
  cudaGetLastError();
  if (absent) throw Error("no CUDA device: " + reason);
  throw GpuUnusable("no CUDA device: " + reason);
}

CUcontext current_context() {
  CUcontext context = nullptr;
  return Driver::get()->current_context(&context) == CUDA_SUCCESS ? context : nullptr;
}

int current_number() {
  int number = 0;
  require_usable(cudaGetDevice(&number), number);
  return number;
}

}  // namespace

Gpu Gpu::current() { return numbered(current_number()); }

Gpu Gpu::numbered(int number) {
  Gpu gpu{number, current_number() == number ? current_context() : nullptr};
  if (gpu.context != nullptr) return gpu;
  // The runtime creates the context and keeps it, so our own hold on it can end at once.
  require_usable(cudaInitDevice(number, 0, 0), number);
  if (Driver::get()->retain_primary(&gpu.context, number) != CUDA_SUCCESS) {
    require_usable(cudaErrorDevicesUnavailable, number);
  }
  Driver::get()->release_primary(number);
  return gpu;
}

Gpu Gpu::of(cudaStream_t stream) {
  if (stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread) {
    return current();
  }
  Gpu gpu{current_number(), nullptr};
  if (Driver::get()->context_of_stream(stream, &gpu.context) != CUDA_SUCCESS) {
    throw Error("CUDA does not know the stream that the device was given");
  }
  const OnGpu on(gpu);
  gpu.number = current_number();
  return gpu;
}

OnGpu::OnGpu(const Gpu& gpu)
    : pushed_(current_context() != gpu.context &&
              Driver::get()->push_context(gpu.context) == CUDA_SUCCESS) {}

OnGpu::~OnGpu() {
  CUcontext popped = nullptr;
  if (pushed_) Driver::get()->pop_context(&popped);
}

MemoryPlace place_of(const void* pointer) {
  using Kind = MemoryPlace::Kind;
  const Driver* driver = NoGpuMemory::is_promised() ? nullptr : Driver::get();
  if (driver == nullptr) return {Kind::ordinary, -1};
  if (GraphAllocations::hold(pointer)) return {Kind::device, current_number()};

  unsigned type = 0;
  unsigned managed = 0;
  int gpu = 0;
  CUdeviceptr mapped = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  void* values[] = {&type, &managed, &gpu, &mapped};
  const auto address = reinterpret_cast<CUdeviceptr>(pointer);
  if (driver->pointer_attributes(std::size(names), names, values, address) != CUDA_SUCCESS) {
    // The query fails in a forked child, which would crash on an inherited GPU pointer. So test
    // whether the address is readable.
    return {used_a_gpu && !is_readable(pointer) ? Kind::device : Kind::ordinary, gpu};
  }
  if (managed != 0) return {Kind::managed, gpu};
  if (type == CU_MEMORYTYPE_DEVICE) return {Kind::device, gpu};
  // On Windows, a GPU may see registered memory at another address, which kernels are not given.
  const bool pinned = type == CU_MEMORYTYPE_HOST && (mapped == address || mapped == 0);
  return {pinned ? Kind::pinned : Kind::ordinary, gpu};
}

void require_kernels(const Gpu& gpu) {
  static std::mutex mutex;
  static auto* const usable = new std::set<int>;  // A static Device may outlive any other static.
  const std::lock_guard lock(mutex);
  if (usable->contains(gpu.number)) return;
  const OnGpu on(gpu);
  const OutsideCapture outside;
  cudaFuncAttributes attributes{};
  require_usable(cudaFuncGetAttributes(&attributes, probe_kernel()), gpu.number);
  usable->insert(gpu.number);
  used_a_gpu = true;
}

}  // namespace virtuals_detail

bool internal::cuda_has_started() {
  const virtuals_detail::Driver* driver = virtuals_detail::Driver::get();
  CUcontext context = nullptr;
  return driver != nullptr && driver->current_context(&context) == CUDA_SUCCESS;
}

}  // namespace vtkm_lite
