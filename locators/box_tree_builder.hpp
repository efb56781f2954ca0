#pragma once

// Builds and owns a box tree, on any device.
//
// Internal: this serves the layers above, and is not promised to users.

#include <vector>

#include "locators/box_tree.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::internal {

/// Gives each leaf its item's box. There is a thread for each child of each node.
template <class BoxOf>
struct FitTreeLeaves {
  BoxOf box_of;
  Span<BoxNode> nodes;

  VTKM_LITE_HD void operator()(Id slot) const {
    BoxNode& node = nodes[slot / 4];
    const Id child = node.children.of[slot % 4];
    if (child < 0) node.set_box(slot % 4, box_of(~child));
  }
};

class BoxTree {
 public:
  BoxTree() = default;

  /// Groups items by their centres, which are in the device's memory, and NaN for an item that has
  /// no place. The tree is the same on every device. It has no boxes until `fit`.
  BoxTree(const Device& device, Span<const Vec3<float>> centres);

  /// Builds and fits the tree of these boxes, which are in the device's memory and not empty.
  BoxTree(const Device& device, Span<const FloatBox> boxes);

  /// Takes each item's `FloatBox` from the functor `box_of(item)`. Neither allocates nor waits.
  template <class BoxOf>
  void fit(const Device& device, const BoxOf& box_of) {
    constexpr std::size_t kNodesInALaunch = std::size_t{1} << 28;
    for (std::size_t first = 0; first < nodes_.size(); first += kNodesInALaunch) {
      const std::size_t count = lesser(kNodesInALaunch, nodes_.size() - first);
      launch(device, "bound the leaves", static_cast<Id>(4 * count),
             FitTreeLeaves<BoxOf>{box_of, nodes_.span().subspan(first, count)});
    }
    merge_levels(device);
  }

  /// There is a root even if there are no items.
  [[nodiscard]] Span<const BoxNode> nodes() const { return nodes_.span(); }

 private:
  void merge_levels(const Device& device);

  Buffer<BoxNode> nodes_;
  std::vector<Id> level_starts_;  ///< The first node of each level, and the end.
};

/// Interleaves the lowest 21 bits of three numbers: a position along the Morton curve.
VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t morton_code(const Vec3<std::uint32_t>& index) {
  const auto spread = [](std::uint64_t bits) {
    bits = (bits | bits << 32) & 0x001F'0000'0000'FFFF;
    bits = (bits | bits << 16) & 0x001F'0000'FF00'00FF;
    bits = (bits | bits << 8) & 0x100F'00F0'0F00'F00F;
    bits = (bits | bits << 4) & 0x10C3'0C30'C30C'30C3;
    return (bits | bits << 2) & 0x1249'2492'4924'9249;
  };
  return spread(index.x) | spread(index.y) << 1 | spread(index.z) << 2;
}

}  // namespace vtkm_lite::internal
