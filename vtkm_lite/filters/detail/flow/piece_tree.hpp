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

  /// The lowest piece above `after`, other than `skipped`, that may hold the point, or -1.
  [[nodiscard]] VTKM_LITE_HD int next_holder(const Vec3<double>& point, int after,
                                             int skipped) const {
    int next = -1;
    for_each_piece_at(tree, point, [&](int piece) {
      if (piece > after && piece != skipped && (next < 0 || piece < next)) next = piece;
    });
    return next;
  }
};

}  // namespace vtkm_lite::detail
