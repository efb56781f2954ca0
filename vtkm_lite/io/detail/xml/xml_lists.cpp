#include "vtkm_lite/io/detail/xml/xml_lists.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"

namespace vtkm_lite::detail {
namespace {

namespace fs = std::filesystem;

/// The entry's group and part as one key. A part that is missing or blank is part 0.
std::string part_of(const XmlElement& entry) {
  const std::string_view part = trim(entry.find("part").value_or(""));
  const std::optional<std::int64_t> number = part.empty() ? 0 : parse_integer(part);
  return fmt::format("{}/{}", entry.find("group").value_or(""),
                     number ? std::to_string(*number) : std::string(part));
}

/// Flattens a tree of blocks. A `Block` is a group. A `DataSet` is a block, and so is a `Piece` or
/// `Partitions`, whose data sets are its pieces.
class BlockLister {
 public:
  BlockFiles list(const XmlDocument& document, const fs::path& path) && {
    const bool only_pieces = document.root.attribute("type") == "vtkPartitionedDataSet";
    add_document(document, path, "", only_pieces);
    return std::move(found_);
  }

 private:
  using Children = std::vector<std::pair<std::int64_t, const XmlElement*>>;

  static Children in_order(const XmlElement& parent) {
    Children children;
    for (const XmlElement& child : parent.children) {
      if (child.name != "DataSet" && child.name != "Block" && child.name != "Piece" &&
          child.name != "Partitions")
        continue;
      const auto index = parse_integer(trim(child.find("index").value_or("")));
      children.emplace_back(index.value_or(std::ssize(children)), &child);
    }
    std::ranges::stable_sort(children, {}, &Children::value_type::first);
    return children;
  }

  void add_document(const XmlDocument& document, const fs::path& path, const std::string& group,
                    bool in_block) {
    open_.push_back(path);
    add_children(document.root.child(document.root.attribute("type")), group, in_block);
    open_.pop_back();
  }

  void add_children(const XmlElement& parent, const std::string& group, bool in_block) {
    for (const auto& [index, child] : in_order(parent)) {
      check_interrupt();
      if (++elements_ > kMostBlocks) fail("it has more than {} blocks", kMostBlocks);
      const std::string_view own = child->find("name").value_or("");
      const std::string name =
          group + (own.empty() ? fmt::format("block_{}", index) : std::string(own));
      const std::string_view file = child->find("file").value_or("");
      const fs::path path = listed_path(open_.back().parent_path(), file);
      const bool nested = !file.empty() && is_named_as_block_list(path);
      const bool is_group =
          nested ? extension_of(path) != ".vtpd" : child->name == "Block" && file.empty();
      if (!in_block && !is_group) found_.names.push_back(name);
      if (nested) {
        add_list(path, name + '/', in_block || !is_group);
      } else if (file.empty()) {
        add_children(*child, name + '/', in_block || !is_group);
      } else {
        found_.files.push_back(path);
        found_.blocks.push_back(found_.names.empty() ? 0 : found_.names.size() - 1);
      }
    }
  }

  void add_list(const fs::path& path, const std::string& group, bool in_block) {
    check_listed_file(path);
    std::error_code error;
    for (const fs::path& outer : open_) {
      if (fs::equivalent(outer, path, error)) fail("{} includes itself", to_utf8(path));
    }
    if (open_.size() == kDeepestBlock) fail("lists are nested more than {} deep", kDeepestBlock);
    found_.lists.push_back(path);
    naming([&] { return to_utf8(path); },
           [&] {
             InputFile file(Device::cpu(1), path);
             const XmlDocument document(file.text());
             if (!lists_blocks(document)) fail("it is no list of blocks, as its name says");
             add_document(document, path, group, in_block);
           });
  }

  BlockFiles found_;
  Paths open_;  ///< The lists that are being read, the outermost first.
  std::size_t elements_ = 0;
};

}  // namespace

bool lists_pieces(const XmlDocument& document) {
  const std::string_view type = document.root.attribute("type");
  return type == "PImageData" || type == "PRectilinearGrid" || type == "PStructuredGrid" ||
         type == "PUnstructuredGrid" || type == "PPolyData";
}

PieceFiles piece_files(const XmlDocument& document, const fs::path& folder) {
  const std::string_view type = document.root.attribute("type");
  const bool structured = type != "PUnstructuredGrid" && type != "PPolyData";
  PieceFiles listed;
  FileNumbers numbers;
  std::set<std::pair<std::size_t, std::string_view>> seen;
  for (const XmlElement* piece : document.root.child(type).all("Piece")) {
    // A rank that had nothing to write may leave its piece without a file.
    const std::string_view source = piece->find("Source").value_or("");
    if (source.empty()) continue;
    const std::size_t file = numbers.number_of(listed_path(folder, source), listed.files);
    if (seen.emplace(file, structured ? piece->find("Extent").value_or("") : "").second)
      listed.pieces.push_back({file, piece});
  }
  return listed;
}

bool lists_steps(const XmlDocument& document) {
  return document.root.attribute("type") == "Collection";
}

std::vector<StepEntry> step_entries(const XmlDocument& document, const fs::path& folder) {
  std::vector<StepEntry> entries;
  for (const XmlElement* entry : document.root.child("Collection").all("DataSet")) {
    const auto line = [&] { return line_of(document.text, entry->at); };
    const std::string_view text = trim(entry->find("timestep").value_or("0"));
    const std::optional<double> time = parse_double(text);
    if (!time || !std::isfinite(*time))
      fail("{}: the timestep {} is not a finite number", line(), excerpt(text));
    entries.push_back({*time,
                       listed_path(folder, naming(line, [&] { return entry->attribute("file"); })),
                       part_of(*entry), std::string(entry->find("name").value_or(""))});
  }
  return entries;
}

bool lists_blocks(const XmlDocument& document) {
  const std::string_view type = document.root.attribute("type");
  return type == "vtkMultiBlockDataSet" || type == "vtkMultiGroupDataSet" ||
         type == "vtkPartitionedDataSetCollection" || type == "vtkPartitionedDataSet";
}

BlockFiles block_files(const XmlDocument& document, const fs::path& path) {
  return BlockLister().list(document, path);
}

}  // namespace vtkm_lite::detail
