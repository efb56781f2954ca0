#pragma once

#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "locators/vec.hpp"
#include "virtuals/error.hpp"

namespace vtkm_lite::cli {

/// A command line that is wrong whatever the files hold. It ends the program with status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The numbers between the commas; none, unless all are finite numbers.
[[nodiscard]] std::vector<double> numbers_in(std::string_view text);

/// The values of the options that were given. Asking for one that does not parse, or is missing,
/// throws a `UsageError` that names the option. `index` counts the values of one option.
class Arguments {
 public:
  using Given = std::map<std::string, std::vector<std::string>, std::less<>>;

  explicit Arguments(Given given) : given_(std::move(given)) {}

  [[nodiscard]] bool has(std::string_view option) const { return given_.contains(option); }
  /// Empty if it was not given.
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  [[nodiscard]] const std::string& text(std::string_view option, std::size_t index = 0) const;
  /// A finite number.
  [[nodiscard]] double number(std::string_view option) const;
  /// A finite number that is 0 or more.
  [[nodiscard]] double distance(std::string_view option) const;
  /// A number that is 0 or more, or `inf`.
  [[nodiscard]] double limit(std::string_view option) const;
  /// A whole number from 1 to `most`.
  [[nodiscard]] Id count(std::string_view option, std::size_t index = 0,
                         Id most = (std::numeric_limits<Id>::max)()) const;
  /// A point written as X,Y,Z.
  [[nodiscard]] Vec3<double> point(std::string_view option, std::size_t index = 0) const;
  /// Grid dimensions written as NX,NY,NZ. Each is at least 1, and their product fits in an `Id`.
  [[nodiscard]] Vec3<Id> counts(std::string_view option) const;
  /// The value's position among `choices`, as in "rk4|euler|rk45"; 0 if it was not given.
  [[nodiscard]] std::size_t choice(std::string_view option, std::string_view choices) const;

  /// Throws "OPTION needs WANTED, not VALUE".
  [[noreturn]] void refuse(std::string_view option, std::string_view wanted,
                           std::size_t index = 0) const;

 private:
  Given given_;
};

}  // namespace vtkm_lite::cli
