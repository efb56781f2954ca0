// The CUDA back end: memory, copies and kernel launches on one stream.

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <new>
#include <set>
#include <string_view>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_calls.hpp"
#include "virtuals/detail/cuda/cuda_context.hpp"
#include "virtuals/detail/cuda/cuda_host_parts.hpp"
#include "virtuals/detail/cuda/cuda_transfer.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// On a GPU with a watchdog, a launch gives each multiprocessor at most this many indices. At
/// 50,000 operations an index and two double operations a cycle, they take about half a second.
constexpr Id kIndicesPerMultiprocessor = 1 << 15;
constexpr std::chrono::milliseconds kDefaultSlice{100};

int attribute(cudaDeviceAttr name, int gpu) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, gpu), "query the GPU");
  return value;
}

bool has_watchdog(int gpu) {
  // Cached, because the driver is slow to answer and callers often make a new device for each call.
  static std::mutex mutex;
  static auto* const known = new std::map<int, bool>;
  const std::lock_guard lock(mutex);
  if (!known->contains(gpu)) (*known)[gpu] = attribute(cudaDevAttrKernelExecTimeout, gpu) != 0;
  return known->at(gpu);
}

SlicePolicy slice_policy_of(int gpu) {
  const int multiprocessors = attribute(cudaDevAttrMultiProcessorCount, gpu);
  const char* const setting = std::getenv("VTKM_LITE_SLICE_MICROSECONDS");
  if (setting == nullptr || *setting == '\0') {
    return {multiprocessors, has_watchdog(gpu), kDefaultSlice};
  }
  unsigned microseconds = 0;
  const char* const end = setting + std::strlen(setting);
  if (const auto parsed = std::from_chars(setting, end, microseconds);
      parsed.ec != std::errc{} || parsed.ptr != end) {
    throw GpuUnusable(std::string("VTKM_LITE_SLICE_MICROSECONDS must be a whole number, not '") +
                      setting + "'");
  }
  return {multiprocessors, microseconds != 0,
          microseconds != 0 ? std::chrono::microseconds(microseconds) : kDefaultSlice};
}

/// What all devices share. It is never destroyed: freeing pinned memory would synchronise, and a
/// static buffer may outlive any other static.
class Resources {
 public:
  static Resources& get() {
    static auto* const resources = new Resources;
    return *resources;
  }

  /// A pool that keeps what is freed into it. Null where the driver has no pools, as under TCC and
  /// on virtual GPUs, or where the user declines them.
  cudaMemPool_t pool(int gpu) {
    const char* const setting = std::getenv("VTKM_LITE_MEMORY_POOL");
    if (setting != nullptr && std::string_view(setting) == "0") return nullptr;
    const std::lock_guard lock(mutex_);
    if (const auto known = pools_.find(gpu); known != pools_.end()) return known->second;
    cudaMemPool_t pool = nullptr;
    if (attribute(cudaDevAttrMemoryPoolsSupported, gpu) != 0) {
      cudaMemPoolProps properties{};
      properties.allocType = cudaMemAllocationTypePinned;
      properties.location.type = cudaMemLocationTypeDevice;
      properties.location.id = gpu;
      check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
      std::uint64_t keep = UINT64_MAX;
      check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "set up a pool");
    }
    return pools_[gpu] = pool;
  }

  /// States are reused oldest first and never soon, so that a kernel which outlives its device
  /// does not raise its error on the next one.
  ErrorState* take_error_state(const Gpu& gpu) {
    const std::lock_guard lock(mutex_);
    if (spare_states_.size() < kBatch / 2) {
      void* memory = nullptr;
      check(cudaHostAlloc(&memory, kBatch * sizeof(ErrorState),
                          cudaHostAllocMapped | cudaHostAllocPortable),
            "allocate pinned memory");
      if (batches_.empty()) std::atexit([] { get().free_unused_states(); });
      batches_.emplace_back(gpu, memory);
      for (std::size_t i = 0; i < kBatch; ++i) {
        spare_states_.push_front(static_cast<ErrorState*>(memory) + i);
      }
    }
    void* state = spare_states_.front();
    spare_states_.pop_front();
    return ::new (state) ErrorState;
  }

  void give_back(ErrorState* state) {
    const std::lock_guard lock(mutex_);
    spare_states_.push_back(state);
  }

 private:
  static constexpr std::size_t kBatch = 128;

  /// Runs at exit, so that a leak checker shows only real leaks.
  void free_unused_states() {
    const std::lock_guard lock(mutex_);
    if (spare_states_.size() < batches_.size() * kBatch) return;
    spare_states_.clear();
    for (const auto& [gpu, batch] : std::exchange(batches_, {})) {
      const OnGpu on(gpu);
      cudaFreeHost(batch);
    }
  }

  std::mutex mutex_;
  std::vector<std::pair<Gpu, void*>> batches_;
  std::map<int, cudaMemPool_t> pools_;
  std::deque<ErrorState*> spare_states_;
};

