#include "vtkm_lite/io/write.hpp"

#include <cerrno>
#include <ostream>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/csv/csv_writer.hpp"
#include "vtkm_lite/io/detail/xml/xml_writer.hpp"

namespace vtkm_lite {
namespace {

Table table_of_points(const Device& host, const DataSet& data) {
  Table table = {{{"x", "y", "z"}, detail::to_values(detail::explicit_points(host, data.mesh()))}};
  for (const Field& field : data.fields()) {
    if (field.association != Association::point) continue;
    table.push_back(columns(data.label(field, {"x", "y", "z"}), field.values, field.components));
  }
  return table;
}

}  // namespace

void write(const DataSet& data, const std::filesystem::path& path, const IoOptions& options) {
  const Device host = Device::cpu(options.threads);
  const DataSet on_host = data.on(host);
  const std::string extension = detail::extension_of(path);
  if (extension == ".csv") return write(table_of_points(host, on_host), path, options);
  detail::write_with_gaps(path, [&](const detail::Output& output) {
    detail::write_xml(host, on_host, extension, output);
  });
}

std::vector<std::string> left_out(const DataSet& data, const std::filesystem::path& path) {
  const Metadata& metadata = data.metadata();
  std::vector<std::string> lost(metadata.left_out.begin(), metadata.left_out.end());
  if (detail::extension_of(path) == ".csv") {
    for (const Field& field : data.fields()) {
      if (field.association == Association::cell)
        lost.push_back("the cell field " + detail::excerpt(field.name));
    }
    for (const FieldData& array : metadata.field_data)
      lost.push_back("the field data " + detail::excerpt(array.name));
  } else if (!metadata.piece_starts.empty()) {
    lost.push_back(fmt::format("the division into {} pieces, whose shared points stay apart",
                               metadata.piece_starts.size() + 1));
  }
  return lost;
}

void write(const Table& table, const std::filesystem::path& path, const IoOptions& options) {
  if (detail::extension_of(path) != ".csv") {
    detail::fail("{}: a table is written as CSV, so the name must end in .csv",
                 detail::to_utf8(path));
  }
  detail::write_atomically(path, [&](const detail::Sink& sink) {
    detail::write_csv(Device::cpu(options.threads), table, sink);
  });
}

void write(const Table& table, std::ostream& stream, const IoOptions& options) {
  detail::write_csv(Device::cpu(options.threads), table, [&](std::string_view bytes) {
    if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
      detail::fail("the table cannot be written: {}", std::generic_category().message(errno));
    }
  });
}

}  // namespace vtkm_lite
