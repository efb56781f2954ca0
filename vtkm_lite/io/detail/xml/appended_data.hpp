#pragma once

#include <cstddef>
#include <vector>

#include "vtkm_lite/field.hpp"
#include "vtkm_lite/io/detail/output_file.hpp"

namespace vtkm_lite::detail {

/// Writes the arrays as compressed blocks in base64, with UInt64 headers. `start` is the size of
/// the output so far. Returns the offset of each array from there.
[[nodiscard]] std::vector<std::size_t> write_appended(const Device& host,
                                                      const std::vector<Values>& arrays,
                                                      const Output& output, std::size_t start);

}  // namespace vtkm_lite::detail
