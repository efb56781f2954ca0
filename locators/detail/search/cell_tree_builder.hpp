#pragma once

// The host's side of a `CellTree`.

#include "locators/box_tree_builder.hpp"
#include "locators/detail/search/cell_tree.hpp"
#include "locators/mesh_view.hpp"

namespace vtkm_lite::locators_detail {

class CellTreeStorage {
 public:
  CellTreeStorage(const Device& device, const MeshView& mesh);

  /// The cells keep their places in the tree, and only its boxes follow the points. Neither
  /// allocates nor synchronises.
  void refit(const Device& device, const MeshView& mesh);

  /// In the device's memory.
  [[nodiscard]] const CellTree* get() const { return tree_.data(); }
  [[nodiscard]] std::size_t size_bytes() const {
    return boxes_.nodes().size_bytes() + tree_.size_bytes() + bounds_.size_bytes();
  }

 private:
  void measure(const Device& device, const MeshView& mesh);
  void fit(const Device& device, const MeshView& mesh);

  BoxTree boxes_;
  Buffer<CellTree> tree_;
  Buffer<Box> bounds_;
};

}  // namespace vtkm_lite::locators_detail
