// Builds the point locator: a uniform grid, or a tree if the points would crowd the grid's bins.

#include <new>

#include "locators/detail/mesh_data.hpp"
#include "locators/detail/point_locator_storage.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {
namespace {

constexpr double kPointsInBin = 2;
/// The tree takes over where the typical point shares its bin with more than this.
constexpr std::uint64_t kMostMeanOccupancy = 12;
constexpr int kPointsInLeaf = 12;

struct PointBox {
  MeshView points;

  VTKM_LITE_HD Box operator()(Id id) const {
    const Vec3<double> point = points.point(id);
    return is_finite(point) ? Box{point, point} : empty_box();
  }
};

struct StorePointBoxes {
  PointBox box_of;
  Span<Box> boxes;

  VTKM_LITE_HD void operator()(Id id) const { boxes[id] = box_of(id); }
};

template <class Structure>
struct ConstructSearch {
  PointSearch* search;
  Structure structure;
  const Box* bounds;

  VTKM_LITE_HD void operator()(Id) const {
    Structure fitted = structure;
    if constexpr (std::is_same_v<Structure, PointGrid>) {
      fitted.frame = BinFrame::over(is_empty(*bounds) ? Box{} : *bounds, structure.frame.size);
    }
    ::new (static_cast<void*>(search)) PointSearch{Horizon::around(*bounds), fitted};
  }
};

/// Counts the points of each bin or, given `stored_points`, writes them.
struct PlacePoints {
  MeshView points;
  const PointSearch* search;
  Span<std::uint32_t> cursors;
  Span<StoredPoint> stored_points;

  VTKM_LITE_HD void operator()(Id id) const {
    const Vec3<double> point = points.point(id);
    if (!is_finite(point)) return;
    const auto& grid = search->structure.unsafe_get<PointGrid>();
    const BinGrid bins = grid.bins();
    const std::uint32_t at =
        atomic_add(&unchecked(cursors, bins.bin(bins.index_of(grid.frame.fixed(point)))), 1);
    if (!stored_points.empty()) store_whole(unchecked(stored_points, at), {point, id});
  }
};

/// The sum of the squares of the bins' counts. Divided by the number of points, it is the number in
/// the typical point's bin.
struct Pairs {
  std::uint64_t count;

  VTKM_LITE_HD friend Pairs merged(const Pairs& a, const Pairs& b) { return {a.count + b.count}; }
};

struct PairsInBin {
  Span<const std::uint32_t> counts;

  VTKM_LITE_HD Pairs operator()(Id bin) const { return {std::uint64_t{counts[bin]} * counts[bin]}; }
};

struct FitPointLeaves {
  PointBox box_of;
  KdTree tree;
  Span<Box> boxes;
  Span<StoredPoint> stored_points;

  VTKM_LITE_HD void operator()(Id leaf) const {
    Box all = empty_box();
    const std::uint32_t end = tree.first_item(leaf + 1, tree.depth);
    for (std::uint32_t at = tree.first_item(leaf, tree.depth); at < end; ++at) {
      const Box box = box_of(tree.items[at]);
      // A point that is not finite is put infinitely far away.
      store_whole(stored_points[at], {box.low, tree.items[at]});
      all = merged(all, box);
    }
    boxes[tree.root().first_leaf + leaf] = all;
  }
};

struct FitNode {
  Span<Box> boxes;
  Span<ClipPlanes> clip_planes;

  VTKM_LITE_HD void operator()(std::size_t node) const {
    const Box lower = boxes[2 * node];
    const Box upper = boxes[2 * node + 1];
    store_whole(boxes[node], merged(lower, upper));
    store_whole(clip_planes[node], ClipPlanes::between(lower, upper));
  }
};

struct FindLowestId {
  KdTree tree;
  Span<Id> lowest_ids;

  VTKM_LITE_HD void operator()(std::size_t index) const {
    const HeapNode node = tree.root().follow(index);
    Id& lowest = lowest_ids[node.index];
    if (!node.is_leaf()) {
      lowest = lesser(lowest_ids[node.half(false).index], lowest_ids[node.half(true).index]);
      return;
    }
    std::uint32_t at = 0;
    std::uint32_t end = 0;
    tree.leaf_items(node, at, end);
    for (lowest = INT32_MAX; at < end; ++at) lowest = lesser(lowest, tree.items[at]);
  }
};

/// A thread visits the top `levels` of one subtree, from the bottom up.
template <class Visit>
struct VisitSubtrees {
  Visit visit;
  Id first_root;
  int levels;

