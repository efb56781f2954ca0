// The batches that need the deciding test of predicates/closest.hpp. Every kernel that contains it
// is slow to compile, so several queries share one kernel and are told apart at run time.

#include <algorithm>

#include "locators/detail/batches/staging.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/queries/neighbourhood.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

/// The kernel of every query but `find`. Whichever inputs and outputs are set select the query.
struct Search {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 8;
  static constexpr int kGrain = 4;
  static constexpr int kBudget = 32;

  struct Progress {
    Traversal traversal;
    ClosestSearch closest;
    RadiusSearch within;
    SegmentSearch segment;
    std::uint64_t listed;
  };

  const LocatorState* state;
  Span<const Vec3<double>> points{};
  double radius = 0;
  Span<ClosestCell> closest{};
  int k = 0;
  ListWriter<ClosestCell> within{};
  Span<const Segment> segments{};
  Span<Crossing> first_crossings{};
  ListWriter<Crossing> crossings{};
  Span<const Box> boxes{};
  ListWriter<Id> overlapping{};

  VTKM_LITE_HD void start(Id index, Progress& progress) const {
    progress.listed = 0;
    if (k > 0) {
      progress.closest.start(*state, progress.traversal, points[index], radius, closest_of(index));
    } else if (!points.empty()) {
      progress.within.start(*state, progress.traversal, points[index], radius);
    } else if (!boxes.empty()) {
      progress.traversal.start(SearchRegion::in_box(boxes[index]));
    } else {
      progress.segment.start(progress.traversal, segments[index], 0, -1);
    }
  }

  VTKM_LITE_HD bool advance(Id index, Progress& progress, int budget) const {
    for (; budget > 0; --budget) {
      if (!step(index, progress)) return true;
    }
    return false;
  }

  VTKM_LITE_HD bool step(Id index, Progress& progress) const {
    Traversal& traversal = progress.traversal;
    if (k > 0) return progress.closest.advance<true>(*state, traversal, closest_of(index));
    if (!points.empty()) {
      ListWriter<ClosestCell>::Cursor take{within, index, progress.listed};
      return progress.within.advance<true>(*state, traversal, take);
    }
    if (!boxes.empty()) {
      ListWriter<Id>::Cursor take{overlapping, index, progress.listed};
      return advance_in_box(*state, traversal, take);
    }
    if (progress.segment.advance<true>(*state, traversal)) return true;
    const Crossing found = progress.segment.best;
    if (!first_crossings.empty()) first_crossings[index] = found;
    if (!found || !first_crossings.empty()) return false;
    ListWriter<Crossing>::Cursor{crossings, index, progress.listed}(found);
    progress.segment.start(traversal, segments[index], found.fraction, found.cell);
    return true;
  }

  [[nodiscard]] VTKM_LITE_HD Span<ClosestCell> closest_of(Id index) const {
    return closest.subspan(static_cast<std::size_t>(index) * k, k);
  }
};

/// Nearest first. Distances that differ only by their rounding tie, as they do for `closest`.
void order_by_distance(ClosestCell* first, ClosestCell* end) {
  std::sort(first, end, [](const auto& a, const auto& b) { return a.distance < b.distance; });
  while (first != end) {
    const double least = first->distance;
    ClosestCell* tied = first;
    for (; tied != end && tied->distance <= least * (1 + 0x1p-44); ++tied) tied->distance = least;
    std::sort(first, tied, [](const auto& a, const auto& b) { return a.cell < b.cell; });
    first = tied;
  }
}

}  // namespace

}  // namespace locators_detail

using locators_detail::ListWriter;
using locators_detail::Search;
using locators_detail::Staged;

void CellLocator::closest(Span<const Vec3<double>> points, Span<ClosestCell> cells, int k,
                          double radius) const {
  locators_detail::require_positive(k, "k");
  locators_detail::require_distance(radius, "the radius");
  locators_detail::require_size(cells.size(), points.size() * k, "results");
  const auto run = [&](Id count, Span<const Vec3<double>> in, Span<ClosestCell> out) {
    internal::launch_resumable(device(), "find the closest cells", count,
                               Search{storage_->state.data(), in, radius, out, k});
  };
  in_parts(device(), points.size(), run, Staged(device(), points), Staged(device(), cells, k));
}

Matches<ClosestCell> CellLocator::within(Span<const Vec3<double>> points, double radius) const {
  locators_detail::require_distance(radius, "the radius");
  auto matches = locators_detail::collect<ClosestCell>(
      device(), points, [&](Id count, Span<const Vec3<double>> in, ListWriter<ClosestCell> out) {
        internal::launch_resumable(
            device(), "find the cells within a radius", count,
            Search{.state = storage_->state.data(), .points = in, .radius = radius, .within = out});
      });
  locators_detail::order_each(device(), matches, locators_detail::order_by_distance);
  return matches;
}

Matches<Hit<double>> CellLocator::containing(Span<const Vec3<double>> points) const {
  Matches<ClosestCell> touching = within(points, 0);
  Matches<Hit<double>> matches{std::move(touching.offsets), {}};
  matches.items.reserve(touching.items.size());
  for (const ClosestCell& item : touching.items)
    matches.items.push_back({item.cell, item.parametric});
  return matches;
}

Matches<Id> CellLocator::overlapping(Span<const Box> boxes) const {
  auto matches = locators_detail::collect<Id>(
      device(), boxes, [&](Id count, Span<const Box> in, ListWriter<Id> out) {
        internal::launch_resumable(
            device(), "find the cells in boxes", count,
            Search{.state = storage_->state.data(), .boxes = in, .overlapping = out});
      });
  locators_detail::order_each(device(), matches, [](Id* first, Id* end) { std::sort(first, end); });
  return matches;
}

void CellLocator::first_crossing(Span<const Segment> segments, Span<Crossing> crossings) const {
  locators_detail::require_size(crossings.size(), segments.size(), "results");
  const auto run = [&](Id count, Span<const Segment> in, Span<Crossing> out) {
    internal::launch_resumable(
        device(), "find the first crossings", count,
        Search{.state = storage_->state.data(), .segments = in, .first_crossings = out});
  };
  in_parts(device(), segments.size(), run, Staged(device(), segments), Staged(device(), crossings));
}

Matches<Crossing> CellLocator::crossings(Span<const Segment> segments) const {
  return locators_detail::collect<Crossing>(
      device(), segments, [&](Id count, Span<const Segment> in, ListWriter<Crossing> out) {
        internal::launch_resumable(
            device(), "find all crossings", count,
            Search{.state = storage_->state.data(), .segments = in, .crossings = out});
      });
}

}  // namespace vtkm_lite
