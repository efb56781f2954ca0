#include "vtkm_lite/rendering/detail/surface/facet_bvh.hpp"

#include <algorithm>
#include <array>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {
namespace {

struct Bounds {
  Vec3<float> low = splat(kFar);
  Vec3<float> high = splat(-kFar);

  void add(const Bounds& other) {
    low = lesser(low, other.low);
    high = greater(high, other.high);
  }

  [[nodiscard]] float half_area() const {
    const Vec3<float> size = greater(splat(0.0F), high - low);
    return dot(size, {size.y, size.z, size.x});
  }
};

struct Item {
  Bounds bounds;
  Id facet;

  [[nodiscard]] Vec3<float> key() const { return bounds.low + bounds.high; }
};

using Items = Span<Item>;

/// Partitions two or more items, and returns the size of the first part. It uses the binned surface
/// area heuristic if `by_area`, and otherwise the median.
std::size_t halve(Items items, bool by_area) {
  Bounds keys;
  for (const Item& item : items) keys.add({item.key(), item.key()});
  const int axis = largest_axis(keys.high - keys.low);
  constexpr int kSlots = 16;
  const float scale = (kSlots - 0.01F) / (keys.high[axis] - keys.low[axis]);
  if (!by_area || items.size() <= 8 || !(scale < kFar)) {
    const std::size_t half = items.size() / 2;
    std::nth_element(
        items.begin(), items.begin() + half, items.end(),
        [axis](const Item& a, const Item& b) { return a.key()[axis] < b.key()[axis]; });
    return half;
  }

  const auto slot_of = [&](const Item& item) {
    return static_cast<int>((item.key()[axis] - keys.low[axis]) * scale);
  };
  std::array<Bounds, kSlots> bounds{};
  std::array<std::size_t, kSlots> counts{};
  for (const Item& item : items) {
    bounds[slot_of(item)].add(item.bounds);
    ++counts[slot_of(item)];
  }
  // The cost of cutting below each slot: the area of each side, times its items.
  std::array<float, kSlots> costs{};
  for (const bool rising : {true, false}) {
    Bounds side;
    std::size_t count = 0;
    for (int k = 1; k < kSlots; ++k) {
      const int slot = rising ? k - 1 : kSlots - k;
      side.add(bounds[slot]);
      count += counts[slot];
      costs[rising ? k : slot] += side.half_area() * static_cast<float>(count);
    }
  }
  const auto cut = std::min_element(costs.begin() + 1, costs.end()) - costs.begin();
  const auto is_below = [&](const Item& item) { return slot_of(item) < cut; };
  return static_cast<std::size_t>(std::partition(items.begin(), items.end(), is_below) -
                                  items.begin());
}

/// Fills a node's boxes, and returns the items of each child.
std::array<Items, 4> divide(Items items, bool by_area, TreeNode& node) {
  std::array<Items, 4> parts{items};
  for (std::size_t next = 1; next < parts.size(); ++next) {
    Items& whole = *std::max_element(parts.begin(), parts.end(),
                                     [](Items a, Items b) { return a.size() < b.size(); });
    if (whole.size() < 2) break;
    const std::size_t half = halve(whole, by_area);
    parts[next] = whole.subspan(half, whole.size() - half);
    whole = whole.subspan(0, half);
  }
  for (std::size_t k = 0; k < parts.size(); ++k) {
    Bounds bounds;
    for (const Item& item : parts[k]) bounds.add(item.bounds);
    for (int axis = 0; axis < 3; ++axis) {
      node.ends[axis].of[k] = bounds.low[axis];
      node.ends[axis + 3].of[k] = bounds.high[axis];
    }
  }
  return parts;
}

std::vector<TreeNode> build_tree(const Device& host, Items items) {
  std::vector<TreeNode> nodes;
  std::vector<Items> level;
  if (!items.empty()) level.push_back(items);
  for (int depth = 0; !level.empty(); ++depth) {
    // The last 16 levels split at medians, which bounds the depth: 4^16 exceeds any facet count.
    const bool by_area = depth < kDeepestTree - 16;
    const std::size_t first = nodes.size();
    nodes.resize(first + level.size());
    std::vector<std::array<Items, 4>> parts(level.size());
    const auto divide_nodes = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        parts[i] = divide(level[i], by_area, nodes[first + i]);
    };
    for_each_range(host, level.size(), divide_nodes, divide_up(level.size(), 256));

    level.clear();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t k = 0; k < 4; ++k) {
        const Items part = parts[i][k];
        nodes[first + i].children.of[k] = part.size() > 1
                                              ? static_cast<Id>(nodes.size() + level.size())
                                              : ~(part.empty() ? 0 : part[0].facet);
        if (part.size() > 1) level.push_back(part);
      }
    }
  }
  return nodes;
}

}  // namespace

