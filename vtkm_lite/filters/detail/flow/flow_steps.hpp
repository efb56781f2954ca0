#pragma once

// Prepares flows on the host: checks the options and the velocity, and holds the current time
// steps.

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "locators/cell_cursor.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// Checks the options. The rules are for a steady flow.
[[nodiscard]] StepRules rules_of(const AdvectOptions& options);

/// The same, for each direction that is to be traced.
[[nodiscard]] std::vector<StepRules> directions_of(const AdvectOptions& options,
                                                   const TraceOptions& trace);

/// What a piece of a distributed mesh must know of the whole.
struct WholeMesh {
  int dimension;
  Box bounds;
};

/// A mesh as particles see it. Time steps with the same mesh share one.
class FlowDomain {
 public:
  explicit FlowDomain(const CellLocator& locator, const std::optional<WholeMesh>& whole = {});

  [[nodiscard]] const CellLocator& locator() const { return *locator_; }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] bool has_baffles() const { return has_baffles_; }
  [[nodiscard]] CursorKind cursor() const { return cursor_; }
  [[nodiscard]] bool lies_in_xy_plane() const;
  /// `CursorMesh::links`, which the first call builds.
  [[nodiscard]] const Id* links();
  /// Cuts the links where a `rebuild` may have put a baffle since. A graph can capture it.
  void follow_baffles();

 private:
  std::shared_ptr<const CellLocator> locator_;
  std::optional<WholeMesh> whole_;
  int dimension_;
  bool has_baffles_;
  CursorKind cursor_;
  std::optional<Buffer<Id>> links_;
  std::uint64_t revision_ = 0;  ///< The locator's, when the links were last cut.
  std::mutex mutex_;
};

/// One time step of a flow: a domain, and a checked velocity field that its device can read.
class FlowStep {
 public:
  FlowStep(std::shared_ptr<FlowDomain> domain, const Field& velocity, double time = 0);

  /// Takes a copy of the velocity, so that the caller may overwrite its own array.
  void copy_velocity();

  [[nodiscard]] const std::shared_ptr<FlowDomain>& domain() const { return domain_; }
  [[nodiscard]] const CellLocator& locator() const { return domain_->locator(); }
  [[nodiscard]] Velocity velocity() const;
  [[nodiscard]] double time() const { return time_; }

 private:
  std::shared_ptr<FlowDomain> domain_;
  Field field_;
  double time_;
};

/// The last two steps of a series. They share a domain if they have the same mesh.
class TimeWindow {
 public:
  struct Step {
    DataSet data;
    FlowStep flow;
  };

  TimeWindow(const Device& device, std::string velocity, const LocatorOptions& options)
      : device_(device), velocity_(std::move(velocity)), options_(options) {}

  /// Frees all but the latest step, which makes room to read the next.
  void drop_earlier();
  /// Adds the next step. If it throws, the latest step is unchanged. A caller that knows that the
  /// points have moved says so, which saves comparing the meshes.
  void push(const DataSet& data, double time, bool has_moved = false);

  [[nodiscard]] std::vector<Step>& steps() { return steps_; }
  [[nodiscard]] bool has_one_mesh() const {
    return steps_.front().flow.domain() == steps_.back().flow.domain();
  }

 private:
  Device device_;
  std::string velocity_;
  LocatorOptions options_;
  std::vector<Step> steps_;
};

}  // namespace vtkm_lite::detail
