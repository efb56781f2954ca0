// The batches of distances, boxes and segments. Every kernel that contains the deciding test is
// slow to compile, so these queries share one kernel and are told apart at run time.

#include "locators/detail/batches/neighbourhood.hpp"

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/lists.hpp"
#include "locators/detail/queries/neighbourhood.hpp"
#include "virtuals/resumable.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

/// Whichever inputs and outputs are set select the query.
struct SearchCells {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 8;
  static constexpr int kGrain = 4;
  static constexpr int kBudget = 32;

  struct Progress {
    Traversal traversal;
    ClosestSearch closest;
    RadiusSearch within;
    SegmentSearch segment;
    std::uint64_t position;  ///< In a list.
    Id index;                ///< Negative if the first kernel has answered this query.
  };

  const LocatorState* state;
  const CellTree* tree;
  QueryOrder order{};
  UndecidedMark first_kernel{};  ///< Null if there was none.
  AnyPoints points{};
  double radius = 0;
  Span<ClosestCell> closest{};
  int k = 0;
  ListWriter<ClosestCell> within{};
  AnySegments segments{};
  Span<Crossing> first_crossings{};
  ListWriter<Crossing> crossings{};
  Span<const Box> boxes{};
  ListWriter<Id> overlapping{};

  VTKM_LITE_HD void start(Id position, Progress& progress) const {
    const bool is_second = first_kernel.last != nullptr;
    progress.index = -1;
    if (is_second && !first_kernel.may_be_set()) return;
    const Id index = progress.index = order[position];
    Traversal& traversal = progress.traversal;
    if (is_second && (k > 0 ? closest[index].cell : first_crossings[index].cell) != kUndecided) {
      progress.index = -1;
    } else if (k > 0) {
      progress.closest.start(*state, tree, traversal, points[index], radius, closest_of(index));
    } else if (points.size() > 0) {
      progress.position = within.open(index);
      progress.within.start(*state, tree, traversal, points[index], radius);
    } else if (!boxes.empty()) {
      progress.position = overlapping.open(index);
      traversal.start(SearchRegion::in_box(boxes[index]), tree);
    } else {
      progress.position = crossings.open(index);
      progress.segment.start(tree, traversal, segments[index], 0, -1);
    }
  }

  VTKM_LITE_HD bool advance(Id, Progress& progress, int budget) const {
    for (; budget > 0; --budget) {
      if (progress.index < 0 || !step(progress.index, progress)) return true;
    }
    return false;
  }

  VTKM_LITE_HD bool step(Id index, Progress& progress) const {
    Traversal& traversal = progress.traversal;
    if (k > 0) return progress.closest.advance<true>(*state, traversal, closest_of(index));
    if (points.size() > 0) {
      const auto take = [&](const ClosestCell& found) { within.add(progress.position, found); };
      if (progress.within.advance<true>(*state, traversal, take)) return true;
      within.close(index, progress.position);
      return false;
    }
    if (!boxes.empty()) {
      const auto take = [&](Id cell) { overlapping.add(progress.position, cell); };
      if (advance_in_box(*state, traversal, take)) return true;
      overlapping.close(index, progress.position);
      return false;
    }
    if (first_crossings.empty()) {
      const auto take = [&](const Crossing& found) { crossings.add(progress.position, found); };
      if (advance_along<true>(*state, traversal, take)) return true;
      crossings.close(index, progress.position);
      return false;
    }
    if (progress.segment.advance<true>(*state, traversal)) return true;
    first_crossings[index] = progress.segment.best;
    return false;
  }

  [[nodiscard]] VTKM_LITE_HD Span<ClosestCell> closest_of(Id index) const {
    return closest.subspan(static_cast<std::size_t>(index) * k, k);
  }
};

struct CloserCell {
  VTKM_LITE_HD bool operator()(const ClosestCell& a, const ClosestCell& b) const {
    return a.distance < b.distance || (a.distance == b.distance && a.cell < b.cell);
  }
};

struct EarlierCrossing {
  VTKM_LITE_HD bool operator()(const Crossing& a, const Crossing& b) const {
    return a.fraction < b.fraction || (a.fraction == b.fraction && a.cell < b.cell);
  }
};

struct DropRepeats {
  Span<const std::uint64_t> offsets;
  Span<const Crossing> sorted;
  ListWriter<Crossing> kept;

  VTKM_LITE_HD void operator()(Id query) const {
    std::uint64_t position = kept.open(query);
    for (std::uint64_t k = offsets[query]; k < offsets[query + 1]; ++k) {
      if (k == offsets[query] || sorted[k].cell != sorted[k - 1].cell)
        kept.add(position, sorted[k]);
    }
    kept.close(query, position);
  }
};

struct LowerId {
  VTKM_LITE_HD bool operator()(Id a, Id b) const { return a < b; }
};

