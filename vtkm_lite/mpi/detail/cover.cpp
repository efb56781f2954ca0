#include "vtkm_lite/mpi/detail/cover.hpp"

#include <algorithm>
#include <mutex>

#include "locators/pieces.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr int kDepth = 6;
constexpr Id kBins = 24;

using Boxes = std::vector<Box>;

double centre(const Box& box, int axis) { return box.low[axis] / 2 + box.high[axis] / 2; }

/// Reduces the cells to a few thousand boxes, by merging those whose centres share a lattice bin.
template <class CellBoxes>
Boxes binned_boxes(const Device& host, const Mesh& mesh, const CellBoxes& box_of,
                   const Box& bounds) {
  const auto cells = static_cast<std::size_t>(mesh.cell_count());
  Boxes all(std::size_t{kBins} * kBins * kBins, empty_box());
  std::mutex mutex;
  const auto add = [&](std::size_t begin, std::size_t end) {
    Boxes bins(all.size(), empty_box());
    for (auto id = static_cast<Id>(begin); id < static_cast<Id>(end); ++id) {
      const Box box = box_of(id);
      if (is_empty(box)) continue;
      Vec3<Id> at{};
      for (int axis = 0; axis < 3; ++axis) {
        const double share =
            (centre(box, axis) - bounds.low[axis]) / (bounds.high[axis] - bounds.low[axis]);
        at[axis] = static_cast<Id>(clamped<double>(share * kBins, 0, kBins - 1));
      }
      Box& bin = bins[MeshView::flatten(at, splat(kBins))];
      bin = merged(bin, box);
    }
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = merged(all[i], bins[i]);
  };
  for_each_range(host, cells, add, std::size_t{1} << 18);
  std::erase_if(all, [](const Box& box) { return is_empty(box); });
  return all;
}

/// A box's volume relative to the mesh's extent, padded so that flat boxes can be compared too.
struct BoxVolume {
  double extent;

  double operator()(const Box& box) const {
    const Vec3<double> size = (box.high - box.low) * (1 / extent) + splat(1e-6);
    return size.x * size.y * size.z;
  }
};

void sort_along(Boxes& boxes, int axis) {
  std::stable_sort(boxes.begin(), boxes.end(), [axis](const Box& a, const Box& b) {
    return centre(a, axis) < centre(b, axis);
  });
}

/// Sorts the boxes along the best axis, and returns where to split them. The cost of a split is the
/// sum, over both sides, of the bounding volume times the number of boxes.
std::size_t best_cut(Boxes& boxes, const BoxVolume& volume) {
  double least = kInfinity;
  std::size_t cut = 1;
  Boxes best = boxes;
  std::vector<double> costs(boxes.size());
  for (int axis = 0; axis < 3; ++axis) {
    sort_along(boxes, axis);
    Box side = empty_box();
    for (std::size_t i = boxes.size(); i-- > 0;) {
      side = merged(side, boxes[i]);
      costs[i] = volume(side) * static_cast<double>(boxes.size() - i);
    }
    const double before = least;
    side = boxes.front();
    for (std::size_t i = 1; i < boxes.size(); side = merged(side, boxes[i++])) {
      const double cost = costs[i] + volume(side) * static_cast<double>(i);
      if (!(cost < least)) continue;
      least = cost;
      cut = i;
    }
    if (least < before) best = boxes;
  }
  boxes = std::move(best);
  return cut;
}

/// Splits to the full depth, and then undoes the splits that saved under 5% of the volume. Stopping
/// early would fail on a ring, where the first split gains nothing and the second does.
Boxes cover_of(Boxes boxes, const BoxVolume& volume, int depth) {
  Box whole = empty_box();
  for (const Box& box : boxes) whole = merged(whole, box);
  if (depth == 0 || boxes.size() == 1) return {whole};
  const auto cut = static_cast<std::ptrdiff_t>(best_cut(boxes, volume));
  Boxes parts = cover_of({boxes.begin(), boxes.begin() + cut}, volume, depth - 1);
  for (const Box& box : cover_of({boxes.begin() + cut, boxes.end()}, volume, depth - 1)) {
    parts.push_back(box);
  }
  double filled = 0;
  for (const Box& box : parts) filled += volume(box);
  return filled < 0.95 * volume(whole) ? parts : Boxes{whole};
}

/// A tree in depth-first order, with its root first.
using Subtree = std::vector<PieceNode>;

/// Joins subtrees into one tree, splitting them at the median along the widest axis.
Subtree joined(std::vector<Subtree> parts) {
  if (parts.size() == 1) return parts.front();
  Box whole = empty_box();
  Box centres = empty_box();
  for (const Subtree& part : parts) {
    whole = merged(whole, part.front().box);
    centres = merged(centres, part.front().box.low * 0.5 + part.front().box.high * 0.5);
  }
  const int axis = largest_axis(centres.high - centres.low);
  std::stable_sort(parts.begin(), parts.end(), [axis](const Subtree& a, const Subtree& b) {
    return centre(a.front().box, axis) < centre(b.front().box, axis);
  });
  const auto middle = parts.begin() + static_cast<std::ptrdiff_t>(parts.size() / 2);
  Subtree tree{{whole, 0, -1}};
  for (const Subtree& half : {joined({parts.begin(), middle}), joined({middle, parts.end()})}) {
    const auto shift = static_cast<Id>(tree.size());
    for (const PieceNode& node : half) tree.push_back({node.box, node.after + shift, node.piece});
  }
  tree.front().after = static_cast<Id>(tree.size());
  return tree;
}

}  // namespace

std::vector<Box> cover(const Device& host, const Mesh& mesh, const CellRecords& records,
                       const Tolerance& tolerance) {
  const Box bounds = mesh.bounds();
  Boxes boxes;
  with_boxes(records.view_of(mesh),
             [&](const auto& box_of) { boxes = binned_boxes(host, mesh, box_of, bounds); });
  if (boxes.empty()) return {};
  const double extent = largest(bounds.high - bounds.low);
  boxes = cover_of(std::move(boxes), BoxVolume{extent > 0 ? extent : 1}, kDepth);
  for (Box& box : boxes) {
    const double rounding = 0x1p-40 * greater(max_norm(box.low), max_norm(box.high));
    box = widened(box, tolerance.reach_beyond(box) * (1 + 0x1p-20) + rounding);
  }
  return boxes;
}

std::vector<PieceNode> piece_tree(const std::vector<PieceNode>& leaves) {
  std::vector<Subtree> pieces;
  for (std::size_t next = 0; next < leaves.size();) {
    std::vector<Subtree> of_piece;
    for (const int piece = leaves[next].piece;
         next < leaves.size() && leaves[next].piece == piece;) {
      of_piece.push_back({{leaves[next++].box, 1, piece}});
    }
    pieces.push_back(joined(std::move(of_piece)));
  }
  return pieces.empty() ? Subtree{} : joined(std::move(pieces));
}

}  // namespace vtkm_lite::detail
