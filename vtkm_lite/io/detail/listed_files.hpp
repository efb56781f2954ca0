#pragma once

#include "vtkm_lite/io/detail/collection.hpp"

namespace vtkm_lite::detail {

/// The file, and all the steps and pieces that it lists, directly or not. A list that cannot be
/// parsed adds nothing; the error appears when the file is read.
[[nodiscard]] Paths with_listed_files(const std::filesystem::path& path);

}  // namespace vtkm_lite::detail
