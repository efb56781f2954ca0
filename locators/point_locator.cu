// The batch queries of the point locator.

#include "locators/point_locator.hpp"

#include <algorithm>

#include "locators/detail/batches/query_order.hpp"
#include "locators/detail/batches/staging.hpp"
#include "locators/detail/point_locator_storage.hpp"
#include "locators/point_locator_view.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

VTKM_LITE_HD VTKM_LITE_INLINE const Horizon& horizon_of(const PointSearch& search) {
  return search.holds<PointGrid>() ? search.unsafe_get<PointGrid>().horizon
                                   : search.unsafe_get<PointTree>().horizon;
}

template <class Structure>
struct FindNearestPoint {
  static constexpr int kBlockSize = 128;
  static constexpr bool kCompileTwice = true;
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
    progress.nearest.start(search->unsafe_get<Structure>().horizon, points[index], radius);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id, Progress& progress, int budget) const {
    if (!progress.nearest.advance(search->unsafe_get<Structure>(), budget)) return false;
    neighbors[progress.index] = progress.nearest.result(radius);
    return true;
  }
};

struct FindNearestPoints {
  static constexpr int kBlockSize = 128;
  static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 64;

  struct Progress {
    NearestPoints nearest;
    Id index;
  };

  const PointSearch* search;
  AnyPoints points;
  double radius;
  int k;
  Span<Neighbor> neighbors;
  QueryOrder order;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id index, Progress& progress) const {
    progress.index = order.is_sorted() ? order.indices[index] : index;
    progress.nearest.start(horizon_of(*search), points[progress.index], radius);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id, Progress& progress, int budget) const {
    const auto best = neighbors.subspan(static_cast<std::size_t>(progress.index) * k, k);
    return search->visit([&](const auto& structure) {
      return progress.nearest.advance(structure, radius, best, budget);
    });
  }
};

struct FindPointsWithin {
  static constexpr int kBlockSize = 128;
  static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 256;

  struct Progress {
    PointQuery query;
    std::uint64_t listed;
  };

  const PointSearch* search;
  Span<const Vec3<double>> points;
  double radius;
  ListWriter<Neighbor> list;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id index, Progress& progress) const {
    progress.query.start(horizon_of(*search), points[index], radius);
    progress.listed = 0;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id index, Progress& progress, int budget) const {
    ListWriter<Neighbor>::Cursor take{list, index, progress.listed};
    return search->visit([&](const auto& structure) {
      return advance_within(progress.query, structure, radius, take, budget);
    });
  }
};

template <class Real>
void find_nearest(const PointLocatorStorage& storage, Span<const Vec3<Real>> points,
                  Span<Neighbor> neighbors, int k, double radius) {
  require_positive(k, "k");
  require_distance(radius, "the radius");
  require_size(neighbors.size(), points.size() * k, "results");
  const Device& device = storage.device();
  const auto run = [&](Id count, Span<const Vec3<Real>> part, Span<Neighbor> out) {
    const AnyPoints in = AnyPoints::of(part);
    const QuerySorter sorter(storage, in);
    const QueryOrder order = sorter.order();
    const Label label = "find the nearest points";
    if (k > 1) {
      launch_resumable(device, label, count,
                       FindNearestPoints{storage.search(), in, radius, k, out, order});
    } else if (storage.is_tree()) {
      launch_resumable(device, label, count,
                       FindNearestPoint<PointTree>{storage.search(), in, radius, out, order});
    } else {
      launch_resumable(device, label, count,
                       FindNearestPoint<PointGrid>{storage.search(), in, radius, out, order});
    }
  };
  in_parts(device, points.size(), run, Staged(device, points), Staged(device, neighbors, k));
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

Matches<Neighbor> PointLocator::within(Span<const Vec3<double>> points, double radius) const {
  locators_detail::require_distance(radius, "the radius");
  const Device& device = storage_->device();
  auto matches = locators_detail::collect<Neighbor>(
      device, points,
      [&](Id count, Span<const Vec3<double>> in, locators_detail::ListWriter<Neighbor> out) {
        internal::launch_resumable(
            device, "find the points within a radius", count,
            locators_detail::FindPointsWithin{storage_->search(), in, radius, out});
      });
  locators_detail::order_each(device, matches, [](Neighbor* first, Neighbor* end) {
    std::sort(first, end, [](const Neighbor& a, const Neighbor& b) {
      return a.distance < b.distance || (a.distance == b.distance && a.point < b.point);
    });
  });
  return matches;
}

}  // namespace vtkm_lite
