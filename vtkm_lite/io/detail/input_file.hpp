#pragma once

#include <filesystem>
#include <string_view>

#include "virtuals/array.hpp"

namespace vtkm_lite::detail {

/// All the bytes of a file or a pipe. The caller adds the file's name to an error.
[[nodiscard]] Array<char> load_file(const Device& host, const std::filesystem::path& path);

[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace vtkm_lite::detail
