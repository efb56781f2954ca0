// The views, in kernels of the test's own, against the batch calls.

#include "locators/cell_locator_view.hpp"
#include "locators/point_locator_view.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::test {
namespace {

using Views = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Views);

struct Answers {
  Id cell;
  Id hinted;
  Id narrow;
  Id closest;
  Id second_crossing;
  Id node;
  Id nearest;
  int counts[4];
  Point position;
  Point gradient;
};

struct Heights {
  Span<const Point> points;
  VTKM_LITE_HD double operator[](Id id) const { return points[id].z; }
};

struct AskEverything {
  CellLocatorView<> cells;
  CellLocatorView<Shapes::tetrahedra, double> tetrahedra;
  PointLocatorView neighbors;
  Span<const Point> nodes;
  Span<const Point> points;
  Span<Answers> answers;

  VTKM_LITE_HD void operator()(Id index) const {
    const Point point = points[index];
    const Segment segment{point, {}};
    const Hit<double> hit = cells.find(point);
    Answers found{hit.cell,
                  cells.find(point, hit.cell).cell,
                  tetrahedra.find(point).cell,
                  cells.closest(point).cell,
                  cells.next_crossing(segment, cells.first_crossing(segment)).cell,
                  cells.nearest_node(hit),
                  neighbors.nearest(point).point,
                  {},
                  tetrahedra.interpolate(hit, nodes),
                  cells.gradient(hit, Heights{nodes})};
    cells.containing(point, [&](const Hit<double>&) { ++found.counts[0]; });
    cells.within(point, 0.2, [&](const ClosestCell&) { ++found.counts[1]; });
    cells.overlapping({{}, point}, [&](Id) { ++found.counts[2]; });
    neighbors.within(point, 0.4, [&](const Neighbor&) { ++found.counts[3]; });
    answers[index] = found;
  }
};

TEST_P(Views, AnswerAsBatchesDo) {
  const Soup soup = lattice(CellType::tetrahedron, 3).mapped(warp);
  const Points points = Random(1).points(60, -0.1, 1.1);
  std::vector<Segment> segments;
  std::vector<Box> boxes;
  for (const Point& point : points) {
    segments.push_back({point, {}});
    boxes.push_back({{}, point});
  }
  const Mesh mesh = soup.mesh();
  const PointLocator neighbors(device(), mesh);
  const Buffer<Point> nodes(device(), soup.points);
  const Buffer<Point> queries(device(), points);
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator cells(device(), mesh, {kind});
    Buffer<Answers> buffer(device(), points.size());
    launch(device(), "ask everything", static_cast<Id>(points.size()),
           AskEverything{cells.view(), cells.view<Shapes::tetrahedra, double>(), neighbors.view(),
                         nodes.span(), queries.span(), buffer.span()});
    const std::vector<Answers> answers = buffer.to_host();

    const auto hits = find(cells, points);
    std::vector<ClosestCell> closest(points.size());
    std::vector<Neighbor> nearest(points.size());
    std::vector<Id> nearest_nodes(points.size());
    cells.closest(points, closest);
    cells.nearest_node(hits, nearest_nodes);
    neighbors.nearest(points, nearest);
    const auto crossings = cells.crossings(segments);
    const std::array offsets{cells.containing(points).offsets, cells.within(points, 0.2).offsets,
                             cells.overlapping(boxes).offsets,
                             neighbors.within(points, 0.4).offsets};
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Answers& found = answers[k];
      const std::vector<Crossing> crossed = items_of(crossings, k);
      EXPECT_EQ((std::array{found.cell, found.hinted, found.narrow, found.closest,
                            found.second_crossing, found.node, found.nearest}),
                (std::array{hits[k].cell, hits[k].cell, hits[k].cell, closest[k].cell,
                            crossed.size() > 1 ? crossed[1].cell : -1, nearest_nodes[k],
                            nearest[k].point}));
      for (int list = 0; list < 4; ++list) {
        EXPECT_EQ(found.counts[list], static_cast<int>(offsets[list][k + 1] - offsets[list][k]));
      }
      const double error =
          length(found.position - points[k]) + length(found.gradient - Point{0, 0, 1});
      EXPECT_TRUE(hits[k] ? error < 1e-12 : std::isnan(error));
    }
  }
}

struct AskSurface {
  CellLocatorView<> cells;
  ClosedSurfaceView surface;
  Span<const Point> points;
  Span<Point> answers;

  VTKM_LITE_HD void operator()(Id index) const {
    const Point point = points[index];
    answers[index] = {surface.signed_distance(point), 1.0 * cells.closest(point).cell,
                      1.0 * cells.first_crossing({point, {0.1, 0.2, 0.3}}).cell};
  }
};

