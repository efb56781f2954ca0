#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "vtkm_lite/io/detail/xml/xml_document.hpp"

// Documents that name other files. The names are relative to `folder`.

namespace vtkm_lite::detail {

using Paths = std::vector<std::filesystem::path>;

struct ListedPiece {
  std::size_t file;  ///< Its place among the files.
  const XmlElement* element;
};

/// Each file once, however often it is listed. A grid may take several pieces from one file.
struct PieceFiles {
  Paths files;
  std::vector<ListedPiece> pieces;
};

/// Whether it is a `.pvtu` or the like.
[[nodiscard]] bool lists_pieces(const XmlDocument& document);
[[nodiscard]] PieceFiles piece_files(const XmlDocument& document,
                                     const std::filesystem::path& folder);

struct StepEntry {
  std::size_t file;  ///< Its place among the files.
  std::string part;
  int restarts;  ///< How often the times had gone back before this entry.
};

/// The entries of one time, in the collection's order, and their files, each once.
struct StepFiles {
  double time;
  Paths files;
  std::vector<StepEntry> entries;
};

/// Whether it is a `.pvd`.
[[nodiscard]] bool lists_steps(const XmlDocument& document);
/// By increasing time, and never empty.
[[nodiscard]] std::vector<StepFiles> step_files(const XmlDocument& document,
                                                const std::filesystem::path& folder);

/// Throws unless the paths lead to ordinary files.
void check_listed_files(const Paths& paths);

}  // namespace vtkm_lite::detail
