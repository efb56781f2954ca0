// Rebuilds and queries as tasks of a graph, against new locators that are called directly.

#include "virtuals/graph.hpp"

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

/// Tetrahedra whose points stay at one address in the device's memory, as a replay needs.
class LocatorGraphs : public OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    if (IsSkipped()) return;
    coordinates_ = Buffer<double>(device(), 3 * rest_.points.size());
    move_to(rest_);
    mesh_ = Mesh::unstructured({coordinates_}, rest_.mesh().cells());
  }

  void move_to(const Soup& soup) {
    copy<double>(device(), {&soup.points[0].x, coordinates_.size()}, coordinates_.span());
    device().synchronize();
  }

  const Soup rest_ = lattice(CellType::tetrahedron, 7);
  Buffer<double> coordinates_;
  Mesh mesh_;
};
VTKM_LITE_TEST_ON_EACH_DEVICE(LocatorGraphs);

template <class Result>
std::vector<Id> ids_of(const std::vector<Result>& results, Id Result::*member) {
  std::vector<Id> ids;
  ids.reserve(results.size());
  for (const Result& result : results) ids.push_back(result.*member);
  return ids;
}

TEST_P(LocatorGraphs, ReplayARebuildAndEveryQueryOfFixedSize) {
  Random random(21);
  const Points points = random.points(60, -0.1, 1.3);
  std::vector<Segment> segments;
  for (const Point& point : points) segments.push_back({point, random.point()});
  const std::size_t count = points.size();

  for (const LocatorKind kind : kGeneralKinds) {
    move_to(rest_);
    CellLocator cells(device(), mesh_, {.kind = kind, .headroom = 2});
    PointLocator sites(device(), mesh_);
    std::vector<Hit<double>> hits(count);
    std::vector<double> places(3 * count);
    std::vector<Point> slopes(3 * count);
    std::vector<Id> nodes(count);
    std::vector<ClosestCell> closest(2 * count);
    std::vector<Crossing> crossings(count);
    std::vector<Neighbor> neighbors(3 * count);

    Graph graph(device());
    const auto built = graph.token("locators");
    const auto in = graph.data("points", points);
    const auto lines = graph.data("segments", segments);
    const auto found = graph.data("hits", hits);
    const auto values = graph.data("places", places);
    const auto gradients = graph.data("slopes", slopes);
    const auto corners = graph.data("nodes", nodes);
    const auto near_cells = graph.data("closest", closest);
    const auto crossed = graph.data("crossings", crossings);
    const auto near_points = graph.data("neighbors", neighbors);
    graph.task("rebuild", {writes(built)}, [&] {
      cells.rebuild(mesh_);
      sites.rebuild(mesh_);
    });
    graph.task("find", {reads(built), reads(in), writes(found)},
               [&] { cells.find(in.read(), found.write()); });
    graph.task("evaluate", {reads(found), writes(values), writes(gradients), writes(corners)}, [&] {
      cells.interpolate(found.read(), coordinates_, 3, values.write());
      cells.gradient(found.read(), coordinates_, 3, gradients.write());
      cells.nearest_node(found.read(), corners.write());
    });
    graph.task("closest", {reads(built), reads(in), writes(near_cells)},
               [&] { cells.closest(in.read(), near_cells.write(), 2); });
    graph.task("cross", {reads(built), reads(lines), writes(crossed)},
               [&] { cells.first_crossing(lines.read(), crossed.write()); });
    graph.task("nearest", {reads(built), reads(in), writes(near_points)},
               [&] { sites.nearest(in.read(), near_points.write(), 3); });
    graph.fence();

    for (const double scale : {1.25, 0.8}) {
      const Soup soup = rest_.mapped([&](Point p) { return warp(p) * scale; });
      move_to(soup);
      graph.replay();
      device().synchronize();

      const CellLocator fresh(Device::cpu(1), soup.mesh());
      const std::vector<Hit<double>> expected = find(fresh, points);
      ASSERT_EQ(ids_of(hits, &Hit<double>::cell), ids_of(expected, &Hit<double>::cell));
      for (std::size_t k = 0; k < count; ++k) {
        if (!hits[k]) continue;
        EXPECT_NEAR(places[3 * k + 1], points[k].y, 1e-12);
        EXPECT_NEAR(slopes[3 * k + 2].z, 1, 1e-9);
      }
      std::vector<Id> expected_nodes(count);
      fresh.nearest_node(expected, expected_nodes);
      EXPECT_EQ(nodes, expected_nodes);
      std::vector<ClosestCell> expected_closest(closest.size());
      fresh.closest(points, expected_closest, 2);
      for (std::size_t k = 0; k < closest.size(); ++k) {
        EXPECT_NEAR(closest[k].distance, expected_closest[k].distance, 1e-12);
      }
      std::vector<Crossing> expected_crossings(count);
      fresh.first_crossing(segments, expected_crossings);
      EXPECT_EQ(ids_of(crossings, &Crossing::cell), ids_of(expected_crossings, &Crossing::cell));
      std::vector<Neighbor> expected_neighbors(neighbors.size());
      PointLocator(Device::cpu(1), soup.mesh()).nearest(points, expected_neighbors, 3);
      EXPECT_EQ(ids_of(neighbors, &Neighbor::point), ids_of(expected_neighbors, &Neighbor::point));
    }
    graph.finalize();
  }
}

