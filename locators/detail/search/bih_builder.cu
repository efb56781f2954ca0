// Builds and refits the bounding interval hierarchy of a mesh's cells.

#include "locators/detail/search/box_tree_builder.hpp"
#include "locators/detail/search/builder.hpp"
#include "locators/detail/search/cell_boxes.hpp"

namespace vtkm_lite::locators_detail {
namespace {

constexpr int kLeafSize = 8;

template <class Boxes>
struct StoreBoxes {
  Boxes boxes;
  Span<Box> stored;

  VTKM_LITE_HD void operator()(Id cell) const { stored[cell] = boxes(cell); }
};

/// Bounds each leaf, and encodes its cells' boxes relative to that bound.
template <class Boxes>
struct FitLeaves {
  Boxes boxes;
  BoxTree tree;
  Span<Box> leaves;
  Span<std::uint32_t> codes;

  VTKM_LITE_HD void operator()(Id leaf) const {
    const std::uint32_t first = tree.first_item(leaf, tree.depth);
    const std::uint32_t count = tree.first_item(leaf + 1, tree.depth) - first;
    Box cells[kLeafSize];
    Box all = empty_box();
    VTKM_LITE_NO_UNROLL
    for (std::uint32_t k = 0; k < count; ++k) {
      cells[k] = boxes(tree.items[first + k]);
      all = merged(all, cells[k]);
    }
    leaves[leaf] = all;
    VTKM_LITE_NO_UNROLL
    for (std::uint32_t k = 0; k < count; ++k) {
      const Box& box = cells[k];
      codes[first + k] = is_empty(box) ? Bih::kAbsent : Bih::code_of(all, box.low, box.high);
    }
  }
};

Buffer<Box> boxes_of(const BuildTarget& target) {
  Buffer<Box> stored(target.device, target.mesh.cell_count);
  with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
    launch(target.device, "bound the cells", target.mesh.cell_count,
           StoreBoxes<Boxes>{boxes, stored.span()});
  });
  return stored;
}

class BihBuilder final : public SearchBuilder {
 public:
  explicit BihBuilder(const BuildTarget& target)
      : storage_(target.device, boxes_of(target).span(), kLeafSize),
        codes_(target.device, target.mesh.cell_count) {
    rebuild(target);
  }

  /// The tree keeps its order, and only its boxes follow the points.
  void rebuild(const BuildTarget& target) override {
    const BoxTree tree = storage_.tree();
    with_boxes(target.mesh, [&]<class Boxes>(const Boxes& boxes) {
      launch(target.device, "bound the leaves", storage_.leaf_count(),
             FitLeaves<Boxes>{boxes, tree, storage_.leaves(), codes_.span()});
    });
    storage_.merge_leaves(target.device);
    construct_state(target, Bih{tree, codes_.data()}, tree.boxes + tree.root().index);
  }

  [[nodiscard]] std::size_t size_bytes() const override {
    return storage_.size_bytes() + codes_.size_bytes();
  }

 private:
  BoxTreeStorage storage_;
  Buffer<std::uint32_t> codes_;
};

}  // namespace

std::unique_ptr<SearchBuilder> build_bih(const BuildTarget& target) {
  return std::make_unique<BihBuilder>(target);
}

}  // namespace vtkm_lite::locators_detail
