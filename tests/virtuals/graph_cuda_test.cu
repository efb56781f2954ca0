#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/virtuals/graph_functors.hpp"

namespace vtkm_lite::test {
namespace {

class CudaGraphs : public OnCuda {
 protected:
  void SetUp() override {
    OnCuda::SetUp();
    if (IsSkipped()) return;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), cudaSuccess);
  }

  void TearDown() override {
    if (stream_ == nullptr) return;
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
    EXPECT_EQ(cudaStreamDestroy(stream_), cudaSuccess);
  }

  [[nodiscard]] Device on_stream() const {
    Device device = Device::cuda(stream_);
    device.set_checked(false);
    return device;
  }

  cudaStream_t stream_ = nullptr;
};

bool has_memory_pool() {
  int supported = 0;
  cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, 0);
  const char* setting = std::getenv("VTKM_LITE_MEMORY_POOL");
  return supported != 0 && (setting == nullptr || std::string(setting) != "0");
}

TEST_F(CudaGraphs, TwoAlternatingShapesAreInstantiatedOnceEach) {
  const Device device = on_stream();
  Words total{0};
  Word expected = 0;
  Graph graph(device);
  const auto data = graph.data("total", total);
  const auto step = graph.temporary<Word>("step", 1);
  for (Word epoch = 0; epoch < 20; ++epoch) {
    if (epoch % 2 == 0) {
      graph.launch("add", 1, Add{epoch}, updates(data));
      expected += epoch;
    } else {
      graph.launch("set", 1, SetTo{epoch}, writes(step));
      graph.launch("fold", 1, Fold{}, reads(step), updates(data));
      expected = 3 * expected + epoch;
    }
    EXPECT_EQ(graph.fence(), stream_);
  }
  EXPECT_EQ(graph.wait(data), Words{expected});
  graph.replay();
  EXPECT_EQ(graph.wait(data), Words{3 * expected + 19});
  EXPECT_EQ(graph.statistics().instantiations, 2);
  EXPECT_EQ(graph.statistics().updates, 18);
  // Two each of kernels, copies, and host nodes that stage the copies; and with a memory pool, two
  // allocations and two frees.
  EXPECT_EQ(graph.statistics().nodes, has_memory_pool() ? 10 : 6);
}

TEST_F(CudaGraphs, ShareACacheAndStillReplayTheirOwnWork) {
  const Device device = on_stream();
  const GraphCache cache;
  Buffer<Word> totals[] = {{device, Words{0}}, {device, Words{0}}};
  Graph graphs[] = {Graph(device, cache), Graph(device, cache)};
  for (Word i = 0; i < 2; ++i) {
    graphs[i].launch("add", 1, Add{i + 1}, updates(graphs[i].data("total", totals[i])));
    graphs[i].fence();
  }
  graphs[0].replay();
  EXPECT_EQ(totals[0].to_host(), Words{2});
  EXPECT_EQ(totals[1].to_host(), Words{2});
  EXPECT_EQ(graphs[0].statistics().instantiations, 1);
  EXPECT_EQ(graphs[1].statistics().instantiations, 0);
}

