// Builds and refits the box tree of a mesh's cells.

#include "locators/detail/search/cell_tree_builder.hpp"

#include "locators/detail/search/builder.hpp"
#include "locators/detail/search/cell_boxes.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// Puts the frame at the median of a sample of the cells, so that outliers cost the others no
/// precision.
template <class Boxes>
struct ChooseTreeFrame {
  static constexpr int kSamples = 15;

  Boxes boxes;
  Id count;
  const Box* bounds;
  CellTree* tree;

  VTKM_LITE_HD void operator()(Id) const {
    Box samples[kSamples];
    int size = 0;
    VTKM_LITE_NO_UNROLL
    for (std::uint32_t k = 1; k <= kSamples && count > 0; ++k) {
      samples[size] = boxes(static_cast<Id>((std::uint64_t{k * 0x9E3779B9U} * count) >> 32));
      if (!is_empty(samples[size])) ++size;
    }
    if (size == 0) samples[size++] = is_empty(*bounds) ? Box{} : *bounds;
    double values[kSamples] = {};
    Vec3<double> origin{};
    for (int axis = 0; axis < 3; ++axis) {
      for (int k = 0; k < size; ++k) values[k] = samples[k].low[axis];
      origin[axis] = clamped(median(values, size), -kLargest, kLargest);
    }
    for (int k = 0; k < size; ++k) values[k] = max_norm(samples[k].high - origin);
    double spread = median(values, size);
    if (spread == 0) spread = largest(bounds->high - bounds->low);
    // Beyond these limits squared distances in double underflow or overflow.
    const double inverse = 1 / clamped(spread, 0x1p-450, 0x1p450);
    tree->bounds = *bounds;
    tree->origin = origin;
    tree->scale = double_from_bits(to_bits(inverse) >> 52 << 52);
  }

  VTKM_LITE_HD static double median(double (&values)[kSamples], int size) {
    VTKM_LITE_NO_UNROLL
    for (int end = 1; end < size; ++end) {
      for (int k = end; k > 0 && values[k] < values[k - 1]; --k) exchange(values[k], values[k - 1]);
    }
    return values[size / 2];
  }
};

template <class Boxes>
struct StoreCellCentres {
  Boxes boxes;
  const CellTree* tree;
  Span<Vec3<float>> centres;

  VTKM_LITE_HD void operator()(Id cell) const {
    const Box box = boxes(cell);
    centres[cell] = is_empty(box) ? no_point<float>()
                                  : vec_cast<float>(tree->local(box.low * 0.5 + box.high * 0.5));
  }
};

template <class Boxes>
struct LeafBoxOfCell {
  Boxes boxes;
  const CellTree* tree;

  VTKM_LITE_HD FloatBox operator()(Id cell) const { return tree->leaf_box(boxes(cell)); }
};

struct SetTreeNodes {
  CellTree* tree;
  const BoxNode* nodes;

  VTKM_LITE_HD void operator()(Id) const { tree->nodes = nodes; }
};

/// The locator owns the tree and refits it, because other kinds of locator may have one too.
class BihBuilder final : public SearchBuilder {
 public:
  explicit BihBuilder(const BuildTarget& target) { rebuild(target); }

  void rebuild(const BuildTarget& target) override {
    construct_state(target, Bih{target.tree}, &target.tree->bounds);
  }

  [[nodiscard]] std::size_t size_bytes() const override { return 0; }
};

}  // namespace

CellTreeStorage::CellTreeStorage(const Device& device, const MeshView& mesh)
    : tree_(device, 1), bounds_(device, reduce_scratch(mesh.cell_count)) {
  measure(device, mesh);
  Buffer<Vec3<float>> centres(device, mesh.cell_count);
  with_boxes(mesh, [&]<class Boxes>(const Boxes& boxes) {
    launch(device, "place the cells", mesh.cell_count,
           StoreCellCentres<Boxes>{boxes, get(), centres.span()});
  });
  boxes_ = BoxTree(device, centres.span());
  launch(device, "construct a tree", 1, SetTreeNodes{tree_.data(), boxes_.nodes().data()});
  fit(device, mesh);
}

void CellTreeStorage::refit(const Device& device, const MeshView& mesh) {
  measure(device, mesh);
  fit(device, mesh);
}

void CellTreeStorage::measure(const Device& device, const MeshView& mesh) {
  with_boxes(mesh, [&]<class Boxes>(const Boxes& boxes) {
    reduce(device, "bound the cells", mesh.cell_count, boxes, empty_box(), bounds_.span());
    launch(device, "choose a tree's frame", 1,
           ChooseTreeFrame<Boxes>{boxes, mesh.cell_count, bounds_.data(), tree_.data()});
  });
}

void CellTreeStorage::fit(const Device& device, const MeshView& mesh) {
  with_boxes(mesh, [&]<class Boxes>(const Boxes& boxes) {
    boxes_.fit(device, LeafBoxOfCell<Boxes>{boxes, get()});
  });
}

std::unique_ptr<SearchBuilder> build_bih(const BuildTarget& target) {
  return std::make_unique<BihBuilder>(target);
}

}  // namespace vtkm_lite::locators_detail
