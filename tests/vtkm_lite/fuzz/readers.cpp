// The libFuzzer target of the reader that READER names. A reader may refuse any text with an Error;
// what it accepts must be probed within bounds, written, and read back with the same size.

#include <cstdlib>
#include <random>
#include <string>

#include "tests/vtkm_lite/hdf_text.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/probe.hpp"
#include "vtkm_lite/io/detail/csv/csv_reader.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_reader.hpp"
#include "vtkm_lite/io/detail/series/series_reader.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/detail/xml/xml_reader.hpp"
#include "vtkm_lite/io/detail/xml/xml_writer.hpp"

namespace vtkm_lite::detail {
namespace {

/// It opens no files, so of a collection it reads only the list.
DataSet read_xml(const Device& host, std::string_view text) {
  const XmlDocument document(text);
  if (lists_pieces(document)) static_cast<void>(piece_files(document, {}));
  if (lists_steps(document)) static_cast<void>(steps_of(step_entries(document, {})));
  // A nested list would be opened.
  if (lists_blocks(document) && lower_case(text).find(".vtm") == std::string::npos &&
      lower_case(text).find(".vtpc") == std::string::npos &&
      lower_case(text).find(".vtpd") == std::string::npos &&
      text.find('&') == std::string_view::npos)
    static_cast<void>(block_files(document, "list"));
  return read_xml_data({host}, document);
}

/// The text describes a well-formed HDF5 file, so that our reader is tried and not libhdf5's.
DataSet read_hdf([[maybe_unused]] std::string_view text) {
  static const std::filesystem::path file =
      std::filesystem::temp_directory_path() /
      ("vtkm_lite_fuzz_" + std::to_string(std::random_device()()));
  const std::unique_ptr<const std::filesystem::path, void (*)(const std::filesystem::path*)>
      removal(&file, [](const std::filesystem::path* path) { std::filesystem::remove(*path); });
#ifdef FUZZ_HDF
  // Like the other targets, this one opens no file that its input names.
  for (std::string_view rest = text; !rest.empty();) {
    if (take_word(rest) == "in") throw Error("it names another file");
  }
  test::write_hdf(file, std::string(text));
#endif
  if (const auto series = TimeSeries::open(file, {1})) {
    StepReader reader(*series);
    for (std::size_t step = 0; step < series->times().size() && step < 4; ++step)
      static_cast<void>(reader.read(step));
  }
  static_cast<void>(read_share(file, 1, 2, {1}));
  return read(file, {1});
}

void exercise(std::string_view reader, std::string_view text) {
  const Device host = Device::cpu(1);
  DataSet data;
  try {
    if (reader == "legacy") data = read_legacy({host}, text);
    if (reader == "xml") data = read_xml(host, text);
    if (reader == "hdf") data = read_hdf(text);
    if (reader == "series") static_cast<void>(steps_of(series_entries(text, {})));
    if (reader == "csv") data = DataSet(point_cloud(host, read_csv(host, text, {})));
  } catch (const Error&) {
    return;
  }
  static_cast<void>(data.mesh().bounds());
  if (reader == "csv" || data.mesh().point_count() > 1000) return;
  if (data.mesh().point_count() <= 32) static_cast<void>(probe(Device::debug(), data, data.mesh()));

  std::string written;
  write_xml(host, data, ".vtu", output_to(written));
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