TEST_P(Views, OfASurfaceAnswerAsBatchesDo) {
  Soup octahedron;
  for (int k = 0; k < 8; ++k) {
    const auto side = [k](int bit) { return (k & bit) != 0 ? 1.0 : -1.0; };
    octahedron.add(CellType::triangle, {{side(1), 0, 0}, {0, side(2), 0}, {0, 0, side(4)}});
  }
  Points points = Random(2).points(40, -0.9, 0.9);
  points.insert(points.end(), {{0, 0, 0}, {0, 0, -2}, {0, 1, 0}, {1e6, 2e6, 0}});
  std::vector<Segment> segments;
  for (const Point& point : points) segments.push_back({point, {0.1, 0.2, 0.3}});
  const CellLocator cells(device(), octahedron.mesh());
  const Buffer<Point> queries(device(), points);
  Buffer<Point> buffer(device(), points.size());
  launch(device(), "ask a surface", static_cast<Id>(points.size()),
         AskSurface{cells.view(), cells.closed_surface(), queries.span(), buffer.span()});
  const Points answers = buffer.to_host();

  std::vector<double> distances(points.size());
  std::vector<ClosestCell> closest(points.size());
  std::vector<Crossing> first(points.size());
  cells.signed_distance(points, distances);
  cells.closest(points, closest);
  cells.first_crossing(segments, first);
  for (std::size_t k = 0; k < points.size(); ++k) {
    EXPECT_EQ(answers[k], (Point{distances[k], 1.0 * closest[k].cell, 1.0 * first[k].cell}));
    EXPECT_EQ(distances[k] < 0,
              std::abs(points[k].x) + std::abs(points[k].y) + std::abs(points[k].z) < 1);
  }
}

template <Shapes kShapes>
struct FindEach {
  CellLocatorView<kShapes, double> cells;
  Span<const Point> points;
  Span<Hit<double>> hits;

  VTKM_LITE_HD void operator()(Id i) const { hits[i] = cells.find(points[i]); }
};

/// At nodes, on edges and just outside, where a view needs its own deciding test.
template <Shapes kShapes>
void expect_hits_of_the_batch(const Device& device, CellType type) {
  const Soup soup = lattice(type, 3).mapped([](Point p) { return turn(warp(p)); });
  Points points = Random(2).points(50, -0.5, 1);
  for (Id cell = 0; cell < soup.size(); cell += 2) {
    const Points nodes = soup.nodes(cell);
    points.insert(points.end(), {nodes[0], (nodes[0] + nodes[1]) * 0.5, nodes[2] * 1.001});
  }
  const Buffer<Point> queries(device, points);
  Buffer<Hit<double>> buffer(device, points.size());
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator cells(device, soup.mesh(), {.kind = kind, .tolerance = 0.01});
    launch(device, "find each", static_cast<Id>(points.size()),
           FindEach<kShapes>{cells.view<kShapes, double>(), queries.span(), buffer.span()});
    const auto hits = buffer.to_host();
    const auto expected = find(cells, points);
    for (std::size_t k = 0; k < points.size(); ++k) {
      ASSERT_EQ(hits[k].cell, expected[k].cell) << k;
      ASSERT_TRUE(!hits[k] || length(hits[k].parametric - expected[k].parametric) < 1e-9) << k;
    }
  }
}

TEST_P(Views, NarrowOnesFindTheCellsOfTheBatchOnBoundaries) {
  expect_hits_of_the_batch<Shapes::tetrahedra>(device(), CellType::tetrahedron);
  expect_hits_of_the_batch<Shapes::hexahedra>(device(), CellType::hexahedron);
  expect_hits_of_the_batch<Shapes::linear_solids>(device(), CellType::pyramid);
}

TEST_P(Views, ANarrowViewRefusesAMeshThatHasMore) {
  const CellLocator wedges(device(), lattice(CellType::wedge, 1).mesh());
  const CellLocator quads(device(), lattice(CellType::quad, 1).mesh());
  EXPECT_NO_THROW((void)(wedges.view<Shapes::linear_solids, double>()));
  EXPECT_TRUE(fails_with([&] { (void)wedges.view<Shapes::hexahedra>(); }, {"Shapes::all"}));
  EXPECT_TRUE(fails_with([&] { (void)quads.view<Shapes::linear_solids>(); }, {"Shapes::all"}));
  EXPECT_TRUE(fails_with([&] { (void)wedges.view<Shapes::all, float>(); }, {"are double"}));
}

}  // namespace
}  // namespace vtkm_lite::test
