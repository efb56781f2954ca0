// Runs an epoch one step at a time, and checks that tasks touch only the data that they declare.

#include "virtuals/detail/graph/graph_run.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "virtuals/detail/backend.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

thread_local const Task* running_task = nullptr;

const Use* find_use(const Task& task, const DataState* data) {
  const auto use = std::find_if(task.uses.begin(), task.uses.end(),
                                [&](const Use& u) { return u.data.get() == data; });
  return use == task.uses.end() ? nullptr : &*use;
}

/// Catches a task that bypasses its declarations through a raw pointer. While this lives,
/// undeclared data is filled with NaN. Afterwards, all data that the task may not write is
/// restored.
class AccessChecker {
 public:
  AccessChecker(const Epoch& epoch, const Task& task) {
    for (DataState* data : epoch.data()) {
      const Use* use = find_use(task, data);
      const Place place = use != nullptr ? data->place_for(task.on_host) : Place::home;
      auto* memory = static_cast<std::byte*>(data->at(place));
      if (memory == nullptr || (use != nullptr && use->mode != AccessMode::read)) continue;
      const bool poisoned = use == nullptr && !data->constant;
      watched_.push_back({data, memory, {memory, memory + data->bytes}, poisoned});
    }
    for (const Watched& w : watched_) {
      if (w.poisoned) std::fill_n(w.memory, w.saved.size(), kPoison);
    }
  }
  AccessChecker(const AccessChecker&) = delete;
  AccessChecker& operator=(const AccessChecker&) = delete;

  ~AccessChecker() {
    for (const Watched& w : watched_) {
      if (w.poisoned || changed(w)) std::copy(w.saved.begin(), w.saved.end(), w.memory);
    }
  }

  /// Null if the task wrote only what it may.
  [[nodiscard]] const DataState* overwritten() const {
    const auto found = std::find_if(watched_.begin(), watched_.end(), changed);
    return found == watched_.end() ? nullptr : found->data;
  }

 private:
  static constexpr std::byte kPoison{0xFF};

  struct Watched {
    const DataState* data;
    std::byte* memory;
    std::vector<std::byte> saved;
    bool poisoned;
  };

  static bool changed(const Watched& w) {
    if (!w.poisoned) return std::memcmp(w.memory, w.saved.data(), w.saved.size()) != 0;
    return std::any_of(w.memory, w.memory + w.saved.size(),
                       [](std::byte b) { return b != kPoison; });
  }

  std::vector<Watched> watched_;
};

/// A topological order that runs later steps as early as it can, to expose a missing declaration.
std::vector<std::size_t> latest_first(const std::vector<Step>& steps) {
  std::vector<std::vector<std::size_t>> followers(steps.size());
  std::vector<std::size_t> waiting_for(steps.size());
  std::priority_queue<std::size_t> ready;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    waiting_for[i] = steps[i].after.size();
    for (const std::size_t earlier : steps[i].after) followers[earlier].push_back(i);
    if (waiting_for[i] == 0) ready.push(i);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t follower : followers[order.back()]) {
      if (--waiting_for[follower] == 0) ready.push(follower);
    }
  }
  return order;
}

/// One run of one epoch. It owns what the steps allocate, so a failure leaks nothing.
class StepwiseRun {
 public:
  StepwiseRun(const Device& device, const Epoch& epoch) : device_(device), epoch_(epoch) {}
  StepwiseRun(const StepwiseRun&) = delete;
  StepwiseRun& operator=(const StepwiseRun&) = delete;
  ~StepwiseRun() {
    for (const auto& [address, buffer] : allocated_) *address = nullptr;
  }

  void run(const Step& step) {
    if (step.kind == Step::Kind::task) return run_task(*step.task);
    void*& address = step.data->at(step.place);
    const std::size_t bytes = step.data->bytes;
    if (step.kind == Step::Kind::allocate) {
      address = allocated_.try_emplace(&address, device_, bytes).first->second.data();
    } else if (step.kind == Step::Kind::copy) {
      copy_bytes(device_, step.data->at(other(step.place)), bytes, address, bytes);
    } else {
      allocated_.erase(&address);
      address = nullptr;
    }
  }

 private:
  void run_task(const Task& task) {
    const bool on_cuda = device_.kind() == DeviceKind::cuda;
    if (on_cuda && task.on_host) device_.synchronize();
    std::optional<AccessChecker> checker;
    if (!on_cuda && (device_.kind() == DeviceKind::debug || device_.checked())) {
      checker.emplace(epoch_, task);
    }
    const BoundsCheckScope bounds(device_.kind() == DeviceKind::debug);
    run_body(task, {});
    if (const DataState* overwritten = checker ? checker->overwritten() : nullptr) {
      throw Error("task " + describe(task.label()) + " wrote to data '" + overwritten->name +
                  "' without declaring that");
    }
    if (on_cuda) Backend::of(device_).submitted(task.label());
  }

  const Device& device_;
  const Epoch& epoch_;
  std::map<void**, Buffer<std::byte>> allocated_;
};

class StepwiseRunner final : public EpochRunner {
 public:
  explicit StepwiseRunner(Device device) : device_(std::move(device)) {}

  void run(const std::shared_ptr<const Epoch>& epoch, GraphStatistics& statistics) override {
    const std::vector<Step>& steps = epoch->steps();
    StepwiseRun run(device_, *epoch);
    if (device_.kind() == DeviceKind::debug) {
      for (const std::size_t step : latest_first(steps)) run.run(steps[step]);
    } else {
      for (const Step& step : steps) run.run(step);
    }
    statistics.nodes = static_cast<std::int64_t>(steps.size());
    statistics.edges = static_cast<std::int64_t>(epoch->edge_count());
  }

 private:
  Device device_;
};

}  // namespace

void* declared_address(const DataState* data, bool writing) {
  if (data == nullptr) throw Error("this GraphData names nothing");
  if (running_task == nullptr) throw Error("data '" + data->name + "' is touched outside a task");
  const Use* use = find_use(*running_task, data);
  if (use == nullptr) throw Error("it touches data '" + data->name + "' without declaring that");
  if (writing && use->mode == AccessMode::read) {
    throw Error("it writes data '" + data->name + "', which it declared only to read");
  }
  if (!writing && use->mode == AccessMode::write) {
    throw Error("it reads data '" + data->name + "', which it declared only to write");
  }
  return data->at(data->place_for(running_task->on_host));
}

void run_body(const Task& task, const Capture& capture) {
  struct Running {
    explicit Running(const Task& started) { running_task = &started; }
    ~Running() { running_task = nullptr; }
  };
  const Running running(task);
  std::optional<StreamTask> stream_task;
  if (!task.on_host) stream_task.emplace(capture);
  try {
    task.body();
  } catch (const std::exception& error) {
    throw Error("task " + describe(task.label()) + " failed: " + error.what());
  } catch (...) {
    throw Error("task " + describe(task.label()) + " failed");
  }
}

bool inside_task() { return running_task != nullptr; }

std::unique_ptr<EpochRunner> make_stepwise_runner(const Device& device) {
  return std::make_unique<StepwiseRunner>(device);
}

}  // namespace vtkm_lite::virtuals_detail