TEST_P(LocatorGraphs, RebuildGridsInEachEpoch) {
  Buffer<double> axis(device(), std::vector<double>{0, 1, 2});
  device().synchronize();
  const Mesh grid = Mesh::rectilinear(axis, axis, axis);
  CellLocator rectilinear(device(), grid);
  CellLocator uniform(device(), Mesh::image({3, 3, 3}));
  const Points points{{2.5, 2.5, 1.5}};

  Graph graph(device());
  const auto in = graph.data("points", points);
  const auto found = graph.temporary<Hit<double>>("hits", 2);
  for (const auto& [shift, expected] : {std::pair{1.0, 3}, {0.0, -1}, {1.25, 3}}) {
    const std::vector<double> planes{shift, shift + 1, shift + 2};
    copy(device(), planes, axis);
    const Mesh image = Mesh::image({3, 3, 3}, {{shift, shift, shift}});
    graph.task("rebuild and find", {reads(in), writes(found)}, [&] {
      rectilinear.rebuild(grid);
      uniform.rebuild(image);
      rectilinear.find(in.read(), found.write().subspan(0, 1));
      uniform.find(in.read(), found.write().subspan(1, 1));
    });
    EXPECT_EQ(ids_of(graph.wait(found), &Hit<double>::cell), std::vector<Id>(2, expected));
  }
}

TEST_P(LocatorGraphs, StayRightWhenAReplayOutgrowsTheBins) {
  Random random(22);
  const Points points = random.points(60);
  for (const Soup& first : {rest_, rest_.mapped(grade)}) {
    move_to(first);
    CellLocator cells(device(), mesh_, {.kind = LocatorKind::bins, .headroom = 0});
    const std::size_t bytes = cells.size_bytes();
    Graph graph(device());
    graph.task("rebuild", {}, [&] { cells.rebuild(mesh_); });
    graph.fence();
    const Map shake = [&](Point p) { return p + random.point(-0.2, 0.2); };
    const Map tangle = [&](Point) { return random.point(); };
    for (const Soup& soup : {rest_.mapped(shake), rest_.mapped(tangle), rest_}) {
      const CellLocator fresh(Device::cpu(1), soup.mesh(), {LocatorKind::bih});
      move_to(soup);
      graph.replay();
      device().synchronize();
      EXPECT_EQ(cells_at(cells, points), cells_at(fresh, points));
      EXPECT_EQ(cells.containing(points).offsets, fresh.containing(points).offsets);
      // The graph still refers to the storage, so a direct call must not replace it either.
      cells.rebuild(mesh_);
      EXPECT_EQ(cells_at(cells, points), cells_at(fresh, points));
      EXPECT_EQ(cells.size_bytes(), bytes);
    }
  }
}

TEST_P(LocatorGraphs, RebuildLocatorsThatWereMadeFromHostPoints) {
  const Mesh on_host = rest_.mesh();
  CellLocator cells(device(), on_host);
  PointLocator sites(device(), on_host);
  Graph graph(device());
  graph.task("rebuild", {}, [&] {
    cells.rebuild(mesh_);
    sites.rebuild(mesh_);
  });
  graph.fence();
  move_to(rest_.mapped([](Point p) { return p + Point{5, 0, 0}; }));
  graph.replay();
  graph.finalize();
  EXPECT_GE(cell_at(cells, {5.5, 0.4, 0.3}), 0);
  std::vector<Neighbor> nearest(1);
  sites.nearest(Points{{5, 0, 0}}, nearest);
  EXPECT_EQ(nearest[0].distance, 0);
}

TEST_P(LocatorGraphs, LeaveNoStaleTreeWhetherItCameBeforeOrAfterTheRebuild) {
  for (const bool prepared : {false, true}) {
    move_to(rest_);
    CellLocator cells(device(), mesh_);
    if (prepared) cells.prepare_distances();
    Graph graph(device());
    graph.task("rebuild", {}, [&] { cells.rebuild(mesh_); });
    graph.fence();
    for (const double shift : {5.0, -3.0}) {
      move_to(rest_.mapped([&](Point p) { return p + Point{shift, 0, 0}; }));
      graph.replay();
      device().synchronize();
      std::vector<ClosestCell> closest(1);
      cells.closest(Points{{shift + 0.9, 0.5, 3}}, closest);
      EXPECT_NEAR(closest[0].distance, 2, 1e-9);
    }
  }
}

TEST_P(LocatorGraphs, RefuseCallsThatAllocate) {
  const CellLocator cells(device(), mesh_);
  Graph graph(device());
  graph.task("construct", {}, [&] { const CellLocator another(device(), mesh_); });
  EXPECT_TRUE(fails_with([&] { graph.fence(); }, {"construct", "allocate"}));
  graph.task("list", {}, [&] { (void)cells.containing(rest_.points); });
  EXPECT_TRUE(fails_with([&] { graph.fence(); }, {"list"}));
  EXPECT_GE(cell_at(cells, {0.5, 0.4, 0.3}), 0);
}

}  // namespace
}  // namespace vtkm_lite::test
