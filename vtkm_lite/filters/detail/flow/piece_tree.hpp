#pragma once

// Tells a kernel which pieces of a distributed mesh may hold a point. mpi/detail builds the tree.

#include "locators/geometry.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::detail {

/// A node of a hierarchy of boxes over the pieces of a distributed mesh, in depth-first order.
struct PieceNode {
  Box box;
  Id after;   ///< The next node to visit when this subtree is skipped.
  int piece;  ///< The piece of a leaf, or -1 in an inner node.
};

/// Calls `take(piece)` for each leaf that holds the point.
template <class Take>
VTKM_LITE_HD VTKM_LITE_INLINE void for_each_piece_at(Span<const PieceNode> tree,
                                                     const Vec3<double>& point, Take&& take) {
  for (Id at = 0; at < static_cast<Id>(tree.size());) {
    const PieceNode& node = tree.data()[at];
    const bool inside = overlap(node.box, {point, point});
    if (inside && node.piece >= 0) take(node.piece);
    at = inside ? at + 1 : node.after;
  }
}

/// The rest of a distributed mesh, as one piece sees it. The default is a mesh of one piece.
struct OtherPieces {
  Span<const PieceNode> tree;
  int own_piece;
  int dimension;  ///< The highest dimension of any cell in any piece.

  [[nodiscard]] VTKM_LITE_HD bool may_hold(const Vec3<double>& point) const {
    bool held = false;
    for_each_piece_at(tree, point, [&](int piece) { held = held || piece != own_piece; });
    return held;
  }
};

}  // namespace vtkm_lite::detail
