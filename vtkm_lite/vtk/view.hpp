#pragma once

// Presents VTK's data sets to the library, without a copy where their layout allows.

#include "vtkm_lite/data_set.hpp"

class vtkDataSet;

namespace vtkm_lite {

/// The mesh of a VTK data set, with its ghost marks. It shares VTK's arrays where docs/vtk.md says,
/// and holds a reference to them; they must not be resized while it lives.
[[nodiscard]] Mesh view_mesh(vtkDataSet* data);

/// The same, with every numeric point and cell array that has a name.
[[nodiscard]] DataSet view_data_set(vtkDataSet* data);

/// Only the points, for a probe's target or a `PointLocator`. The cells may be of any type.
[[nodiscard]] Mesh view_points(vtkDataSet* data);

}  // namespace vtkm_lite
