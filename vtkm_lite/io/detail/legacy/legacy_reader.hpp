#pragma once

#include <string_view>

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::detail {

/// Whether the text starts as a legacy VTK file does.
[[nodiscard]] bool is_legacy(std::string_view text);

/// Reads the text of a legacy VTK file, version 1.0 to 5.1.
[[nodiscard]] DataSet read_legacy(const Device& host, std::string_view text);

}  // namespace vtkm_lite::detail
