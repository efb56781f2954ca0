// The locator contract, on points whose cell is known because they were made from it.

#include <algorithm>
#include <cmath>
#include <limits>

#include "locators/shape.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using Contract = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Contract);

constexpr std::array kSolids{CellType::tetrahedron, CellType::hexahedron, CellType::wedge,
                             CellType::pyramid};
constexpr std::array kLinear{CellType::tetrahedron, CellType::hexahedron, CellType::wedge,
                             CellType::pyramid,     CellType::triangle,   CellType::quad,
                             CellType::line};

struct Placement {
  const char* name;
  Map map;
  double precision;  ///< Of parametric coordinates, which the rounding of the query limits.
};

std::vector<Placement> placements() {
  return {{"plain", [](Point p) { return p; }, 1e-12},
          {"tiny", [](Point p) { return turn(p) * 1e-9; }, 1e-12},
          {"huge", [](Point p) { return turn(p) * 1e9; }, 1e-12},
          {"mirrored",
           [](Point p) {
             return Point{-p.x, p.y, p.z};
           },
           1e-12},
          {"on a map",
           [](Point p) {
             return turn(p) * 10.0 + Point{5e5, 7e6, 300};
           },
           1e-7},
          {"thin",
           [](Point p) {
             return Point{p.x, p.y, p.z * 1e-6};
           },
           1e-9},
          {"thin and turned",
           [](Point p) {
             return turn({p.x, p.y, p.z * 1e-6});
           },
           1e-7},
          {"needles",
           [](Point p) {
             return Point{p.x * 1e6, p.y, p.z};
           },
           1e-9}};
}

TEST_P(Contract, FindsTheCellAndPlaceThatAPointWasMadeFrom) {
  Random random(1);
  for (const CellType type : kLinear) {
    for (const auto& [name, map, precision] : placements()) {
      SCOPED_TRACE(cell_type_name(type) + ", " + name);
      const Soup soup = lattice(type, 4).mapped(warp).mapped(map);
      std::vector<Hit<double>> made;
      Points points;
      for (int k = 0; k < 150; ++k) {
        made.push_back(
            {random.index(soup.size()), random.parametric(type, k % 2 == 0 ? 0.05 : 1e-4)});
        points.push_back(position_in(type, soup.nodes(made[k].cell), made[k].parametric));
      }
      for (const LocatorKind kind : kGeneralKinds) {
        const auto hits = find(CellLocator(device(), soup.mesh(), {kind}), points);
        for (std::size_t k = 0; k < hits.size(); ++k) {
          ASSERT_EQ(hits[k].cell, made[k].cell) << k;
          const double near_apex = type == CellType::pyramid ? 1 - made[k].parametric.z : 1;
          ASSERT_LT(length(hits[k].parametric - made[k].parametric) * near_apex, precision) << k;
        }
      }
    }
  }
}

TEST_P(Contract, ANodeBelongsToTheLowestOfItsCells) {
  for (const CellType type : kLinear) {
    for (const auto& [name, map, precision] : placements()) {
      SCOPED_TRACE(cell_type_name(type) + ", " + name);
      const Soup soup = lattice(type, 3).mapped(warp).mapped(map);
      std::vector<Id> lowest(soup.points.size());
      for (Id cell = soup.size() - 1; cell >= 0; --cell) {
        for (const Id point : soup.cells[cell]) lowest[point] = cell;
      }
      for (const LocatorKind kind : kGeneralKinds) {
        EXPECT_EQ(cells_at(CellLocator(device(), soup.mesh(), {kind, 0.0}), soup.points), lowest);
      }
    }
  }
}

/// Random points on the faces and edges of the cells, rounded as they are made.
Points on_boundaries(const Soup& soup, Random& random, int count) {
  Points points;
  for (int k = 0; k < count; ++k) {
    const Id cell = random.index(soup.size());
    const CellType type = soup.types[cell];
    Point at = random.parametric(type, 0);
    for (int zeros = 0; zeros <= k % 2; ++zeros) at[random.index(3)] = 0;
    if (k % 5 == 0 && internal::simplex_axes(type) > 0)
      at.x = 1 - at.y - (type == CellType::wedge ? 0 : at.z);
    points.push_back(position_in(type, soup.nodes(cell), at));
  }
  return points;
}

