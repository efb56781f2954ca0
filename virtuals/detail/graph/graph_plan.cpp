// Plans an epoch: inserts allocations and copies, and orders the steps by their reads and writes.

#include "virtuals/detail/graph/graph_plan.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

#include "virtuals/detail/layout/fingerprint.hpp"
#include "virtuals/error.hpp"

namespace vtkm_lite::virtuals_detail {
namespace {

/// The steps that have so far used one copy of one piece of data, its home or its mirror.
struct History {
  bool current = false;    ///< Whether this copy holds the latest values.
  bool allocated = false;  ///< Whether a step of this epoch has allocated it.
  std::optional<std::size_t> writer;
  std::vector<std::size_t> readers;  ///< Since the writer.
};

class Planner {
 public:
  Planner(std::vector<Step>& steps, std::vector<DataState*>& data) : steps_(steps), data_(data) {}

  void add(const Task& task) {
    for (const Use& use : task.uses)
      prepare(*use.data, use.data->place_for(task.on_host), use.mode);
    steps_.push_back({Step::Kind::task, &task, nullptr, Place::home, {}});
    for (const Use& use : task.uses) {
      const Place place = use.data->place_for(task.on_host);
      if (use.mode == AccessMode::read) {
        read(*use.data, place);
      } else {
        write(*use.data, place);
        history(*use.data, other(place)).current = false;
      }
    }
  }

  void finish() {
    for (DataState* data : data_) {
      if (!data->temporary && !history(*data, Place::home).current) copy(*data, Place::home);
      for (const Place place : {Place::home, Place::mirror}) {
        if (!history(*data, place).allocated) continue;
        steps_.push_back({Step::Kind::free, nullptr, data, place, {}});
        write(*data, place);
      }
    }
    for (Step& step : steps_) {
      std::sort(step.after.begin(), step.after.end());
      step.after.erase(std::unique(step.after.begin(), step.after.end()), step.after.end());
    }
  }

 private:
  History& history(DataState& data, Place place) {
    const auto [entry, added] = histories_.try_emplace(&data);
    if (added) {
      data_.push_back(&data);
      entry->second[0].current = !data.temporary;
    }
    return entry->second[static_cast<std::size_t>(place)];
  }

  void prepare(DataState& data, Place place, AccessMode mode) {
    if (data.bytes == 0) return;
    const bool made_by_a_step = place == Place::home ? data.temporary : !data.device_reaches_home;
    if (made_by_a_step && !history(data, place).allocated) allocate(data, place);
    if (mode != AccessMode::write && !history(data, place).current) copy(data, place);
  }

  void allocate(DataState& data, Place place) {
    steps_.push_back({Step::Kind::allocate, nullptr, &data, place, {}});
    History& past = history(data, place);
    past.allocated = true;
    past.writer = steps_.size() - 1;
  }

  void copy(DataState& data, Place to) {
    steps_.push_back({Step::Kind::copy, nullptr, &data, to, {}});
    read(data, other(to));
    write(data, to);
  }

  // These two make the newest step follow the steps that it conflicts with.

  void read(DataState& data, Place place) {
    History& past = history(data, place);
    if (past.writer) steps_.back().after.push_back(*past.writer);
    past.readers.push_back(steps_.size() - 1);
  }

  void write(DataState& data, Place place) {
    History& past = history(data, place);
    std::vector<std::size_t>& after = steps_.back().after;
    if (past.readers.empty() && past.writer) after.push_back(*past.writer);
    after.insert(after.end(), past.readers.begin(), past.readers.end());
    past.readers.clear();
    past.writer = steps_.size() - 1;
    past.current = true;
  }

  std::vector<Step>& steps_;
  std::vector<DataState*>& data_;
  std::unordered_map<const DataState*, std::array<History, 2>> histories_;
};

/// Dependencies are tracked by handle, so tasks on two handles for the same memory would race.
void require_distinct_memory(std::vector<DataState*> data) {
  const auto begin = [](const DataState* d) {
    return reinterpret_cast<std::uintptr_t>(d->at(Place::home));
  };
  std::erase_if(data, [](const DataState* d) { return d->temporary || d->bytes == 0; });
  std::sort(data.begin(), data.end(), [&](auto* a, auto* b) { return begin(a) < begin(b); });
  for (std::size_t i = 1; i < data.size(); ++i) {
    if (begin(data[i]) < begin(data[i - 1]) + data[i - 1]->bytes) {
      throw Error("data '" + data[i - 1]->name + "' and '" + data[i]->name +
                  "' share memory, so their tasks cannot be ordered");
    }
  }
}

std::string title_of(const Step& step) {
  if (step.kind == Step::Kind::task) return step.task->name;
  if (step.kind == Step::Kind::allocate) return "allocate " + step.data->name;
  if (step.kind == Step::Kind::free) return "free " + step.data->name;
  const bool to_device = (step.place == Place::home) == step.data->device_reaches_home;
  return "copy " + step.data->name + (to_device ? " to the device" : " to the host");
}

std::string dot_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    switch (c) {
      case '"': quoted += "\\\""; break;
      case '\\': quoted += "\\\\"; break;
      case '\n': quoted += "\\n"; break;
      case '&': quoted += "&amp;"; break;
      default: quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace

Epoch::Epoch(std::vector<std::shared_ptr<const Task>> tasks) : tasks_(std::move(tasks)) {
  Planner planner(steps_, data_);
  for (const auto& task : tasks_) planner.add(*task);
  planner.finish();
  require_distinct_memory(data_);
}

std::size_t Epoch::edge_count() const {
  std::size_t count = 0;
  for (const Step& step : steps_) count += step.after.size();
  return count;
}

std::uint64_t Epoch::shape() const {
  std::uint64_t hash = 0;
  for (const Step& step : steps_) {
    hash = mix(hash, static_cast<std::uint64_t>(step.kind) + 1);
    // Hashes the source line and not the name, which may change with every time step.
    if (step.task != nullptr) hash = mix(hash, static_cast<std::uint64_t>(step.task->line));
    for (const std::size_t earlier : step.after) hash = mix(hash, earlier);
  }
  return hash;
}

std::string Epoch::dot() const {
  std::string text = "digraph epoch {\n";
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    const char* shape =
        step.task == nullptr ? "plaintext" : (step.task->on_host ? "ellipse" : "box");
    const std::string node = std::to_string(i);
    text += "  " + node + " [label=" + dot_string(title_of(step)) + ", shape=" + shape + "];\n";
    for (const std::size_t earlier : step.after) {
      text += "  " + std::to_string(earlier) + " -> " + node + ";\n";
    }
  }
  return text + "}\n";
}

}  // namespace vtkm_lite::virtuals_detail
