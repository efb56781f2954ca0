#pragma once

// What a cell locator owns, as the host sees it. Kernels see a `LocatorState`.

#include <atomic>
#include <memory>

#include "locators/cell_locator.hpp"
#include "locators/cell_records.hpp"
#include "locators/detail/resident_mesh.hpp"
#include "locators/detail/search/builder.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::locators_detail {

class CellLocatorStorage {
 public:
  CellLocatorStorage(Device where, const Mesh& source, const LocatorOptions& options);

  [[nodiscard]] BuildTarget target() { return {device, view, tolerance, state.data()}; }

  Device device;
  ResidentMesh mesh;
  CellRecords records;
  MeshView view;
  Tolerance tolerance;
  LocatorKind kind;
  Buffer<LocatorState> state;
  std::unique_ptr<SearchBuilder> builder;

  /// Finds are numbered, and `last_undecided` holds the highest number that left a point undecided,
  /// so that the second kernel can usually return at once. Unlike a flag it needs no reset, which
  /// makes it safe among threads and in a replayed graph.
  std::atomic<std::uint64_t> batches{0};
  Buffer<std::uint64_t> last_undecided;
};

}  // namespace vtkm_lite::locators_detail
