// Closest cells, crossings and signed distances on surfaces, which have tests and kernels of their
// own. The hard inputs are ties, edges, slivers, outliers, and extremes of scale.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "locators/cell_locator_view.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

using Surfaces = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Surfaces);

/// A ring of radii 0.3 and 0.15, whose triangles do not share points and face either way.
Soup ring_of_triangles(int around, int across) {
  const auto at = [&](int i, int j) {
    const double u = 2 * std::numbers::pi * (i % around) / around;
    const double v = 2 * std::numbers::pi * (j % across) / across;
    const double radius = 0.3 + 0.15 * std::cos(v);
    return Point{radius * std::cos(u), radius * std::sin(u), 0.15 * std::sin(v)};
  };
  Soup soup;
  for (int i = 0; i < around; ++i) {
    for (int j = 0; j < across; ++j) {
      soup.add(CellType::triangle, {at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      soup.add(CellType::triangle, {at(i, j), at(i, j + 1), at(i + 1, j + 1)});
    }
  }
  return soup;
}

/// The same triangles as strips, which take the general tests.
Soup as_strips(Soup soup) {
  std::fill(soup.types.begin(), soup.types.end(), CellType::triangle_strip);
  return soup;
}

std::vector<ClosestCell> closest_to(const CellLocator& locator, const Points& points, int k = 1) {
  std::vector<ClosestCell> cells(points.size() * k);
  locator.closest(points, cells, k);
  return cells;
}

std::vector<double> signed_distances(const CellLocator& locator, const Points& points) {
  std::vector<double> distances(points.size());
  locator.signed_distance(points, distances);
  return distances;
}

TEST_P(Surfaces, ClosestTrianglesAreThoseOfALoopOverAll) {
  Random random(41);
  const Soup ring = ring_of_triangles(12, 6);
  const std::pair<Map, bool> cases[] = {{[](Point p) { return p; }, true},
                                        {[](Point p) { return p * 1e-25; }, true},
                                        {[](Point p) {
                                           return turn(p) + Point{300, -7, 0};
                                         },
                                         true},
                                        {[](Point p) { return turn(p) * 1e40; }, false},
                                        {[](Point p) {
                                           return turn(p) + Point{5e6, 4e5, 0};
                                         },
                                         false},
                                        {[](Point p) {
                                           return turn({p.x, p.y, p.z * 1e-3});
                                         },
                                         false}};
  for (const auto& [map, floats] : cases) {
    Soup soup = ring.mapped(map);
    const double size = length(map({1, 0, 0}) - map({}));
    // An outlier, which must not cost the others their precision.
    soup.add(CellType::triangle, {map({1e9, 0, 0}), map({1e9, 1e3, 0}), map({1e9, 0, 1e6})});
    const Mesh mesh = floats ? soup.float_mesh() : soup.mesh();
    Points points;
    for (int k = 0; k < 24; ++k) {
      points.push_back(map(random.point(-0.5, 0.5) * (k % 8 == 0 ? 300.0 : 1.0)));
      if (k % 3 == 0) points.push_back(soup.points[random.index(400)]);
    }
    const CellLocator locator(device(), mesh);
    const std::vector<ClosestCell> one = closest_to(locator, points);
    const std::vector<ClosestCell> three = closest_to(locator, points, 3);
    for (std::size_t query = 0; query < points.size(); ++query) {
      std::vector<double> distances;
      for (Id cell = 0; cell < soup.size(); ++cell) {
        const auto corner = [&](int k) {
          return (soup.points[soup.cells[cell][k]] - points[query]) * (1 / size);
        };
        distances.push_back(distance_to_triangle({}, corner(0), corner(1), corner(2)));
      }
      const double least = *std::min_element(distances.begin(), distances.end());
      const auto ties = [&](double distance) { return distance <= least + 4e-15 * (0.2 + least); };
      ASSERT_EQ(one[query].cell,
                std::find_if(distances.begin(), distances.end(), ties) - distances.begin())
          << size << " " << query;
      ASSERT_NEAR(one[query].distance / size, least, 1e-12);
      ASSERT_EQ(three[3 * query].cell, one[query].cell);
      std::sort(distances.begin(), distances.end());
      ASSERT_NEAR(three[3 * query + 2].distance / size, distances[2], 1e-12);
      const Point there =
          position_in(CellType::triangle, soup.nodes(one[query].cell), one[query].parametric);
      ASSERT_LT(length(there - one[query].point), 1e-13 * (size + length(there)));
    }
  }
}

TEST_P(Surfaces, DistantPointsAndSliversAgreeWithTheGeneralTest) {
  Random random(42);
  Soup soup;
  for (int k = 0; k < 40; ++k) {
    const Point a = random.point();
    const Point b = random.point();
    const double height = k % 5 == 0 ? 0 : std::pow(10.0, -(k % 16));
    soup.add(CellType::triangle,
             {a, k == 7 ? a : b, a + (b - a) * random.number(-1, 2) + random.point() * height});
  }
  Points points;
  for (Id cell = 0; cell < soup.size(); ++cell) {
    points.push_back(position_in(CellType::triangle, soup.nodes(cell), {0.25, 0.5, 0}));
    points.push_back(random.point(-1, 1) * std::pow(10.0, cell % 8));
  }
  const auto found = closest_to(CellLocator(device(), soup.mesh()), points);
  const auto expected = closest_to(CellLocator(device(), as_strips(soup).mesh()), points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    ASSERT_EQ(found[k].cell, expected[k].cell) << k;
    ASSERT_NEAR(found[k].distance, expected[k].distance, 1e-14 * (1 + expected[k].distance));
  }
}

TEST_P(Surfaces, CrossingsAgreeWithTheGeneralTest) {
  Random random(43);
  for (const double scale : {1.0, 1e-30, 1e30}) {
    const Soup soup = ring_of_triangles(12, 6).mapped([&](Point p) { return p * scale; });
    std::vector<Segment> segments;
    for (int k = 0; k < 16; ++k) {
      const Point from = random.point(-0.5, 0.5) * scale;
      const Points corners = soup.nodes(random.index(soup.size()));
      const Point on = position_in(CellType::triangle, corners, {0.25, 0.5, 0});
      segments.insert(segments.end(), {{from, random.point(-0.5, 0.5) * scale},
                                       {from * 1e7, on * 0.9},
                                       {from, from + Point{0, 0, scale}},
                                       {from, on},
                                       {on, from},
                                       {on, on},
                                       {from, corners[0] * 2.0 - from},
                                       {corners[0] * 2.0 - on, on}});
    }
    const CellLocator triangles(device(), soup.mesh());
    std::vector<Crossing> found(segments.size());
    std::vector<Crossing> expected(segments.size());
    triangles.first_crossing(segments, found);
    CellLocator(device(), as_strips(soup).mesh()).first_crossing(segments, expected);
    const Matches<Crossing> all = triangles.crossings(segments);
    int hits = 0;
    for (std::size_t k = 0; k < segments.size(); ++k) {
      ASSERT_EQ(found[k].cell, expected[k].cell) << k;
      if (!found[k]) continue;
      ++hits;
      ASSERT_NEAR(found[k].fraction, expected[k].fraction, 1e-12);
      ASSERT_LT(length(found[k].parametric - expected[k].parametric), 1e-6);
      ASSERT_EQ(items_of(all, k).at(0).fraction, found[k].fraction);
    }
    EXPECT_GT(hits, 80);
  }
}

TEST_P(Surfaces, FloatQueriesHaveTheAnswersOfTheirDoubles) {
  Random random(44);
  const CellLocator locator(device(), ring_of_triangles(8, 5).mesh());
  const auto floats = cast<float>(random.points(40, -0.5, 0.5));
  const Points doubles = cast<double>(floats);
  std::vector<FloatSegment> narrow;
  std::vector<Segment> wide;
  for (std::size_t k = 0; k < floats.size(); ++k) {
    narrow.push_back({floats[k], floats[(k + 1) % floats.size()]});
    wide.push_back({doubles[k], doubles[(k + 1) % floats.size()]});
  }
  const auto answers = [&](const auto& points, const auto& segments) {
    std::vector<double> numbers(points.size());
    std::vector<ClosestCell> cells(points.size());
    std::vector<Crossing> first(points.size());
    locator.signed_distance(points, numbers);
    locator.closest(points, cells);
    locator.first_crossing(segments, first);
    for (const ClosestCell& found : cells) numbers.push_back(found.distance);
    for (const Crossing& found : first) numbers.push_back(found.cell);
    for (const auto& found : locator.within(points, 0.1).items) numbers.push_back(found.distance);
    for (const auto& found : locator.crossings(segments).items) numbers.push_back(found.fraction);
    return numbers;
  };
  EXPECT_EQ(answers(floats, narrow), answers(doubles, wide));
}

/// The unit cube's faces, each a lattice of its own points.
Soup cube_of(CellType type, int side = 2) {
  Soup cube;
  const Soup square = lattice(type == CellType::triangle ? type : CellType::quad, side);
  for (int face = 0; face < 6; ++face) {
    for (Id cell = 0; cell < square.size(); ++cell) {
      Points nodes;
      for (const Point& p : square.nodes(cell)) {
        Point node{};
        node[face % 3] = face < 3 ? 0 : 1;
        node[(face + 1) % 3] = p.x;
        node[(face + 2) % 3] = p.y;
        nodes.push_back(node);
      }
      if (type == CellType::triangle_strip) std::swap(nodes[2], nodes[3]);
      for (int k = 0; k < 4 && type == CellType::polygon; ++k) {
        nodes.insert(nodes.begin() + 2 * k + 1,
                     (nodes[2 * k] + nodes[(2 * k + 1) % nodes.size()]) * 0.5);
      }
      cube.add(type, nodes);
    }
  }
  return cube;
}

TEST_P(Surfaces, SignedDistancesAreRightInLineWithEdgesAndCorners) {
  Points points;
  const double places[] = {-0.5, 0, 0.25, 0.5, 1};
  for (const double x : places) {
    for (const double y : places) {
      for (const double z : {-0.25, 0.0, 0.5, 1.5}) points.push_back({x, y, z});
    }
  }
  for (const CellType type :
       {CellType::triangle, CellType::quad, CellType::triangle_strip, CellType::polygon}) {
    const auto found = signed_distances(CellLocator(device(), cube_of(type).mesh()), points);
    for (std::size_t k = 0; k < points.size(); ++k) {
      Point beyond{};
      double depth = -1;
      for (int axis = 0; axis < 3; ++axis) {
        const double gap = std::abs(points[k][axis] - 0.5) - 0.5;
        beyond[axis] = (std::max)(gap, 0.0);
        depth = (std::max)(depth, gap);
      }
      ASSERT_NEAR(found[k], depth > 0 ? length(beyond) : depth, 1e-14) << k;
    }
  }
}

// Every coordinate and slope is a multiple of 1/32, so rays of all six directions meet edges and
// corners exactly. A locator of many cells answers one query without a tree, and so by other rays.
TEST_P(Surfaces, SignedDistancesAreRightWhereverTheRayLeaves) {
  Points points;
  Random random(46);
  for (int k = 0; k < 600; ++k) {
    const auto place = [&] { return (1 + random.index(31)) / 32.0; };
    points.push_back({place(), place(), place()});
  }
  const auto depth = [](const Point& p) {
    return internal::max_norm(p - Point{0.5, 0.5, 0.5}) - 0.5;
  };
  for (const CellType type : {CellType::triangle, CellType::quad, CellType::polygon}) {
    for (const Point& shift : {Point{}, Point{0x1p30, -0x1p20, 0}}) {
      const Mesh mesh = cube_of(type, 16).mapped([&](Point p) { return p + shift; }).mesh();
      Points shifted = points;
      for (Point& p : shifted) p = p + shift;
      const auto found = signed_distances(CellLocator(device(), mesh), shifted);
      for (std::size_t k = 0; k < points.size(); ++k) {
        ASSERT_NEAR(found[k], depth(points[k]), 1e-14) << k;
      }
      for (std::size_t k = 0; k < 6 && type == CellType::quad; ++k) {
        Point near_wall{0.5, 0.5, 0.5};
        near_wall[static_cast<int>(k % 3)] = k < 3 ? 0.125 : 0.875;
        const CellLocator fresh(device(), mesh);
        const std::size_t bytes = fresh.size_bytes();
        EXPECT_NEAR(signed_distances(fresh, {near_wall + shift})[0], -0.125, 1e-14) << k;
        EXPECT_EQ(fresh.size_bytes(), bytes) << "it has built a tree";
      }
    }
  }
}

TEST_P(Surfaces, SignedDistancesFollowARingWhicheverWayItsFacesPoint) {
  Random random(45);
  const Soup ring = ring_of_triangles(32, 16);
  Points points = random.points(100, -0.4, 0.4);
  for (int k = 0; k < 50; ++k) points.push_back(ring.points[random.index(3000)] - Point{0, 0, 0.1});
  points.push_back({0, 0, kUnlimited});
  const auto found = signed_distances(CellLocator(device(), ring.mesh()), points);
  for (std::size_t k = 0; k + 1 < points.size(); ++k) {
    const Point& p = points[k];
    ASSERT_NEAR(found[k], std::hypot(std::hypot(p.x, p.y) - 0.3, p.z) - 0.15, 0.006) << k;
  }
  EXPECT_TRUE(std::isnan(found.back()));
}

TEST_P(Surfaces, SignedDistanceRefusesWhatHasNoInside) {
  const auto refuses = [](const CellLocator& locator, const char* reason) {
    return fails_with(
               [&] {
                 signed_distances(locator, {{0.5, 0.5, 0.5}});
               },
               {reason}) &&
           fails_with([&] { (void)locator.closed_surface(); }, {reason});
  };
  Soup cube = cube_of(CellType::quad);
  CellLocator locator(device(), cube.mesh());
  EXPECT_EQ(signed_distances(locator, {{0.5, 0.5, 0.5}})[0], -0.5);
  cube.points[cube.cells[3][0]].x = 0.125;
  locator.rebuild(cube.mesh());
  EXPECT_TRUE(refuses(locator, "open: 4 edges"));
  EXPECT_TRUE(refuses({device(), lattice(CellType::triangle, 1).mesh()}, "cell 0 from ("));
  EXPECT_TRUE(refuses({device(), lattice(CellType::tetrahedron, 1).mesh()}, "external faces"));
  EXPECT_TRUE(refuses({device(), Mesh()}, "no faces"));
}

TEST_P(Surfaces, TheTreeComesWhenQueriesPayForItAndFollowsARebuild) {
  const Soup ring = ring_of_triangles(48, 24);
  CellLocator locator(device(), ring.mesh());
  const std::size_t without = locator.size_bytes();
  const Points points = Random(46).points(20, -0.4, 0.4);
  const ClosestCell through_bins = closest_to(locator, {points[0]})[0];
  EXPECT_EQ(locator.size_bytes(), without);
  const std::vector<ClosestCell> before = closest_to(locator, points);
  EXPECT_GT(locator.size_bytes(), without);
  EXPECT_LT(locator.size_bytes() - without, 64U * ring.size());
  EXPECT_EQ(before[0].cell, through_bins.cell);
  EXPECT_EQ(before[0].distance, through_bins.distance);

  const auto move = [](Point p) { return turn(p) * 2.0 + Point{1000, 0, 0}; };
  locator.rebuild(ring.mapped(move).mesh());
  const auto after = closest_to(locator, Soup{points, {}, {}}.mapped(move).points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    EXPECT_NEAR(after[k].distance, 2 * before[k].distance, 1e-11);
  }
}

TEST_P(Surfaces, AWarpedQuadHidesNoNearerPoint) {
  Random random(11);
  for (int trial = 0; trial < 12; ++trial) {
    // Around this one and its first query, a minimum lies beside a maximum.
    Points corners{{0.2, 0.2, 0.4}, {0.7, -0.1, -0.2}, {0.8, 1.4, 0.5}, {0, 0.9, 0}};
    for (Point& corner : corners)
      corner = corner + random.point(-0.002, 0.002) * (1.0 * trial * trial);
    Soup soup;
    soup.add(CellType::quad, corners);
    Points points{{0.1, 0.9, 1}};
    for (int k = 0; k < 8; ++k)
      points.push_back(points[0] + random.point(-0.02, 0.02) * (1.0 * k * k));
    std::vector<ClosestCell> closest(points.size());
    CellLocator(device(), soup.mesh()).closest(points, closest);
    for (int place = 0; place < 41 * 41; ++place) {
      const int row = place / 41;
      const Point on = position_in(CellType::quad, corners, {place % 41 / 40.0, row / 40.0, 0});
      for (std::size_t k = 0; k < points.size(); ++k)
        ASSERT_LE(closest[k].distance, length(on - points[k]) + 1e-14) << trial;
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
