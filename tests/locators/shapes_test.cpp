// Each kind of cell, with fields whose values and gradients are known.

#include <cmath>
#include <numbers>

#include "locators/shape.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using CellShapes = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(CellShapes);

constexpr Point kSlope{2, -3, 0.5};

/// All the points are found, and a linear field is exact there. So is its gradient, in a solid.
void expect_linear_field(const CellLocator& locator, const Mesh& mesh, const Points& points,
                         bool solid) {
  std::vector<double> field(mesh.point_count());
  for (Id id = 0; id < mesh.point_count(); ++id) field[id] = 1 + dot(kSlope, mesh.point(id));
  const auto hits = find(locator, points);
  std::vector<double> values(points.size());
  Points gradients(points.size());
  locator.interpolate(hits, field, 1, values);
  locator.gradient(hits, field, 1, gradients);
  for (std::size_t k = 0; k < points.size(); ++k) {
    ASSERT_TRUE(hits[k]) << k;
    ASSERT_NEAR(values[k], 1 + dot(kSlope, points[k]), 1e-11) << k;
    if (solid) {
      ASSERT_LT(length(gradients[k] - kSlope), 1e-6) << k;
    }
  }
}

TEST_P(CellShapes, EveryFixedShapeReproducesALinearField) {
  Random random(1);
  for (int number = 0; number < static_cast<int>(CellType::polyhedron); ++number) {
    const auto type = static_cast<CellType>(number);
    const internal::Shape shape = internal::shape_of(type);
    if (shape.dimension < 1 || shape.varies || internal::is_polyhedral(type)) continue;
    SCOPED_TRACE(cell_type_name(type));
    Soup soup = lattice(type, 2);
    if (type != CellType::pixel && type != CellType::voxel) soup = soup.mapped(warp);
    Points points = soup.points;
    for (Point point : random.points(40)) {
      for (int axis = shape.dimension; axis < 3; ++axis) point[axis] = 0;
      points.push_back(point);
    }
    const Mesh mesh = soup.mesh();
    expect_linear_field(CellLocator(device(), mesh), mesh, points, shape.dimension == 3);
  }
}

TEST_P(CellShapes, QuadraticCellsFollowTheirCurve) {
  Random random(2);
  // These types hold any quadratic map exactly. Its crest lies between their nodes.
  const Map bend = [](Point p) {
    return Point{p.x, p.y + 0.9 * p.x * (0.6 - p.x), p.z + 0.2 * p.x * p.y};
  };
  for (const CellType type :
       {CellType::quadratic_edge, CellType::quadratic_triangle, CellType::biquadratic_triangle,
        CellType::quadratic_quad, CellType::biquadratic_quad, CellType::quadratic_tetrahedron,
        CellType::quadratic_hexahedron, CellType::biquadratic_quadratic_hexahedron,
        CellType::triquadratic_hexahedron, CellType::quadratic_wedge,
        CellType::biquadratic_quadratic_wedge}) {
    SCOPED_TRACE(cell_type_name(type));
    const internal::Shape shape = internal::shape_of(type);
    const Soup straight = lattice(type, 1);
    const CellLocator locator(device(), straight.mapped(bend).mesh(), {.tolerance = 1e-14});
    for (int k = 0; k < 20; ++k) {
      const Id cell = random.index(straight.size());
      const Point at = random.parametric(shape.linear, 1e-3);
      const Hit<double> hit =
          find(locator, Points{bend(position_in(shape.linear, straight.nodes(cell), at))})[0];
      ASSERT_EQ(hit.cell, cell);
      ASSERT_LT(length(hit.parametric - at), 1e-11);
    }
    const double top = shape.dimension > 1 ? 1 : 0;
    const double depth = shape.dimension > 2 ? 0.4 : 0;
    const Point crest = bend({0.3, top, depth});
    EXPECT_GE(cell_at(locator, crest), 0);
    EXPECT_EQ(cell_at(locator, crest + Point{0, 1e-9, 0}), -1);

    std::vector<Crossing> crossing(1);
    locator.first_crossing(std::vector<Segment>{{crest + Point{0, 1, 0}, crest - Point{0, 1, 0}}},
                           crossing);
    EXPECT_NEAR(crossing[0].fraction, 0.5, 1e-12);
  }
}

/// Counter-clockwise, with a notch that holds the mean of the corners.
Points horseshoe(double z) {
  return {{0, 0, z}, {3, 0, z}, {3, 3, z}, {2, 3, z}, {2, 1, z}, {1, 1, z}, {1, 3, z}, {0, 3, z}};
}

bool in_horseshoe(const Point& p) {
  return p.x >= 0 && p.x <= 3 && p.y >= 0 && p.y <= 3 && !(p.x > 1 && p.x < 2 && p.y > 1);
}

