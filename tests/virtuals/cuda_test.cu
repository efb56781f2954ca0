#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "virtuals/device_object.hpp"
#include "virtuals/grid.hpp"
#include "virtuals/layout_checks.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite::test {
namespace {

using Cuda = OnCuda;

TEST_F(Cuda, TellsWhoCanAccessEachKindOfMemory) {
  char* on_device = nullptr;
  char* pinned = nullptr;
  char* managed = nullptr;
  char* attached = nullptr;
  ASSERT_EQ(cudaMalloc(&on_device, 8), cudaSuccess);
  ASSERT_EQ(cudaMallocHost(&pinned, 8), cudaSuccess);
  ASSERT_EQ(cudaMallocManaged(&managed, 8, cudaMemAttachGlobal), cudaSuccess);
  ASSERT_EQ(cudaMallocManaged(&attached, 8, cudaMemAttachHost), cudaSuccess);
  const char ordinary[8] = {};

  EXPECT_TRUE(!host_can_access(on_device + 3) && cuda_can_access(on_device + 3));
  EXPECT_TRUE(host_can_access(ordinary) && !cuda_can_access(ordinary));
  for (const char* both : {pinned, managed, attached}) {
    EXPECT_TRUE(host_can_access(both) && cuda_can_access(both));
  }
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  cudaFreeHost(pinned);
  for (char* memory : {on_device, managed, attached}) cudaFree(memory);
}

__global__ void reverse_through_ptx(int* values) {
  __shared__ int shared[32];
  asm volatile("st.shared.s32 [%0], %1;" ::"r"(shared_address(&shared[threadIdx.x])),
               "r"(values[threadIdx.x])
               : "memory");
  __syncthreads();
  int mirrored = 0;
  asm volatile("ld.shared.s32 %0, [%1];"
               : "=r"(mirrored)
               : "l"(shared_address<std::size_t>(&shared[31 - threadIdx.x]))
               : "memory");
  values[threadIdx.x] = 100 * mirrored + shared[threadIdx.x];
}

TEST_F(Cuda, SharedAddressesWorkInPtx) {
  std::vector<int> values(32);
  for (int i = 0; i < 32; ++i) values[i] = i;
  Buffer buffer(Device::cuda(), values);
  reverse_through_ptx<<<1, 32>>>(buffer.data());
  for (int i = 0; i < 32; ++i) values[i] = 100 * (31 - i) + i;
  EXPECT_EQ(buffer.to_host(), values);
}

struct NoteHardwarePlace {
  Span<Id> places;
  VTKM_LITE_HD void operator()([[maybe_unused]] GridThread at) const {
#ifdef __CUDA_ARCH__
    places[at.index()] = static_cast<Id>(10 * blockIdx.x + threadIdx.x);
#endif
  }
};

TEST_F(Cuda, AGridIsTheHardwares) {
  const Device device = Device::cuda();
  Buffer<Id> places(device, 4);
  launch(device, "grid", Grid{2, 2}, NoteHardwarePlace{places});
  EXPECT_EQ(places.to_host(), (std::vector{0, 1, 10, 11}));
}

/// Stands in for a disagreement between compilers that no static rule foresaw.
struct TwoFaced {
#ifdef __CUDA_ARCH__
  std::int16_t c;
  std::int8_t a, b;
#else
  std::int8_t a, b;
  std::int16_t c;
#endif
};

struct ReadTwoFaced {
  TwoFaced value;
  Span<int> out;
  VTKM_LITE_HD void operator()(Id i) const { out[i] = value.c; }
};

TEST_F(Cuda, ALayoutMismatchNamesTheTypeAndStopsTheKernel) {
  const Device device = Device::cuda();
  Buffer out(device, std::vector{-1});
  const auto read = [&] {
    launch(device, "read", 1, ReadTwoFaced{{}, out});
    device.synchronize();
  };
  EXPECT_TRUE(fails_with(read, {"ReadTwoFaced differently", "'read'"}));
  EXPECT_EQ(out.to_host()[0], -1);

  const internal::LayoutPair pair =
      internal::compare_layouts(device, virtuals_detail::Types<TwoFaced>{})[0];
  EXPECT_FALSE(pair.agrees());
  EXPECT_EQ(describe(pair.host), "size 4, alignment 2, offsets 0 1 2");
  EXPECT_EQ(describe(pair.device), "size 4, alignment 2, offsets 0 2 3");
}

TEST_F(Cuda, CheckingEveryKernelFindsOnlyThePlantedMismatch) {
  const internal::KernelChecks checks = internal::check_known_kernels(Device::cuda());
  EXPECT_GT(checks.checked, 20);
  ASSERT_EQ(checks.mismatched.size(), 1U);
  EXPECT_TRUE(checks.mismatched[0].ends_with("ReadTwoFaced"));
}

struct Store {
  int* to;
  const int* from;
  VTKM_LITE_HD void operator()(Id) const { *to = *from; }
};

TEST_F(Cuda, ConstructionAndFirstLaunchesCanBeCaptured) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const Device device = Device::cuda(stream);
    device.set_checked(true);
    DeviceObject<int> object(device, 1);
    Buffer out(device, std::vector{0});
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    object.emplace(2);
    launch(device, "store", 1, Store{out.data(), object.get()});
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    EXPECT_EQ(out.to_host()[0], 0);
    ASSERT_EQ(cudaGraphInstantiate(&exec, graph, 0), cudaSuccess);
    ASSERT_EQ(cudaGraphLaunch(exec, stream), cudaSuccess);
    EXPECT_EQ(out.to_host()[0], 2);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
  }
  cudaStreamDestroy(stream);
}

// A crash spoils CUDA for its whole process, so each has a process of its own. They are the tests
// to leave out under compute-sanitizer.
using CudaDeathTest = OnCuda;

[[noreturn]] void crash_between_good_launches(bool checked) {
  const Device device = Device::cuda();
  device.set_checked(checked);
  Buffer values(device, std::vector{0});
  try {
    launch(device, "before", 1, Store{values.data(), values.data()});
    launch(device, "crash", 1, Store{nullptr, values.data()});
    static_cast<void>(values.to_host());
  } catch (const Error& error) {
    std::fputs(error.what(), stderr);
  }
  std::fflush(stderr);
  std::_Exit(0);
}

TEST_F(CudaDeathTest, ACrashNamesTheLaunchesSinceTheLastSynchronisation) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(crash_between_good_launches(false), testing::ExitedWithCode(0),
              "cudaErrorIllegalAddress.*\n.*\n.*'before'.*\n.*'crash' .*cuda_test.cu:");
}

TEST_F(CudaDeathTest, ACrashNamesItsOwnLaunchInCheckedMode) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(crash_between_good_launches(true), testing::ExitedWithCode(0),
              "cudaErrorIllegalAddress.*\n  in launch 'crash' .*cuda_test.cu:");
}

}  // namespace
}  // namespace vtkm_lite::test
