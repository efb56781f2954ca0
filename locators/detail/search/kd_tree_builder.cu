// Builds a `KdTree` from the top down, with one radix sort for each level.

#include "locators/detail/search/kd_tree_builder.hpp"

#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// Maps the centres of a node's items to sort keys.
struct Cut {
  int axis;
  double low;
  double scale;
};

VTKM_LITE_HD double centre_of(const Box& box, int axis) {
  return 0.5 * box.low[axis] + 0.5 * box.high[axis];
}

struct Enumerate {
  Span<Id> items;
  VTKM_LITE_HD void operator()(Id index) const { items[index] = index; }
};

/// Picks, from a sample, the axis along which the halves of a node will overlap least.
struct ChooseCuts {
  static constexpr std::uint32_t kSamples = 16;

  KdTree tree;
  Span<const Box> boxes;
  int level;
  Span<Cut> cuts;

  VTKM_LITE_HD void operator()(Id node) const {
    const std::uint32_t first = tree.first_item(node, level);
    const std::uint32_t count = tree.first_item(node + 1, level) - first;
    const std::uint32_t samples = lesser(kSamples, count);
    Box centres = empty_box();
    Vec3<double> least = splat(kInfinity);
    for (std::uint32_t k = 0; k < samples; ++k) {
      const std::uint32_t run = count / samples;
      const std::uint32_t jitter = ((first + k + level) * 0x9E3779B9U >> 4) % run;
      const auto start = static_cast<std::uint32_t>(std::uint64_t{count} * k / samples);
      const Box box = boxes[tree.items[first + start + jitter]];
      if (is_empty(box)) continue;
      centres = merged(centres, box.low * 0.5 + box.high * 0.5);
      least = lesser(least, box.high - box.low);
    }
    const Vec3<double> spread = centres.high - centres.low;
    Vec3<double> gain{};
    for (int axis = 0; axis < 3; ++axis) {
      gain[axis] =
          spread[axis] > 0 ? spread[axis] * (spread[axis] / (spread[axis] + 2 * least[axis])) : 0;
    }
    const int axis = largest_axis(gain);
    cuts[node] = {axis, centres.low[axis], lesser(1e300, 1 / spread[axis])};
  }
};

struct MakeKeys {
  KdTree tree;
  Span<const Box> boxes;
  int level;
  int bits;
  Span<const Cut> cuts;
  Span<std::uint32_t> keys;

  VTKM_LITE_HD void operator()(Id position) const {
    const auto node = static_cast<std::uint32_t>(
        (((static_cast<std::uint64_t>(position) + 1) << level) - 1) / tree.count);
    const Cut cut = cuts[node];
    const double share = (centre_of(boxes[tree.items[position]], cut.axis) - cut.low) * cut.scale;
    const double top = (1U << bits) - 1;
    // The sampled range takes the middle, so that items beyond it still sort outside it.
    keys[position] =
        node << bits | static_cast<std::uint32_t>(clamped((0.125 + 0.75 * share) * top, 0.0, top));
  }
};

}  // namespace

KdTreeStorage::KdTreeStorage(const Device& device, Span<const Box> items, int leaf_size)
    : items_(device, items.size()) {
  const std::size_t size = items.size();
  const auto count = static_cast<Id>(size);
  while ((static_cast<std::size_t>(leaf_size) << depth_) < size) ++depth_;
  boxes_ = Buffer<Box>(device, std::size_t{2} << depth_);
  launch(device, "number the items", count, Enumerate{items_.span()});
  if (depth_ == 0) return;

  Buffer<Id> spare_items(device, size);
  Buffer<std::uint32_t> keys(device, size);
  Buffer<std::uint32_t> spare_keys(device, size);
  Buffer<Cut> cuts(device, leaf_count() / 2);
  Buffer<std::byte> scratch(device, sort_scratch_bytes<std::uint32_t>(device, size));
  DoubleBuffer<Id> order{items_.span(), spare_items.span()};
  DoubleBuffer<std::uint32_t> sorted{keys.span(), spare_keys.span()};
  // One sort orders all the nodes of a level, as a key begins with its node.
  for (int level = 0; level < depth_; ++level) {
    const KdTree partial{nullptr, order.current.data(), count, depth_};
    const int bits = lesser(lesser(16, depth_ - level + 7), 32 - level);
    launch(device, "choose the cuts", 1 << level, ChooseCuts{partial, items, level, cuts.span()});
    launch(device, "key the items", count,
           MakeKeys{partial, items, level, bits, cuts.span(), sorted.current});
    sort_pairs(device, sorted, order, level + bits, scratch.span());
  }
  if (order.current.data() != items_.data()) items_ = std::move(spare_items);
}

}  // namespace vtkm_lite::locators_detail
