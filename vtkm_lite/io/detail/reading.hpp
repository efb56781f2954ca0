#pragma once

// How a file is read, and what each format provides for that.

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/detail/input_file.hpp"
#include "vtkm_lite/io/options.hpp"
#include "vtkm_lite/table.hpp"

namespace vtkm_lite::detail {

class MeshCache;

using Paths = std::vector<std::filesystem::path>;

/// What a file is read as. It may list only files of a later role, so it cannot include itself.
enum class Role : std::uint8_t { points, input, step, block };

/// One of several processes that divide a file's pieces or blocks in consecutive runs.
struct Share {
  int reader = 0;
  int readers = 1;

  [[nodiscard]] std::size_t begin(std::size_t count) const;
  [[nodiscard]] std::size_t end(std::size_t count) const {
    return Share{reader + 1, readers}.begin(count);
  }
};

/// What a file or any that it lists turns out to have, which the data set does not show.
struct Findings {
  std::atomic<bool> blocks = false;             ///< And so it heeds `IoOptions::blocks`.
  std::atomic<bool> unstructured_grid = false;  ///< As opposed to poly data.
};

/// What is wanted of a file. A file passes it on to those that it lists.
struct Reading {
  Device host;
  Role role = Role::input;
  IoOptions options{};
  /// Names as `DataSet::select` takes them. Other fields need not be decoded.
  std::optional<std::vector<std::string>> fields{};
  Share share{};
  MeshCache* meshes = nullptr;     ///< Those of the last time step, if there was one.
  Table* other_columns = nullptr;  ///< Receives those of a CSV of points.
  bool only_points = false;  ///< Whether the cells are only passed on, as a probe's target's are.
  std::shared_ptr<Findings> found = std::make_shared<Findings>();

  [[nodiscard]] bool wants(std::string_view field) const;
  /// For every format but CSV: throws if columns were chosen.
  void refuse_columns() const;
};

/// A time step of a file, which is decoded only when it is read.
struct StoredStep {
  double time;
  std::function<DataSet(const Reading&)> read;
};

/// The caller of these functions adds the file's name to their errors.
struct Format {
  bool (*recognises)(const InputFile& file, Role role);
  /// Of several time steps, the first.
  DataSet (*read)(const Reading& reading, InputFile& file);
  /// Optional: whether the file may have steps, pieces or blocks, from its head alone. If it may
  /// not, the functions below are not called, and `read` ignores `Reading::share`.
  bool (*may_have_parts)(const InputFile& file) = nullptr;
  /// Optional: its steps by increasing time, if any.
  std::vector<StoredStep> (*steps)(InputFile& file) = nullptr;
  /// Optional: the files that it names.
  Paths (*lists)(InputFile& file) = nullptr;
};

/// Each is defined in its format's folder, and listed in reading.cpp.
[[nodiscard]] Format legacy_format();
[[nodiscard]] Format hdf_format();
[[nodiscard]] Format series_format();
[[nodiscard]] Format xml_format();
[[nodiscard]] Format csv_format();

/// Errors start with the file's name.
[[nodiscard]] DataSet read_file(const Reading& reading, const std::filesystem::path& path);
[[nodiscard]] std::vector<StoredStep> steps_in(const std::filesystem::path& path);

/// Calls `read_one` with the number of each of the files, which must be ordinary ones. Large files
/// get all threads in turn, and the others one thread each.
[[nodiscard]] std::vector<DataSet> read_each(
    const Reading& reading, const Paths& paths,
    const std::function<DataSet(const Reading&, std::size_t)>& read_one);

/// The file, and all that it lists, directly or not. A list that cannot be parsed adds nothing; the
/// error appears when the file is read.
[[nodiscard]] Paths with_listed_files(const std::filesystem::path& path);

/// Throws unless a listed path leads to an ordinary file.
void check_listed_file(const std::filesystem::path& path);

/// A name in a file that lies in `folder`.
[[nodiscard]] std::filesystem::path listed_path(const std::filesystem::path& folder,
                                                std::string_view name);

}  // namespace vtkm_lite::detail
