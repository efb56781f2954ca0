// VTK's XML files: data sets, and lists of pieces, blocks or time steps.

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"
#include "vtkm_lite/io/detail/xml/xml_fields.hpp"
#include "vtkm_lite/io/detail/xml/xml_reader.hpp"

namespace vtkm_lite::detail {
namespace {

bool is_xml(const InputFile& file, Role /*role*/) {
  return trim_front(file.head()).starts_with('<') &&
         !other_format(file.head(), extension_of(file.path()));
}

bool may_be_xml_list(const InputFile& file) {
  const std::string_view head = file.head();
  for (const char* tag :
       {"<ImageData", "<RectilinearGrid", "<StructuredGrid", "<UnstructuredGrid", "<PolyData"}) {
    const std::size_t at = head.find(tag);
    if (at == std::string::npos) continue;
    const std::size_t comment = head.rfind("<!--", at);
    if (comment == std::string::npos || head.find("-->", comment) < at) return false;
  }
  return true;
}

DataSet read_pieces(const Reading& reading, const XmlDocument& summary, PieceFiles listed) {
  const std::string_view type = summary.root.attribute("type").substr(1);
  // Structured pieces fill one grid, and poly data is put in order, so they cannot be divided.
  if (type == "UnstructuredGrid") {
    const PieceFiles all = std::exchange(listed, {});
    const std::size_t count = all.pieces.size();
    for (std::size_t i = reading.share.begin(count); i < reading.share.end(count); ++i) {
      listed.pieces.push_back({listed.files.size(), all.pieces[i].element});
      listed.files.push_back(all.files[all.pieces[i].file]);
    }
  } else if (reading.share.reader > 0) {
    return {};
  }
  const auto read_piece = [&](const Reading& own, std::size_t i) {
    return naming([&] { return to_utf8(listed.files[i]); },
                  [&] {
                    InputFile file(own.host, listed.files[i]);
                    if (trim_front(file.head()).empty()) fail("the file is empty");
                    if (!is_xml(file, own.role)) fail("a piece must be an XML file");
                    const XmlDocument piece(file.text());
                    const std::string_view found = piece.root.attribute("type");
                    if (found != type)
                      fail("a piece must be {}, not {}", excerpt(type), excerpt(found));
                    return read_xml_data(own, piece);
                  });
  };
  return join_summary(reading, summary, listed.pieces,
                      read_each(reading, listed.files, read_piece));
}

DataSet read_xml_blocks(const Reading& reading, const XmlDocument& list,
                        const std::filesystem::path& path) {
  if (reading.role == Role::block)
    fail(
        "a list of blocks within another needs a name that ends in .vtm, and cannot include "
        "itself");
  const BlockFiles listed = block_files(list, path);
  Paths files;
  std::vector<BlockPiece> pieces;
  for (const std::size_t piece : pieces_to_read(reading, listed.names, listed.blocks)) {
    files.push_back(listed.files[piece]);
    pieces.push_back({{}, listed.blocks[piece]});
  }
  std::vector<DataSet> read =
      read_each(for_block(reading), files,
                [&](const Reading& own, std::size_t i) { return read_file(own, files[i]); });
  for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].data = std::move(read[i]);
  DataSet data = join_blocks(reading, listed.names, std::move(pieces));

  Metadata own;
  XmlArrays arrays(reading.host, list);
  read_field_data(arrays, list.root, own);
  read_field_data(arrays, list.root.child(list.root.attribute("type")), own);
  std::erase_if(own.field_data, [](const FieldData& array) { return array.name == kBlockNames; });
  overrule(data.metadata(), std::move(own));
  return data;
}

DataSet read_xml_file(const Reading& reading, InputFile& file) {
  const XmlDocument document(file.text());
  const std::filesystem::path folder = file.path().parent_path();
  if (lists_steps(document)) return read_first_step(reading, step_entries(document, folder));
  reading.refuse_columns();
  if (lists_blocks(document)) return read_xml_blocks(reading, document, file.path());
  if (lists_pieces(document)) return read_pieces(reading, document, piece_files(document, folder));
  return reading.share.reader == 0 ? read_xml_data(reading, document) : DataSet();
}

std::vector<StoredStep> xml_steps(InputFile& file) {
  const XmlDocument document(file.text());
  if (!lists_steps(document)) return {};
  return steps_of(step_entries(document, file.path().parent_path()));
}

Paths xml_listed_files(InputFile& file) {
  const XmlDocument document(file.text());
  const std::filesystem::path folder = file.path().parent_path();
  if (lists_steps(document)) return files_of(step_entries(document, folder));
  if (lists_pieces(document)) return piece_files(document, folder).files;
  if (!lists_blocks(document)) return {};
  BlockFiles listed = block_files(document, file.path());
  listed.files.insert(listed.files.end(), listed.lists.begin(), listed.lists.end());
  return listed.files;
}

}  // namespace

Format xml_format() {
  return {is_xml, read_xml_file, may_be_xml_list, xml_steps, xml_listed_files};
}

}  // namespace vtkm_lite::detail
