#pragma once

// What the batches of distances and segments share. All spans are in the device's memory.

#include "locators/detail/batches/query_order.hpp"
#include "locators/detail/batches/undecided.hpp"

namespace vtkm_lite::locators_detail {

/// A batch's tree, which may be null, and the order of its queries.
class TreeBatch {
 public:
  /// `points` holds `width` points for each query.
  TreeBatch(CellLocatorStorage& storage, const AnyPoints& points, int width)
      : storage_(storage.tree_for(static_cast<std::size_t>(points.size() / width))),
        sorter_(storage.device, storage_.get(), points, width),
        mark_(UndecidedMark::for_new_batch(storage)) {}

  [[nodiscard]] const CellTree* tree() const { return storage_ ? storage_->get() : nullptr; }
  [[nodiscard]] QueryOrder order() const { return sorter_.order(); }
  [[nodiscard]] UndecidedMark mark() const { return mark_; }

 private:
  std::shared_ptr<const CellTreeStorage> storage_;
  QuerySorter sorter_;
  UndecidedMark mark_;
};

/// The first kernels, for a mesh of only triangles. They leave some answers `kUndecided`.
void find_closest_triangles(const CellLocatorStorage& storage, const TreeBatch& batch,
                            const AnyPoints& points, double radius, Span<ClosestCell> cells);
void find_first_triangles(const CellLocatorStorage& storage, const TreeBatch& batch,
                          const AnySegments& segments, Span<Crossing> crossings);

void find_closest_cells(const CellLocatorStorage& storage, const TreeBatch& batch,
                        const AnyPoints& points, int k, double radius, Span<ClosestCell> cells);

}  // namespace vtkm_lite::locators_detail