TEST_P(Contract, FacesAndEdgesHaveNoHolesAndOneOwnerEverywhere) {
  Random random(2);
  for (const CellType type : kLinear) {
    for (const auto& [name, map, precision] : placements()) {
      SCOPED_TRACE(cell_type_name(type) + ", " + name);
      const Soup soup = lattice(type, 3).mapped(warp).mapped(map);
      const Points points = on_boundaries(soup, random, 100);
      const auto owners = cells_at(CellLocator(Device::cpu(1), soup.mesh()), points);
      EXPECT_EQ(std::count(owners.begin(), owners.end(), -1), 0);
      for (const LocatorKind kind : kGeneralKinds) {
        EXPECT_EQ(cells_at(CellLocator(device(), soup.mesh(), {kind}), points), owners);
      }
    }
  }
}

// The quarters of an unwarped lattice are exactly on nodes, edges and faces.
TEST_P(Contract, PointsExactlyOnBoundariesHaveTheLowestCellAndTheirPlaceInIt) {
  const Soup quarters = lattice(CellType::hexahedron, 8);
  for (const CellType type : kLinear) {
    SCOPED_TRACE(cell_type_name(type));
    const Soup soup = lattice(type, 2);
    for (const LocatorKind kind : kGeneralKinds) {
      const CellLocator locator(device(), soup.mesh(), {kind});
      const auto hits = find(locator, quarters.points);
      const auto containing = locator.containing(quarters.points);
      for (std::size_t k = 0; k < hits.size(); ++k) {
        const auto cells = items_of(containing, k);
        ASSERT_EQ(hits[k].cell, cells.empty() ? -1 : cells[0].cell) << k;
        if (!hits[k]) continue;
        const Point place = position_in(type, soup.nodes(hits[k].cell), hits[k].parametric);
        ASSERT_LT(length(place - quarters.points[k]), 1e-14) << k;
      }
    }
  }
}

TEST_P(Contract, FloatQueriesFindWhatTheyFindAsDoubles) {
  Random random(3);
  for (const CellType type : kSolids) {
    for (const double scale : {1e-9, 1.0, 1e9}) {
      Soup soup = lattice(type, 5).mapped([&](Point p) { return turn(warp(p)) * scale; });
      for (const Mesh& mesh : {soup.mesh(), soup.float_mesh()}) {
        const auto points = cast<float>(on_boundaries(soup, random, 300));
        const CellLocator locator(device(), mesh, {.tolerance = 1e-6 * scale});
        const auto narrow = find(locator, points);
        const auto wide = find(locator, cast<double>(points));
        for (std::size_t k = 0; k < points.size(); ++k) {
          ASSERT_TRUE(narrow[k]);
          ASSERT_EQ(narrow[k].cell, wide[k].cell);
          ASSERT_LT(length(vec_cast<double>(narrow[k].parametric) - wide[k].parametric), 1e-4);
        }
      }
    }
  }
}

TEST_P(Contract, GradedMeshesHaveNoHoles) {
  Random random(4);
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::triangle}) {
    Soup soup = lattice(type, type == CellType::triangle ? 100 : 24).mapped(grade);
    const Mesh mesh = soup.float_mesh();
    std::vector<Id> made;
    Points points;
    for (int k = 0; k < 3000; ++k) {
      made.push_back(random.index(soup.size()));
      points.push_back(position_in(type, soup.nodes(made[k]), random.parametric(type, 1e-3)));
    }
    for (const LocatorKind kind : kGeneralKinds) {
      const CellLocator locator(device(), mesh, {kind});
      EXPECT_EQ(cells_at(locator, points), made);
      EXPECT_EQ(cells_at(locator, cast<float>(points)), made);
    }
  }
}

TEST_P(Contract, APolyhedronHasTheShapeOfTheSameHexahedron) {
  Random random(5);
  const Soup soup = lattice(CellType::hexahedron, 3).mapped(warp).mapped(turn);
  Points points = on_boundaries(soup, random, 200);
  for (const Point& point : random.points(300, -0.1, 1.1)) points.push_back(turn(point));
  EXPECT_EQ(cells_at(CellLocator(device(), soup.mesh(true)), points),
            cells_at(CellLocator(device(), soup.mesh()), points));
}