Mesh horseshoe_prism() {
  std::vector<double> xyz;
  for (const double z : {0.0, 1.0}) {
    for (const Point& point : horseshoe(z)) {
      const Point turned = turn(point);
      xyz.insert(xyz.end(), {turned.x, turned.y, turned.z});
    }
  }
  const std::vector<Id> all{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  std::vector<Id> faces = all;
  std::vector<Id> ends{0, 8, 16};
  for (Id k = 0; k < 8; ++k) {
    faces.insert(faces.end(), {k, (k + 1) % 8, (k + 1) % 8 + 8, k + 8});
    ends.push_back(ends.back() + 4);
  }
  return Mesh::unstructured({std::move(xyz)}, {std::vector<Id>(all), std::vector<Id>{0, 16},
                                               std::vector<std::uint8_t>{42}, std::move(faces),
                                               std::move(ends), std::vector<Id>{0, 10}});
}

TEST_P(CellShapes, ConcavePolygonsAndPolyhedraKeepTheirNotch) {
  Random random(3);
  Soup polygon;
  polygon.add(CellType::polygon, horseshoe(0));
  for (const bool solid : {false, true}) {
    const Mesh mesh = solid ? horseshoe_prism() : polygon.mapped(turn).mesh();
    const CellLocator locator(device(), mesh);
    Points points;
    Points inside;
    std::vector<Id> expected;
    for (Point point : random.points(300, -0.2, 3.2)) {
      point.z = solid && points.size() % 3 > 0 ? random.number() : 0;
      points.push_back(turn(point));
      expected.push_back(in_horseshoe(point) ? 0 : -1);
      if (in_horseshoe(point)) inside.push_back(turn(point));
    }
    EXPECT_EQ(cells_at(locator, points), expected);
    expect_linear_field(locator, mesh, inside, solid);
  }
}

TEST_P(CellShapes, PrismsStripsAndChainsReproduceALinearField) {
  Random random(4);
  for (const int sides : {5, 6}) {
    Points nodes;
    for (int k = 0; k < 2 * sides; ++k) {
      const double angle = 2 * std::numbers::pi * k / sides;
      nodes.push_back(Point{std::cos(angle), std::sin(angle), k < sides ? -1.0 : 1.0} +
                      random.point(-0.1, 0.1));
    }
    Soup soup;
    soup.add(sides == 5 ? CellType::pentagonal_prism : CellType::hexagonal_prism, nodes);
    for (const Point& point : random.points(50, -0.45, 0.45)) nodes.push_back(point);
    expect_linear_field(CellLocator(device(), soup.mesh()), soup.mesh(), nodes, true);
  }
  const Points nodes{{0, 0, 0}, {0, 1, 0}, {1, 0, 1}, {1, 1, 0}, {2, 0, 0}};
  for (const CellType type :
       {CellType::triangle_strip, CellType::poly_line, CellType::poly_vertex}) {
    Soup soup;
    soup.add(type, nodes);
    Points points = nodes;
    if (type != CellType::poly_vertex) points.push_back({1, 0.25, 0.75});
    if (type == CellType::triangle_strip) points.push_back({1.25, 0.25, 0.5});
    const CellLocator locator(device(), soup.mesh());
    expect_linear_field(locator, soup.mesh(), points, false);
    EXPECT_EQ(cell_at(locator, {1, 0.25, 0.5}), -1);
  }
}

TEST_P(CellShapes, CollapsedHexahedraHaveTheShapeThatRemains) {
  Random random(5);
  const std::vector<std::pair<CellType, std::vector<int>>> collapses{
      {CellType::wedge, {0, 1, 2, 2, 3, 4, 5, 5}},
      {CellType::pyramid, {0, 1, 2, 3, 4, 4, 4, 4}},
      {CellType::tetrahedron, {0, 1, 2, 2, 3, 3, 3, 3}}};
  for (const auto& [type, corners] : collapses) {
    const Soup whole = lattice(type, 2).mapped(warp);
    Soup collapsed = whole;
    for (Id cell = 0; cell < whole.size(); ++cell) {
      collapsed.types[cell] = CellType::hexahedron;
      collapsed.cells[cell].clear();
      for (const int corner : corners) collapsed.cells[cell].push_back(whole.cells[cell][corner]);
    }
    Points points = random.points(200);
    points.insert(points.end(), whole.points.begin(), whole.points.end());
    const CellLocator locator(device(), collapsed.mesh());
    EXPECT_EQ(cells_at(locator, points), cells_at(CellLocator(device(), whole.mesh()), points));
    expect_linear_field(locator, collapsed.mesh(), points, false);
  }
}

TEST_P(CellShapes, ACellWithoutVolumeHoldsOnlyItsOwnPoints) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::wedge}) {
    const Soup soup = lattice(type, 1).mapped([](Point p) { return Point{p.x, p.y, 0}; });
    const CellLocator locator(device(), soup.mesh());
    expect_linear_field(locator, soup.mesh(), {{0.3, 0.6, 0}, {1, 1, 0}}, false);
    EXPECT_EQ(cells_at(locator, Points{{0.3, 0.6, 1e-12}, {1.1, 0.5, 0}}),
              (std::vector<Id>{-1, -1}));
  }
}

TEST_P(CellShapes, AConcaveQuadKeepsItsNotch) {
  Soup dart;
  dart.add(CellType::quad, {{0, 0, 0}, {4, 0, 0}, {1, 1, 0}, {0, 4, 0}});
  const CellLocator locator(device(), dart.mesh());
  expect_linear_field(locator, dart.mesh(), {{0.9, 0.9, 0}, {3, 0.2, 0}, {1, 1, 0}}, false);
  EXPECT_EQ(cells_at(locator, Points{{1.1, 1.1, 0}, {1.9, 1.9, 0}}), (std::vector<Id>{-1, -1}));
}

TEST_P(CellShapes, IntegersAreNotRoundedAndCategoriesAreNotMixed) {
  const CellLocator locator(device(), Mesh::image({2, 2, 2}));
  const auto hits = find(locator, std::vector<Vec3<float>>{{0.75F, 0.25F, 0.875F}});
  std::vector<std::int8_t> field;
  for (int point = 0; point < 8; ++point) {
    for (int k = 0; k < 5; ++k) field.push_back(static_cast<std::int8_t>(-k * (point % 2)));
  }
  std::vector<double> values(5);
  locator.interpolate(hits, field, 5, values);
  EXPECT_EQ(values, (std::vector<double>{0, -0.75, -1.5, -2.25, -3}));
  std::vector<Id> node(1);
  locator.nearest_node(hits, node);
  EXPECT_EQ(node[0], 5);
}

}  // namespace
}  // namespace vtkm_lite::test
