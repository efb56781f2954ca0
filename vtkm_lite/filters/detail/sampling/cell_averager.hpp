#pragma once

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::detail {

/// The cells around each point of a mesh, found once for any number of fields.
class CellAverager {
 public:
  /// Only the mesh of `data` and its division into pieces are used.
  CellAverager(const Device& device, const DataSet& data);

  /// A cell field's means at the points, in the device's memory and complete on return.
  [[nodiscard]] Values average(const Field& field) const;

 private:
  Device device_;
  Mesh mesh_;
  // These are empty for a structured mesh.
  Buffer<std::uint32_t> points_;  ///< The point of each use of a point by a cell, sorted.
  Buffer<Id> cells_;              ///< The cell of each use.
  Buffer<Id> first_uses_;         ///< For each point.
  Buffer<int> dimensions_;        ///< For each point, the highest among its piece's cells there.
};

/// Whether a field is averaged when a user names none: not VTK's marks and ids.
[[nodiscard]] inline bool is_averaged(const Field& field) {
  return field.association == Association::cell && !field.name.starts_with("vtk");
}

}  // namespace vtkm_lite::detail
