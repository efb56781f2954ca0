#pragma once

#include <vector>

#include "vtkm_lite/io/detail/reading.hpp"
#include "vtkm_lite/io/detail/xml/xml_arrays.hpp"
#include "vtkm_lite/metadata.hpp"

// The arrays of an XML file that are not its mesh.

namespace vtkm_lite::detail {

/// The point and cell fields of a `Piece` element. Of two with one name the first counts, as in
/// VTK.
[[nodiscard]] std::vector<Field> read_fields(const Reading& reading, XmlArrays& arrays,
                                             const XmlElement& piece, const Mesh& mesh,
                                             Metadata& metadata);

/// Notes the fields that an element such as `PointData` calls its scalars, vectors and so on.
void read_active(const XmlElement& block, Association association, Metadata& metadata);

/// Adds the arrays in the `FieldData` elements of `parent`.
void read_field_data(XmlArrays& arrays, const XmlElement& parent, Metadata& metadata);

}  // namespace vtkm_lite::detail
