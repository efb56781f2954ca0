#pragma once

// Time steps that are lists of files, as in a `.pvd` or a `.series`.

#include <map>

#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// Numbers files in the order that they first come, under any name or link.
class FileNumbers {
 public:
  /// Adds the path to `files` if its file is new.
  std::size_t number_of(const std::filesystem::path& path, Paths& files);

 private:
  std::map<std::filesystem::path, std::size_t> numbers_;
};

struct StepEntry {
  double time;
  std::filesystem::path file;
  std::string part{};
  std::string name{};  ///< Entries of one time with different names are blocks.
};

/// The steps of entries that come in any order; there must be some. Entries of one time and part
/// with the same mesh pool their fields, and the later wins. Other meshes are pieces, except that a
/// part's entries give way to those after a restart, where the times go back.
[[nodiscard]] std::vector<StoredStep> steps_of(const std::vector<StepEntry>& entries);

[[nodiscard]] Paths files_of(const std::vector<StepEntry>& entries);

/// The first step, as `Format::read` gives it.
[[nodiscard]] DataSet read_first_step(const Reading& reading,
                                      const std::vector<StepEntry>& entries);

}  // namespace vtkm_lite::detail
