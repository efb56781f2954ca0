#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/external_faces.hpp"

namespace vtkm_lite::cli {
namespace {

Table table_of(const DataSet& surface) {
  Table table = {columns("cell_id", surface.find(kOriginalCellField, Association::cell)->values)};
  for (const Field& field : surface.fields()) {
    if (field.association != Association::cell || field.name == kOriginalCellField) continue;
    table.push_back(columns(surface.label(field, {"cell_id"}), field.values, field.components));
  }
  return table;
}

void run_surface(Invocation& call) {
  call.require_output(".csv|.vtp|.vtu");
  const DataSet data = call.read_at_time();
  call.progress().stage("finding the external faces");
  const SurfaceOptions options{call.has("--keep-other-cells") || detail::dimension(data.mesh()) < 3,
                               call.output_format() == ".vtp"};
  const DataSet surface = external_faces(call.device(), data, options).on(Device::cpu(1));
  if (call.output_format() == ".csv") return call.write(table_of(surface));
  call.write(surface);
}

}  // namespace

Command surface_command() {
  return {.name = "surface",
          .summary = "Extract the external faces, with their fields",
          .run = run_surface,
          .options = {{"--keep-other-cells", "",
                       "Pass on the vertices, lines and surface cells among the solids"},
                      time_option()}};
}

}  // namespace vtkm_lite::cli
