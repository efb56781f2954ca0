#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vtkm_lite/field.hpp"

namespace vtkm_lite::detail {

struct LegacyArray {
  Values values;
  /// The values are the UInt8 characters of strings, each of which ends with a zero.
  bool text = false;
  std::vector<std::string> component_names{};
  std::vector<std::string> information_keys{};
};

/// Takes words and arrays off the text of a legacy VTK file.
class LegacyScanner {
 public:
  /// Reads the header, up to and including ASCII or BINARY.
  LegacyScanner(Device host, std::string_view text);

  [[nodiscard]] bool binary() const { return binary_; }
  /// For messages: the line, or in a binary file the byte.
  [[nodiscard]] std::string place() const;

  /// The next word in lower case. It is empty at the end of the file.
  std::string keyword();
  /// Takes the next word if it is `wanted`, in any case.
  bool accept(std::string_view wanted);
  void expect(std::string_view wanted);
  [[nodiscard]] bool at_end_of_line() const;

  std::string_view word();
  /// A word with its `%20` escapes decoded.
  std::string name();
  std::int64_t integer();
  std::size_t count();
  double real();

  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(std::size_t count) { rest_.remove_prefix(count); }

  /// An array and the metadata after it. Unless it is `wanted`, its numbers are passed over.
  LegacyArray array(std::string_view type, std::size_t tuples, int components, bool wanted = true);
  /// The `int` values that stand between here and `next_keyword`, if any.
  Values integers_before(std::string_view next_keyword);
  /// An array that has to hold numbers.
  Values numbers(std::string_view type, std::size_t tuples, int components = 1);

 private:
  std::string_view bytes(std::size_t count);
  Values binary_numbers(const Values& type, std::size_t count);
  Values strings(const std::string& type, std::size_t count);
  std::string_view binary_string();
  void read_metadata(int components, LegacyArray& array);

  Device host_;
  std::string_view text_;
  std::string_view rest_;
  bool binary_ = false;
};

}  // namespace vtkm_lite::detail
