#include "vtkm_lite/io/detail/blocks.hpp"

#include <algorithm>
#include <map>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/join.hpp"

namespace vtkm_lite::detail {
namespace {

/// The blocks that one choice means. A number counts only if it is no name.
std::vector<std::size_t> blocks_meant(const std::string& choice,
                                      const std::vector<std::string>& names) {
  std::vector<std::size_t> meant;
  const std::string wanted = '/' + choice + '/';
  for (std::size_t block = 0; block < names.size(); ++block) {
    if (('/' + names[block] + '/').find(wanted) != std::string::npos) meant.push_back(block);
  }
  const std::int64_t number = parse_integer(choice).value_or(-1);
  if (meant.empty() && number >= 0 && number < std::ssize(names))
    meant.push_back(static_cast<std::size_t>(number));
  return meant;
}

void forget_block_names(DataSet& data) {
  std::erase_if(data.metadata().field_data,
                [](const FieldData& array) { return array.name == kBlockNames; });
}

/// Blocks are independent, so one name may have different components in two. The first counts.
void drop_clashing_fields(std::vector<BlockPiece>& pieces, const std::vector<std::string>& names) {
  std::map<std::pair<Association, std::string>, int> components;
  for (auto& [data, block] : pieces) {
    DataSet kept(data.mesh());
    kept.metadata() = data.metadata();
    for (const Field& field : data.fields()) {
      const std::pair key(field.association, field.name);
      if (size(field.values) == 0 ||
          components.try_emplace(key, field.components).first->second == field.components) {
        kept.add(field);
      } else {
        kept.metadata().ignored.insert(fmt::format(
            "{} of block {}, which has other components than in earlier blocks",
            describe_array("array", field.name, field.association), excerpt(names[block])));
      }
    }
    data = std::move(kept);
  }
}

/// `blocks` has a number for each cell of all the pieces.
DataSet with_blocks(const Reading& reading, std::vector<BlockPiece> pieces,
                    const std::vector<std::string>& names, std::vector<Id> blocks) {
  std::vector<Piece> plain;
  for (BlockPiece& piece : pieces) {
    forget_block_names(piece.data);
    plain.push_back({std::move(piece.data)});
  }
  DataSet data = append(reading.host, std::move(plain), reading.meshes);
  if (names.empty()) return data;
  data.add({kBlockField, Association::cell, std::move(blocks)});
  const std::string text = join(names, std::string(1, '\0')) + '\0';
  data.metadata().field_data.push_back(
      {kBlockNames, std::vector<std::uint8_t>(text.begin(), text.end()), 1, true});
  return data;
}

}  // namespace

bool is_named_as_block_list(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".vtm" || extension == ".vtmb" || extension == ".vtpc" ||
         extension == ".vtpd";
}

std::vector<bool> choose_blocks(const Reading& reading, const std::vector<std::string>& names) {
  if (!names.empty()) reading.found->blocks = true;
  std::vector<bool> chosen(names.size(), reading.options.blocks.empty());
  for (const std::string& choice : reading.options.blocks) {
    for (const std::size_t block : blocks_meant(choice, names)) chosen[block] = true;
  }
  return chosen;
}

std::vector<std::size_t> pieces_to_read(const Reading& reading,
                                        const std::vector<std::string>& names,
                                        const std::vector<std::size_t>& blocks) {
  const std::vector<bool> chosen = choose_blocks(reading, names);
  std::vector<std::size_t> pieces;
  for (std::size_t piece = 0; piece < blocks.size(); ++piece) {
    if (names.empty() || chosen[blocks[piece]]) pieces.push_back(piece);
  }
  return {pieces.data() + reading.share.begin(pieces.size()),
          pieces.data() + reading.share.end(pieces.size())};
}

Reading for_block(Reading reading) {
  reading.role = Role::block;
  reading.options.blocks.clear();
  reading.share = {};
  return reading;
}

DataSet join_blocks(const Reading& reading, const std::vector<std::string>& names,
                    std::vector<BlockPiece> pieces) {
  std::vector<Id> blocks;
  if (!names.empty()) {
    drop_clashing_fields(pieces, names);
    for (const auto& [data, block] : pieces)
      blocks.insert(blocks.end(), static_cast<std::size_t>(data.mesh().cell_count()),
                    static_cast<Id>(block));
  }
  return with_blocks(reading, std::move(pieces), names, std::move(blocks));
}

DataSet join_with_own_blocks(const Reading& reading, std::vector<BlockPiece> pieces) {
  if (pieces.size() == 1) return pieces.front().data;
  std::vector<std::string> names;
  if (!reading.found->blocks) return join_blocks(reading, names, std::move(pieces));
  const auto has_none = [](const BlockPiece& piece) {
    return piece.data.metadata().block_names().empty() ||
           piece.data.find(kBlockField, Association::cell) == nullptr;
  };
  if (!reading.options.blocks.empty()) std::erase_if(pieces, has_none);
  if (std::ranges::all_of(pieces, has_none)) return join_blocks(reading, names, std::move(pieces));

  std::map<std::string, Id> numbers;
  const auto number_of = [&](const std::string& name) {
    const auto [entry, added] = numbers.try_emplace(name, static_cast<Id>(names.size()));
    if (added) names.push_back(name);
    return entry->second;
  };
  std::vector<Id> blocks;
  for (const BlockPiece& piece : pieces) {
    if (has_none(piece)) {
      blocks.insert(blocks.end(), static_cast<std::size_t>(piece.data.mesh().cell_count()),
                    number_of("unnamed"));
      continue;
    }
    std::vector<Id> renumbered;
    for (const std::string& name : piece.data.metadata().block_names())
      renumbered.push_back(number_of(name));
    for (const Id block :
         convert<Id>(reading.host, piece.data.find(kBlockField, Association::cell)->values)) {
      if (block < 0 || block >= std::ssize(renumbered)) fail("block {} has no name", block);
      blocks.push_back(renumbered[block]);
    }
  }
  return with_blocks(reading, std::move(pieces), names, std::move(blocks));
}

void check_chosen_blocks(const Reading& reading, const std::filesystem::path& path,
                         const DataSet& data) {
  if (reading.options.blocks.empty() || reading.share.reader > 0) return;
  if (!reading.found->blocks) throw NoBlocks(to_utf8(path) + ": it has no blocks to choose from");
  const std::vector<std::string> names = data.metadata().block_names();
  for (const std::string& choice : reading.options.blocks) {
    if (!blocks_meant(choice, names).empty()) continue;
    constexpr std::size_t kMostNamed = 30;
    std::vector<std::string> known;
    for (std::size_t i = 0; i < (std::min)(names.size(), kMostNamed); ++i)
      known.push_back('\'' + printable(names[i]) + '\'');
    fail("{}: there is no block {}; the blocks are {}{}", to_utf8(path), excerpt(choice),
         join(known, ", "), names.size() > kMostNamed ? ", and more" : "");
  }
}

}  // namespace vtkm_lite::detail
