// Each query against a loop over all cells or points, with geometry of its own.

#include <algorithm>
#include <cmath>
#include <limits>

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using BruteForce = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(BruteForce);

using Ranking = std::vector<std::pair<double, Id>>;

/// The barycentric coordinate of corner `k` of a tetrahedron.
double barycentric(const Points& t, int k, const Point& p) {
  const Point& a = t[(k + 1) % 4];
  const Point normal = cross(t[(k + 2) % 4] - a, t[(k + 3) % 4] - a);
  return dot(p - a, normal) / dot(t[k] - a, normal);
}

double distance_to_tetrahedron(const Points& t, const Point& p) {
  double least = kUnlimited;
  bool inside = true;
  for (int k = 0; k < 4; ++k) {
    inside = inside && barycentric(t, k, p) >= 0;
    least = std::min(least, distance_to_triangle(p, t[k], t[(k + 1) % 4], t[(k + 2) % 4]));
  }
  return inside ? 0 : least;
}

/// Above one for a miss.
double entry_to_tetrahedron(const Points& t, const Segment& segment) {
  double enter = 0;
  double leave = 1;
  for (int k = 0; k < 4; ++k) {
    const double from = barycentric(t, k, segment.from);
    const double to = barycentric(t, k, segment.to);
    if (to > from) enter = std::max(enter, from / (from - to));
    if (to < from) leave = std::min(leave, from / (from - to));
  }
  return enter <= leave ? enter : 2;
}

template <class Measure>
Ranking ranked(Id count, double limit, const Measure& measure) {
  Ranking ranking;
  for (Id id = 0; id < count; ++id) {
    if (const double value = measure(id); value <= limit) ranking.emplace_back(value, id);
  }
  std::sort(ranking.begin(), ranking.end());
  return ranking;
}

/// Overlapping tetrahedra of many sizes, with a dense cluster that makes the bins divide twice.
Soup scattered_tetrahedra() {
  Random random(1);
  Soup soup;
  for (int k = 0; k < 900; ++k) {
    const double spread = std::array{1.0, 0.05, 0.002}[k % 3];
    const Point centre = random.point(0, spread);
    const double size = spread * (k % 50 == 0 ? 0.5 : 0.08);
    Points corners = random.points(4, -size, size);
    for (Point& corner : corners) corner = corner + centre;
    soup.add(CellType::tetrahedron, corners);
  }
  return soup;
}

Points queries_at_every_scale(Random& random, int count) {
  Points points;
  for (int k = 0; k < count; ++k) {
    points.push_back(random.point(-0.1, 1.1) * std::array{1.0, 0.05, 0.002, -30.0}[k % 4]);
  }
  return points;
}

TEST_P(BruteForce, OwnersAndClosestCells) {
  constexpr int kCount = 5;
  Random random(2);
  const Soup soup = scattered_tetrahedra();
  const Points points = queries_at_every_scale(random, 60);
  std::vector<Ranking> rankings;
  for (const Point& point : points) {
    rankings.push_back(ranked(soup.size(), kUnlimited, [&](Id cell) {
      return distance_to_tetrahedron(soup.nodes(cell), point);
    }));
  }
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator locator(device(), soup.mesh(), {kind});
    const std::vector<Id> owners = cells_at(locator, points);
    const auto containing = locator.containing(points);
    const auto within = locator.within(points, 0.004);
    std::vector<ClosestCell> closest(points.size() * kCount);
    locator.closest(points, closest, kCount);
    for (std::size_t query = 0; query < points.size(); ++query) {
      const Ranking& ranking = rankings[query];
      EXPECT_EQ(owners[query], ranking[0].first == 0 ? ranking[0].second : -1);
      for (int k = 0; k < kCount; ++k) {
        const ClosestCell& found = closest[query * kCount + k];
        ASSERT_EQ(found.cell, ranking[k].second);
        ASSERT_NEAR(found.distance, ranking[k].first, 1e-12);
        ASSERT_NEAR(length(found.point - points[query]), found.distance, 1e-12);
        const Point there =
            position_in(CellType::tetrahedron, soup.nodes(found.cell), found.parametric);
        ASSERT_LT(length(there - found.point), 1e-12);
      }
      const auto expect_all_within = [&](const auto& items, double radius) {
        for (std::size_t k = 0; k < items.size(); ++k) ASSERT_EQ(items[k].cell, ranking[k].second);
        EXPECT_TRUE(items.empty() || ranking[items.size() - 1].first <= radius);
        EXPECT_GT(ranking[items.size()].first, radius);
      };
      expect_all_within(items_of(containing, query), 0);
      expect_all_within(items_of(within, query), 0.004);
    }
  }
}

