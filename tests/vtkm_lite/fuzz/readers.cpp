// The libFuzzer target of the reader that READER names. A reader may refuse any text with an Error;
// what it accepts must be probed within bounds, written, and read back with the same size.

#include <cstdlib>
#include <string>

#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/probe.hpp"
#include "vtkm_lite/io/detail/collection.hpp"
#include "vtkm_lite/io/detail/csv/csv_reader.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_reader.hpp"
#include "vtkm_lite/io/detail/xml/xml_reader.hpp"
#include "vtkm_lite/io/detail/xml/xml_writer.hpp"

namespace vtkm_lite::detail {
namespace {

/// It opens no files, so of a collection it reads only the list.
DataSet read_xml(const Device& host, std::string_view text) {
  const XmlDocument document(text);
  if (lists_pieces(document)) static_cast<void>(piece_files(document, {}));
  if (lists_steps(document)) static_cast<void>(step_files(document, {}));
  return read_xml_data(host, document);
}

void exercise(std::string_view reader, std::string_view text) {
  const Device host = Device::cpu(1);
  DataSet data;
  try {
    if (reader == "legacy") data = read_legacy(host, text);
    if (reader == "xml") data = read_xml(host, text);
    if (reader == "csv") data = DataSet(point_cloud(host, read_csv(host, text, {})));
  } catch (const Error&) {
    return;
  }
  static_cast<void>(data.mesh().bounds());
  if (reader == "csv" || data.mesh().point_count() > 1000) return;
  if (data.mesh().point_count() <= 32) static_cast<void>(probe(Device::debug(), data, data.mesh()));

  std::string written;
  write_xml(host, data, ".vtu", [&](std::string_view bytes) { written += bytes; });
  const Mesh again = read_xml(host, written).mesh();
  if (again.point_count() != data.mesh().point_count() ||
      again.cell_count() != data.mesh().cell_count())
    std::abort();
}

}  // namespace
}  // namespace vtkm_lite::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  vtkm_lite::detail::exercise(READER, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
