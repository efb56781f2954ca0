// The batch of signed distances: the closest cells, and then a kernel that finds each sign.

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/neighbourhood.hpp"
#include "locators/detail/queries/parity.hpp"
#include "virtuals/resumable.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

struct SignDistances {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 8;
  static constexpr int kBudget = 128;

  struct Progress {
    Traversal traversal;
    ParitySearch search;
  };

  const LocatorState* state;
  const CellTree* tree;
  AnyPoints points;
  QueryOrder order;
  Span<const ClosestCell> closest;
  Span<double> distances;

  VTKM_LITE_HD void start(Id position, Progress& progress) const {
    const Id index = order[position];
    progress.search.start(tree, progress.traversal, points[index], closest[index].point);
  }

  VTKM_LITE_HD bool advance(Id position, Progress& progress, int budget) const {
    const Id index = order[position];
    const double distance = closest[index].distance;
    while (distance > 0 && progress.search.advance(*state, progress.traversal)) {
      if (--budget == 0) return false;
    }
    distances[index] = progress.search.inside ? -distance : distance;
    return true;
  }
};

template <class Real>
void sign_in_parts(CellLocatorStorage& storage, Span<const Vec3<Real>> points,
                   Span<double> distances) {
  require_size(distances.size(), points.size(), "distances");
  storage.require_closed();
  const Device& device = storage.device;
  const auto run = [&](Id count, Span<const Vec3<Real>> part, Span<double> out) {
    const AnyPoints in = AnyPoints::of(part);
    const TreeBatch batch(storage, in, 1);
    Buffer<ClosestCell> closest(device, count);
    find_closest_cells(storage, batch, in, 1, kUnlimited, closest.span());
    launch_resumable(
        device, "sign the distances", count,
        SignDistances{storage.state.data(), batch.tree(), in, batch.order(), closest.span(), out});
  };
  // In pieces, because the closest cells take eight times the memory of the distances.
  constexpr std::size_t kPiece = std::size_t{1} << 22;
  for (std::size_t first = 0; first < points.size(); first += kPiece) {
    const std::size_t count = lesser(kPiece, points.size() - first);
    in_parts(device, count, run, Staged(points.subspan(first, count)),
             Staged(distances.subspan(first, count)));
  }
}

}  // namespace
}  // namespace locators_detail

void CellLocator::signed_distance(Span<const Vec3<float>> points, Span<double> distances) const {
  locators_detail::sign_in_parts(*storage_, points, distances);
}

void CellLocator::signed_distance(Span<const Vec3<double>> points, Span<double> distances) const {
  locators_detail::sign_in_parts(*storage_, points, distances);
}

}  // namespace vtkm_lite
