#pragma once

// The text of small XML files.

#include <array>

#include "tests/vtkm_lite/support.hpp"

namespace vtkm_lite::test::xml {

inline std::string array(const std::string& name, const std::string& values,
                         const std::string& type = "Int32") {
  return "<DataArray type='" + type + "' Name='" + name + "' format='ascii'>" + values +
         "</DataArray>\n";
}

inline std::string tag(const std::string& name, const std::string& content,
                       const std::string& attributes = "") {
  return '<' + name + ' ' + attributes + '>' + content + "</" + name + '>';
}

inline std::string xml_file(const std::string& type, const std::string& content,
                            const std::string& attributes = "") {
  return "<?xml version='1.0'?>\n" +
         tag("VTKFile", tag(type, content, attributes), "type='" + type + "'");
}

inline std::string points(const std::string& values, const std::string& type = "Float32") {
  return tag("Points",
             replaced(array("Points", values, type), "format", "NumberOfComponents='3' format"));
}

inline const std::string kCorners = points("0 0 0 1 0 0 0 1 0 0 0 1");
inline const std::string kOneCell =
    tag("Piece",
        kCorners +
            tag("Cells",
                array("connectivity", "0 1 2 3") + array("offsets", "4") + array("types", "10")) +
            tag("PointData", array("f", "1 2 3 4")),
        "NumberOfPoints='+4' NumberOfCells=' 1 '");
inline const std::string kGrid = xml_file("UnstructuredGrid", kOneCell);

inline std::string pvtu(const Strings& sources) {
  std::string pieces;
  for (const std::string& source : sources) pieces += "<Piece Source='" + source + "'/>";
  return xml_file("PUnstructuredGrid", pieces);
}

inline std::string pvd(const std::vector<std::array<std::string, 3>>& entries) {
  std::string steps;
  for (const auto& [time, part, name] : entries)
    steps += "<DataSet timestep='" + time + "' part='" + part + "' file='" + name + "'/>\n";
  return xml_file("Collection", steps);
}

}  // namespace vtkm_lite::test::xml
