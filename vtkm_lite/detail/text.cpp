// Only the header-only decoder of Boost.Nowide is used, so MSVC must not link its library.
#define BOOST_NOWIDE_NO_LIB

#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/detail/format.hpp"

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>

namespace vtkm_lite::detail {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

/// The bytes in the character that starts `text`, or 0 if it is not UTF-8 that XML allows.
std::size_t character_length(std::string_view text) {
  namespace utf = boost::nowide::utf;
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const bool allowed = utf::is_valid_codepoint(code) && code != 0xFFFE && code != 0xFFFF;
  return allowed ? static_cast<std::size_t>(next - text.data()) : 0;
}

/// Passes each ASCII character through `escape`, and replaces bytes that are not UTF-8.
std::string escaped(std::string_view text, std::string (*escape)(char)) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 1) {
      result += escape(text[0]);
    } else {
      result += length == 0 ? kReplacement : text.substr(0, length);
    }
    text.remove_prefix((std::max)(length, std::size_t{1}));
  }
  return result;
}

std::string unless_control(char c) {
  return c < ' ' || c == '\x7F' ? std::string(kReplacement) : std::string(1, c);
}

std::string in_xml(char c) {
  const bool special = std::string_view("&<>\"'\t\n\r").find(c) != std::string_view::npos;
  return special ? fmt::format("&#{};", int{c}) : unless_control(c);
}

std::string in_json(char c) {
  if (c == '"' || c == '\\') return {'\\', c};
  return c < ' ' ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
}

std::string in_csv(char c) { return std::string(c == '"' ? 2 : 1, c); }

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), ends_line);
  const std::string_view line = text.substr(0, static_cast<std::size_t>(end - text.begin()));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string line_of(std::string_view text, const char* at) {
  const char ending = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  return fmt::format("line {}", 1 + std::count(text.data(), at, ending));
}

bool is_binary(std::string_view bytes) {
  const auto is_control = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !is_space(c);
  };
  return 16 * std::ranges::count_if(bytes, is_control) > std::ssize(bytes);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string start(text.substr(0, kLongest));
  if (is_binary(start)) return "binary data";
  std::ranges::replace_if(start, is_space, ' ');
  return fmt::format("'{}{}'", printable(start), text.size() > kLongest ? "..." : "");
}

std::string printable(std::string_view text) { return escaped(text, unless_control); }

std::string xml_quoted(std::string_view text) { return '"' + escaped(text, in_xml) + '"'; }

std::string json_quoted(std::string_view text) { return '"' + escaped(text, in_json) + '"'; }

std::string csv_quoted(std::string_view text) {
  const bool formula = trim_front(text).find_first_of("=+-@") == 0;
  const std::string body = (formula ? "'" : "") + escaped(text, in_csv);
  const bool plain = text.find_first_of(",;\"\t\r\n") == std::string_view::npos;
  return plain && trim(text) == text ? body : '"' + body + '"';
}

std::filesystem::path to_path(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(to_utf8(path.extension()));
}

}  // namespace vtkm_lite::detail
