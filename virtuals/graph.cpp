// Collects a graph's data and tasks, and hands each epoch to a runner.

#include "virtuals/graph.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <utility>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/graph/graph_run.hpp"
#include "virtuals/detail/host/platform.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

class GraphState {
 public:
  GraphState(const Device& on, const GraphCache& cache, CudaGraph target)
      : device(on), into_target_(target != nullptr) {
    // Checked mode waits for each launch, which a CUDA graph cannot do.
    const bool as_graph = on.kind() == DeviceKind::cuda && (into_target_ || !on.checked());
    runner_ = as_graph ? make_cuda_runner(on, cache, target) : make_stepwise_runner(on);
  }

  [[nodiscard]] std::unique_lock<std::mutex> lock() {
    if (inside_task()) throw Error("the body of a task cannot use a graph");
    return std::unique_lock(mutex_);
  }

  [[nodiscard]] std::unique_lock<std::mutex> lock_to(const char* action) {
    auto held = lock();
    if (finalized_) throw Error(std::string("cannot ") + action + ": the graph is finalised");
    return held;
  }

  [[nodiscard]] std::shared_ptr<DataState> new_data(const std::string& name,
                                                    std::size_t bytes) const {
    auto data = std::make_shared<DataState>();
    data->name = name;
    data->graph = id_;
    data->bytes = bytes;
    // The debug device keeps host tasks' memory apart, as a GPU does.
    data->host_reaches_home = bytes == 0 || device.kind() == DeviceKind::cpu;
    return data;
  }

  void add(const Label& label, bool on_host, const std::vector<Access>& accesses,
           std::function<void()> body) {
    Task task{label.name, label.file, label.line, on_host, {}, std::move(body)};
    for (const Access& access : accesses) declare(task, access);
    for (const Use& use : task.uses) {
      if (on_host) provide_host_mirror(*use.data);
    }
    for (const Use& use : task.uses) {
      if (use.mode != AccessMode::read) use.data->written_in_epoch = epoch_;
    }
    pending_.push_back(std::make_shared<const Task>(std::move(task)));
  }

  void require_own(const DataState* data, const std::string& user) const {
    if (data == nullptr) throw Error(user + " uses a GraphData that names nothing");
    if (data->graph != id_) throw Error(user + " uses data '" + data->name + "' of another graph");
  }

  void require_own_launches(const char* action) const {
    if (!into_target_) return;
    throw Error(std::string("cannot ") + action + " while recording into the caller's graph");
  }

  void fence() {
    if (pending_.empty()) return;
    ++epoch_;
    last_ = nullptr;
    auto epoch = std::make_shared<const Epoch>(std::exchange(pending_, {}));
    run(epoch);
    last_ = std::move(epoch);
  }

  void replay() {
    if (!pending_.empty()) throw Error("cannot replay: tasks have been added since the last fence");
    if (last_ == nullptr)
      throw Error("cannot replay: no epoch has been submitted, or the last one failed");
    run(last_);
  }

  void finalize() {
    finalized_ = true;
    fence();
    if (!into_target_ && device.stream() == nullptr) device.synchronize();
  }

  [[nodiscard]] std::string dot() const {
    return pending_.empty() && last_ != nullptr ? last_->dot() : Epoch(pending_).dot();
  }

  const Device device;
  GraphStatistics statistics;

 private:
  void declare(Task& task, const Access& access) const {
    const std::shared_ptr<DataState>& data = DataAccess::data(access);
    const AccessMode mode = DataAccess::mode(access);
    if (data == nullptr || data->graph != id_)
      require_own(data.get(), "task " + describe(task.label()));
    if (mode != AccessMode::write && data->temporary && data->written_in_epoch != epoch_) {
      throw Error("task " + describe(task.label()) + " reads temporary data '" + data->name +
                  "', which nothing has written since the last fence");
    }
    const auto same = std::find_if(task.uses.begin(), task.uses.end(),
                                   [&](const Use& use) { return use.data == data; });
    if (same == task.uses.end()) {
      task.uses.push_back({data, mode});
    } else if (same->mode != mode) {
      same->mode = AccessMode::update;
    }
  }

  static void provide_host_mirror(DataState& data) {
    if (data.host_reaches_home || data.host_mirror != nullptr) return;
    data.host_mirror.reset(allocate_host(data.bytes));
    if (data.host_mirror == nullptr) {
      throw OutOfMemory("out of memory: no room on the host for data '" + data.name + "'");
    }
    data.at(Place::mirror) = data.host_mirror.get();
  }

  void run(const std::shared_ptr<const Epoch>& epoch) {
    runner_->run(epoch, statistics);
    ++statistics.epochs;
  }

