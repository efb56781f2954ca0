#pragma once

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/detail/output_file.hpp"

namespace vtkm_lite::detail {

/// Throws unless `extension` names an XML format that can hold a mesh of this kind.
void check_xml_format(std::string_view extension, MeshKind kind);

/// Writes a data set in host memory, compressed with zlib and appended as base64.
void write_xml(const Device& host, const DataSet& data, std::string_view extension,
               const Output& output);

}  // namespace vtkm_lite::detail
