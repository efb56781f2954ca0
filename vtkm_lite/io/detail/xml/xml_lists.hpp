#pragma once

// Documents that name other files. The names are relative to `folder`.

#include "vtkm_lite/io/detail/time_step.hpp"
#include "vtkm_lite/io/detail/xml/xml_document.hpp"

namespace vtkm_lite::detail {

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

/// Whether it is a `.pvd`.
[[nodiscard]] bool lists_steps(const XmlDocument& document);
[[nodiscard]] std::vector<StepEntry> step_entries(const XmlDocument& document,
                                                  const std::filesystem::path& folder);

struct BlockFiles {
  std::vector<std::string> names;  ///< Of the blocks.
  Paths files;
  std::vector<std::size_t> blocks;  ///< Of each file.
  Paths lists;                      ///< The nested lists that were opened.
};

/// Whether it is a `.vtm`, `.vtpc` or `.vtpd`.
[[nodiscard]] bool lists_blocks(const XmlDocument& document);
/// The blocks in order, with those of any list that the document at `path` includes.
[[nodiscard]] BlockFiles block_files(const XmlDocument& document,
                                     const std::filesystem::path& path);

}  // namespace vtkm_lite::detail
