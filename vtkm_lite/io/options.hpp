#pragma once

#include <string>
#include <vector>

namespace vtkm_lite {

struct IoOptions {
  /// The threads that parse, inflate, format and deflate. Zero means all cores.
  int threads = 0;
  /// The columns of a CSV that hold x, y and perhaps z, each by its name or its number from 1.
  /// Without them the header decides, and a file that leaves a doubt is refused.
  std::vector<std::string> columns{};
};

}  // namespace vtkm_lite
