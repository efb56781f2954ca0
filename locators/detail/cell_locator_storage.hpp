#pragma once

// What a cell locator owns, as the host sees it. Kernels see a `LocatorState`.

#include <atomic>
#include <memory>
#include <mutex>

#include "locators/cell_locator.hpp"
#include "locators/cell_records.hpp"
#include "locators/detail/resident_mesh.hpp"
#include "locators/detail/search/builder.hpp"
#include "locators/detail/search/cell_tree_builder.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::locators_detail {

class CellLocatorStorage {
 public:
  CellLocatorStorage(Device where, const Mesh& source, const LocatorOptions& options);

  [[nodiscard]] BuildTarget target() {
    return {device, view, tolerance, state.data(), tree_ ? tree_->get() : nullptr, graph_rebuilds_};
  }

  void rebuild(const Mesh& moved);
  /// See `revision_of`.
  [[nodiscard]] std::uint64_t revision() {
    return graph_rebuilds_ ? ++revision_ : revision_.load();
  }

  /// The tree for a batch of so many distances or segments. Bins can answer those too, but slowly,
  /// so they get a tree once the queries so far would have paid for it. Null until then, for a
  /// grid, and if none can be built now.
  [[nodiscard]] std::shared_ptr<const CellTreeStorage> tree_for(std::size_t queries);
  /// Gives bins their tree now, if they may keep one.
  void prepare_tree();
  [[nodiscard]] std::size_t tree_bytes() const;

  /// Throws unless the mesh is a closed surface. It is checked once after each rebuild.
  void require_closed();

  Device device;
  ResidentMesh mesh;
  CellRecords records;
  MeshView view;
  Tolerance tolerance;
  LocatorKind kind;
  bool has_solids;
  Buffer<LocatorState> state;
  std::unique_ptr<SearchBuilder> builder;

  /// See `UndecidedMark`.
  std::atomic<std::uint64_t> batches{0};
  Buffer<std::uint64_t> last_undecided;

 private:
  void keep_new_tree();

  std::mutex mutex_;
  std::shared_ptr<CellTreeStorage> tree_;
  /// Once this is set, `tree_` never changes, and is read without the lock.
  std::atomic<bool> has_tree_{false};
  std::size_t queries_without_tree_ = 0;
  /// A graph that captured a rebuild before there was a tree would leave one stale.
  bool may_keep_tree_ = true;
  bool graph_rebuilds_ = false;
  std::atomic<std::uint64_t> revision_{0};
  bool was_ever_closed_ = false;
  bool is_closed_ = false;
};

}  // namespace vtkm_lite::locators_detail
