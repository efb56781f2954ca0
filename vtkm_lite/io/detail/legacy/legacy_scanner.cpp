#include "vtkm_lite/io/detail/legacy/legacy_scanner.hpp"

#include <bit>
#include <charconv>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

Values numeric_type(const std::string& name, bool binary) {
  if (name == "char" || name == "signed_char" || name == "vtktypeint8") return Array<std::int8_t>();
  if (name == "unsigned_char" || name == "bit" || name == "vtktypeuint8")
    return Array<std::uint8_t>();
  if (name == "short" || name == "vtktypeint16") return Array<std::int16_t>();
  if (name == "unsigned_short" || name == "vtktypeuint16") return Array<std::uint16_t>();
  if (name == "int" || name == "vtktypeint32") return Array<std::int32_t>();
  if (name == "unsigned_int" || name == "vtktypeuint32") return Array<std::uint32_t>();
  if (name == "long" || name == "vtktypeint64") return Array<std::int64_t>();
  if (name == "unsigned_long" || name == "vtktypeuint64") return Array<std::uint64_t>();
  if (name == "float" || name == "vtktypefloat32") return Array<float>();
  if (name == "double" || name == "vtktypefloat64") return Array<double>();
  // VTK narrows ids when it writes them in binary.
  if (name == "vtkidtype") return binary ? Values(Array<std::int32_t>()) : Array<std::int64_t>();
  fail("{} is not a type of data", excerpt(name));
}

std::string unescaped(std::string_view encoded) {
  std::string decoded;
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    const char* digits = encoded.data() + i + 1;
    unsigned char code = 0;
    const bool escape = encoded[i] == '%' && i + 2 < encoded.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(code) : encoded[i];
    if (escape) i += 2;
  }
  return decoded;
}

}  // namespace

LegacyScanner::LegacyScanner(Device host, std::string_view text)
    : host_(std::move(host)), text_(text), rest_(trim_front(text)) {
  take_line(rest_);
  const std::string title = lower_case(trim(take_line(rest_)));
  const auto is_format = [](const std::string& word) {
    return word == "ascii" || word == "binary";
  };
  const std::string_view after_title = rest_;
  std::string format = keyword();
  if (!is_format(format) && is_format(title)) {
    format = title;
    rest_ = after_title;
  }
  if (!is_format(format)) fail("{}: expected ASCII or BINARY, not {}", place(), excerpt(format));
  binary_ = format == "binary";
  if (!binary_) rest_ = without_last_comma(rest_);
}

std::string LegacyScanner::place() const {
  return binary_ ? fmt::format("byte {}", rest_.data() - text_.data())
                 : line_of(text_, rest_.data());
}

std::string LegacyScanner::keyword() { return lower_case(take_word(rest_)); }

bool LegacyScanner::accept(std::string_view wanted) {
  const std::string_view start = trim_front(rest_);
  std::string_view next = start.substr(0, wanted.size() + 1);
  if (lower_case(take_word(next)) != lower_case(wanted)) return false;
  rest_ = start.substr(wanted.size());
  return true;
}

void LegacyScanner::expect(std::string_view wanted) {
  if (!accept(wanted)) fail("expected {}, not {}", wanted, excerpt(word()));
}

bool LegacyScanner::at_end_of_line() const {
  const std::size_t next = rest_.find_first_not_of(" \t");
  return next == std::string_view::npos || is_space(rest_[next]);
}

std::string_view LegacyScanner::word() {
  const std::string_view word = take_word(rest_);
  if (word.empty()) fail("the file is cut off");
  return word;
}

std::string LegacyScanner::name() { return unescaped(word()); }

std::int64_t LegacyScanner::integer() {
  const std::string_view text = word();
  if (const auto value = parse_integer(text)) return *value;
  fail("expected a whole number, not {}", excerpt(text));
}

std::size_t LegacyScanner::count() {
  const std::int64_t value = integer();
  if (value < 0) fail("a count cannot be {}", value);
  return static_cast<std::size_t>(value);
}

double LegacyScanner::real() {
  const std::string_view text = word();
  if (const auto value = parse_double(text)) return *value;
  fail("expected a number, not {}", excerpt(text));
}

