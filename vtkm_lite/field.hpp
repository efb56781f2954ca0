#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "virtuals/array.hpp"

namespace vtkm_lite {

/// An array of numbers, in the type that they came in.
using Values = std::variant<Array<std::int8_t>, Array<std::uint8_t>, Array<std::int16_t>,
                            Array<std::uint16_t>, Array<std::int32_t>, Array<std::uint32_t>,
                            Array<std::int64_t>, Array<std::uint64_t>, Array<float>, Array<double>>;

/// How many numbers there are.
[[nodiscard]] std::size_t size(const Values& values);
/// VTK's name for the type of the numbers, such as "Float32".
[[nodiscard]] const char* type_name(const Values& values);
/// A copy in host memory, widened.
[[nodiscard]] std::vector<double> to_doubles(const Values& values);

enum class Association : std::uint8_t { point, cell };

/// "point" or "cell".
[[nodiscard]] const char* to_string(Association association);

/// A named tuple of numbers on each point or on each cell. Copies share the numbers.
struct Field {
  std::string name;
  Association association = Association::point;
  Values values;  ///< One tuple after another.
  int components = 1;
  /// Such as "XX" and "XY". A component beyond the last, or with an empty name, has none.
  std::vector<std::string> component_names{};

  /// The numbers, or an `Error` if their type is not `T`.
  template <class T>
  [[nodiscard]] Span<const T> as() const {
    if (const auto* array = std::get_if<Array<T>>(&values)) return array->span();
    throw Error("field '" + name + "' holds " + type_name(values) + ", not " +
                type_name(Array<T>()));
  }
};

}  // namespace vtkm_lite