  static inline std::atomic<std::uint64_t> next_id_ = 1;

  const std::uint64_t id_ = next_id_++;
  const bool into_target_;
  std::mutex mutex_;
  std::int64_t epoch_ = 0;
  bool finalized_ = false;
  std::vector<std::shared_ptr<const Task>> pending_;
  std::shared_ptr<const Epoch> last_;
  std::unique_ptr<EpochRunner> runner_;
};

}  // namespace virtuals_detail

GraphCache::GraphCache() : state_(std::make_shared<virtuals_detail::CacheState>()) {}

Graph::Graph(const Device& device, const GraphCache& cache)
    : state_(std::make_shared<virtuals_detail::GraphState>(device, cache, nullptr)) {}

Graph::Graph(const Device& device, CudaGraph target) {
  if (device.kind() != DeviceKind::cuda || target == nullptr) {
    throw Error("recording into the caller's graph needs a CUDA device and a CUDA graph");
  }
  state_ = std::make_shared<virtuals_detail::GraphState>(device, GraphCache(), target);
}

virtuals_detail::GraphState& Graph::state() const {
  if (state_ == nullptr) throw Error("this Graph has been moved from");
  return *state_;
}

std::shared_ptr<virtuals_detail::DataState> Graph::make_data(const std::string& name,
                                                             const void* home, std::size_t bytes,
                                                             bool constant) {
  const auto lock = state().lock_to("add data");
  auto data = state_->new_data(name, bytes);
  data->constant = constant;
  if (bytes == 0) return data;
  data->at(virtuals_detail::Place::home) = const_cast<void*>(home);
  data->device_reaches_home = device().can_access(home);
  if (device().kind() == DeviceKind::cuda) data->host_reaches_home = host_can_access(home);
  if (!data->device_reaches_home && !host_can_access(home)) {
    throw Error("data '" + name + "' is in memory that neither the host nor this device can reach");
  }
  return data;
}

std::shared_ptr<virtuals_detail::DataState> Graph::make_temporary(const std::string& name,
                                                                  std::size_t size,
                                                                  std::size_t element_size) {
  const auto lock = state().lock_to("add data");
  if (size > static_cast<std::size_t>(PTRDIFF_MAX) / element_size) {
    throw OutOfMemory("out of memory: no room for temporary data '" + name + "'");
  }
  auto data = state_->new_data(name, size * element_size);
  data->temporary = true;
  return data;
}

void Graph::task(const Label& label, const std::vector<Access>& accesses,
                 std::function<void()> body) {
  const auto lock = state().lock_to("add a task");
  state_->add(label, false, accesses, std::move(body));
}

void Graph::host_task(const Label& label, const std::vector<Access>& accesses,
                      std::function<void()> body) {
  const auto lock = state().lock_to("add a task");
  state_->add(label, true, accesses, std::move(body));
}

CudaStream Graph::fence() {
  const auto lock = state().lock_to("fence");
  state_->require_own_launches("fence");
  state_->fence();
  return device().stream();
}

CudaStream Graph::replay() {
  const auto lock = state().lock_to("replay");
  state_->require_own_launches("replay");
  state_->replay();
  return device().stream();
}

void Graph::wait_for(const Access& access, void* values) {
  const auto lock = state().lock_to("wait");
  state_->require_own_launches("wait");
  const virtuals_detail::DataState* data = virtuals_detail::DataAccess::data(access).get();
  state_->require_own(data, "a wait");
  const void* result = data->at(virtuals_detail::Place::home);
  // A temporary is gone when its epoch ends, so a last task saves it.
  std::shared_ptr<std::vector<std::byte>> saved;
  if (data->temporary) {
    saved = std::make_shared<std::vector<std::byte>>(data->bytes);
    result = saved->data();
    state_->add("wait", true, {access}, [saved, data] {
      const auto* elements =
          static_cast<const std::byte*>(virtuals_detail::declared_address(data, false));
      std::copy_n(elements, saved->size(), saved->data());
    });
  }
  state_->fence();
  device().synchronize();
  virtuals_detail::copy_bytes(device(), result, data->bytes, values, data->bytes);
  device().synchronize();
}

void Graph::finalize() {
  const auto lock = state().lock_to("finalise it again");
  state_->finalize();
}

const Device& Graph::device() const { return state().device; }

GraphStatistics Graph::statistics() const {
  const auto lock = state().lock();
  return state_->statistics;
}

std::string Graph::dot() const {
  const auto lock = state().lock();
  return state_->dot();
}

}  // namespace vtkm_lite
