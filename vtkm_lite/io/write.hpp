#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/options.hpp"
#include "vtkm_lite/table.hpp"

namespace vtkm_lite {

/// Writes the format that the extension names: `.vti`, `.vtr`, `.vts`, `.vtu`, `.vtp`, or `.csv`
/// for the points and their fields. An existing file is replaced only by a complete one.
void write(const DataSet& data, const std::filesystem::path& path, const IoOptions& options = {});

/// What such a file lacks of the data set and of the file that it came from, in words for a user.
[[nodiscard]] std::vector<std::string> left_out(const DataSet& data,
                                                const std::filesystem::path& path);

/// Writes CSV, with numbers that read back exactly.
void write(const Table& table, const std::filesystem::path& path, const IoOptions& options = {});
void write(const Table& table, std::ostream& stream, const IoOptions& options = {});

}  // namespace vtkm_lite
