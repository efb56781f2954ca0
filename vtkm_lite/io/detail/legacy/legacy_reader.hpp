#pragma once

#include <string_view>

#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// Reads the text of a legacy VTK file, version 1.0 to 5.1.
[[nodiscard]] DataSet read_legacy(const Reading& reading, std::string_view text);

}  // namespace vtkm_lite::detail
