// The batches that need the deciding test of predicates/closest.hpp. Every kernel that contains it
// is slow to compile, so several queries share one kernel and are told apart at run time.

#include <algorithm>

#include "locators/detail/batches/find.hpp"
#include "locators/detail/batches/staging.hpp"
#include "locators/detail/predicates/touching.hpp"
#include "locators/detail/queries/find.hpp"
#include "locators/detail/queries/neighbourhood.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

/// Tries again in double, with the shortcuts for points exactly on a boundary. That settles most of
/// what the first kernel leaves, in a tenth of the time of the deciding test.
VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> retry(const LocatorState& state, Vec3<double> point) {
  return state.structure.visit([&](const auto& search) -> Hit<double> {
    if constexpr (kIsGrid<std::remove_cvref_t<decltype(search)>>) {
      return {kUndecided, {}};
    } else {
      return quick_find<TouchingCell>(state.mesh, search, point);
    }
  });
}

/// The second kernel of a find: resolves the hits that are marked `kUndecided`. It serves both
/// precisions, so one of the two batches is empty.
struct DecideTheRest {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 8;
  static constexpr int kGrain = 16;
  static constexpr int kBudget = 16;

  struct Progress {
    std::uint32_t undecided;  ///< A bit for each point still to do. The lowest is current.
    bool searching;
    OwnerSearch search;
  };

  FindBatch<float> floats;
  FindBatch<double> doubles;
  Id threads;
  Id share;      ///< Points for each thread, at most 32.
  bool strided;  ///< Whether adjacent threads take adjacent points, so that GPU loads coalesce.

  VTKM_LITE_HD void start(Id thread, Progress& progress) const {
    progress.undecided =
        floats.points.empty() ? undecided(doubles, thread) : undecided(floats, thread);
    progress.searching = false;
  }

  VTKM_LITE_HD bool advance(Id thread, Progress& progress, int budget) const {
    const bool wide = floats.points.empty();
    const LocatorState& state = wide ? *doubles.state : *floats.state;
    OwnerSearch& search = progress.search;
    for (; progress.undecided != 0 && budget > 0; --budget) {
      const Id index = index_of(thread, lowest_bit(progress.undecided));
      if (!progress.searching) {
        const Vec3<double> point =
            wide ? doubles.points[index] : vec_cast<double>(floats.points[index]);
        search.hit = retry(state, point);
        progress.searching = search.hit.cell == kUndecided;
        if (progress.searching) search.start(state, point, !wide);
      }
      // An inner loop, so that the threads of a warp begin their next points together.
      for (; progress.searching && budget > 0; --budget) {
        progress.searching = search.advance<true>(state);
      }
      if (progress.searching) break;
      if (wide) {
        doubles.hits[index] = search.hit;
      } else {
        floats.hits[index] = {search.hit.cell, vec_cast<float>(search.hit.parametric)};
      }
      progress.undecided &= progress.undecided - 1;
    }
    return progress.undecided == 0;
  }

  [[nodiscard]] VTKM_LITE_HD Id index_of(Id thread, int k) const {
    return strided ? thread + k * threads : thread * share + k;
  }

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD std::uint32_t undecided(const FindBatch<Real>& batch,
                                                     Id thread) const {
    if (atomic_load(batch.last_undecided) < batch.number) return 0;
    const auto count = static_cast<Id>(batch.points.size());
    std::uint32_t bits = 0;
    // Most threads find nothing to do, so these loads are their whole cost. Unrolling overlaps
    // them.
    for (int first = 0; first < share; first += 8) {
      VTKM_LITE_UNROLL
      for (int k = first; k < first + 8; ++k) {
        const bool exists = k < share && index_of(thread, k) < count;
        if (exists && batch.hits[index_of(thread, k)].cell == kUndecided) bits |= 1U << k;
      }
    }
    return bits;
  }
};

void launch_decisions(const Device& device, const FindBatch<float>& floats,
                      const FindBatch<double>& doubles) {
  // Few points are undecided, so in a large batch each thread looks at several.
  const auto count = static_cast<Id>(floats.points.size() + doubles.points.size());
  const Id threads = (count - 1) / clamped(count >> 16, 1, 32) + 1;
  launch_resumable(device, "decide the points near faces", threads,
                   DecideTheRest{floats, doubles, threads, (count - 1) / threads + 1,
                                 device.kind() == DeviceKind::cuda});
}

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

void decide_the_rest(const Device& device, const FindBatch<float>& batch) {
  launch_decisions(device, batch, {});
}

void decide_the_rest(const Device& device, const FindBatch<double>& batch) {
  launch_decisions(device, {}, batch);
}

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
