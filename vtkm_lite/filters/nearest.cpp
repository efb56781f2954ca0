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

template <class Search>
Matches<typename Search::Answer> answer(const Device& device, const Search& search, Points queries,
                                        Id k, double radius) {
  // For a large k within a radius, a radius query avoids reserving k answers that few queries fill.
  constexpr Id kMostReserved = 256;
  if (k > kMostReserved && radius != kUnlimited) return search.locator.within(queries, radius);
  Matches<typename Search::Answer> matches;
  matches.items.resize(queries.size() * static_cast<std::size_t>(k));
  for (std::size_t i = 0; i <= queries.size(); ++i)
    matches.offsets.push_back(i * static_cast<std::size_t>(k));
  search.nearest(queries, matches.items, k, radius);
  device.synchronize();
  return matches;
}

template <class Search>
Nearest collect(const Device& device, const Search& search, Points queries, Id k, double radius) {
  const auto matches = answer(device, search, queries, k, radius);
  Nearest result;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const std::uint64_t first = matches.offsets[query];
    const std::uint64_t end =
        (std::min)(matches.offsets[query + 1], first + static_cast<std::uint64_t>(k));
    for (std::uint64_t i = first; i < end && matches.items[i]; ++i) {
      result.queries.push_back(static_cast<Id>(query));
      result.ids.push_back(Search::id(matches.items[i]));
      result.distances.push_back(matches.items[i].distance);
      result.points.push_back(search.point(matches.items[i]));
    }
  }
  return result;
}

}  // namespace

Nearest nearest(const Device& device, const Mesh& mesh, const Mesh& queries,
                const NearestOptions& options) {
  if (options.k < 1) detail::fail("k must be at least 1, not {}", options.k);
  if (!(options.radius >= 0)) detail::fail("the radius must be 0 or more, not {}", options.radius);
  const Device host = internal::host_of(device);
  const Array<double> triples = detail::convert<double>(
      host, detail::to_values(detail::explicit_points(host, queries.on(host))));
  const Points points = detail::as_points(triples);
  const Id k = (std::min)(options.k, options.cells ? mesh.cell_count() : mesh.point_count());
  if (k == 0) return {};
  if (options.cells)
    return collect(device, CellSearch{{device, mesh, options.locator}}, points, k, options.radius);
  return collect(device, PointSearch{{device, mesh}, mesh.on(host)}, points, k, options.radius);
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
