// Records an epoch into a CUDA graph by stream capture, so that any stream work can be a task.

#include <algorithm>
#include <atomic>
#include <list>
#include <utility>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"
#include "virtuals/detail/cuda/cuda_host_parts.hpp"
#include "virtuals/detail/graph/graph_run.hpp"
#include "virtuals/detail/layout/fingerprint.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// Remembers the GPU, because a cache may outlive its graphs and be destroyed on any thread.
struct ExecDestroyer {
  Gpu gpu;

  void operator()(cudaGraphExec_t exec) const {
    const OnGpu on(gpu);
    if (cudaGraphExecDestroy(exec) != cudaSuccess) cudaGetLastError();
  }
};

using OwnedExec = std::unique_ptr<CUgraphExec_st, ExecDestroyer>;
using Nodes = std::vector<cudaGraphNode_t>;

// CUDA 13 gave each of these three calls one more argument.
#if CUDART_VERSION >= 13000
#define VTKM_LITE_NO_EDGE_DATA nullptr,
#else
#define VTKM_LITE_NO_EDGE_DATA
#endif

void capture_after(cudaStream_t stream, Nodes& nodes) {
  check(
      cudaStreamUpdateCaptureDependencies(stream, nodes.data(), VTKM_LITE_NO_EDGE_DATA nodes.size(),
                                          cudaStreamSetCaptureDependencies),
      "order a task");
}

/// The nodes that the stream's next work would follow.
Nodes last_captured(cudaStream_t stream, const Step& step) {
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* nodes = nullptr;
  std::size_t count = 0;
  if (cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes,
                               VTKM_LITE_NO_EDGE_DATA & count) != cudaSuccess ||
      status != cudaStreamCaptureStatusActive) {
    cudaGetLastError();
    throw Error((step.task != nullptr ? "task " + describe(step.task->label()) : "a copy") +
                " made a CUDA call that a graph cannot hold, such as a synchronisation");
  }
  return {nodes, nodes + count};
}

void count_parts(cudaGraph_t graph, GraphStatistics& statistics) {
  std::size_t nodes = 0;
  std::size_t edges = 0;
  check(cudaGraphGetNodes(graph, nullptr, &nodes), "count nodes");
  check(cudaGraphGetEdges(graph, nullptr, nullptr, VTKM_LITE_NO_EDGE_DATA & edges), "count edges");
  statistics.nodes = static_cast<std::int64_t>(nodes);
  statistics.edges = static_cast<std::int64_t>(edges);
}

struct Recording {
  std::shared_ptr<const Epoch> epoch;
  Owned<CUgraph_st, cudaGraphDestroy> graph;  ///< Null for the caller's graph.
  HostParts host;
  std::uint64_t shape = 0;
  std::uint64_t id = 0;
};

struct Executable {
  std::uint64_t shape;
  std::uint64_t holds;  ///< The id of the recording that it was last given.
  OwnedExec exec;
};

/// The most recently used come first.
using Executables = std::list<Executable>;

class CudaRunner final : public EpochRunner {
 public:
  CudaRunner(Device device, GraphCache cache, CudaGraph target)
      : device_(std::move(device)), cache_(std::move(cache)), target_(target) {}

  ~CudaRunner() override {
    const OnGpu on(gpu());
    // Without a stream of their own, callers have nothing to wait on before their data goes.
    if (device_.stream() == nullptr && last_.graph != nullptr &&
        cudaStreamSynchronize(nullptr) != cudaSuccess) {
      cudaGetLastError();
    }
    retire();
    capture_.reset();
  }

  void run(const std::shared_ptr<const Epoch>& epoch, GraphStatistics& statistics) override {
    Backend& backend = Backend::of(device_);
    const OnGpu on(gpu());
    if (epoch != last_.epoch) {
      retire();
      last_ = record(epoch, statistics);
    }
    if (target_ != nullptr) return;
    {
      CacheState& cache = CacheState::of(cache_);
      const std::lock_guard lock(cache.mutex);
      if (cache.executables == nullptr) cache.executables = std::make_shared<Executables>();
      auto& executables = *static_cast<Executables*>(cache.executables.get());
      const cudaError_t status =
          cudaGraphLaunch(executable(executables, statistics), device_.stream());
      // The crash of an earlier kernel fails this call too, and is reported under its own name.
      if (status != cudaSuccess && status != cudaErrorMemoryAllocation) {
        backend.fail("CUDA cannot launch a graph: " + take_error(status));
      }
      check_memory(status, "give a graph its temporary data");
    }
    for (const auto& task : epoch->tasks()) backend.submitted(task->label());
  }

 private:
  static constexpr std::size_t kMostExecutables = 64;

  [[nodiscard]] const Gpu& gpu() const { return *Backend::of(device_).gpu(); }

  void retire() {
    std::exchange(last_, {}).host.retire(device_.stream());
    HostParts::release_finished();
  }

