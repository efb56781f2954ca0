#pragma once

#include <functional>
#include <string>
#include <vector>

// What the program needs of the operating system, beyond standard C++.

namespace vtkm_lite::cli {

/// The arguments after the program's name, in UTF-8.
[[nodiscard]] std::vector<std::string> program_arguments(int argc, char** argv);

/// Runs the program's work so that its output is the same bytes on every system, a failed write is
/// an error, and an interrupt leaves no unfinished file.
[[nodiscard]] int run_interruptibly(const std::function<int()>& work);

/// Hands over to another program in the same folder, with the same arguments.
[[nodiscard]] int hand_over_to(const std::string& program, char** argv);

[[nodiscard]] bool standard_error_is_terminal();

}  // namespace vtkm_lite::cli
