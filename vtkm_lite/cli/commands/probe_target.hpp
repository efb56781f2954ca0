#pragma once

#include "vtkm_lite/cli/invocation.hpp"
#include "vtkm_lite/cli/plane_argument.hpp"

namespace vtkm_lite::cli {

/// The points that the probe command samples at, and what its output keeps of them.
class ProbeTarget {
 public:
  /// Checks the options, and reads any file of points.
  explicit ProbeTarget(Invocation& call);

  /// Whether it is a grid or a plane, where points outside the mesh are to be expected.
  [[nodiscard]] bool is_lattice() const { return counts_ || plane_; }
  /// Known before a lattice is placed.
  [[nodiscard]] double most_points() const;
  /// Lays a lattice over `--bounds`, or else over the input's.
  void place(const std::function<Box()>& input_bounds);

  [[nodiscard]] const Mesh& mesh() const { return data_.mesh(); }
  /// The rows of a CSV output.
  [[nodiscard]] Table table_of(const DataSet& probed) const;
  /// A VTK output: the target with its own fields and the samples.
  [[nodiscard]] DataSet with_samples(const DataSet& probed) const;

 private:
  void keep_columns(const Table& others);

  Device host_;
  DataSet data_;
  std::optional<Vec3<Id>> counts_;
  std::optional<PlaneArgument> plane_;
  Id resolution_ = 256;
  std::optional<Box> bounds_;
  Table kept_;  ///< The distance and the points' other columns, if they were asked for.
};

}  // namespace vtkm_lite::cli