LegacyArray LegacyScanner::array(std::string_view type, std::size_t tuples, int components,
                                 bool wanted) {
  const std::size_t count = checked_product(tuples, static_cast<std::size_t>(components));
  const std::string name = lower_case(type);
  LegacyArray result;
  result.text = name == "string" || name == "utf8_string" || name == "variant";
  if (result.text || binary_) take_line(rest_);
  if (result.text) {
    result.values = strings(name, count);
  } else if (!wanted && binary_) {
    bytes(name == "bit" ? divide_up(count, 8) : count * element_size(numeric_type(name, true)));
  } else if (!wanted) {
    for (std::size_t i = 0; i < count; ++i) {
      poll_interrupt(i);
      word();
    }
  } else if (!binary_) {
    result.values = take_numbers(host_, rest_, numeric_type(name, false), count);
  } else {
    result.values = name == "bit" ? unpack_bits(bytes(divide_up(count, 8)), count)
                                  : binary_numbers(numeric_type(name, true), count);
  }
  if (accept("METADATA")) read_metadata(components, result);
  return result;
}

Values LegacyScanner::numbers(std::string_view type, std::size_t tuples, int components) {
  LegacyArray result = array(type, tuples, components);
  if (result.text) fail("expected numbers, not an array of {}", type);
  return std::move(result.values);
}

Values LegacyScanner::integers_before(std::string_view next_keyword) {
  const std::size_t end = rest_.find(next_keyword);
  if (end == std::string_view::npos) return Array<Id>();
  if (binary_) return binary_numbers(Array<Id>(), end / sizeof(Id));
  std::size_t count = 0;
  for (std::string_view words = rest_.substr(0, end); !take_word(words).empty();)
    poll_interrupt(count++);
  return take_numbers(host_, rest_, Array<Id>(), count);
}

Values LegacyScanner::strings(const std::string& type, std::size_t count) {
  std::vector<std::uint8_t> characters;
  for (std::size_t i = 0; i < count; ++i) {
    poll_interrupt(i);
    if (rest_.empty()) fail("the file is cut off");
    std::string text;
    if (binary_ && type != "variant") {
      text = binary_string();
    } else {
      std::string_view line = take_line(rest_);
      if (type == "variant") take_word(line);  // The number of the value's type.
      text = unescaped(trim(line));
    }
    std::erase(text, '\0');
    characters.insert(characters.end(), text.begin(), text.end());
    characters.push_back(0);
  }
  return characters;
}

std::string_view LegacyScanner::bytes(std::size_t count) {
  if (count > rest_.size()) {
    fail("{} bytes are needed and {} are left: the file is cut off, or a size is wrong", count,
         rest_.size());
  }
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

Values LegacyScanner::binary_numbers(const Values& type, std::size_t count) {
  const std::size_t width = element_size(type);
  const std::string_view stored = bytes(count * width);
  const NewValues result = allocate_like(host_, type, count);
  copy<char>(host_, stored, {result.bytes, stored.size()});
  if (std::endian::native != std::endian::big) reverse_bytes(host_, result.bytes, count, width);
  return result.values;
}

std::string_view LegacyScanner::binary_string() {
  // The top two bits say how many bytes the length takes: 8, 4, 2 or 1.
  const auto first = static_cast<unsigned char>(bytes(1)[0]);
  std::size_t length = first & 0x3FU;
  for (const char byte : bytes((8U >> (first >> 6)) - 1)) {
    length = length << 8 | static_cast<unsigned char>(byte);
  }
  return bytes(length);
}

void LegacyScanner::read_metadata(int components, LegacyArray& array) {
  take_line(rest_);
  // An empty line ends the block, except where it stands for a component without a name.
  for (std::string_view entry = trim(take_line(rest_)); !entry.empty();
       entry = trim(take_line(rest_))) {
    const std::string key = lower_case(take_word(entry));
    if (key == "component_names") {
      for (int i = 0; i < components && !rest_.empty(); ++i)
        array.component_names.push_back(unescaped(trim(take_line(rest_))));
    } else if (key == "name") {
      array.information_keys.emplace_back(take_word(entry));
    } else if (key == "information" && trim(entry) == "0") {
      return;
    }
  }
}

}  // namespace vtkm_lite::detail
