#pragma once

// What is worked out once for each curved or polyhedral cell, so that queries of it can be quick.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/mesh_view.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::internal {

class CellRecords {
 public:
  /// `device` must be able to read the mesh. It holds nothing if no cell needs a record.
  CellRecords(Device device, const Mesh& mesh);

  /// Rewrites the records for the same cells with moved points. It neither allocates nor waits.
  void update(const Mesh& moved);

  /// The view of the mesh that the records were last written for, which geometric queries need.
  [[nodiscard]] MeshView view_of(const Mesh& mesh) const;

  [[nodiscard]] std::size_t size_bytes() const {
    return starts_.size_bytes() + units_.size_bytes() + scratch_.size_bytes();
  }

 private:
  Device device_;
  Buffer<std::uint32_t> starts_;
  Buffer<RecordUnit> units_;
  Buffer<double> scratch_;  ///< Each thread's room for one polynomial.
  Id threads_ = 0;
};

}  // namespace vtkm_lite::internal
