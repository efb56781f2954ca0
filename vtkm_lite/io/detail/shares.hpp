#pragma once

#include <filesystem>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/options.hpp"

namespace vtkm_lite::detail {

/// Reads one process's share of a file. The pieces of a `.pvtu` are divided among the `readers` in
/// consecutive runs. Any other file goes whole to reader 0, and the rest do not open it.
[[nodiscard]] DataSet read_share(const std::filesystem::path& path, int reader, int readers,
                                 const IoOptions& options);

}  // namespace vtkm_lite::detail
