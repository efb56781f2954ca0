// Which CUDA context a device's calls go to. A second context stands in for a second GPU.

#include <cuda.h>
#include <cuda_runtime.h>

#include <thread>

#include "tests/support/devices.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/detail/host/platform.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/graph.hpp"
#include "virtuals/launch.hpp"
#include "virtuals/platform.hpp"

namespace vtkm_lite::test {
namespace {

template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  auto* const function =
      reinterpret_cast<CUresult (*)(Arguments...)>(virtuals_detail::cuda_driver_function(name));
  if (function(arguments...) != CUDA_SUCCESS) throw Error(std::string(name) + " failed");
}

CUcontext current_context() {
  CUcontext context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

bool has_primary_context() {
  unsigned flags = 0;
  int active = 0;
  call_driver("cuDevicePrimaryCtxGetState", CUdevice{0}, &flags, &active);
  return active != 0;
}

struct WriteOne {
  Span<std::uint32_t> values;

  VTKM_LITE_HD void operator()(Id i) const { values[i] = 1; }
};

/// Allocates, launches in a graph, scans with CUB, and copies.
bool counts_rightly(const Device& device) {
  Buffer<std::uint32_t> values(device, 1000);
  Buffer<std::byte> scratch(device, internal::scan_scratch_bytes(device, values.size()));
  Graph graph(device);
  graph.task("ones", {}, [&] { launch(device, "ones", 1000, WriteOne{values}); });
  graph.finalize();
  internal::exclusive_scan(device, values.span(), scratch.span());
  return values.to_host().back() == 999 && internal::gpu_holding(values.data()) >= 0;
}

using Contexts = OnCuda;

TEST_F(Contexts, AFreshThreadIsLeftWithNone) {
  const Device device = Device::cuda();
  std::thread([&] {
    EXPECT_TRUE(counts_rightly(device));
    EXPECT_EQ(current_context(), nullptr);
  }).join();
}

// In a process of its own, in which nothing has made the primary context yet.
[[noreturn]] void work_in_another_context() {
  int gpus = 0;
  cudaGetDeviceCount(&gpus);
  CUcontext context = nullptr;
  call_driver("cuCtxCreate_v2", &context, 0U, CUdevice{0});
  const Device device = Device::cuda();
  bool right = false;
  std::thread([&] { right = counts_rightly(device); }).join();
  std::_Exit(!right ? 1 : has_primary_context() ? 2 : 0);
}

TEST(ContextsDeathTest, ADeviceMakesNoOtherContextFromAnotherThread) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) GTEST_SKIP() << "no CUDA device";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(work_in_another_context(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace vtkm_lite::test
