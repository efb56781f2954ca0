#pragma once

// Multi-block data, which becomes one data set with the field `kBlockField`.

#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// The most blocks and groups in a file, and how deep they may nest. Lists may share sublists, so
/// without a limit a small file could have any number.
inline constexpr std::size_t kMostBlocks = 100000;
inline constexpr std::size_t kDeepestBlock = 32;

/// Blocks were chosen from a file that has none.
class NoBlocks : public Error {
 public:
  using Error::Error;
};

struct BlockPiece {
  DataSet data;
  std::size_t block;
};

/// Whether the extension is that of a `.vtm` or the like.
[[nodiscard]] bool is_named_as_block_list(const std::filesystem::path& path);

/// For each of these blocks, whether the options ask for it.
[[nodiscard]] std::vector<bool> choose_blocks(const Reading& reading,
                                              const std::vector<std::string>& names);

/// Which of a file's pieces this reader takes, given the block of each.
[[nodiscard]] std::vector<std::size_t> pieces_to_read(const Reading& reading,
                                                      const std::vector<std::string>& names,
                                                      const std::vector<std::size_t>& blocks);

/// How a piece of a block is read: whole.
[[nodiscard]] Reading for_block(Reading reading);

/// The pieces one after another. Without names they are in no block.
[[nodiscard]] DataSet join_blocks(const Reading& reading, const std::vector<std::string>& names,
                                  std::vector<BlockPiece> pieces);

/// The same for pieces that may have blocks of their own. Blocks of one name become one.
[[nodiscard]] DataSet join_with_own_blocks(const Reading& reading, std::vector<BlockPiece> pieces);

/// Throws unless each block that was asked for is one of those of `data`, the file's result.
void check_chosen_blocks(const Reading& reading, const std::filesystem::path& path,
                         const DataSet& data);

}  // namespace vtkm_lite::detail
