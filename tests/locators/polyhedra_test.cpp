// Polyhedra and pyramids, which have filters of their own, and points on the boundaries of cells.

#include <algorithm>
#include <cmath>

#include "locators/shape.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using Polyhedra = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Polyhedra);

/// A prism over an outline in the plane of x and y. Every third face runs the other way.
Mesh prism_over(const Points& outline, const Map& map) {
  const auto sides = static_cast<Id>(outline.size());
  std::vector<double> xyz;
  std::vector<Id> all;
  std::vector<std::vector<Id>> faces(2);
  for (Id k = 0; k < 2 * sides; ++k) {
    const Point point = map(outline[k % sides] + Point{0, 0, k < sides ? 0.0 : 1.0});
    xyz.insert(xyz.end(), {point.x, point.y, point.z});
    all.push_back(k);
    faces[k / sides].push_back(k);
    if (k < sides) faces.push_back({k, (k + 1) % sides, (k + 1) % sides + sides, k + sides});
  }
  std::vector<Id> ids;
  std::vector<Id> ends{0};
  for (std::vector<Id>& face : faces) {
    if (ends.size() % 3 == 0) std::reverse(face.begin(), face.end());
    ids.insert(ids.end(), face.begin(), face.end());
    ends.push_back(static_cast<Id>(ids.size()));
  }
  return Mesh::unstructured({std::move(xyz)}, {std::move(all), std::vector<Id>{0, 2 * sides},
                                               std::vector<std::uint8_t>{42}, std::move(ids),
                                               std::move(ends), std::vector<Id>{0, sides + 2}});
}

TEST_P(Polyhedra, TakeTheirNodesValuesAtAndNearTheirNodes) {
  Random random(1);
  const std::vector<Points> outlines{
      {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}},
      {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}},
      {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 1, 0}, {1, 2, 0}}};
  for (const Points& outline : outlines) {
    for (const Map& map : {Map([](Point p) { return p; }), Map(turn)}) {
      const Mesh mesh = prism_over(outline, map);
      const CellLocator locator(device(), mesh, {.tolerance = 1e-12});
      std::vector<double> field;
      Points points;
      for (Id id = 0; id < mesh.point_count(); ++id) {
        field.push_back(random.number());
        points.push_back(mesh.point(id));
        for (int k = 0; k < 20; ++k) points.push_back(mesh.point(id) + random.point(-1e-6, 1e-6));
      }
      const auto hits = find(locator, points);
      std::vector<double> values(points.size());
      locator.interpolate(hits, field, 1, values);
      for (std::size_t k = 0; k < points.size(); ++k) {
        ASSERT_TRUE(hits[k] || k % 21 > 0) << k;
        if (hits[k]) {
          ASSERT_NEAR(values[k], field[k / 21], k % 21 == 0 ? 1e-10 : 1e-4) << k;
        }
      }
    }
  }
}

TEST_P(Polyhedra, HoldThePointsThatTheirHexahedraDo) {
  Random random(2);
  for (const double thickness : {1.0, 1e-4}) {
    const Map map = [thickness](Point p) {
      const Point warped = warp(p);
      return turn({warped.x, warped.y, thickness * warped.z});
    };
    const Soup soup = lattice(CellType::hexahedron, 3).mapped(map);
    const CellLocator locator(device(), soup.mesh(true));
    Points points;
    std::vector<Id> cells;
    for (int k = 0; k < 300; ++k) {
      cells.push_back(random.index(soup.size()));
      Point at = random.parametric(CellType::hexahedron, 1e-3);
      if (k % 2 == 0) at[k % 3] = k % 4 == 0 ? 1e-6 : 1 - 1e-6;  // Between a face's two splittings.
      points.push_back(position_in(CellType::hexahedron, soup.nodes(cells.back()), at));
    }
    EXPECT_EQ(cells_at(locator, points), cells);
    const auto floats = cast<float>(points);
    EXPECT_EQ(cells_at(locator, floats), cells_at(CellLocator(device(), soup.mesh()), floats));
  }
}

TEST_P(Polyhedra, PyramidsGiveTheCoordinatesThatAPointWasMadeFrom) {
  Random random(3);
  for (const double thickness : {1.0, 1e-4}) {
    const Soup soup = lattice(CellType::pyramid, 2).mapped(warp).mapped([thickness](Point p) {
      return turn({p.x, p.y, thickness * p.z});
    });
    const CellLocator locator(device(), soup.mesh());
    for (int k = 0; k < 200; ++k) {
      const Id cell = random.index(soup.size());
      Point at = random.parametric(CellType::pyramid, 1e-3);
      if (k % 4 == 0) at.z = k % 8 == 0 ? 1e-7 : 0.999;
      const Hit<double> hit =
          find(locator, Points{position_in(CellType::pyramid, soup.nodes(cell), at)})[0];
      ASSERT_EQ(hit.cell, cell) << k;
      ASSERT_LT(length(hit.parametric - at), 1e-11 / thickness) << k;
    }
  }
}

using Boundaries = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Boundaries);

// `containing` has none of the shortcuts that a batch of finds takes for these points.
TEST_P(Boundaries, BelongToTheLowestCellThatContainsThem) {
  Random random(4);
  for (const CellType type :
       {CellType::tetrahedron, CellType::hexahedron, CellType::wedge, CellType::pyramid,
        CellType::triangle, CellType::quadratic_tetrahedron, CellType::polyhedron}) {
    const bool polyhedra = type == CellType::polyhedron;
    const CellType stored = polyhedra ? CellType::hexahedron : type;
    const CellType linear = internal::shape_of(stored).linear;
    for (const Map& map : {Map([](Point p) { return p; }), Map([](Point p) {
                             return turn(p) + Point{40, 0, 0};
                           })}) {
      SCOPED_TRACE(cell_type_name(type));
      const Soup soup = lattice(stored, 2).mapped(map);
      const CellLocator locator(device(), soup.mesh(polyhedra), {.tolerance = 0});
      Points points;
      for (int k = 0; k < 40; ++k) {
        Point at = k % 2 == 0 ? random.parametric(linear, 0)
                              : Point{0.25, 0.5, type == CellType::triangle ? 0 : 0.25};
        for (int axis = 0; axis <= k % 3; ++axis) at[(k / 3 + axis) % 3] = 0;
        points.push_back(position_in(linear, soup.nodes(random.index(soup.size())), at));
      }
      const auto all = locator.containing(points);
      const auto owners = cells_at(locator, points);
      for (std::size_t k = 0; k < points.size(); ++k) {
        const auto holders = items_of(all, k);
        EXPECT_EQ(owners[k], holders.empty() ? -1 : holders[0].cell) << k;
      }
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
