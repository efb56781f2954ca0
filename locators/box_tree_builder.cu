// Builds a box tree from the top down, a level at a time. The items are sorted along a Morton
// curve, so a node is a range of them, and it divides where their codes first differ. If the codes
// cannot tell some node's items apart, as in a graded mesh or beside an outlier, every node of that
// level gets a curve of its own and the items are sorted again.

#include "locators/box_tree_builder.hpp"

#include "virtuals/algorithms.hpp"

namespace vtkm_lite::internal {
namespace {

constexpr int kAxisBits = 11;
constexpr int kCodeBits = 3 * kAxisBits;

struct ItemRange {
  Id first;
  Id count;
};

/// The items in their present order.
struct SortedItems {
  Span<const Vec3<float>> centres;
  Span<Id> items;
  Span<std::uint64_t> codes;

  /// The box of a sample of a range's centres. Outliers mostly escape it, which is as well.
  [[nodiscard]] VTKM_LITE_HD FloatBox sample(ItemRange range, Id most) const {
    const Id samples = lesser(most, range.count);
    const auto run = static_cast<std::uint32_t>(range.count / greater(1, samples));
    FloatBox box = FloatBox::empty();
    for (Id k = 0; k < samples; ++k) {
      const auto start = static_cast<Id>(std::int64_t{range.count} * k / samples);
      const auto jitter = static_cast<Id>((static_cast<std::uint32_t>(k) * 0x9E3779B9U >> 4) % run);
      const Vec3<float> centre = centres[items[range.first + start + jitter]];
      box = {lesser(box.low, centre), greater(box.high, centre)};
    }
    return box;
  }

  [[nodiscard]] VTKM_LITE_HD bool has_one_code(ItemRange range) const {
    return codes[range.first] == codes[range.first + range.count - 1];
  }

  /// How many items come before the highest bit in which a range's codes differ is set.
  [[nodiscard]] VTKM_LITE_HD Id split(ItemRange range) const {
    Id low = range.first;
    Id high = range.first + range.count - 1;
    const std::uint64_t first = codes[low];
    const std::uint64_t last = codes[high];
    if (first == last) return range.count / 2;
    while (high - low > 1) {
      const Id middle = low + (high - low) / 2;
      const std::uint64_t code = codes[middle];
      ((code ^ first) < (code ^ last) ? low : high) = middle;
    }
    return high - range.first;
  }
};

/// The cube that a node's curve fills.
struct CurveFrame {
  Vec3<float> centre;
  float scale;
};

struct NumberTreeItems {
  Span<Id> items;
  VTKM_LITE_HD void operator()(Id index) const { items[index] = index; }
};

struct ChooseCurves {
  SortedItems sorted;
  Span<const ItemRange> level;
  Span<CurveFrame> frames;

  VTKM_LITE_HD void operator()(Id node) const {
    const FloatBox box = sorted.sample(level[node], 64);
    // The sample takes the middle two thirds, so that few items are clamped.
    const float side = greater(0x1p-100F, 1.5F * largest(box.high - box.low));
    frames[node] = {(box.low + box.high) * 0.5F, (1 << kAxisBits) / side};
  }
};

/// A code begins with its range's first position, so one sort orders all ranges and moves no item
/// out of its own.
struct CodeItems {
  SortedItems sorted;
  Span<const ItemRange> level;
  Span<const CurveFrame> frames;

  VTKM_LITE_HD void operator()(Id position) const {
    std::size_t node = 0;
    for (std::size_t end = level.size(); end - node > 1;) {
      const std::size_t middle = (node + end) / 2;
      (level[middle].first <= position ? node : end) = middle;
    }
    const ItemRange range = level[node];
    if (position < range.first || position - range.first >= range.count) {
      sorted.codes[position] = static_cast<std::uint64_t>(position) << kCodeBits;
      return;
    }
    constexpr float kHalf = 1 << (kAxisBits - 1);
    const CurveFrame frame = frames[node];
    const Vec3<float> steps = (sorted.centres[sorted.items[position]] - frame.centre) * frame.scale;
    const Vec3<float> index = lesser(greater(splat(-kHalf), steps), splat(kHalf - 1));
    sorted.codes[position] = static_cast<std::uint64_t>(range.first) << kCodeBits |
                             morton_code(vec_cast<std::uint32_t>(index + splat(kHalf)));
  }
};

/// The sizes of a node's children, in order. Missing ones are last, and zero.
using ChildSizes = Foursome<Id>;

struct DivideNodes {
  /// A tally counts the children that are nodes, and in multiples of this those that need codes.
  static constexpr std::uint64_t kNeedsCodes = std::uint64_t{1} << 32;