TEST_P(BruteForce, CellsInBoxes) {
  Random random(3);
  const Soup soup = scattered_tetrahedra();
  std::vector<Box> boxes{
      {{-kUnlimited, -kUnlimited, -kUnlimited}, {kUnlimited, kUnlimited, kUnlimited}},
      {soup.points[0], soup.points[0]}};
  for (const Point& low : queries_at_every_scale(random, 60)) {
    boxes.push_back({low, low + random.point(0, length(low))});
  }
  for (const LocatorKind kind : kGeneralKinds) {
    const auto matches = CellLocator(device(), soup.mesh(), {kind}).overlapping(boxes);
    for (std::size_t query = 0; query < boxes.size(); ++query) {
      std::vector<Id> expected;
      for (Id cell = 0; cell < soup.size(); ++cell) {
        const Points t = soup.nodes(cell);
        bool meets = true;
        for (int axis = 0; axis < 3; ++axis) {
          const auto [low, high] = std::minmax({t[0][axis], t[1][axis], t[2][axis], t[3][axis]});
          meets = meets && low <= boxes[query].high[axis] && high >= boxes[query].low[axis];
        }
        if (meets) expected.push_back(cell);
      }
      ASSERT_EQ(items_of(matches, query), expected) << query;
    }
  }
}

TEST_P(BruteForce, CrossingsOfSegments) {
  Random random(4);
  const Soup soup = scattered_tetrahedra();
  const Points starts = queries_at_every_scale(random, 40);
  std::vector<Segment> segments;
  for (const Point& from : starts)
    segments.push_back({from, soup.points[random.index(3600)] * 0.9});
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator locator(device(), soup.mesh(), {kind});
    const auto all = locator.crossings(segments);
    std::vector<Crossing> first(segments.size());
    locator.first_crossing(segments, first);
    ASSERT_GT(all.items.size(), 50U);
    for (std::size_t query = 0; query < segments.size(); ++query) {
      const Ranking expected = ranked(soup.size(), 1, [&](Id cell) {
        return entry_to_tetrahedron(soup.nodes(cell), segments[query]);
      });
      const std::vector<Crossing> found = items_of(all, query);
      ASSERT_EQ(found.size(), expected.size()) << query;
      EXPECT_EQ(first[query].cell, expected.empty() ? -1 : expected[0].second);
      for (std::size_t k = 0; k < found.size(); ++k) {
        ASSERT_EQ(found[k].cell, expected[k].second);
        ASSERT_NEAR(found[k].fraction, expected[k].first, 1e-10);
      }
    }
  }
}

TEST_P(BruteForce, NoSegmentSlipsThroughAnEdgeOrAVertex) {
  Random random(5);
  const Map lift = [](Point p) {
    return turn({p.x, p.y, 0.1 * std::sin(5 * p.x) * std::cos(4 * p.y)});
  };
  for (const CellType type : {CellType::triangle, CellType::quad, CellType::quadratic_triangle}) {
    const Soup soup = lattice(type, 4).mapped(lift);
    std::vector<Segment> segments;
    for (int k = 0; k < 150; ++k) {
      const Points nodes = soup.nodes(random.index(soup.size()));
      const bool on_edge = k % 2 == 0 && type != CellType::quadratic_triangle;
      const Point target = nodes[0] + (nodes[1] - nodes[0]) * (on_edge ? random.number() : 0);
      const Point direction = turn(random.point(-0.3, 0.3) + Point{0, 0, 1});
      segments.push_back({target - direction, target + direction});
    }
    std::vector<Crossing> crossings(segments.size());
    CellLocator(device(), soup.mesh()).first_crossing(segments, crossings);
    for (const Crossing& crossing : crossings) ASSERT_NEAR(crossing.fraction, 0.5, 1e-12);
  }
}

