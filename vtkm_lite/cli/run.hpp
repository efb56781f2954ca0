#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace vtkm_lite::cli {

class Team;

/// Runs `vtkm-lite` with these UTF-8 arguments, and returns its exit status. Errors and notes go to
/// `err`, and so does progress if that is a terminal.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        bool terminal = false, Team* team = nullptr);

}  // namespace vtkm_lite::cli
