#pragma once

#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// HDF5's signature is at the start, or after a block of 512 bytes or a larger power of two.
[[nodiscard]] inline bool is_hdf(const InputFile& file, Role /*role*/) {
  const std::string_view head = file.head();
  for (std::size_t at = 0; at < head.size(); at = at == 0 ? 512 : 2 * at) {
    if (head.substr(at).starts_with("\x89HDF\r\n\x1A\n")) return true;
  }
  return false;
}

}  // namespace vtkm_lite::detail