TEST_F(CudaGraphs, FinaliseOnTheCallersStreamWithoutBlocking) {
  const Device device = on_stream();
  std::atomic<bool> finalized = false;
  bool ran_after_that = false;
  auto alive = std::make_shared<int>();
  {
    Graph graph(device);
    graph.host_task("waits for the caller", {}, [&, alive] {
      for (int tries = 0; tries < 500 && !finalized; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
      ran_after_that = finalized;
    });
    graph.finalize();
  }
  finalized = true;
  device.synchronize();
  EXPECT_TRUE(ran_after_that);
  EXPECT_EQ(alive.use_count(), 1);
}

__global__ void triple(Word* value) { *value *= 3; }

TEST_F(CudaGraphs, RecordIntoTheCallersGraph) {
  const Device device = on_stream();
  Words total{0};
  cudaGraph_t target = nullptr;
  ASSERT_EQ(cudaGraphCreate(&target, 0), cudaSuccess);
  Graph graph(device, target);
  const auto data = graph.data("total", total);
  graph.launch("add", 1, Add{1}, updates(data));
  graph.task("own kernel", {updates(data)},
             [&] { triple<<<1, 1, 0, device.stream()>>>(data.write().data()); });
  EXPECT_TRUE(fails_with([&] { graph.fence(); }, {"the caller's graph"}));
  graph.finalize();
  device.synchronize();
  EXPECT_EQ(total[0], 0U);

  cudaGraphExec_t exec = nullptr;
  ASSERT_EQ(cudaGraphInstantiate(&exec, target, 0), cudaSuccess);
  for (int run = 0; run < 2; ++run) ASSERT_EQ(cudaGraphLaunch(exec, stream_), cudaSuccess);
  device.synchronize();
  EXPECT_EQ(total[0], 12U);
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(target);
}

TEST_F(CudaGraphs, RefuseWhatAGraphCannotHold) {
  const Device device = on_stream();
  Buffer<Word> buffer(device, 1);
  Graph graph(device);
  graph.task("copies a local", {}, [&] { copy(device, Words{1}, buffer); });
  EXPECT_TRUE(fails_with([&] { graph.fence(); }, {"'copies a local'", "ordinary host memory"}));
  graph.task("waits", {}, [&] { cudaStreamSynchronize(device.stream()); });
  EXPECT_TRUE(fails_with([&] { graph.fence(); }, {"'waits'", "a graph cannot hold"}));
  const auto huge = graph.temporary<Word>("huge", std::size_t{1} << 50);
  graph.launch("set", 1, SetTo{1}, writes(huge));
  EXPECT_THROW(graph.fence(), OutOfMemory);

  const auto data = graph.data("buffer", buffer);
  graph.launch("set", 1, SetTo{5}, writes(data));
  EXPECT_EQ(graph.wait(data), Words{5});
}

TEST_F(CudaGraphs, GiveTheirTemporariesBack) {
  const Device device = on_stream();
  for (int round = 0; round < 10; ++round) {
    Graph graph(device);
    const auto work = graph.temporary<Word>("work", 1 << 24);
    graph.launch("set", 1, SetTo{1}, writes(work));
    if (round % 2 == 0) {
      graph.task("fails", {reads(work)}, [] { throw Error("no luck"); });
      EXPECT_THROW(graph.finalize(), Error);
    } else {
      graph.finalize();
    }
  }
  device.synchronize();
  int gpu = 0;
  std::uint64_t used = 1;
  ASSERT_EQ(cudaGetDevice(&gpu), cudaSuccess);
  ASSERT_EQ(cudaDeviceGraphMemTrim(gpu), cudaSuccess);
  ASSERT_EQ(cudaDeviceGetGraphMemAttribute(gpu, cudaGraphMemAttrUsedMemCurrent, &used),
            cudaSuccess);
  EXPECT_EQ(used, 0U);
}

struct RaiseInGraph {
  ErrorSink errors;
  VTKM_LITE_HD void operator()(Id) const { errors.raise("outgrown"); }
};

TEST_F(CudaGraphs, NameTheirTasksInAKernelsError) {
  for (const bool checked : {false, true}) {
    const Device device = on_stream();
    device.set_checked(checked);
    Words total{0};
    Graph graph(device);
    const auto data = graph.data("total", total);
    graph.launch("innocent", 1, Add{1}, updates(data));
    graph.launch("guilty", 1, RaiseInGraph{device.errors()});
    EXPECT_TRUE(fails_with([&] { return graph.wait(data); },
                           {"outgrown", checked ? "in launch 'guilty'" : "    'guilty'"}));
  }
}

}  // namespace
}  // namespace vtkm_lite::test
