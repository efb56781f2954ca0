#pragma once

#include <atomic>
#include <memory>

#include "locators/cell_locator.hpp"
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
  MeshView view;
  Tolerance tolerance;
  LocatorKind kind;
  Buffer<LocatorState> state;
  std::unique_ptr<SearchBuilder> builder;

  /// Batches are numbered, and the device keeps the highest number that left a point undecided.
  /// That needs no reset, so it is safe among threads and in a replayed graph.
  std::atomic<std::uint64_t> batches{0};
  Buffer<std::uint64_t> last_undecided;
};

}  // namespace vtkm_lite::locators_detail
