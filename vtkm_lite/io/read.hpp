#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/options.hpp"

namespace vtkm_lite {

/// Reads a legacy or XML VTK file into host memory, with its pieces joined. Of a `.pvd` it reads
/// the first time step, and of a `.csv`, `.tsv` or `.txt` the points. An `Error` names the file,
/// the place and the cause.
[[nodiscard]] DataSet read(const std::filesystem::path& path, const IoOptions& options = {});

/// Like `read`, but takes any file that is not VTK's for a CSV of points.
[[nodiscard]] DataSet read_points(const std::filesystem::path& path, const IoOptions& options = {});

namespace detail {
struct StepFiles;
}

/// The time steps of a `.pvd` file. It holds their names, and reads a step when asked.
class TimeSeries {
 public:
  explicit TimeSeries(const std::filesystem::path& path, const IoOptions& options = {});

  /// Increasing, and never empty.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] DataSet read(std::size_t step) const;

 private:
  std::filesystem::path path_;
  IoOptions options_;
  std::vector<double> times_;
  std::shared_ptr<const std::vector<detail::StepFiles>> steps_;
};

}  // namespace vtkm_lite