  SortedItems sorted;
  Span<const ItemRange> level;
  int levels_below;
  Span<ChildSizes> sizes;
  Span<std::uint64_t> tallies;

  VTKM_LITE_HD void operator()(Id node) const {
    const ItemRange whole = level[node];
    const bool at_medians = whole.count > std::int64_t{1} << 2 * levels_below;
    ItemRange parts[4] = {whole};
    for (int used = 1; used < 4; ++used) {
      const int pick = part_to_split(parts, used);
      if (pick < 0) break;
      const ItemRange part = parts[pick];
      const Id lower = at_medians ? part.count / 2 : sorted.split(part);
      for (int k = used; k > pick; --k) parts[k] = parts[k - 1];
      parts[pick].count = lower;
      parts[pick + 1] = {part.first + lower, part.count - lower};
    }
    std::uint64_t tally = 0;
    for (int k = 0; k < 4; ++k) {
      sizes[node].of[k] = parts[k].count;
      tally += (parts[k].count > 1 ? 1 : 0) + (needs_codes(parts[k]) ? kNeedsCodes : 0);
    }
    tallies[node] = tally;
  }

  /// The largest. But a part that fits in one node is split only if all its items then become
  /// leaves of this one, because half-empty nodes would double the memory.
  VTKM_LITE_HD static int part_to_split(const ItemRange (&parts)[4], int used) {
    int pick = -1;
    for (int k = 0; k < used; ++k) {
      const Id count = parts[k].count;
      const bool may = count > 4 || (count > 1 && count - 1 <= 4 - used);
      if (may && (pick < 0 || count > parts[pick].count)) pick = k;
    }
    return pick;
  }

  [[nodiscard]] VTKM_LITE_HD bool needs_codes(ItemRange part) const {
    if (part.count <= 16 || !sorted.has_one_code(part)) return false;
    const FloatBox box = sorted.sample(part, 8);
    return largest(box.high - box.low) > 0;
  }
};

struct LinkNodes {
  Span<const Id> items;
  Span<const ItemRange> level;
  Span<const ChildSizes> sizes;
  Span<const std::uint64_t> tallies_before;
  Id next_level_start;
  Span<Foursome<Id>> children;
  Span<ItemRange> next_level;

  VTKM_LITE_HD void operator()(Id node) const {
    auto next = static_cast<Id>(tallies_before[node] % DivideNodes::kNeedsCodes);
    Id first = level[node].first;
    Foursome<Id> links{};
    for (int k = 0; k < 4; ++k) {
      const Id count = sizes[node].of[k];
      if (count == 1) links.of[k] = ~items[first];
      if (count > 1) {
        links.of[k] = next_level_start + next;
        next_level[next++] = {first, count};
      }
      first += count;
    }
    children[node] = links;
  }
};

struct StoreNodes {
  Span<const Foursome<Id>> children;
  Span<BoxNode> nodes;

  VTKM_LITE_HD void operator()(Id index) const {
    BoxNode node{{}, children[index]};
    for (int k = 0; k < 4; ++k) node.set_box(k, FloatBox::empty());
    nodes[index] = node;
  }
};

struct MergeTreeLevel {
  Span<BoxNode> nodes;
  Id first;

  VTKM_LITE_HD void operator()(Id index) const {
    BoxNode& node = nodes[first + index];
    for (int k = 0; k < 4; ++k) {
      if (node.children.of[k] <= BoxNode::kNoChild) continue;
      const BoxNode& child = nodes[node.children.of[k]];
      FloatBox box{};
      VTKM_LITE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Foursome<float> low = child.ends[axis];
        const Foursome<float> high = child.ends[axis + 3];
        box.low[axis] = lesser(lesser(low.of[0], low.of[1]), lesser(low.of[2], low.of[3]));
        box.high[axis] = greater(greater(high.of[0], high.of[1]), greater(high.of[2], high.of[3]));
      }
      node.set_box(k, box);
    }
  }
};

struct StoredFloatBox {
  Span<const FloatBox> boxes;

  VTKM_LITE_HD FloatBox operator()(Id item) const { return boxes[item]; }
};

struct StoreBoxCentres {
  Span<const FloatBox> boxes;
  Span<Vec3<float>> centres;