TEST_P(Contract, ToleranceIsADistanceAndTheNearestCellWins) {
  Soup soup = lattice(CellType::hexahedron, 1);
  soup.add(CellType::hexahedron, soup.mapped([](Point p) {
                                       return p + Point{1.1, 0, 0};
                                     })
                                     .nodes(0));
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator loose(device(), soup.mesh(), {kind, 0.08});
    EXPECT_EQ(cells_at(loose, Points{{1.04, 0.5, 0.5},
                                     {1.06, 0.5, 0.5},
                                     {1.11, 0.5, 0.5},
                                     {0.5, 0.5, 1.079},
                                     {0.5, 0.5, 1.081},
                                     {0.5, 1.06, 1.06}}),
              (std::vector<Id>{0, 1, 1, 0, -1, -1}));
    EXPECT_EQ(cell_at(CellLocator(device(), soup.mesh(), {kind, kUnlimited}), {1e6, 3, 3}), 1);

    const CellLocator tight(device(), soup.mesh(), {kind});
    EXPECT_EQ(cells_at(tight, Points{{0.5, 0.5, 1 + 4e-16}, {0.5, 0.5, 1 + 1e-13}}),
              (std::vector<Id>{0, -1}));
    const std::vector<Vec3<float>> floats{{0.5F, 0.5F, 1 + 2e-7F}, {0.5F, 0.5F, 1 + 1e-6F}};
    EXPECT_EQ(cells_at(tight, floats), (std::vector<Id>{0, -1}));
  }
}

TEST_P(Contract, TheHighestDimensionWinsThenTheLowestId) {
  Soup soup;
  soup.add(CellType::vertex, {{0.25, 0.25, 0.25}});
  soup.add(CellType::line, {{-3, 0.25, 0.25}, {3, 0.25, 0.25}});
  soup.add(CellType::triangle, {{-1, -1, 0.25}, {3, -1, 0.25}, {-1, 3, 0.25}});
  soup.add(CellType::tetrahedron, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  soup.add(CellType::hexahedron, lattice(CellType::hexahedron, 1).nodes(0));
  const Points points{{0.25, 0.25, 0.25}, {0.9, 0.25, 0.25}, {1.5, 0.25, 0.25}, {2.5, 0.25, 0.25}};
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator locator(device(), soup.mesh(), {kind});
    EXPECT_EQ(cells_at(locator, points), (std::vector<Id>{3, 4, 2, 1}));
    EXPECT_EQ(items_of(locator.containing(points), 0).size(), 5U);
    const Mesh ghostly = soup.mesh().with_ghosts(std::vector<std::uint8_t>{0, 0, 2, 1, 32});
    EXPECT_EQ(cells_at(CellLocator(device(), ghostly, {kind}), points),
              (std::vector<Id>{2, 2, 2, 1}));
  }
}

TEST_P(Contract, AMissIsNotANumber) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const Points points{{2, 0, 0}, {kNan, 0.5, 0.5}, {0.5, kUnlimited, 0.5}, {0.5, 0.5, -1e308}};
  const std::vector<double> axis{0, 1};
  for (const Mesh& mesh : {lattice(CellType::voxel, 1).mesh(), Mesh::image({2, 2, 2}),
                           Mesh::rectilinear(axis, axis, axis), Mesh()}) {
    const CellLocator locator(device(), mesh);
    const auto hits = find(locator, points);
    std::vector<double> values(points.size());
    locator.interpolate(hits, std::vector<int>(mesh.point_count(), 1), 1, values);
    for (std::size_t k = 0; k < hits.size(); ++k) {
      EXPECT_EQ(hits[k].cell, -1);
      EXPECT_TRUE(std::isnan(hits[k].parametric.x) && std::isnan(values[k]));
    }
    const CellLocator loose(device(), mesh, {.tolerance = kUnlimited});
    EXPECT_EQ(cells_at(loose, Points{points[1], points[2]}), (std::vector<Id>{-1, -1}));
  }
}

