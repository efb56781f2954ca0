#pragma once

// Looks up the pieces that may hold a point, on the host.

#include <vector>

#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"

namespace vtkm_lite::detail {

/// The tree of all pieces' boxes, with a uniform grid in front that saves most points the
/// traversal. A bin names the only piece that reaches it, or lists a few boxes, or defers to the
/// tree.
class PieceMap {
 public:
  PieceMap() = default;
  explicit PieceMap(std::vector<PieceNode> tree);

  [[nodiscard]] const std::vector<PieceNode>& tree() const { return tree_; }

  /// The entry of the bin that holds a point, to pass to `for_each_in`.
  [[nodiscard]] VTKM_LITE_INLINE int bin_at(const Vec3<double>& point) const {
    return overlap(bounds_, {point, point}) ? bins_[place_of(index_of(point))] : kNone;
  }

  /// Calls `take(piece)` at least once for each piece that may hold the point.
  template <class Take>
  VTKM_LITE_INLINE void for_each_in(int bin, const Vec3<double>& point, Take&& take) const {
    if (bin >= 0) return take(bin);
    if (bin == kNone) return;
    if (bin == kCrowded) return for_each_piece_at(tree_, point, take);
    for (const Id* leaf = &lists_[kFirstList - bin]; *leaf >= 0; ++leaf) {
      if (overlap(tree_[*leaf].box, {point, point})) take(tree_[*leaf].piece);
    }
  }

 private:
  static constexpr int kSide = 64;
  static constexpr int kLongestList = 15;
  // A bin's entry is a piece, or one of these. `kFirstList - n` means the list at `lists_[n]`.
  static constexpr int kNone = -1;
  static constexpr int kCrowded = -2;
  static constexpr int kFirstList = -3;

  /// Monotonic in each coordinate, so a box's points all lie between the bins of its corners.
  [[nodiscard]] VTKM_LITE_INLINE Vec3<int> index_of(const Vec3<double>& point) const {
    const auto index = [](double at) {
      return static_cast<int>(float_min(float_max(0.0, at), kSide - 1.0));
    };
    const Vec3<double> offset = point - bounds_.low;
    return {index(offset.x * scale_.x), index(offset.y * scale_.y), index(offset.z * scale_.z)};
  }

  static int place_of(const Vec3<int>& index) {
    return index.x + kSide * (index.y + kSide * index.z);
  }

  template <class Take>
  void for_each_leaf_in_each_bin(const Take& take) const;

  std::vector<PieceNode> tree_;
  Box bounds_ = empty_box();
  Vec3<double> scale_{};
  std::vector<int> bins_;
  std::vector<Id> lists_;  ///< Lists of leaves, each ended by -1.
};

}  // namespace vtkm_lite::detail