template <class Visit>
void FacetBvhBuilder::for_each_corner(const Facet& facet, const Visit& visit) const {
  if (facet.d == Facet::kPolygon) {
    for (Id k = 0; k < facet.b; ++k) visit(points_[polygon_ids_[facet.a + k]]);
    return;
  }
  for (const Id id : {facet.a, facet.b, facet.c, facet.d}) {
    if (id >= 0) visit(points_[id]);
  }
}

bool FacetBvhBuilder::add(Span<const Id> corners) {
  const auto finite = [&](Id id) { return is_finite(points_[id]); };
  if (corners.size() < 3 || !std::all_of(corners.begin(), corners.end(), finite)) return false;
  for (const Id id : corners) bounds_ = merged(bounds_, points_[id]);
  if (corners.size() > 4) {
    facets_.push_back({checked_id(polygon_ids_.size(), "corners of polygons"),
                       static_cast<Id>(corners.size()), 0, Facet::kPolygon});
    polygon_ids_.insert(polygon_ids_.end(), corners.begin(), corners.end());
    return true;
  }
  Facet facet{corners[0], corners[1], corners[2],
              corners.size() == 3 ? Facet::kTriangle : corners[3]};
  if (facet.d >= 0) {
    // Quads are split from `a` to `c`, and a concave one must be split through its reflex corner.
    const Vec3<double> a = points_[facet.a];
    const Vec3<double> cut = points_[facet.c] - a;
    if (dot(cross(cut, points_[facet.b] - a), cross(cut, points_[facet.d] - a)) > 0)
      facet = {facet.b, facet.c, facet.d, facet.a};
  }
  facets_.push_back(facet);
  return true;
}

double FacetBvhBuilder::area(double length) const {
  double sum = 0;
  for (const Facet& facet : facets_) {
    const Vec3<double> origin =
        points_[facet.d == Facet::kPolygon ? polygon_ids_[facet.a] : facet.a];
    Vec3<double> last{};
    Vec3<double> normal{};
    for_each_corner(facet, [&](const Vec3<double>& corner) {
      const Vec3<double> next = (corner - origin) * (1 / length);
      normal = normal + cross(last, next);
      last = next;
    });
    sum += std::sqrt(dot(normal, normal)) / 2;
  }
  return sum;
}

FacetBvh FacetBvhBuilder::build(const Device& device) && {
  checked_id(facets_.size(), "faces to draw");
  const double scale = 1 / greater(1e-300, largest(bounds_.high * 0.5 - bounds_.low * 0.5));
  const LocalFrame frame{bounds_.low * 0.5 + bounds_.high * 0.5,
                         {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
  const Device host = host_of(device);
  std::vector<Item> items(facets_.size());
  for_each_range(host, items.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      items[i].facet = static_cast<Id>(i);
      for_each_corner(facets_[i], [&](const Vec3<double>& corner) {
        const Vec3<float> local = vec_cast<float>(frame(corner));
        items[i].bounds.add({local, local});
      });
    }
  });
  return {frame, Array<TreeNode>(build_tree(host, items)).on(device),
          Array<Facet>(std::move(facets_)).on(device),
          Array<Id>(std::move(polygon_ids_)).on(device)};
}

}  // namespace vtkm_lite::detail