  Recording record(const std::shared_ptr<const Epoch>& epoch, GraphStatistics& statistics) {
    static std::atomic<std::uint64_t> next_id = 1;
    Recording recording{epoch, nullptr, {}, 0, next_id++};
    if (capture_ == nullptr) capture_ = new_stream();
    constexpr cudaStreamCaptureMode kMode = cudaStreamCaptureModeThreadLocal;
    check(target_ != nullptr
              ? cudaStreamBeginCaptureToGraph(capture_.get(), target_, nullptr, nullptr, 0, kMode)
              : cudaStreamBeginCapture(capture_.get(), kMode),
          "start to record a graph");
    cudaGraph_t graph = nullptr;
    const auto end_capture = [&] {
      const cudaError_t status = cudaStreamEndCapture(capture_.get(), &graph);
      if (target_ == nullptr) recording.graph.reset(graph);
      return status;
    };
    try {
      record_steps(recording);
    } catch (...) {
      free_temporaries(recording);
      end_capture();
      cudaGetLastError();
      std::move(recording.host).retire(device_.stream());
      throw;
    }
    check(end_capture(), "finish recording a graph");
    count_parts(graph, statistics);
    recording.shape = mix(mix(epoch->shape(), static_cast<std::uint64_t>(statistics.nodes)),
                          static_cast<std::uint64_t>(gpu().number));
    return recording;
  }

  void record_steps(Recording& recording) {
    const std::vector<Step>& steps = recording.epoch->steps();
    auto next_task = recording.epoch->tasks().begin();
    std::vector<Nodes> ends;
    GraphAllocations allocations;
    for (const Step& step : steps) {
      // cudaGraphExecUpdate matches edges by their order, so this must not be a set sorted by
      // address.
      Nodes after;
      for (const std::size_t earlier : step.after) {
        for (cudaGraphNode_t node : ends[earlier]) {
          if (std::find(after.begin(), after.end(), node) == after.end()) after.push_back(node);
        }
      }
      capture_after(capture_.get(), after);
      if (step.kind == Step::Kind::task) {
        record_task(*next_task++, recording.host);
      } else {
        record_memory_step(step, recording.host);
      }
      ends.push_back(last_captured(capture_.get(), step));
    }
  }

  /// Frees the temporaries that a failed recording still holds.
  void free_temporaries(Recording& recording) {
    const StreamTask in_graph({capture_.get(), &recording.host});
    for (const Step& step : recording.epoch->steps()) {
      if (step.kind != Step::Kind::allocate || step.data->at(step.place) == nullptr) continue;
      Backend::of(device_).deallocate(std::exchange(step.data->at(step.place), nullptr));
    }
  }

  void record_task(const std::shared_ptr<const Task>& task, HostParts& host) {
    if (!task->on_host) return run_body(*task, {capture_.get(), &host});
    // The function owns the task, and through it the host mirrors of its data.
    host.call(capture_.get(), [task, errors = device_.errors()] {
      try {
        run_body(*task, {});
      } catch (const std::exception& error) {
        errors.raise(error.what());
      }
    });
  }

  void record_memory_step(const Step& step, HostParts& host) {
    void*& address = step.data->at(step.place);
    const std::size_t bytes = step.data->bytes;
    if (step.kind == Step::Kind::copy) {
      return host.copy(capture_.get(), step.data->at(other(step.place)), address, bytes);
    }
    // With a memory pool these become nodes. Without one, the memory lives as long as the graph.
    const StreamTask in_graph({capture_.get(), &host});
    Backend& backend = Backend::of(device_);
    if (step.kind == Step::Kind::free) return backend.deallocate(std::exchange(address, nullptr));
    address = backend.allocate(bytes);
    if (address == nullptr) {
      throw OutOfMemory("out of memory: CUDA cannot allocate data '" + step.data->name + "'");
    }
  }

  cudaGraphExec_t executable(Executables& cached, GraphStatistics& statistics) const {
    auto found = std::find_if(cached.begin(), cached.end(),
                              [&](const Executable& e) { return e.holds == last_.id; });
    if (found == cached.end()) {
      found = std::find_if(cached.begin(), cached.end(), [&](Executable& e) { return update(e); });
      if (found != cached.end()) ++statistics.updates;
    }
    if (found != cached.end()) {
      cached.splice(cached.begin(), cached, found);
    } else {
      cudaGraphExec_t exec = nullptr;
      check_memory(cudaGraphInstantiate(&exec, last_.graph.get(), 0), "instantiate a graph");
      cached.push_front({last_.shape, last_.id, OwnedExec(exec, {gpu()})});
      ++statistics.instantiations;
      if (cached.size() > kMostExecutables) cached.pop_back();
    }
    return cached.front().exec.get();
  }

  /// Tries to update a cached executable to the last recording. Equal shapes are only a hint: CUDA
  /// decides whether the two match.
  bool update(Executable& candidate) const {
    if (candidate.shape != last_.shape) return false;
    cudaGraphExecUpdateResultInfo info{};
    if (cudaGraphExecUpdate(candidate.exec.get(), last_.graph.get(), &info) != cudaSuccess) {
      cudaGetLastError();
      return false;
    }
    candidate.holds = last_.id;
    return true;
  }

  Device device_;
  GraphCache cache_;
  CudaGraph target_;
  OwnedStream capture_;
  Recording last_;
};

}  // namespace

std::unique_ptr<EpochRunner> make_cuda_runner(const Device& device, const GraphCache& cache,
                                              CudaGraph target) {
  return std::make_unique<CudaRunner>(device, cache, target);
}

}  // namespace vtkm_lite::virtuals_detail
