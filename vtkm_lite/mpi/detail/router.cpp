#include "vtkm_lite/mpi/detail/router.hpp"

#include <algorithm>
#include <numeric>

#include "locators/pieces.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/mpi/detail/cover.hpp"

namespace vtkm_lite::detail {
namespace {

struct Summary {
  Box bounds;
  Id cells;
  int dimension;
};

struct CellQuery {
  Vec3<double> point;
  Id cell;
};

template <class Real>
Dispatch send_points(Communicator& ranks, const Device& host, const PieceMap& pieces,
                     Span<const Vec3<Real>> points) {
  const auto size = static_cast<std::size_t>(ranks.size());
  const Id count = checked_id(points.size(), "points");
  Dispatch dispatch;
  dispatch.slots = Buffer<Id>(host, points.size());
  dispatch.ranks = Buffer<int>(host, points.size());
  int* first_ranks = dispatch.ranks.data();
  std::vector<Id> last_point(size, -1);
  std::vector<std::uint64_t> counts(size);
  // The bins are read in a separate loop without branches, so that the cache misses overlap.
  for (Id i = 0; i < count; ++i) first_ranks[i] = pieces.bin_at(vec_cast<double>(points.data()[i]));
  for (Id i = 0; i < count; ++i) {
    int first = -1;
    pieces.for_each_in(first_ranks[i], vec_cast<double>(points.data()[i]), [&](int rank) {
      if (std::exchange(last_point[rank], i) == i) return;
      ++counts[rank];
      if (first >= 0) dispatch.further.push_back({i, -1, rank});
      if (first < 0) first = rank;
    });
    first_ranks[i] = first;
  }

  std::vector<std::uint64_t> next = Communicator::starts_of(counts);
  dispatch.slot_count = static_cast<std::size_t>(checked_id(next.back() + counts.back(), "points"));
  Buffer<Vec3<Real>> grouped(host, dispatch.slot_count);
  const auto place = [&](int rank, Id i) {
    grouped.data()[next[rank]] = points.data()[i];
    return static_cast<Id>(next[rank]++);
  };
  for (Id i = 0; i < count; ++i) {
    dispatch.slots.data()[i] = first_ranks[i] < 0 ? -1 : place(first_ranks[i], i);
  }
  for (Slot& slot : dispatch.further) slot.number = place(slot.rank, slot.point);

  dispatch.routes = ranks.routes(std::move(counts));
  checked_id(dispatch.routes.arriving(), "points for one rank");
  Buffer<Real> arrived(host, 3 * dispatch.routes.arriving());
  ranks.exchange(dispatch.routes, grouped.data(), arrived.data(), sizeof(Vec3<Real>));
  dispatch.arrived = Array<Real>(std::move(arrived));
  return dispatch;
}

}  // namespace

/// One piece's cell for a point that several pieces have found.
struct Router::Candidate {
  Id point;
  Id slot;
  int rank;
  Id cell;
};

Router::Router(Communicator& ranks, const Device& host, const Mesh& piece,
               const LocatorOptions& options)
    : ranks_(ranks), host_(host), piece_(piece.on(host)), records_(host, piece_) {
  const Summary own{piece_.bounds(), piece_.cell_count(), detail::dimension(piece_)};
  for (const Summary& summary : ranks.gather_all(std::vector{own})) {
    first_cells_.push_back(first_cells_.back() + summary.cells);
    bounds_ = merged(bounds_, summary.bounds);
    dimension_ = greater(dimension_, summary.dimension);
  }
  Tolerance tolerance = Tolerance::of(piece_, options);
  tolerance.coordinate_size = greater(tolerance.coordinate_size, largest_coordinate(bounds_));
  std::vector<PieceNode> leaves;
  for (const Box& box : cover(host, piece_, records_, tolerance))
    leaves.push_back({box, 0, ranks.rank()});
  pieces_ = PieceMap(piece_tree(ranks.gather_all(leaves)));
}

Dispatch Router::send(const RealArray& triples) const {
  return std::visit(
      [&](const auto& array) { return send_points(ranks_, host_, pieces_, as_points(array)); },
      triples);
}

Owners Router::decide(const RealArray& triples, const Dispatch& dispatch,
                      Span<const Id> found) const {
  Buffer<Id> cells(host_, dispatch.slot_count);
  ranks_.exchange(dispatch.routes.reversed(), found.data(), cells.data(), sizeof(Id));
  const std::size_t count = dispatch.slots.size();
  Owners owners{{host_, count}, {host_, count}, {host_, count}};
  const auto give = [&](std::size_t point, Id slot, int rank) {
    const Id cell = slot < 0 ? -1 : cells.data()[slot];
    owners.slots.data()[point] = cell < 0 ? -1 : slot;
    owners.ranks.data()[point] = cell < 0 ? -1 : rank;
    owners.cells.data()[point] = cell < 0 ? -1 : first_cells_[rank] + cell;
  };
  for (std::size_t i = 0; i < count; ++i)
    give(i, dispatch.slots.data()[i], dispatch.ranks.data()[i]);

  std::vector<Candidate> candidates;
  for (const auto& [point, slot, rank] : dispatch.further) {
    if (cells.data()[slot] < 0) continue;
    const int rival = owners.ranks.data()[point];
    if (rival < 0) {
      give(static_cast<std::size_t>(point), slot, rank);
      continue;
    }
    // Add the first finder's candidate only once. Clearing its slot records that this is done.
    if (const Id first = std::exchange(owners.slots.data()[point], -1); first >= 0) {
      candidates.push_back({point, first, rival, cells.data()[first]});
    }
    candidates.push_back({point, slot, rank, cells.data()[slot]});
  }
  std::sort(candidates.begin(), candidates.end(),
            [](const Candidate& a, const Candidate& b) { return a.slot < b.slot; });
  choose_owners(triples, candidates, owners);
  return owners;
}

/// Asks each candidate's rank for the cell's distance and dimension, and applies the locators'
/// ownership rule to the answers.
void Router::choose_owners(const RealArray& triples, const std::vector<Candidate>& candidates,
                           Owners& owners) const {
  if (!ranks_.any(!candidates.empty())) return;
  std::vector<CellQuery> queries;
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(ranks_.size()));
  for (const Candidate& candidate : candidates) {
    const auto point = [&](const auto& xyz) {
      return vec_cast<double>(as_points(xyz)[candidate.point]);
    };
    queries.push_back({std::visit(point, triples), candidate.cell});
    ++counts[candidate.rank];
  }
  const Routes routes = ranks_.routes(std::move(counts));
  queries = ranks_.exchange(routes, queries);
  std::vector<CellRank> rankings(queries.size());
  const MeshView mesh = records_.view_of(piece_);
  const auto answer = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      rankings[i] = CellRank::of(mesh, queries[i].cell, queries[i].point, bounds_);
    }
  };
  for_each_range(host_, queries.size(), answer, 256);
  rankings = ranks_.exchange(routes.reversed(), rankings);

  // The nearest cell wins. Of those that tie, the highest dimension, and then the lowest id.
  std::vector<std::size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(candidates[a].point, rankings[a].distance) <
           std::pair(candidates[b].point, rankings[b].distance);
  });
  for (auto next = order.begin(); next != order.end();) {
    std::size_t best = *next;
    const double least = rankings[best].distance;
    const auto priority = [&](std::size_t i) {
      return std::pair(rankings[i].dimension, -candidates[i].rank);
    };
    for (; next != order.end() && candidates[*next].point == candidates[best].point; ++next) {
      const CellRank& other = rankings[*next];
      const bool ties = other.distance <= (least == 0 ? 0 : least + other.slack);
      if (ties && priority(*next) > priority(best)) best = *next;
    }
    const Candidate& winner = candidates[best];
    owners.slots.data()[winner.point] = winner.slot;
    owners.ranks.data()[winner.point] = winner.rank;
    owners.cells.data()[winner.point] = first_cells_[winner.rank] + winner.cell;
  }
}

}  // namespace vtkm_lite::detail
