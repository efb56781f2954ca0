#include "vtkm_lite/io/detail/formats.hpp"

#include <algorithm>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

struct Format {
  std::string_view name;
  std::string_view extensions;  ///< With spaces between them.
  std::string_view start{};     ///< What every such file starts with.
  std::string_view advice = "convert it to a VTK file such as .vtu, as ParaView or meshio can";
};

/// The first match wins, so a container such as HDF5 comes after the formats that are stored in it.
constexpr Format kFormats[] = {
    {"an XDMF file", ".xdmf .xmf .xdmf2 .xdmf3 .xmf2 .xmf3"},
    {"an Exodus file", ".e .exo .ex2 .exii .exoii .g .gen"},
    {"a VTKHDF file", ".vtkhdf .hdf"},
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
    {"an OpenFOAM case", ".foam .openfoam", "", "run foamToVTK, and give one of its .vtu files"},
    {"a ParaView file series", ".series", "", "list its files in a .pvd"},
    {"a NumPy array", ".npy .npz", "\x93NUMPY", "save it as CSV"},
    {"a spreadsheet", ".xlsx .xls .ods", "", "save it as CSV"},
    {"a NetCDF or Exodus file", ".nc", "CDF\x01"},
    {"a NetCDF or Exodus file", "", "CDF\x02"},
    {"an HDF5 file, such as VTKHDF", ".h5 .hdf5", "\x89HDF"},
    {"a gzip archive", ".gz", "\x1F\x8B", "unpack it"},
    {"a zip archive", ".zip", "PK\x03\x04", "unpack it"},
};

[[noreturn]] void refuse(const Format& format) {
  fail("it is {}, a format that is not read; {}", format.name, format.advice);
}

}  // namespace

void refuse_other_format(std::string_view bytes, std::string_view extension) {
  const std::string_view head = bytes.substr(0, 1024);
  const auto has = [&](std::string_view part) { return head.find(part) != std::string_view::npos; };
  if (has("<VTKFile")) return;
  if (has("<Xdmf")) refuse(kFormats[0]);
  // A table of points may have any extension, and no format above starts with a number or an x.
  if (!is_binary(head) && trim_front(head).find_first_of("0123456789+-.xX") == 0) return;
  for (const Format& format : kFormats) {
    if (!extension.empty() && std::ranges::count(split(format.extensions, ' '), extension) > 0)
      refuse(format);
  }
  // The title of a table may start with any word.
  const bool table = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  if (table && !is_binary(head) && !has("facet normal") && !has("end_header")) return;
  for (const Format& format : kFormats) {
    if (!format.start.empty() && head.starts_with(format.start)) refuse(format);
  }
  if (is_binary(head)) fail("it is a binary file, and neither a VTK file nor a CSV of points");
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