/// In a sorted list, makes equal the distances that differ only by their rounding, so that they tie
/// as they do for `closest`.
struct JoinTies {
  VTKM_LITE_HD void operator()(Span<const ClosestCell> list, std::uint64_t index,
                               Span<ClosestCell> joined) const {
    const auto is_nearer = [&](std::uint64_t k) {
      return list[k].distance * (1 + 0x1p-44) < list[index].distance;
    };
    joined[index] = list[index];
    if (index > 0 && !is_nearer(index - 1)) {
      joined[index].distance = list[count_before(index, is_nearer)].distance;
    }
  }
};

struct ToHits {
  VTKM_LITE_HD void operator()(Span<const ClosestCell> list, std::uint64_t index,
                               Span<Hit<double>> hits) const {
    hits[index] = {list[index].cell, list[index].parametric};
  }
};

bool suits_triangle_kernels(const CellLocatorStorage& storage, const TreeBatch& batch) {
  return batch.tree() != nullptr && storage.view.only_type == CellType::triangle;
}

template <class Real>
void closest_in_parts(CellLocatorStorage& storage, Span<const Vec3<Real>> points,
                      Span<ClosestCell> cells, int k, double radius) {
  require_positive(k, "k");
  require_distance(radius, "the radius");
  require_size(cells.size(), points.size() * k, "results");
  const auto run = [&](Id, Span<const Vec3<Real>> part, Span<ClosestCell> out) {
    const AnyPoints in = AnyPoints::of(part);
    find_closest_cells(storage, TreeBatch(storage, in, 1), in, k, radius, out);
  };
  const Device& device = storage.device;
  in_parts(device, points.size(), run, Staged(points), Staged(cells, k));
}

template <class AnySegment>
void cross_in_parts(CellLocatorStorage& storage, Span<const AnySegment> segments,
                    Span<Crossing> crossings) {
  require_size(crossings.size(), segments.size(), "results");
  const Device& device = storage.device;
  const auto run = [&](Id count, Span<const AnySegment> part, Span<Crossing> out) {
    const AnySegments in = AnySegments::of(part);
    const TreeBatch batch(storage, in.ends, 2);
    const bool triangles = suits_triangle_kernels(storage, batch);
    if (triangles) find_first_triangles(storage, batch, in, out);
    launch_resumable(device, "find the first crossings", count,
                     SearchCells{.state = storage.state.data(),
                                 .tree = batch.tree(),
                                 .order = batch.order(),
                                 .first_kernel = triangles ? batch.mark() : UndecidedMark{},
                                 .segments = in,
                                 .first_crossings = out});
  };
  in_parts(device, segments.size(), run, Staged(segments), Staged(crossings));
}

DeviceMatches<ClosestCell> list_within(CellLocatorStorage& storage, const AnyPoints& points,
                                       double radius) {
  const Device& device = storage.device;
  // Bins are as good as a tree for the cells that contain a point.
  const TreeBatch batch(storage, radius > 0 ? points : AnyPoints{}, 1);
  auto lists = collect<ClosestCell>(device, points.size(), [&](ListWriter<ClosestCell> out) {
    launch_resumable(device, "find the cells within a radius", points.size(),
                     SearchCells{.state = storage.state.data(),
                                 .tree = batch.tree(),
                                 .order = batch.order(),
                                 .points = points,
                                 .radius = radius,
                                 .within = out});
  });
  sort_lists<CloserCell>(device, lists);
  if (radius > 0) {
    lists.items = step_items<ClosestCell>(device, lists, JoinTies{});
    sort_lists<CloserCell>(device, lists);
  }
  return lists;
}

// Each of these makes the function from a batch in the device's memory to its lists.

auto within_lister(CellLocatorStorage& storage, double radius) {
  require_distance(radius, "the radius");
  return [&storage, radius](auto points) {
    return list_within(storage, AnyPoints::of(points), radius);
  };
}

auto containing_lister(CellLocatorStorage& storage) {
  return [&storage](Span<const Vec3<double>> points) {
    DeviceMatches<ClosestCell> touching = list_within(storage, AnyPoints::of(points), 0);
    Buffer<Hit<double>> hits = step_items<Hit<double>>(storage.device, touching, ToHits{});
    return DeviceMatches<Hit<double>>{std::move(touching.offsets), std::move(hits)};
  };
}

auto overlapping_lister(CellLocatorStorage& storage) {
  return [&storage](Span<const Box> boxes) {
    const auto count = static_cast<Id>(boxes.size());
    const Span<const Vec3<double>> corners(reinterpret_cast<const Vec3<double>*>(boxes.data()),
                                           2 * boxes.size());
    const TreeBatch batch(storage, AnyPoints::of(corners), 2);
    auto lists = collect<Id>(storage.device, count, [&](ListWriter<Id> out) {
      launch_resumable(storage.device, "find the cells in boxes", count,
                       SearchCells{.state = storage.state.data(),
                                   .tree = batch.tree(),
                                   .order = batch.order(),
                                   .boxes = boxes,
                                   .overlapping = out});
    });
    sort_lists<LowerId>(storage.device, lists);
    return lists;
  };
}

