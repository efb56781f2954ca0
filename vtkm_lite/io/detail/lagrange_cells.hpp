#pragma once

// What files say of Lagrange cells besides their nodes: their degrees, and their node order.

#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// Whether any of the cells is of a type whose order may differ between its axes.
[[nodiscard]] bool may_have_degrees(const Cells& cells);

/// Sets the degrees, from an array of any type with three values for each cell.
void add_degrees(const Device& host, const Values& degrees, Cells& cells);

/// Whether a version such as "1.0" is before `major.minor`. One that is missing is.
[[nodiscard]] bool is_before_version(std::string_view version, int major, int minor);

/// Takes Lagrange hexahedra from the node order of VTK 8, in which two edges were swapped, to
/// today's.
void update_node_order(Cells& cells);

/// The mesh of a file's cells. If only its points are needed, a cell that is not supported becomes
/// a poly-vertex, and is noted as left out.
[[nodiscard]] Mesh mesh_of_file(const Reading& reading, const RealArray& triples, Cells cells,
                                Metadata& metadata);

}  // namespace vtkm_lite::detail