TEST_P(Contract, AHintNeverGivesACellThatLacksThePoint) {
  Random random(6);
  const Soup soup = lattice(CellType::tetrahedron, 4).mapped(warp);
  const CellLocator locator(device(), soup.mesh());
  const Points points = random.points(500, -0.1, 1.1);
  const std::vector<Id> owners = cells_at(locator, points);
  std::vector<Id> hints = owners;
  for (std::size_t k = 0; k < hints.size(); k += 2) hints[k] = random.index(soup.size() + 40) - 20;
  std::vector<Hit<double>> hits(points.size());
  locator.find(points, hits, hints);
  for (std::size_t k = 0; k < hits.size(); ++k) ASSERT_EQ(hits[k].cell, owners[k]);
}

std::vector<Mesh> grids() {
  const std::vector<double> rising{-1, -0.3, 0.1, 0.1, 0.1001, 2};
  const std::vector<double> falling{3, 1, 0.7, -0.5};
  const std::vector<float> floats{0.1F, 0.2F, 0.7F};
  const Vec3<Point> turned{turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
  const auto own = [](auto values) { return RealArray(std::move(values)); };
  return {Mesh::image({4, 5, 3}, {{0.1, -7, 3e5}, {0.1, 0.3, 0.7}}),
          Mesh::image({4, 3, 3}, {{}, {-0.1, 1, 2}, {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}),
          Mesh::image({3, 4, 3}, {{1, 2, 3}, {0.5, 1e-3, 2}, turned}),
          Mesh::image({4, 1, 3}, {{1, 2, 3}, {0.3, 0, 0.3}}),
          Mesh::image({4, 3, 1}, {{1, 2, 3}, {0.3, 0.1, 1}, turned}),
          Mesh::image({1, 1, 5}),
          Mesh::image({1, 1, 1}),
          Mesh::image({3, 3, 2}).with_ghosts(std::vector<std::uint8_t>{1, 0, 0, 32}),
          Mesh::rectilinear(own(rising), own(falling), own(rising)),
          Mesh::rectilinear(own(floats), own(floats), own(floats)),
          Mesh::rectilinear(own(std::vector<double>{4}), own(falling), own(rising))};
}

TEST_P(Contract, AnImageWithNearlyParallelAxesHasTheOwnersOfAnyMesh) {
  constexpr double kSkew = 1e-5;
  const Vec3<Point> rows{{0.7, 0.7 + kSkew, 0.7}, {0.6, 0.6, 0.6 + kSkew}, {0.3, 0.3, 0.3}};
  const Mesh image = Mesh::image({7, 7, 7}, {{}, {1, 1, 1}, rows});
  Random random(12);
  Points points = random.points(100, 0.1, 5.9);
  for (Point& at : points) {
    at.x = 5 + random.number(-1e-6, 1e-6);
    at = {dot(rows.x, at), dot(rows.y, at), dot(rows.z, at)};
  }
  EXPECT_EQ(cells_at(CellLocator(device(), image), points),
            cells_at(CellLocator(device(), image, {LocatorKind::bih}), points));
}

TEST_P(Contract, GridLocatorsAgreeWithTheGeneralOnes) {
  Random random(7);
  int number = 0;
  for (const Mesh& mesh : grids()) {
    SCOPED_TRACE(number++);
    Points points;
    for (int k = 0; k < 400; ++k) {
      const Point a = mesh.point(random.index(mesh.point_count()));
      const Point b = mesh.point(random.index(mesh.point_count()));
      Point point = a + (b - a) * std::array{0.0, 0.5, random.number(-0.1, 1.1)}[k % 3];
      if (k % 4 == 0) point.x = std::nextafter(point.x, random.number(-1e9, 1e9));
      points.push_back(point);
    }
    for (const std::optional<double> tolerance : {std::optional<double>(), std::optional(0.05)}) {
      const CellLocator grid(device(), mesh, {.tolerance = tolerance});
      ASSERT_TRUE(grid.kind() == LocatorKind::uniform || grid.kind() == LocatorKind::rectilinear);
      const auto hits = find(grid, points);
      for (const LocatorKind kind : kGeneralKinds) {
        const CellLocator general(device(), mesh, {kind, tolerance});
        const auto expected = find(general, points);
        for (std::size_t k = 0; k < points.size(); ++k) {
          ASSERT_EQ(hits[k].cell, expected[k].cell) << k;
          if (hits[k]) {
            ASSERT_LT(length(hits[k].parametric - expected[k].parametric), 1e-8) << k;
          }
        }
        ASSERT_EQ(cells_at(grid, cast<float>(points)), cells_at(general, cast<float>(points)));
      }
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