DeviceMatches<Crossing> list_crossings(CellLocatorStorage& storage, const AnySegments& segments) {
  const TreeBatch batch(storage, segments.ends, 2);
  auto lists = collect<Crossing>(storage.device, segments.size(), [&](ListWriter<Crossing> out) {
    launch_resumable(storage.device, "find all crossings", segments.size(),
                     SearchCells{.state = storage.state.data(),
                                 .tree = batch.tree(),
                                 .order = batch.order(),
                                 .segments = segments,
                                 .crossings = out});
  });
  sort_lists<EarlierCrossing>(storage.device, lists);
  if (batch.tree() != nullptr) return lists;
  // Bins offer a cell once for each bin that it meets.
  return collect<Crossing>(storage.device, segments.size(), [&](ListWriter<Crossing> out) {
    launch(storage.device, "drop repeated crossings", segments.size(),
           DropRepeats{lists.offsets.span(), lists.items.span(), out});
  });
}

auto crossings_lister(CellLocatorStorage& storage) {
  return [&storage](auto segments) { return list_crossings(storage, AnySegments::of(segments)); };
}

}  // namespace

void find_closest_cells(const CellLocatorStorage& storage, const TreeBatch& batch,
                        const AnyPoints& points, int k, double radius, Span<ClosestCell> cells) {
  const bool triangles = k == 1 && suits_triangle_kernels(storage, batch);
  if (triangles) find_closest_triangles(storage, batch, points, radius, cells);
  launch_resumable(
      storage.device, "find the closest cells", points.size(),
      SearchCells{storage.state.data(), batch.tree(), batch.order(),
                  triangles ? batch.mark() : UndecidedMark{}, points, radius, cells, k});
}

}  // namespace locators_detail

using locators_detail::lists_on_device;
using locators_detail::lists_on_host;

void CellLocator::closest(Span<const Vec3<float>> points, Span<ClosestCell> cells, int k,
                          double radius) const {
  locators_detail::closest_in_parts(*storage_, points, cells, k, radius);
}

void CellLocator::closest(Span<const Vec3<double>> points, Span<ClosestCell> cells, int k,
                          double radius) const {
  locators_detail::closest_in_parts(*storage_, points, cells, k, radius);
}

void CellLocator::first_crossing(Span<const FloatSegment> segments,
                                 Span<Crossing> crossings) const {
  locators_detail::cross_in_parts(*storage_, segments, crossings);
}

void CellLocator::first_crossing(Span<const Segment> segments, Span<Crossing> crossings) const {
  locators_detail::cross_in_parts(*storage_, segments, crossings);
}

Matches<ClosestCell> CellLocator::within(Span<const Vec3<float>> points, double radius) const {
  return lists_on_host<ClosestCell>(device(), points,
                                    locators_detail::within_lister(*storage_, radius));
}

void CellLocator::within(Span<const Vec3<float>> points, double radius,
                         DeviceMatches<ClosestCell>& matches) const {
  matches = lists_on_device(device(), points, locators_detail::within_lister(*storage_, radius));
}

Matches<ClosestCell> CellLocator::within(Span<const Vec3<double>> points, double radius) const {
  return lists_on_host<ClosestCell>(device(), points,
                                    locators_detail::within_lister(*storage_, radius));
}

void CellLocator::within(Span<const Vec3<double>> points, double radius,
                         DeviceMatches<ClosestCell>& matches) const {
  matches = lists_on_device(device(), points, locators_detail::within_lister(*storage_, radius));
}

Matches<Hit<double>> CellLocator::containing(Span<const Vec3<double>> points) const {
  return lists_on_host<Hit<double>>(device(), points,
                                    locators_detail::containing_lister(*storage_));
}

void CellLocator::containing(Span<const Vec3<double>> points,
                             DeviceMatches<Hit<double>>& matches) const {
  matches = lists_on_device(device(), points, locators_detail::containing_lister(*storage_));
}

Matches<Id> CellLocator::overlapping(Span<const Box> boxes) const {
  return lists_on_host<Id>(device(), boxes, locators_detail::overlapping_lister(*storage_));
}

void CellLocator::overlapping(Span<const Box> boxes, DeviceMatches<Id>& matches) const {
  matches = lists_on_device(device(), boxes, locators_detail::overlapping_lister(*storage_));
}

Matches<Crossing> CellLocator::crossings(Span<const FloatSegment> segments) const {
  return lists_on_host<Crossing>(device(), segments, locators_detail::crossings_lister(*storage_));
}

void CellLocator::crossings(Span<const FloatSegment> segments,
                            DeviceMatches<Crossing>& matches) const {
  matches = lists_on_device(device(), segments, locators_detail::crossings_lister(*storage_));
}

Matches<Crossing> CellLocator::crossings(Span<const Segment> segments) const {
  return lists_on_host<Crossing>(device(), segments, locators_detail::crossings_lister(*storage_));
}

void CellLocator::crossings(Span<const Segment> segments, DeviceMatches<Crossing>& matches) const {
  matches = lists_on_device(device(), segments, locators_detail::crossings_lister(*storage_));
}

}  // namespace vtkm_lite
