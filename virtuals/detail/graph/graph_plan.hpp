#pragma once

// Turns an epoch's tasks into steps: the tasks themselves, and the allocations and copies that they
// need, each with the steps that it must follow. It is the same for every device.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "virtuals/detail/host/platform.hpp"
#include "virtuals/graph_data.hpp"
#include "virtuals/label.hpp"

namespace vtkm_lite::virtuals_detail {

/// The two copies of a piece of data. Its home is the caller's memory, or the device's for a
/// temporary. A mirror on the other side serves the tasks that cannot access the home.
enum class Place : std::uint8_t { home, mirror };

struct FreeHost {
  void operator()(void* memory) const { free_host(memory); }
};

struct DataState {
  std::string name;
  std::uint64_t graph = 0;
  std::size_t bytes = 0;
  bool constant = false;
  bool temporary = false;  ///< Its home is device memory that exists only within an epoch.
  bool device_reaches_home = true;
  bool host_reaches_home = true;
  std::int64_t written_in_epoch = -1;

  /// By `Place`. Device memory that steps allocate is here only between those steps.
  void* address[2] = {};
  std::unique_ptr<void, FreeHost> host_mirror;

  [[nodiscard]] void*& at(Place place) { return address[static_cast<int>(place)]; }
  [[nodiscard]] void* at(Place place) const { return address[static_cast<int>(place)]; }
  [[nodiscard]] Place place_for(bool host_task) const {
    return (host_task ? host_reaches_home : device_reaches_home) ? Place::home : Place::mirror;
  }
};

struct Use {
  std::shared_ptr<DataState> data;
  AccessMode mode;
};

struct Task {
  std::string name;
  const char* file;
  int line;
  bool on_host;
  std::vector<Use> uses;  ///< One for each piece of data.
  std::function<void()> body;

  [[nodiscard]] Label label() const { return {name.c_str(), file, line}; }
};

struct Step {
  enum class Kind : std::uint8_t { task, allocate, copy, free };

  Kind kind;
  const Task* task = nullptr;
  DataState* data = nullptr;
  Place place = Place::home;       ///< What is allocated, freed, or copied to.
  std::vector<std::size_t> after;  ///< Earlier steps, in ascending order.
};

/// The plan for the tasks between two fences. It starts and ends with all data at home, so it can
/// be run any number of times.
class Epoch {
 public:
  explicit Epoch(std::vector<std::shared_ptr<const Task>> tasks);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<DataState*>& data() const { return data_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Task>>& tasks() const { return tasks_; }
  [[nodiscard]] std::size_t edge_count() const;
  /// Equal for epochs with the same tasks in the same order, whatever their data holds.
  [[nodiscard]] std::uint64_t shape() const;
  [[nodiscard]] std::string dot() const;

 private:
  std::vector<std::shared_ptr<const Task>> tasks_;
  std::vector<Step> steps_;
  std::vector<DataState*> data_;
};

[[nodiscard]] constexpr Place other(Place place) {
  return place == Place::home ? Place::mirror : Place::home;
}

}  // namespace vtkm_lite::virtuals_detail
