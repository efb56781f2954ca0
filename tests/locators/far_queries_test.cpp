// Queries from so far away that their squares overflow, or their distances round alike.

#include <cmath>

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using FarQueries = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(FarQueries);

constexpr std::array kDistances{1e12, 1e30, 1e155, 1e300, 1e308};

/// The corner of the unit cube that faces a direction.
Point corner_towards(const Point& direction) {
  return {direction.x > 0 ? 1.0 : 0.0, direction.y > 0 ? 1.0 : 0.0, direction.z > 0 ? 1.0 : 0.0};
}

TEST_P(FarQueries, HaveTheNearestPointThatFacesThem) {
  Random random(31);
  const Soup even = lattice(CellType::hexahedron, 9);
  for (const Soup& soup : {even, even.mapped(grade)}) {
    const PointLocator locator(device(), soup.mesh());
    for (const double distance : kDistances) {
      const Point direction = random.point(-1, 1);
      const Points query{direction * distance};
      for (const int k : {1, 3}) {
        std::vector<Neighbor> found(k);
        locator.nearest(query, found, k);
        ASSERT_TRUE(found.back()) << distance;
        EXPECT_LT(length(soup.points[found[0].point] - corner_towards(direction)), 1e-9);
        EXPECT_NEAR(found[0].distance / distance, length(direction), 1e-11);
      }
      const double reach = length(direction) * distance;
      EXPECT_EQ(locator.within(query, reach * 1.001).items.size(), soup.points.size());
      EXPECT_EQ(locator.within(query, reach * 0.999).items.size(), 0U);
    }
  }
}

TEST_P(FarQueries, HaveTheClosestCellThatFacesThem) {
  Random random(32);
  const std::vector<double> axis{0, 0.3, 1};
  for (const Mesh& mesh :
       {lattice(CellType::hexahedron, 3).mesh(), lattice(CellType::tetrahedron, 2).mesh(),
        Mesh::image({3, 3, 3}, {{}, {0.5, 0.5, 0.5}}), Mesh::rectilinear(axis, axis, axis)}) {
    const CellLocator locator(device(), mesh, {.tolerance = kUnlimited});
    const CellLocator strict(device(), mesh);
    for (const double distance : kDistances) {
      const Point direction = random.point(-1, 1);
      const Points query{direction * distance};
      std::vector<ClosestCell> found(1);
      locator.closest(query, found);
      ASSERT_TRUE(found[0]) << distance;
      EXPECT_LT(length(found[0].point - corner_towards(direction)), 1e-6);
      EXPECT_NEAR(found[0].distance / distance, length(direction), 1e-11);
      EXPECT_EQ(cell_at(locator, query[0]), found[0].cell);
      if (distance < 1e38) {
        EXPECT_EQ(cells_at(locator, cast<float>(query))[0], found[0].cell);
      }
      EXPECT_EQ(cell_at(strict, query[0]), -1);
      const double reach = length(direction) * distance;
      EXPECT_EQ(std::ssize(locator.within(query, reach * 1.001).items), mesh.cell_count());
      EXPECT_EQ(locator.within(query, reach * 0.999).items.size(), 0U);
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
