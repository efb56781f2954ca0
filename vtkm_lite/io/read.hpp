#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/options.hpp"

namespace vtkm_lite {

/// Reads a legacy, XML or VTKHDF file into host memory, with its pieces and blocks joined. Of a
/// time series it reads the first step, and of a `.csv`, `.tsv` or `.txt` the points. An `Error`
/// names the file, the place and the cause.
[[nodiscard]] DataSet read(const std::filesystem::path& path, const IoOptions& options = {});

/// Like `read`, but takes any file that is not VTK's for a CSV of points.
[[nodiscard]] DataSet read_points(const std::filesystem::path& path, const IoOptions& options = {});

namespace detail {
class MeshCache;
struct Reading;
struct StoredStep;
}  // namespace detail

/// Where a time lies among the steps of a series.
struct StepPair {
  std::size_t earlier;
  std::size_t later;  ///< The same step, at a step's own time.
  double weight;      ///< Of the later step, from 0 to 1.
};

/// The time steps of a `.pvd`, `.series` or VTKHDF file. It reads a step when asked.
class TimeSeries {
 public:
  explicit TimeSeries(const std::filesystem::path& path, const IoOptions& options = {});
  /// Nothing, if the file has no time steps.
  [[nodiscard]] static std::optional<TimeSeries> open(const std::filesystem::path& path,
                                                      const IoOptions& options = {});

  /// Increasing, and never empty.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] DataSet read(std::size_t step) const;

  /// Throws if the time is outside the steps. A time that equals a step's to 12 digits is that one.
  [[nodiscard]] StepPair steps_around(double time) const;
  /// The data set at any time. Between two steps with the same mesh, floating-point fields are
  /// linear in time, and others are the nearer step's. If the meshes differ it is the nearer step.
  /// Its `kTimeValue` says which time it shows.
  [[nodiscard]] DataSet at(double time) const;

 private:
  friend class StepReader;

  TimeSeries(std::filesystem::path path, IoOptions options, std::vector<detail::StoredStep> steps);
  [[nodiscard]] DataSet read_step(std::size_t step, const detail::Reading& reading) const;

  std::filesystem::path path_;
  IoOptions options_;
  std::vector<double> times_;
  std::shared_ptr<const std::vector<detail::StoredStep>> steps_;
};

/// Reads many steps of a series, one after another. It keeps the last mesh, and a step that repeats
/// that mesh shares it instead of decoding it again.
class StepReader {
 public:
  /// With `fields`, which are names as `DataSet::select` takes them, others may be left out.
  explicit StepReader(TimeSeries series, std::optional<std::vector<std::string>> fields = {});

  [[nodiscard]] DataSet read(std::size_t step);

 private:
  TimeSeries series_;
  std::optional<std::vector<std::string>> fields_;
  std::shared_ptr<detail::MeshCache> meshes_;
};

}  // namespace vtkm_lite
