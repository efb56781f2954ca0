// Thin cells that are oblique to the axes, which the bins rule out by their slabs. The box tree has
// no slabs, so it gives the answers where the cell is not known from how the query was made.

#include <cmath>

#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

constexpr int kSide = 8;

/// Wraps the unit cube a tenth of the way round a tilted cylinder, with x along its radius.
Map layer(double thickness, double scale = 1, double offset = 0) {
  return [=](Point p) {
    const double radius = 1 + thickness * p.x * (1 + p.x);
    const Point around{radius * std::cos(0.6 * p.y), radius * std::sin(0.6 * p.y), 0.6 * p.z};
    return (turn(around) + Point{offset, offset, offset}) * scale;
  };
}

class BoundaryLayer : public OnEachDevice {
 protected:
  /// A point well inside each of some cells, which are listed in `cells`.
  static Points inside(const Soup& soup, std::vector<Id>& cells) {
    Random random(5);
    Points points;
    for (int k = 0; k < 100; ++k) {
      const Id cell = cells.emplace_back(random.index(soup.size()));
      const CellType type = soup.types[cell];
      points.push_back(position_in(type, soup.nodes(cell), random.parametric(type, 0.05)));
    }
    return points;
  }

  /// Nodes, the middles of edges, and points beside nodes by about the tolerance of floats.
  static Points on_boundaries(const Soup& soup) {
    Random random(6);
    Points points;
    for (int k = 0; k < 20; ++k) {
      const Points nodes = soup.nodes(random.index(soup.size()));
      points.push_back(nodes[k % 3]);
      points.push_back((nodes[0] + nodes[1]) * 0.5);
      points.push_back(soup.points[k] + random.point(-1e-6, 1e-6) * length(soup.points[k]));
    }
    return points;
  }

  template <class Real>
  void expect_as_the_tree(const CellLocator& bins, const std::vector<Vec3<Real>>& points) const {
    const CellLocator tree(Device::cpu(1), bins.mesh().on(Device::cpu(1)), {LocatorKind::bih});
    EXPECT_EQ(cells_at(bins, points), cells_at(tree, points));
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(BoundaryLayer);

TEST_P(BoundaryLayer, EveryShapeKeepsItsPoints) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::wedge,
                              CellType::pyramid, CellType::triangle, CellType::quad}) {
    for (const Map& map :
         {layer(1e-3), layer(1e-3, 1e-30), layer(1e-3, 1e30), layer(1e-2, 1, 1e6), layer(1e-6)}) {
      SCOPED_TRACE(cell_type_name(type));
      const Soup soup = lattice(type, kSide).mapped(map);
      std::vector<Id> cells;
      const Points points = inside(soup, cells);
      const CellLocator locator(device(), soup.mesh(), {LocatorKind::bins});
      const std::vector<Id> found = cells_at(locator, points);
      for (std::size_t k = 0; k < points.size(); ++k) {
        // Where a layer is thinner than its bend, simplices overlap and a lower id may own the
        // point.
        ASSERT_GE(found[k], 0);
        if (type == CellType::hexahedron || type == CellType::quad) {
          ASSERT_EQ(found[k], cells[k]);
        }
      }
      expect_as_the_tree(locator, points);
      expect_as_the_tree(locator, on_boundaries(soup));
    }
  }
}

TEST_P(BoundaryLayer, FloatsAndPolyhedraAnswerAsTheTreeDoes) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron}) {
    Soup soup = lattice(type, kSide).mapped(layer(1e-2));
    const Mesh floats = soup.float_mesh();
    std::vector<Id> cells;
    const Points points = inside(soup, cells);
    for (const Mesh& mesh : {floats, soup.mesh(type == CellType::hexahedron)}) {
      const CellLocator locator(device(), mesh, {LocatorKind::bins});
      expect_as_the_tree(locator, cast<float>(points));
      expect_as_the_tree(locator, cast<float>(on_boundaries(soup)));
    }
  }
}

TEST_P(BoundaryLayer, AToleranceReachesThroughSlabs) {
  const Map map = layer(1e-3);
  const Mesh mesh = lattice(CellType::hexahedron, kSide).mapped(map).mesh();
  Points points = Random(7).points(200);
  for (Point& point : points) point = map({4 * point.x, point.y, point.z});
  const auto cells = [&](LocatorKind kind, double tolerance) {
    return cells_at(CellLocator(device(), mesh, {.kind = kind, .tolerance = tolerance}), points);
  };
  EXPECT_NE(cells(LocatorKind::bih, 1e-3), cells(LocatorKind::bih, 0));
  EXPECT_EQ(cells(LocatorKind::bins, 1e-3), cells(LocatorKind::bih, 1e-3));
}

TEST_P(BoundaryLayer, SlabsFollowARebuild) {
  const Soup cube = lattice(CellType::hexahedron, kSide);
  CellLocator locator(device(), cube.mapped(layer(1e-3)).mesh(), {LocatorKind::bins});
  const Soup moved = cube.mapped(layer(2e-3, 3, 0.5));
  locator.rebuild(moved.mesh());
  std::vector<Id> cells;
  const Points points = inside(moved, cells);
  EXPECT_EQ(cells_at(locator, points), cells);
}

// Every cell's box and slab hold the point. A search that lost the owner would give a later copy.
TEST_P(BoundaryLayer, AThousandCandidatesLoseNoCell) {
  const Points nodes = lattice(CellType::hexahedron, 1).mapped(layer(1e-3)).nodes(0);
  const auto at = [&](double x, double y, double z) {
    return position_in(CellType::hexahedron, nodes, {x, y, z});
  };
  const Points half = {at(0, 0, 0), at(0, 1, 0), at(0, 0, 1),
                       at(1, 0, 0), at(1, 1, 0), at(1, 0, 1)};
  for (const Id owner : {0, 31, 32, 33, 96, 700, 767, 768, 769, 800, 990}) {
    Soup soup;
    for (Id k = 0; k < 1000; ++k) {
      k < owner ? soup.add(CellType::wedge, half) : soup.add(CellType::hexahedron, nodes);
    }
    const CellLocator locator(device(), soup.mesh(), {LocatorKind::bins});
    EXPECT_EQ(cell_at(locator, at(0.5, 0.52, 0.52)), owner);
  }
}

}  // namespace
}  // namespace vtkm_lite::test
