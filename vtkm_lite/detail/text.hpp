#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Text is UTF-8, and nothing here depends on the locale.

namespace vtkm_lite::detail {

[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

[[nodiscard]] constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }

[[nodiscard]] constexpr std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return trim_front(text);
}

/// Removes the next word from `text` and returns it. It is empty at the end.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim_front(text);
  std::size_t length = 0;
  while (length < text.size() && !is_space(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

/// Removes the next line from `text`, and returns it without its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "line N" for the place of `at`, which points into `text`.
[[nodiscard]] std::string line_of(std::string_view text, const char* at);

/// Whether more than 1/16 of the bytes are control characters. In random bytes about 1/10 are.
[[nodiscard]] bool is_binary(std::string_view bytes);
/// Text from a file, fit for a message: in quotes and short, or else the words "binary data".
[[nodiscard]] std::string excerpt(std::string_view text);
/// Valid UTF-8 without control characters, for a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Each gives the text as one value of its format, with the quotes that it needs.
[[nodiscard]] std::string xml_quoted(std::string_view text);
[[nodiscard]] std::string json_quoted(std::string_view text);
/// An apostrophe goes before text that a spreadsheet would take for a formula.
[[nodiscard]] std::string csv_quoted(std::string_view text);

[[nodiscard]] std::filesystem::path to_path(std::string_view utf8);
[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);
/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

}  // namespace vtkm_lite::detail
