#include "vtkm_lite/io/detail/other_formats.hpp"

#include <algorithm>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

struct OtherFormat {
  std::string_view name;
  std::string_view extensions;  ///< With spaces between them.
  std::string_view start{};     ///< What every such file starts with.
  std::string_view advice = "convert it to a VTK file such as .vtu, as ParaView or meshio can";
};

constexpr OtherFormat kOtherFormats[] = {
    {"an XDMF file", ".xdmf .xmf .xdmf2 .xdmf3 .xmf2 .xmf3"},
    {"an Exodus file", ".e .exo .ex2 .exii .exoii .g .gen"},
    {"a CGNS file", ".cgns"},
    {"a MED file", ".med"},
    {"an STL file", ".stl", "solid "},
    {"a PLY file", ".ply", "ply\n"},
    {"a Wavefront OBJ file", ".obj"},
    {"an OFF file", ".off"},
    {"a Gmsh or Fluent mesh", ".msh", "$MeshFormat"},
    {"a Fluent case", ".cas"},
    {"an EnSight case", ".case .encas"},
    {"a Tecplot file", ".plt .szplt .tec", "#!TDV"},
    {"an Abaqus file", ".inp .odb"},
    {"a Nastran file", ".bdf .nas"},
    {"an OpenFOAM case", ".foam .openfoam", "",
     "run foamToVTK, and give the .vtm.series file that it writes"},
    {"a NumPy array", ".npy .npz", "\x93NUMPY", "save it as CSV"},
    {"a spreadsheet", ".xlsx .xls .ods", "", "save it as CSV"},
    {"a NetCDF or Exodus file", ".nc", "CDF\x01"},
    {"a NetCDF or Exodus file", "", "CDF\x02"},
    {"a gzip archive", ".gz", "\x1F\x8B", "unpack it"},
    {"a zip archive", ".zip", "PK\x03\x04", "unpack it"},
};

std::string refusal_of(const OtherFormat& format) {
  return fmt::format("it is {}, a format that is not read; {}", format.name, format.advice);
}

}  // namespace

std::optional<std::string> format_of_extension(std::string_view extension) {
  for (const OtherFormat& format : kOtherFormats) {
    if (!extension.empty() && std::ranges::count(split(format.extensions, ' '), extension) > 0)
      return refusal_of(format);
  }
  return std::nullopt;
}

std::optional<std::string> other_format(std::string_view bytes, std::string_view extension) {
  const std::string_view head = bytes.substr(0, 1024);
  const auto has = [&](std::string_view part) { return head.find(part) != std::string_view::npos; };
  if (has("<VTKFile")) return std::nullopt;
  if (has("<Xdmf")) return refusal_of(kOtherFormats[0]);
  // A table of points may have any extension, and no format above starts with a number or an x.
  if (!is_binary(head) && trim_front(head).find_first_of("0123456789+-.xX") == 0)
    return std::nullopt;
  if (auto refusal = format_of_extension(extension)) return refusal;
  // The title of a table may start with any word.
  const bool table = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  if (table && !is_binary(head) && !has("facet normal") && !has("end_header")) return std::nullopt;
  for (const OtherFormat& format : kOtherFormats) {
    if (!format.start.empty() && head.starts_with(format.start)) return refusal_of(format);
  }
  if (is_binary(head)) return "it is a binary file, and neither a VTK file nor a CSV of points";
  return std::nullopt;
}

void refuse_data_type(std::string_view type) {
  const std::string name = lower_case(type);
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  std::string_view kind = "data sets";
  if (has("amr") || has("hierarchical")) kind = "AMR data sets";
  if (has("multi") || has("partitioned")) kind = "composite data sets";
  if (has("hypertree")) kind = "hyper-tree grids";
  fail("{} of the type {} are not supported; convert the file to .vtu, as ParaView can", kind,
       excerpt(type));
}

}  // namespace vtkm_lite::detail
