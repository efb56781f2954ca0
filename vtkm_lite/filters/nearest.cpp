#include "vtkm_lite/filters/nearest.hpp"

#include <algorithm>

#include "locators/point_locator.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite {
namespace {

using Points = Span<const Vec3<double>>;

struct PointSearch {
  using Answer = Neighbor;

  void nearest(Points queries, Span<Neighbor> answers, Id k, double radius) const {
    locator.nearest(queries, answers, k, radius);
  }
  [[nodiscard]] static Id id(const Neighbor& answer) { return answer.point; }
  [[nodiscard]] Vec3<double> point(const Neighbor& answer) const {
    return on_host.point(answer.point);
  }

  PointLocator locator;
  Mesh on_host;
};

struct CellSearch {
  using Answer = ClosestCell;

  void nearest(Points queries, Span<ClosestCell> answers, Id k, double radius) const {
    locator.closest(queries, answers, k, radius);
  }
  [[nodiscard]] static Id id(const ClosestCell& answer) { return answer.cell; }
  [[nodiscard]] static Vec3<double> point(const ClosestCell& answer) { return answer.point; }

  CellLocator locator;
};

/// Appends a query's answers, up to the first miss.
template <class Search>
void append_answers(Nearest& result, const Search& search, std::size_t query,
                    Span<const typename Search::Answer> answers) {
  for (std::size_t i = 0; i < answers.size() && answers[i]; ++i) {
    result.queries.push_back(static_cast<Id>(query));
    result.ids.push_back(Search::id(answers[i]));
    result.distances.push_back(answers[i].distance);
    result.points.push_back(search.point(answers[i]));
  }
}

template <class Search>
Nearest collect_all(const Search& search, Points queries, double radius) {
  const auto matches = search.locator.within(queries, radius);
  Nearest result;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const std::size_t count = matches.offsets[query + 1] - matches.offsets[query];
    append_answers(result, search, query, {matches.items.data() + matches.offsets[query], count});
  }
  return result;
}

/// A radius may hold far fewer than `k` answers, or far more. So the queries go in groups, and the
/// room for each one's answers grows and shrinks with what the last group needed.
template <class Search>
Nearest collect_best(const Device& device, const Search& search, Points queries, std::size_t k,
                     double radius) {
  constexpr std::size_t kLeastRoom = 64;
  constexpr std::size_t kAnswersInAGroup = std::size_t{1} << 22;
  Nearest result;
  std::vector<typename Search::Answer> answers;
  std::size_t room = radius == kUnlimited || k <= 8 * kLeastRoom ? k : kLeastRoom;
  for (std::size_t first = 0; first < queries.size();) {
    const std::size_t count = (std::min)(queries.size() - first, kAnswersInAGroup / room + 1);
    answers.resize(count * room);
    search.nearest(queries.subspan(first, count), answers, static_cast<Id>(room), radius);
    device.synchronize();
    const auto any_has = [&](std::size_t wanted) {
      for (std::size_t at = wanted - 1; at < answers.size(); at += room) {
        if (answers[at]) return true;
      }
      return false;
    };
    if (room < k && any_has(room)) {
      room = (std::min)(k, 4 * room);
      continue;
    }
    for (std::size_t i = 0; i < count; ++i) {
      append_answers(result, search, first + i, {answers.data() + i * room, room});
    }
    first += count;
    if (room >= 4 * kLeastRoom && !any_has(room / 8)) room /= 4;
  }
  return result;
}

template <class Search>
Nearest collect(const Device& device, const Search& search, Points queries, Id targets,
                const NearestOptions& options) {
  if (options.k >= targets) return collect_all(search, queries, options.radius);
  return collect_best(device, search, queries, static_cast<std::size_t>(options.k), options.radius);
}

}  // namespace

Nearest nearest(const Device& device, const Mesh& mesh, const Mesh& queries,
                const NearestOptions& options) {
  if (options.k < 1) detail::fail("k must be at least 1, not {}", options.k);
  if (!(options.radius >= 0)) detail::fail("the radius must be 0 or more, not {}", options.radius);
  if (options.signed_distances && !options.cells)
    detail::fail("signed distances are to cells, not to points");
  const Device host = internal::host_of(device);
  const Array<double> triples = detail::convert<double>(
      host, detail::to_values(detail::explicit_points(host, queries.on(host))));
  const Points points = detail::as_points(triples);
  if (!options.cells) {
    const PointSearch search{{device, mesh}, mesh.on(host)};
    return collect(device, search, points, mesh.point_count(), options);
  }
  const CellSearch search{{device, mesh, options.locator}};
  std::vector<double> signs(options.signed_distances ? points.size() : 0);
  if (options.signed_distances) search.locator.signed_distance(points, signs);
  device.synchronize();
  Nearest result = collect(device, search, points, mesh.cell_count(), options);
  for (std::size_t i = 0; options.signed_distances && i < result.queries.size(); ++i) {
    if (signs[result.queries[i]] < 0) result.distances[i] = -result.distances[i];
  }
  return result;
}

std::vector<double> distances_to_cells(const CellLocator& locator, Points points, double radius) {
  std::vector<ClosestCell> cells(points.size());
  locator.closest(points, cells, 1, radius);
  locator.device().synchronize();
  std::vector<double> distances;
  for (const ClosestCell& cell : cells) distances.push_back(cell ? cell.distance : kUnlimited);
  return distances;
}

}  // namespace vtkm_lite