  VTKM_LITE_HD void operator()(Id subtree) const {
    const auto root = static_cast<std::size_t>(first_root) + subtree;
    for (int level = levels - 1; level >= 0; --level) {
      for (std::size_t node = root << level; node < (root + 1) << level; ++node) visit(node);
    }
  }
};

/// Visits the nodes of a tree's top `levels`, each after its children. A launch takes several
/// levels, as most are too small to repay one.
template <class Visit>
void visit_upwards(const Device& device, const Label& label, int levels, const Visit& visit) {
  while (levels > 0) {
    const int taken = lesser(levels, 3);
    levels -= taken;
    launch(device, label, 1 << levels, VisitSubtrees<Visit>{visit, 1 << levels, taken});
  }
}

/// Bins as near to cubes as the bounds allow.
Vec3<Id> grid_size(const Box& bounds, Id points) {
  const Vec3<double> extent = bounds.high - bounds.low;
  Vec3<double> counts = splat(1.0);
  if (is_empty(bounds) || !is_finite(extent) || largest(extent) == 0) return vec_cast<Id>(counts);
  const Vec3<double> shares{extent.x / largest(extent), extent.y / largest(extent),
                            extent.z / largest(extent)};
  for (double along = 1; along < kMostRootsAlongAxis; along = greater(along + 1, along * 1.02)) {
    const Vec3<double> finer = greater(splat(1.0), shares * along);
    if (finer.x * finer.y * finer.z * kPointsInBin > points) break;
    counts = finer;
  }
  return vec_cast<Id>(counts);
}

/// Only the points, so that the cells are not copied to the device.
Mesh points_of(const Mesh& mesh) {
  MeshData data = MeshData::of(mesh);
  data.cells = {};
  data.cells_hash = 0;
  data.ghosts = {};
  return data.to_mesh();
}

}  // namespace

PointLocatorStorage::PointLocatorStorage(Device device, const Mesh& mesh)
    : device_(std::move(device)),
      mesh_(device_, points_of(mesh)),
      search_(device_, 1),
      stored_points_(device_, mesh.point_count()),
      bounds_(device_, reduce_scratch(mesh.point_count())) {
  const MeshView points = view_of(mesh_.get());
  measure(points);
  size_ = grid_size(read_back(device_, bounds_.data()), points.point_count);
  const Id bins = size_.x * size_.y * size_.z;
  starts_ = Buffer<std::uint32_t>(device_, bins + 1);
  count(points);

  Buffer<Pairs> pairs(device_, reduce_scratch(bins));
  reduce(device_, "measure the crowding", bins, PairsInBin{starts_.span().subspan(1, bins)},
         Pairs{0}, pairs.span());
  if (read_back(device_, pairs.data()).count <= kMostMeanOccupancy * points.point_count) {
    scan_scratch_ = Buffer<std::byte>(device_, scan_scratch_bytes(device_, bins));
    scatter(points);
    return;
  }
  starts_ = {};
  bounds_ = {};
  Buffer<Box> boxes(device_, points.point_count);
  launch(device_, "bound the points", points.point_count, StorePointBoxes{{points}, boxes.span()});
  KdTreeStorage& tree = tree_.emplace(device_, boxes.span(), kPointsInLeaf);
  clip_planes_ = Buffer<ClipPlanes>(device_, tree.leaf_count());
  lowest_ids_ = Buffer<Id>(device_, 2 * clip_planes_.size());
  visit_upwards(device_, "find the lowest ids", tree.tree().depth + 1,
                FindLowestId{tree.tree(), lowest_ids_.span()});
  fit_tree(points, tree);
}

void PointLocatorStorage::rebuild(const Mesh& moved) {
  mesh_.move_to(points_of(moved));
  const MeshView points = view_of(mesh_.get());
  if (tree_) return fit_tree(points, *tree_);
  measure(points);
  count(points);
  scatter(points);
}

std::size_t PointLocatorStorage::size_bytes() const {
  return search_.size_bytes() + stored_points_.size_bytes() + bounds_.size_bytes() +
         starts_.size_bytes() + scan_scratch_.size_bytes() + clip_planes_.size_bytes() +
         lowest_ids_.size_bytes() + (tree_ ? tree_->size_bytes() : 0);
}

void PointLocatorStorage::measure(const MeshView& points) {
  reduce(device_, "bound the points", points.point_count, PointBox{points}, empty_box(),
         bounds_.span());
}

void PointLocatorStorage::count(const MeshView& points) {
  const PointGrid grid{{{}, {}, {}, {}, size_}, starts_.data(), stored_points_.data()};
  launch(device_, "construct a point locator", 1,
         ConstructSearch<PointGrid>{search_.data(), grid, bounds_.data()});
  fill_bytes(device_, starts_.span(), 0);
  launch(device_, "count the points of each bin", points.point_count,
         PlacePoints{points, search(), starts_.span().subspan(1, starts_.size() - 1), {}});
}

void PointLocatorStorage::scatter(const MeshView& points) {
  const Span<std::uint32_t> cursors = starts_.span().subspan(1, starts_.size() - 1);
  exclusive_scan(device_, cursors, scan_scratch_.span());
  launch(device_, "fill the bins", points.point_count,
         PlacePoints{points, search(), cursors, stored_points_.span()});
}

void PointLocatorStorage::fit_tree(const MeshView& points, KdTreeStorage& tree) {
  launch(device_, "bound the leaves", tree.leaf_count(),
         FitPointLeaves{{points}, tree.tree(), tree.boxes(), stored_points_.span()});
  visit_upwards(device_, "bound the nodes", tree.tree().depth,
                FitNode{tree.boxes(), clip_planes_.span()});
  launch(device_, "construct a point locator", 1,
         ConstructSearch<PointTree>{
             search_.data(),
             {tree.tree(), clip_planes_.data(), lowest_ids_.data(), stored_points_.data()},
             tree.tree().boxes + tree.tree().root().index});
}

}  // namespace vtkm_lite::locators_detail
