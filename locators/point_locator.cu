// The batch queries of the point locator.

#include "locators/point_locator.hpp"

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/lists.hpp"
#include "locators/detail/batches/query_order.hpp"
#include "locators/detail/point_locator_storage.hpp"
#include "locators/point_locator_view.hpp"
#include "virtuals/resumable.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

template <class Structure>
struct FindNearestPoint {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks = std::is_same_v<Structure, PointGrid> ? 8 : 0;
  [[maybe_unused]] static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 256;

  struct Progress {
    NearestPoint nearest;
    Id index;
  };

  const PointSearch* search;
  AnyPoints points;
  double radius;
  Span<Neighbor> neighbors;
  QueryOrder order;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id index, Progress& progress) const {
    if (order.is_sorted()) {
      const Id later = order.soon_after(index);
      prefetch(points.address(later));
      prefetch(neighbors.data() + later);
      index = order.indices[index];
    }
    progress.index = index;
    progress.nearest.query.start(search->horizon, points[index], radius);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id, Progress& progress, int budget) const {
    if (!progress.nearest.advance(search->structure.unsafe_get<Structure>(), budget)) return false;
    store_whole(neighbors[progress.index], progress.nearest.result(radius));
    return true;
  }
};

/// `Nearest` is `NearestPoints` or a `FewNearestPoints`.
template <class Nearest, class Structure>
struct FindNearestPoints {
  static constexpr int kBlockSize = 64;
  [[maybe_unused]] static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 64;

  using Progress = Nearest;

  const PointSearch* search;
  AnyPoints points;
  double radius;
  int k;
  Span<Neighbor> neighbors;
  QueryOrder order;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id position, Progress& progress) const {
    if constexpr (std::is_same_v<Nearest, NearestPoints>) {
      progress.start(search->horizon, points[order[position]], radius);
    } else {
      progress.start(search->horizon, points[order[position]], radius, k);
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id position, Progress& progress, int budget) const {
    const auto best = neighbors.subspan(static_cast<std::size_t>(order[position]) * k, k);
    return progress.advance(search->structure.unsafe_get<Structure>(), radius, best, budget);
  }
};

/// The pass that only counts is compiled apart, and so has no branch on each point.
template <bool kWrite>
struct FindPointsWithin {
  static constexpr int kBlockSize = 128;
  [[maybe_unused]] static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 64;

  struct Progress {
    PointQuery query;
    std::uint64_t position;  ///< In the list.
  };

  const PointSearch* search;
  AnyPoints points;
  double radius;
  QueryOrder order;
  ListWriter<Neighbor> list;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id position, Progress& progress) const {
    progress.query.start(search->horizon, points[order[position]], radius);
    progress.position = list.open(order[position]);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id position, Progress& progress, int budget) const {
    std::uint64_t next = progress.position;
    const auto take = [&](const Neighbor& found) {
      if (kWrite) store_whole(list.items[next], found);
      ++next;
    };
    const bool done = search->structure.visit([&](const auto& structure) {
      return advance_within(progress.query, structure, radius, take, budget);
    });
    progress.position = next;
    if (done) list.close(order[position], next);
    return done;
  }
};

template <class Structure>
void launch_nearest(const PointLocatorStorage& storage, const AnyPoints& points, int k,
                    double radius, Span<Neighbor> neighbors) {
  const Device& device = storage.device();
  const QuerySorter sorter(storage, points, k > 1);
  const auto run = [&](const auto& kernel) {
    launch_resumable(device, "find the nearest points", points.size(), kernel);
  };
  const auto run_with = [&]<class Nearest>(std::type_identity<Nearest>) {
    run(FindNearestPoints<Nearest, Structure>{storage.search(), points, radius, k, neighbors,
                                              sorter.order()});
  };
  if (k == 1) {
    run(FindNearestPoint<Structure>{storage.search(), points, radius, neighbors, sorter.order()});
  } else if (k > 32 || device.kind() == DeviceKind::cpu) {
    run_with(std::type_identity<NearestPoints>{});
  } else if (k > 16) {
    run_with(std::type_identity<FewNearestPoints<32>>{});
  } else if (k > 6) {
    run_with(std::type_identity<FewNearestPoints<16>>{});
  } else {
    run_with(std::type_identity<FewNearestPoints<6>>{});
  }
}

/// A CPU mispredicts half the comparisons of a sort. So a short list is first put nearly in order
/// without branches, by counting the distances below each one in float.
void sort_neighbors(Span<Neighbor> list) {
  constexpr std::size_t kMostCounted = 128;
  if (list.size() <= kMostCounted) {
    Neighbor copies[kMostCounted];
    float keys[kMostCounted];
    std::uint8_t ties[kMostCounted] = {};
    for (std::size_t k = 0; k < list.size(); ++k) {
      copies[k] = list[k];
      keys[k] = static_cast<float>(lesser(list[k].distance, 0x1p127));
    }
    for (std::size_t k = 0; k < list.size(); ++k) {
      int below = 0;
      for (std::size_t other = 0; other < list.size(); ++other)
        below += keys[other] < keys[k] ? 1 : 0;
      list[below + ties[below]++] = copies[k];
    }
  }
  // For a long list, and for distances that are equal as floats.
  if (!std::is_sorted(list.begin(), list.end(), NearerPoint{})) {
    std::sort(list.begin(), list.end(), NearerPoint{});
  }
}