class CudaBackend final : public Backend {
 public:
  using Backend::run;

  explicit CudaBackend(cudaStream_t stream) : stream_(stream), gpu_(Gpu::of(stream)) {
    require_kernels(gpu_);
    const OnGpu on(gpu_);
    const OutsideCapture outside;
    slices_ = slice_policy_of(gpu_.number);
    pool_ = Resources::get().pool(gpu_.number);
    errors_ = Resources::get().take_error_state(gpu_);
  }

  ~CudaBackend() override { Resources::get().give_back(errors_); }

  [[nodiscard]] DeviceKind kind() const override { return DeviceKind::cuda; }
  [[nodiscard]] const Gpu* gpu() const override { return &gpu_; }
  [[nodiscard]] SlicePolicy slice_policy() const override { return slices_; }
  ErrorState& error_state() override { return *errors_; }

  [[nodiscard]] CudaStream stream() const override {
    const StreamTask* task = StreamTask::current();
    return task != nullptr && task->capture().stream != nullptr ? task->capture().stream : stream_;
  }

  [[nodiscard]] std::string description() const override {
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, gpu_.number), "query the GPU");
    return "cuda, " + std::string(gpu.name) + ", sm_" + std::to_string(gpu.major * 10 + gpu.minor) +
           ", " + std::to_string(gpu.totalGlobalMem >> 20) + " MiB";
  }

  [[nodiscard]] bool can_access(const void* pointer) const override {
    const OnGpu on(gpu_);
    return cuda_can_access(pointer);
  }

  void* allocate(std::size_t bytes) override {
    const OnGpu on(gpu_);
    void* memory = nullptr;
    cudaError_t status = cudaSuccess;
    if (pool_ == nullptr) {
      const OutsideCapture outside;
      status = cudaMalloc(&memory, bytes);
    } else {
      status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream());
    }
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check_work(status);
    if (pool_ != nullptr && capturing()) {
      const std::lock_guard lock(graph_memory_mutex_);
      made_by_graph_.insert(memory);
      GraphAllocations::add(memory, bytes);
    }
    return memory;
  }

  void deallocate(void* memory) noexcept override {
    const OnGpu on(gpu_);
    if (keep_for_graph(memory)) return;
    if (pool_ == nullptr) return free_now(gpu_, memory);
    // Only a failed kernel, which is reported anyway, or the end of the process fails a free.
    if (cudaFreeAsync(memory, stream()) != cudaSuccess) cudaGetLastError();
  }

  void read_now(const void* from, void* to, std::size_t bytes) override {
    const OnGpu on(gpu_);
    check_work(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
    check_work(cudaStreamSynchronize(stream_));
  }

  void copy(const void* from, void* to, std::size_t bytes) override {
    const OnGpu on(gpu_);
    require_declared(from);
    require_declared(to);
    if (!is_large_transfer(from, to, bytes) || is_recording()) {
      return check_work(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
    }
    wait();  // As the driver's own copy of ordinary memory would.
    transfer(gpu_, {{from, to, bytes}});
  }

  void copy_beside(const std::vector<Copy>& copies) override { transfer(gpu_, copies); }

  void read_ahead(const Copy& read, const std::function<void()>& queue_more) override {
    const OnGpu on(gpu_);
    {
      const std::lock_guard lock(side_stream_mutex_);
      if (!side_stream_) side_stream_ = new_stream();
    }
    const auto ready = new_event();
    check_work(cudaEventRecord(ready.get(), stream_));
    queue_more();
    // In the device's own stream, the copy would hold up the later kernels by about 5 us.
    const std::shared_ptr<void> staging = take_staging(read.bytes);
    check_work(cudaStreamWaitEvent(side_stream_.get(), ready.get()));
    check_work(cudaMemcpyAsync(staging.get(), read.from, read.bytes, cudaMemcpyDefault,
                               side_stream_.get()));
    check_work(cudaStreamSynchronize(side_stream_.get()));
    std::memcpy(read.to, staging.get(), read.bytes);
  }

  void fill(void* to, std::size_t bytes, std::uint8_t value) override {
    const OnGpu on(gpu_);
    require_declared(to);
    if (cuda_can_access(to) || capturing()) {
      check_work(cudaMemsetAsync(to, value, bytes, stream()));
    } else {
      wait();
      std::memset(to, value, bytes);
    }
  }

  void run(const Label& label, const KernelCall& call) override {
    const OnGpu on(gpu_);
    Id part = call.count;
    if (slices_.watchdog && call.divisible) {
      part = kIndicesPerMultiprocessor * slices_.multiprocessors;
    }
    Id first = 0;
    do {
      const Id end = first + (std::min)(part, call.count - first);
      start(label, call, first, end);
      first = end;
    } while (first < call.count);
    submitted(label, call.kernel.lambda);
  }

  [[nodiscard]] bool capturing() const override {
    const OnGpu on(gpu_);
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream(), &status) == cudaSuccess &&
           status != cudaStreamCaptureStatusNone;
  }

 private:
  void start(const Label& label, const KernelCall& call, Id first, Id end) {
    KernelHeader header{call.kernel.fingerprint, call.kernel.signature, errors_, first, end};
    void* arguments[] = {&header, const_cast<void*>(call.functor)};
    const auto block = static_cast<unsigned>(call.block_size);
    const unsigned blocks =
        (std::max)(1U, (static_cast<unsigned>(end - first) + block - 1) / block);
    const cudaError_t status =
        cudaLaunchKernel(call.kernel.function, dim3(blocks), dim3(block), arguments, 0, stream());
    if (status == cudaSuccess) return;
    const std::string error = take_error(status);
    // A crash of an earlier kernel fails every later call, this launch among them.
    if (!capturing()) wait();
    throw Error("CUDA cannot start launch " + describe(label) + ": " + error);
  }

  static void free_now(const Gpu& gpu, void* memory) noexcept {
    const OnGpu on(gpu);
    const OutsideCapture outside;
    if (cudaFree(memory) != cudaSuccess) cudaGetLastError();
  }

  /// Defers a free during capture, and returns whether it did. A graph can free only what it has
  /// allocated itself, and its earlier nodes may use other memory at every launch. Such memory
  /// lives as long as our graph or, in a capture of the caller's, as long as this device.
  bool keep_for_graph(void* memory) {
    const std::lock_guard lock(graph_memory_mutex_);
    if (made_by_graph_.erase(memory) > 0 || !capturing()) return false;
    std::shared_ptr<void> kept(memory, [gpu = gpu_](void* freed) { free_now(gpu, freed); });
    const StreamTask* task = StreamTask::current();
    if (task != nullptr && task->capture().parts != nullptr) {
      task->capture().parts->keep(std::move(kept));
    } else {
      kept_.push_back(std::move(kept));
    }
    return true;
  }

  /// A graph copies when it runs, by which time a task's local variables are gone.
  static void require_declared(const void* pointer) {
    if (StreamTask::current() != nullptr && is_ordinary(pointer)) {
      throw Error("a task cannot touch ordinary host memory: declare it with Graph::data");
    }
  }

  void check_work(cudaError_t status) {
    if (status != cudaSuccess) fail("CUDA error: " + take_error(status));
  }

  void wait() override {
    const OnGpu on(gpu_);
    if (capturing()) throw Error("cannot synchronise a stream while a graph is captured from it");
    check_work(cudaStreamSynchronize(stream_));
    HostParts::release_finished();
  }

  cudaStream_t stream_;
  Gpu gpu_;
  SlicePolicy slices_;
  cudaMemPool_t pool_ = nullptr;
  ErrorState* errors_ = nullptr;
  std::mutex side_stream_mutex_;
  OwnedStream side_stream_;

  std::mutex graph_memory_mutex_;
  std::set<void*> made_by_graph_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace

std::shared_ptr<Backend> make_cuda_backend(CudaStream stream) {
  return std::make_shared<CudaBackend>(stream);
}

}  // namespace vtkm_lite::virtuals_detail
