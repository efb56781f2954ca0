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
