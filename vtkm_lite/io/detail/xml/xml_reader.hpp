#pragma once

#include <vector>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/detail/xml/xml_lists.hpp"

namespace vtkm_lite::detail {

/// A `.vti`, `.vtr`, `.vts`, `.vtu` or `.vtp` document, with its pieces joined.
[[nodiscard]] DataSet read_xml_data(const Reading& reading, const XmlDocument& document);

/// The data set of a `.pvtu` or the like, from the data sets in its files. The summary's extents,
/// origin, spacing and direction outrank theirs.
[[nodiscard]] DataSet join_summary(const Reading& reading, const XmlDocument& summary,
                                   const std::vector<ListedPiece>& listed,
                                   const std::vector<DataSet>& files);

}  // namespace vtkm_lite::detail
