#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "virtuals/array.hpp"

namespace vtkm_lite::detail {

/// All the bytes of a file or a pipe. The caller adds the file's name to an error.
[[nodiscard]] Array<char> load_file(const Device& host, const std::filesystem::path& path);

[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// A file that is loaded only when its text is needed. Text has no byte-order mark.
class InputFile {
 public:
  InputFile(Device host, std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The first few thousand bytes, by which a format is recognised.
  [[nodiscard]] std::string_view head() const { return without_byte_order_mark(head_); }
  [[nodiscard]] std::string_view text();

 private:
  Device host_;
  std::filesystem::path path_;
  std::string head_;
  std::optional<Array<char>> bytes_;
};

}  // namespace vtkm_lite::detail
