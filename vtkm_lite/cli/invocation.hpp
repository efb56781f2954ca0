#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>

#include "locators/cell_locator.hpp"
#include "vtkm_lite/cli/arguments.hpp"
#include "vtkm_lite/cli/device_chooser.hpp"
#include "vtkm_lite/cli/progress.hpp"
#include "vtkm_lite/cli/source.hpp"
#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/options.hpp"
#include "vtkm_lite/table.hpp"

namespace vtkm_lite::cli {

/// In the order of `LocatorKind`.
inline constexpr const char* kLocatorChoices = "auto|uniform|rectilinear|bins|bih";

/// One run of a command: its arguments, and what the common options mean.
class Invocation : public Arguments {
 public:
  /// Checks the common options.
  Invocation(Given given, std::ostream& out, Progress& progress, Team& team);

  /// The file that an option names; "INPUT" is the command's input.
  [[nodiscard]] std::filesystem::path path(std::string_view option, std::size_t index = 0) const;
  /// These tell `--device auto` what is to come. The input's own size is counted as it is read.
  void expect(const detail::Workload& work) { devices_->expect(work); }
  void prefer_gpu() { devices_->prefer_gpu(); }
  /// For a command that only reads.
  void forgo_gpu() { static_cast<void>(device()); }
  /// The first call settles the choice.
  [[nodiscard]] const Device& device();
  /// The options for reading INPUT. They include `--columns` only if there is no file of queries
  /// for it to apply to.
  [[nodiscard]] const IoOptions& io() const { return io_; }
  [[nodiscard]] const LocatorOptions& locator() const { return locator_; }
  [[nodiscard]] Progress& progress() { return progress_; }

  [[nodiscard]] DataSet read_input(std::size_t index = 0);
  /// The same at `--time`. Of several inputs, `--time` and `--blocks` apply to those that have
  /// steps and blocks.
  [[nodiscard]] std::vector<DataSet> read_inputs_at_time(std::string_view option = "--time");
  [[nodiscard]] DataSet read_at_time() { return read_inputs_at_time().front(); }
  /// With `--cell-to-point`, makes a point field of each cell field that `names` mean. The same
  /// names find them.
  [[nodiscard]] DataSet smoothed(const DataSet& data, const std::vector<std::string>& names);
  /// The same for a flow's `--field` and `--fields`. Without `--field`, nothing changes.
  [[nodiscard]] DataSet smoothed_flow(const DataSet& data);
  /// The whole input of a `Source`: at the time of `--at`, and with a smoothed flow.
  [[nodiscard]] DataSet read_source();
  /// Opens INPUT for a command that may run on several MPI ranks. Only the leader may then write.
  [[nodiscard]] std::unique_ptr<Source> open_input() { return team_.open(*this); }
  [[nodiscard]] bool leads() const { return team_.leads(); }
  /// The data set or the CSV of points that an option names; empty for all but the leader.
  /// `other_columns` may receive those of a CSV.
  [[nodiscard]] DataSet read_points(std::string_view option, Table* other_columns = nullptr);

  /// The extension of `--output` in lower case, or `absent` without that option.
  [[nodiscard]] std::string output_format(std::string_view absent = ".csv") const;
  /// Throws unless `--output` has one of the `formats`, such as ".csv|.vtp". Call it before the
  /// work, so that a wrong name costs no time.
  void require_output(std::string_view formats) const;
  /// The same, for CSV or any VTK format that can hold this kind of mesh.
  void require_output(MeshKind kind) const;

  /// Throws if one of the outputs is a file that the run reads. `--output` is checked before the
  /// run.
  void protect_inputs(const std::vector<std::filesystem::path>& outputs) const;

  /// Something that the user should know of a run that succeeds. It goes to standard error.
  void note(std::string text);
  /// Notes the faults that were passed over when `data` was read.
  void note_ignored(const std::string& file, const DataSet& data);
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// These write to `--output`; text and tables go to standard output without it.
  void write(const Table& table);
  void write(const DataSet& data);
  void write(std::string_view bytes);
  /// Writes a long table in parts, which `produce` passes to its argument one after another.
  void write_parts(const std::function<void(const std::function<void(const Table&)>&)>& produce);

 private:
  void start_reading(std::size_t index);
  void finish_reading(std::size_t index, const DataSet& data);

  std::ostream& out_;
  Progress& progress_;
  Team& team_;
  IoOptions io_;
  std::vector<std::string> query_columns_;
  std::vector<std::string> notes_;
  LocatorOptions locator_;
  std::optional<DeviceChooser> devices_;
};

/// The file in `--colors FILE.json[:NAME]` and the name after it. The file is empty for a preset.
struct ColorsArgument {
  explicit ColorsArgument(const std::string& text);

  std::filesystem::path file;
  std::string name;
};

}  // namespace vtkm_lite::cli
