#pragma once

#include <filesystem>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/detail/reading.hpp"
#include "vtkm_lite/io/options.hpp"
#include "vtkm_lite/table.hpp"

// The ways of reading that only MPI, Python and the command line need.

namespace vtkm_lite::detail {

/// As `read`, for a caller that wants `reading.found` afterwards.
[[nodiscard]] DataSet read_checked(const Reading& reading, const std::filesystem::path& path);

/// Reads one process's share of a file. Blocks, the pieces of a `.pvtu` and the partitions of a
/// VTKHDF file are divided among the `readers` in consecutive runs. Any other file goes whole to
/// reader 0.
[[nodiscard]] DataSet read_share(const std::filesystem::path& path, int reader, int readers,
                                 const IoOptions& options);

/// As `read_points`. If the file is a CSV, `others` may receive its other columns, as words.
[[nodiscard]] DataSet read_points_and_columns(const std::filesystem::path& path,
                                              const IoOptions& options, Table* others);

}  // namespace vtkm_lite::detail
