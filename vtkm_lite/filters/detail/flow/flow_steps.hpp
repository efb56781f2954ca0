#pragma once

// Prepares flows on the host: finds the plane of a flat mesh, and holds the current time steps.

#include <memory>
#include <vector>

#include "vtkm_lite/filters/detail/flow/tracer.hpp"

namespace vtkm_lite::detail {

/// A few points of a mesh, chosen so that they are coplanar only if the whole mesh is. MPI ranks
/// pool them to find the plane of a distributed mesh.
struct SpanningPoints {
  std::vector<Point> points;
  double rounding = 0;  ///< The relative precision of the mesh's coordinates.
};

[[nodiscard]] SpanningPoints spanning_points_of(const Mesh& mesh);
[[nodiscard]] Plane plane_of(const SpanningPoints& spanning);
[[nodiscard]] Plane plane_of(const Mesh& mesh);

/// The last two steps of a series. They share a locator if they have the same mesh.
class TimeWindow {
 public:
  struct Step {
    DataSet data;
    std::shared_ptr<const CellLocator> locator;
    FlowStep flow;
  };

  TimeWindow(const Device& device, std::string velocity, const LocatorOptions& options)
      : device_(device), velocity_(std::move(velocity)), options_(options) {}

  /// Frees all but the latest step, which makes room to read the next.
  void drop_earlier();
  /// Adds the next step. If it throws, the latest step is unchanged.
  void push(const DataSet& data, double time);

  [[nodiscard]] std::vector<Step>& steps() { return steps_; }

 private:
  Device device_;
  std::string velocity_;
  LocatorOptions options_;
  std::vector<Step> steps_;
};

}  // namespace vtkm_lite::detail