  VTKM_LITE_HD void operator()(Id item) const {
    centres[item] = (boxes[item].low + boxes[item].high) * 0.5F;
  }
};

Buffer<Vec3<float>> centres_of(const Device& device, Span<const FloatBox> boxes) {
  Buffer<Vec3<float>> centres(device, boxes.size());
  launch(device, "place the boxes", static_cast<Id>(boxes.size()),
         StoreBoxCentres{boxes, centres.span()});
  return centres;
}

/// Owns the items' order and codes while a tree is built.
class ItemSorter {
 public:
  ItemSorter(const Device& device, Span<const Vec3<float>> centres)
      : device_(device),
        centres_(centres),
        item_storage_(device, 2 * centres.size()),
        code_storage_(device, 2 * centres.size()),
        scratch_(device, sort_scratch_bytes<std::uint64_t>(device, centres.size())),
        items_(halves(item_storage_)),
        codes_(halves(code_storage_)) {
    launch(device, "number the items", count(), NumberTreeItems{items_.current});
  }

  [[nodiscard]] SortedItems sorted() const { return {centres_, items_.current, codes_.current}; }

  /// Sorts each range along a curve of its own. They begin at positions of `position_bits` bits.
  void sort(Span<const ItemRange> level, int position_bits) {
    Buffer<CurveFrame> frames(device_, level.size());
    launch(device_, "choose the curves", static_cast<Id>(level.size()),
           ChooseCurves{sorted(), level, frames.span()});
    launch(device_, "code the items", count(), CodeItems{sorted(), level, frames.span()});
    sort_pairs(device_, codes_, items_, kCodeBits + position_bits, scratch_.span());
  }

 private:
  template <class T>
  static DoubleBuffer<T> halves(Buffer<T>& storage) {
    const std::size_t half = storage.size() / 2;
    return {storage.span().subspan(0, half), storage.span().subspan(half, half)};
  }

  [[nodiscard]] Id count() const { return static_cast<Id>(centres_.size()); }

  const Device& device_;
  Span<const Vec3<float>> centres_;
  Buffer<Id> item_storage_;
  Buffer<std::uint64_t> code_storage_;
  Buffer<std::byte> scratch_;
  DoubleBuffer<Id> items_;
  DoubleBuffer<std::uint64_t> codes_;
};

}  // namespace

BoxTree::BoxTree(const Device& device, Span<const Vec3<float>> centres) : level_starts_{0} {
  const auto count = static_cast<Id>(centres.size());
  // Every node but a lone root has two children or more, so there are fewer nodes than items.
  Buffer<Foursome<Id>> children(device, greater(1, count));
  {
    ItemSorter sorter(device, centres);
    const ItemRange all[] = {{0, count}};
    Buffer<ItemRange> level(device, all);
    sorter.sort(level.span(), 0);
    for (int below = kDeepestTree - 1; !level.empty(); --below) {
      const auto width = static_cast<Id>(level.size());
      const Id start = level_starts_.back();
      Buffer<ChildSizes> sizes(device, width);
      Buffer<std::uint64_t> tallies(device, level.size() + 1);
      launch(device, "divide the nodes", width,
             DivideNodes{sorter.sorted(), level.span(), below, sizes.span(), tallies.span()});
      const std::uint64_t total = counts_to_offsets(device, tallies);
      Buffer<ItemRange> next(device, total % DivideNodes::kNeedsCodes);
      launch(device, "link the nodes", width,
             LinkNodes{sorter.sorted().items, level.span(), sizes.span(), tallies.span(),
                       start + width, children.span().subspan(start, width), next.span()});
      level_starts_.push_back(start + width);
      level = std::move(next);
      if (total >= DivideNodes::kNeedsCodes) {
        sorter.sort(level.span(), bit_width(static_cast<std::uint32_t>(count)));
      }
    }
  }
  nodes_ = Buffer<BoxNode>(device, level_starts_.back());
  launch(device, "store the nodes", level_starts_.back(),
         StoreNodes{children.span(), nodes_.span()});
}

BoxTree::BoxTree(const Device& device, Span<const FloatBox> boxes)
    : BoxTree(device, centres_of(device, boxes)) {
  fit(device, StoredFloatBox{boxes});
}

void BoxTree::merge_levels(const Device& device) {
  // The last level has only leaves.
  for (std::size_t end = level_starts_.size() - 2; end > 0; --end) {
    const Id first = level_starts_[end - 1];
    launch(device, "merge the boxes of a level", level_starts_[end] - first,
           MergeTreeLevel{nodes_.span(), first});
  }
}

}  // namespace vtkm_lite::internal