TEST_P(BruteForce, GridsAnswerEveryQueryAsTheHierarchyDoes) {
  Random random(6);
  const std::vector<double> axis{1, 0.7, 0.2, 0.1, 0};
  const Vec3<Point> turned{turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
  const Points points = random.points(40, -1, 2);
  std::vector<Segment> segments;
  std::vector<Box> boxes;
  for (const Point& point : points) {
    segments.push_back({point, random.point()});
    boxes.push_back({point, point + random.point()});
  }
  const auto ids = [&](const CellLocator& locator) {
    std::vector<Id> all = locator.overlapping(boxes).items;
    std::vector<ClosestCell> closest(3 * points.size());
    locator.closest(points, closest, 3);
    for (const ClosestCell& found : closest) all.push_back(found.cell);
    for (const Crossing& found : locator.crossings(segments).items) all.push_back(found.cell);
    return all;
  };
  for (const Mesh& mesh : {Mesh::image({5, 4, 3}, {{}, {0.25, 0.3, 0.5}, turned}),
                           Mesh::rectilinear(axis, axis, axis)}) {
    EXPECT_EQ(ids(CellLocator(device(), mesh)),
              ids(CellLocator(device(), mesh, {LocatorKind::bih})));
  }
}

std::vector<Points> clouds() {
  Random random(7);
  Points clustered = queries_at_every_scale(random, 1500);
  clustered[3].y = std::numeric_limits<double>::quiet_NaN();
  Points flat = random.points(1000);
  for (Point& point : flat) point = {point.x + 5e6, point.y, 3};
  flat[5].x = kUnlimited;
  return {random.points(2000),    clustered,   flat, lattice(CellType::voxel, 8).points,
          Points(300, {1, 2, 3}), {{1, 2, 3}}, {}};
}

TEST_P(BruteForce, NearestPoints) {
  constexpr int kCount = 7;
  constexpr double kRadius = 0.125;
  Random random(8);
  for (const Points& cloud : clouds()) {
    SCOPED_TRACE(cloud.size());
    const auto size = static_cast<Id>(cloud.size());
    Points points = queries_at_every_scale(random, 60);
    for (int k = 0; k < 60 && size > 0; ++k) {
      // On the lattice, the second of these ties eight ways.
      const Point offset = k % 2 == 0 ? random.point(-0.1, 0.1) : Point{0.0625, 0.0625, 0.0625};
      points.push_back(cloud[random.index(size)] + offset * (k % 3 * 1.0));
    }
    const PointLocator locator(device(), Soup{cloud, {}, {}}.mesh());
    std::vector<Neighbor> one(points.size());
    std::vector<Neighbor> several(points.size() * kCount);
    locator.nearest(points, one);
    locator.nearest(points, several, kCount, 2.0);
    const auto within = locator.within(points, kRadius);
    for (std::size_t query = 0; query < points.size(); ++query) {
      const Ranking ranking =
          ranked(size, 1e300, [&](Id id) { return length(cloud[id] - points[query]); });
      const auto expected = [&](std::size_t k, double radius) {
        return k < ranking.size() && ranking[k].first <= radius ? ranking[k].second : -1;
      };
      ASSERT_EQ(one[query].point, expected(0, kUnlimited)) << query;
      if (one[query]) {
        ASSERT_DOUBLE_EQ(one[query].distance, ranking[0].first);
      }
      for (int k = 0; k < kCount; ++k) ASSERT_EQ(several[query * kCount + k].point, expected(k, 2));
      const std::vector<Neighbor> near = items_of(within, query);
      for (std::size_t k = 0; k < near.size(); ++k) ASSERT_EQ(near[k].point, expected(k, kRadius));
      ASSERT_EQ(expected(near.size(), kRadius), -1);
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