/// Counts neighbours, and keeps those that fit.
struct KeepNeighbors {
  Span<Neighbor> room;
  std::size_t count = 0;

  VTKM_LITE_HD VTKM_LITE_INLINE void operator()(const Neighbor& found) {
    if (count < room.size()) room[count] = found;
    ++count;
  }
};

/// Returns how many points are within the radius, and lists them in order if they fit in `room`.
template <class Structure>
std::size_t list_on_cpu(const PointSearch& search, const Vec3<double>& point, double radius,
                        Span<Neighbor> room) {
  KeepNeighbors keep{room};
  PointQuery query;
  query.start(search.horizon, point, radius);
  while (!advance_within(query, search.structure.unsafe_get<Structure>(), radius, keep,
                         FindPointsWithin<true>::kBudget)) {
    check_interrupt();
  }
  if (keep.count <= room.size()) sort_neighbors(room.subspan(0, keep.count));
  return keep.count;
}

DeviceMatches<Neighbor> list_points_within(const PointLocatorStorage& storage,
                                           const AnyPoints& points, double radius) {
  const Device& device = storage.device();
  const QuerySorter sorter(storage, points, true);
  if (device.kind() == DeviceKind::cpu) {
    const auto list = storage.is_tree() ? list_on_cpu<PointTree> : list_on_cpu<PointGrid>;
    return collect_on_cpu<Neighbor>(device, points.size(), sorter.order(),
                                    [&](Id query, Span<Neighbor> room) {
                                      return list(*storage.search(), points[query], radius, room);
                                    });
  }
  auto lists = collect<Neighbor>(device, points.size(), [&](ListWriter<Neighbor> out) {
    const auto run = [&](const auto& kernel) {
      launch_resumable(device, "find the points within a radius", points.size(), kernel);
    };
    if (out.items.empty()) {
      run(FindPointsWithin<false>{storage.search(), points, radius, sorter.order(), out});
    } else {
      run(FindPointsWithin<true>{storage.search(), points, radius, sorter.order(), out});
    }
  });
  sort_lists<NearerPoint>(device, lists);
  return lists;
}

/// The function from a batch in the device's memory to its lists.
auto points_lister(const PointLocatorStorage& storage, double radius) {
  require_distance(radius, "the radius");
  return [&storage, radius](auto points) {
    return list_points_within(storage, AnyPoints::of(points), radius);
  };
}

template <class Real>
void find_nearest(const PointLocatorStorage& storage, Span<const Vec3<Real>> points,
                  Span<Neighbor> neighbors, int k, double radius) {
  require_positive(k, "k");
  require_distance(radius, "the radius");
  require_size(neighbors.size(), points.size() * k, "results");
  const Device& device = storage.device();
  const auto run = [&](Id, Span<const Vec3<Real>> part, Span<Neighbor> out) {
    if (storage.is_tree()) {
      launch_nearest<PointTree>(storage, AnyPoints::of(part), k, radius, out);
    } else {
      launch_nearest<PointGrid>(storage, AnyPoints::of(part), k, radius, out);
    }
  };
  in_parts(device, points.size(), run, Staged(points), Staged(neighbors, k));
}

}  // namespace
}  // namespace locators_detail

PointLocator::PointLocator(const Device& device, const Mesh& mesh)
    : storage_(std::make_unique<locators_detail::PointLocatorStorage>(device, mesh)) {}

PointLocator::PointLocator(PointLocator&&) noexcept = default;
PointLocator& PointLocator::operator=(PointLocator&&) noexcept = default;
PointLocator::~PointLocator() = default;

std::size_t PointLocator::size_bytes() const { return storage_->size_bytes(); }
void PointLocator::rebuild(const Mesh& moved) { storage_->rebuild(moved); }
PointLocatorView PointLocator::view() const { return PointLocatorView(storage_->search()); }

void PointLocator::nearest(Span<const Vec3<float>> points, Span<Neighbor> neighbors, int k,
                           double radius) const {
  locators_detail::find_nearest(*storage_, points, neighbors, k, radius);
}

void PointLocator::nearest(Span<const Vec3<double>> points, Span<Neighbor> neighbors, int k,
                           double radius) const {
  locators_detail::find_nearest(*storage_, points, neighbors, k, radius);
}

Matches<Neighbor> PointLocator::within(Span<const Vec3<float>> points, double radius) const {
  return locators_detail::lists_on_host<Neighbor>(
      storage_->device(), points, locators_detail::points_lister(*storage_, radius));
}

void PointLocator::within(Span<const Vec3<float>> points, double radius,
                          DeviceMatches<Neighbor>& matches) const {
  matches = locators_detail::lists_on_device(storage_->device(), points,
                                             locators_detail::points_lister(*storage_, radius));
}

Matches<Neighbor> PointLocator::within(Span<const Vec3<double>> points, double radius) const {
  return locators_detail::lists_on_host<Neighbor>(
      storage_->device(), points, locators_detail::points_lister(*storage_, radius));
}

void PointLocator::within(Span<const Vec3<double>> points, double radius,
                          DeviceMatches<Neighbor>& matches) const {
  matches = locators_detail::lists_on_device(storage_->device(), points,
                                             locators_detail::points_lister(*storage_, radius));
}

}  // namespace vtkm_lite
