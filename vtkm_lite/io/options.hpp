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
  /// The blocks to read, each by its name, the name of a group that holds it, its path such as
  /// "boundary/inlet", or its number from 0. None means all.
  std::vector<std::string> blocks{};
};

}  // namespace vtkm_lite
