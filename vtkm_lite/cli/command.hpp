#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vtkm_lite/cli/invocation.hpp"

namespace vtkm_lite::cli {

struct Option {
  std::string name;    ///< Such as "--line" or "-k".
  std::string values;  ///< A word for each value that it takes, such as "X,Y,Z X,Y,Z N".
  std::string help;
  bool required = false;
};

/// For a command that reads its input with `Invocation::read_at_time`.
inline Option time_option() {
  return {"--time", "T", "The time in a series; the default is its first"};
}

inline Option cell_to_point_option() {
  return {"--cell-to-point", "", "Make cell fields smooth, by averaging them at the points"};
}

enum class Inputs : std::uint8_t { none, one, many };

/// A command is a file in commands/ that makes one of these, and a line in commands.cpp. Each also
/// gets `--device`, `--threads` and `--output`.
struct Command {
  std::string name;
  std::string summary;
  void (*run)(Invocation& call);
  std::vector<Option> options{};
  Inputs inputs = Inputs::one;
  bool locates_cells = false;  ///< Adds `--locator` and `--tolerance`.
};

/// All commands, in the order that the help lists them.
[[nodiscard]] std::vector<Command> commands();

}  // namespace vtkm_lite::cli
