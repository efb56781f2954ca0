// Curved cells of every type and order. Points are made forwards, by a map that the cells hold
// exactly, so the answers owe nothing to the library's shape functions.

#include <cmath>

#include "locators/shape.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

using CurvedCells = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(CurvedCells);

struct Kind {
  CellType type;
  Vec3<int> order{};

  [[nodiscard]] internal::Shape shape() const { return internal::shape_of(type); }
  [[nodiscard]] std::string name() const {
    return cell_type_name(type) + " " + std::to_string(order.x);
  }
};

/// All of these hold any quadratic map exactly.
std::vector<Kind> curved_kinds() {
  using C = CellType;
  return {{C::quadratic_edge},
          {C::quadratic_triangle},
          {C::biquadratic_triangle},
          {C::quadratic_quad},
          {C::biquadratic_quad},
          {C::quadratic_tetrahedron},
          {C::quadratic_hexahedron},
          {C::triquadratic_hexahedron},
          {C::biquadratic_quadratic_hexahedron},
          {C::quadratic_wedge},
          {C::biquadratic_quadratic_wedge},
          {C::lagrange_curve, {5, 5, 5}},
          {C::lagrange_triangle, {7, 7, 7}},
          {C::lagrange_quad, {3, 6, 0}},
          {C::lagrange_tetrahedron, {4, 4, 4}},
          {C::lagrange_hexahedron, {3, 2, 4}},
          {C::lagrange_wedge, {3, 3, 2}}};
}

/// A layer of this thickness that arches along x and y, by `bend` and `-bend / 2`, and is turned.
/// Its Jacobian is constant, so it is valid however thin. `flat` keeps it in the plane of x and y.
struct Layer {
  double thickness;
  double bend;
  bool flat = false;

  Point operator()(const Point& p) const {
    if (flat) return {p.x, thickness * p.y + bend * p.x * (0.7 - p.x), 0};
    return turn({p.x, p.y, thickness * p.z + bend * (p.x * (0.7 - p.x) - p.y * (1.2 - p.y) / 2)});
  }
};

/// Parametric coordinates on a face, an edge or a corner of a solid, or on the edge of a surface.
Point on_boundary(Random& random, CellType linear) {
  const int dimension = internal::shape_of(linear).dimension;
  const int simplex = internal::simplex_axes(linear);
  Point at = random.parametric(linear, 0);
  for (int snaps = 1 + random.index(dimension); snaps > 0; --snaps) {
    const int axis = random.index(dimension);
    at[axis] = 0;
    if (random.index(2) == 0)
      at[axis] = 1 - (axis >= simplex ? 0 : at.x + at.y + (simplex == 3 ? at.z : 0));
  }
  return at;
}

/// In the lattice before it is mapped.
Point place_in(const Soup& straight, Id cell, const Point& parametric) {
  return position_in(internal::shape_of(straight.types[cell]).linear, straight.nodes(cell),
                     parametric);
}

TEST_P(CurvedCells, PointsInThinCurvedLayersAreFoundWhereTheyWereMade) {
  Random random(1);
  for (const Kind& kind : curved_kinds()) {
    const Soup straight = lattice(kind.type, kind.shape().dimension == 3 ? 1 : 2, kind.order);
    const bool flat = kind.shape().dimension == 2;
    for (const Layer layer :
         {Layer{1, 0.6}, Layer{0.5, -0.2, flat}, Layer{1e-2, -0.5}, Layer{1e-4, 0.3, flat}}) {
      SCOPED_TRACE(kind.name() + ", " + std::to_string(layer.thickness) + " thick");
      const CellLocator locator(device(), straight.mapped(layer).mesh());
      std::vector<Hit<double>> made;
      Points points;
      for (int k = 0; k < 24; ++k) {
        const CellType linear = kind.shape().linear;
        made.push_back({random.index(straight.size()),
                        k < 14 ? random.parametric(linear, 1e-3) : on_boundary(random, linear)});
        points.push_back(layer(place_in(straight, made.back().cell, made.back().parametric)));
      }
      const auto hits = find(locator, points);
      for (std::size_t k = 0; k < points.size(); ++k) {
        ASSERT_TRUE(hits[k]) << k;
        ASSERT_LT(length(layer(place_in(straight, hits[k].cell, hits[k].parametric)) - points[k]),
                  1e-11)
            << k;
        if (k >= 14) continue;
        ASSERT_EQ(hits[k].cell, made[k].cell) << k;
        ASSERT_LT(length(hits[k].parametric - made[k].parametric), 1e-9 / layer.thickness) << k;
      }
    }
  }
}

TEST_P(CurvedCells, PointsJustOutsideALayerAreMissedAndMeasured) {
  Random random(2);
  for (const Kind& kind : curved_kinds()) {
    if (kind.shape().dimension < 2) continue;
    const Soup straight = lattice(kind.type, 1, kind.order);
    for (const Layer layer : {Layer{0.3, 0.5}, Layer{1e-4, -0.4}}) {
      SCOPED_TRACE(kind.name() + ", " + std::to_string(layer.thickness) + " thick");
      const CellLocator locator(device(), straight.mapped(layer).mesh(), {.tolerance = 0});
      Points points;
      const std::vector<double> heights{1e-10, 1e-6, 0.05};
      for (const double height : heights) {
        const Point foot{random.number(0.1, 0.9), random.number(0.1, 0.9), 0};
        const Point down = turn({layer.bend * (0.7 - 2 * foot.x), layer.bend * (foot.y - 0.6), -1});
        points.push_back(layer(foot) + down * (height / length(down)));
      }
      EXPECT_EQ(cells_at(locator, points), std::vector<Id>(3, -1));
      std::vector<ClosestCell> closest(points.size());
      locator.closest(points, closest);
      for (std::size_t k = 0; k < points.size(); ++k)
        EXPECT_NEAR(closest[k].distance, heights[k], 1e-13);
    }
  }
}

TEST_P(CurvedCells, TheClosestPointIsNoLocalMinimum) {
  Random random(3);
  // It winds, so a point has several feet on it.
  const Map wave = [](Point p) {
    return Point{
        p.x, p.y,
        40 * p.x * (p.x - 0.3) * (p.x - 0.65) * (p.x - 1) + 3 * p.y * (p.y - 0.4) * (p.y - 1)};
  };
  for (const CellType type :
       {CellType::lagrange_curve, CellType::lagrange_triangle, CellType::lagrange_quad}) {
    const CellLocator locator(device(), lattice(type, 1, {4, 4, 4}).mapped(wave).mesh());
    const Points points = random.points(8, -0.5, 1.5);
    std::vector<ClosestCell> closest(points.size());
    locator.closest(points, closest);
    for (std::size_t k = 0; k < points.size(); ++k) {
      double least = kUnlimited;
      for (int j = 0; j <= (type == CellType::lagrange_curve ? 0 : 40); ++j) {
        for (int i = 0; i <= 100; ++i)
          least = std::fmin(least, length(wave({i / 100.0, j / 40.0, 0}) - points[k]));
      }
      EXPECT_LE(closest[k].distance, least + 1e-12) << k;
      EXPECT_NEAR(closest[k].point.z, wave(closest[k].point).z, 1e-12);
      EXPECT_NEAR(closest[k].distance, length(closest[k].point - points[k]), 1e-12);
    }
  }
}

TEST_P(CurvedCells, ASegmentThatGrazesACrestCrossesAndOneJustOverItDoesNot) {
  for (const Kind& kind : curved_kinds()) {
    if (kind.shape().dimension < 2) continue;
    SCOPED_TRACE(kind.name());
    const Layer layer{1e-3, 0.8};
    const CellLocator locator(device(), lattice(kind.type, 1, kind.order).mapped(layer).mesh());
    // Along x the top face is a parabola, whose crest is at 0.35.
    const Point crest = layer({0.35, 0.2, kind.shape().dimension == 3 ? 1.0 : 0.0});
    std::vector<Segment> segments;
    for (const double height : {-1e-4, -1e-10, 1e-10}) {
      segments.push_back({crest + turn({-0.25, 0, height}), crest + turn({0.25, 0, height})});
    }
    std::vector<Crossing> found(segments.size());
    locator.first_crossing(segments, found);
    EXPECT_NEAR(found[0].fraction, 0.5 - 2 * std::sqrt(1e-4 / layer.bend), 1e-10);
    EXPECT_NEAR(found[1].fraction, 0.5 - 2 * std::sqrt(1e-10 / layer.bend), 1e-7);
    EXPECT_FALSE(found[2]);
  }
}

TEST_P(CurvedCells, EachOrderHoldsAPolynomialOfThatOrder) {
  Random random(4);
  for (int number = 68; number <= 73; ++number) {
    for (const int order : {1, 3, kHighestOrder}) {
      const Kind kind{static_cast<CellType>(number), {order, order, order}};
      SCOPED_TRACE(kind.name());
      Soup straight;
      straight.add(kind.type, node_places(kind.type, kind.order));
      const Layer layer{0.5, order == 1 ? 0 : 0.3, kind.shape().dimension == 2};
      const auto power = [order](const Point& p) {
        return std::pow(0.2 + p.x - 0.6 * p.y + 0.3 * p.z, order);
      };
      std::vector<double> field;
      for (const Point& place : straight.points) field.push_back(power(place));

      Points places;
      Points points;
      for (int k = 0; k < 4; ++k) {
        places.push_back(k < 3 ? random.parametric(kind.shape().linear, 1e-3)
                               : on_boundary(random, kind.shape().linear));
        points.push_back(layer(places.back()));
      }
      Soup soup = straight.mapped(layer);
      const CellLocator locator(device(), soup.mesh());
      std::vector<double> values(points.size());
      locator.interpolate(find(locator, points), field, 1, values);
      for (std::size_t k = 0; k < points.size(); ++k)
        EXPECT_NEAR(values[k], power(places[k]), 1e-9) << k;

      // Nodes that are rounded to float ripple the cell, most of all at a high order.
      if (kind.shape().dimension == 1) continue;
      points.pop_back();
      const CellLocator rounded(device(), soup.float_mesh());
      rounded.interpolate(find(rounded, cast<float>(points)), field, 1,
                          Span<double>(values).subspan(0, 3));
      for (std::size_t k = 0; k < points.size(); ++k)
        EXPECT_NEAR(values[k], power(places[k]), 5e-3) << k;
    }
  }
}

// No quadratic map is exact in a pyramid, so its own shape functions make the points.
TEST_P(CurvedCells, APyramidHasVtksWeightsAndNoHoles) {
  Random random(7);
  for (const Layer layer : {Layer{1, 0.3}, Layer{1e-4, -2e-5}}) {
    const Soup soup = lattice(CellType::quadratic_pyramid, 1).mapped(layer);
    const CellLocator locator(device(), soup.mesh());
    std::vector<double> weights(3);
    std::vector<double> field(3 * soup.points.size());
    for (const std::size_t k : {0, 1, 2}) field[3 * soup.cells[0][k == 0 ? 0 : 1 + 4 * k] + k] = 1;
    locator.interpolate(std::vector<Hit<double>>{{0, {0.3, 0.45, 0.2}}}, field, 3, weights);
    EXPECT_LT(
        length(Point{weights[0], weights[1], weights[2]} - Point{-0.251328, 0.362208, 0.2464}),
        1e-15);

    std::vector<Hit<double>> made;
    for (int k = 0; k < 30; ++k) {
      Point at = k < 20 ? random.parametric(CellType::pyramid, 1e-3)
                        : on_boundary(random, CellType::pyramid);
      if (k < 4) at.z = 1 - 1e-3;
      made.push_back({random.index(soup.size()), at});
    }
    Points points(made.size());
    locator.interpolate(made, Span<const double>(&soup.points[0].x, field.size()), 3,
                        Span<double>(&points[0].x, 3 * points.size()));
    const auto hits = find(locator, points);
    for (std::size_t k = 0; k < points.size(); ++k) {
      ASSERT_TRUE(hits[k]) << k;
      ASSERT_TRUE(k >= 20 || hits[k].cell == made[k].cell) << k;
    }
  }
}

// Each of these has a line of parametric points that are all equally near.
TEST_P(CurvedCells, PointsJustOffACollapsedEdgeOrFaceAreMeasured) {
  const Layer layer{1, 0.3};
  const auto to_apex = [](Point p) { return Point{p.x * (1 - p.z), p.y * (1 - p.z), p.z}; };
  const auto to_ridge = [](Point p) { return Point{p.x * (1 - p.z), p.y, p.z}; };
  const auto to_corner = [](Point p) { return Point{p.x * (1 - p.z * (1 - p.y)), p.y, p.z}; };
  const auto cell = [](CellType type, const Map& map) {
    Soup soup;
    soup.add(type, node_places(type));
    return soup.mapped(map);
  };
  for (const Soup& soup : {cell(CellType::quadratic_pyramid, to_apex),
                           cell(CellType::triquadratic_hexahedron, to_apex),
                           cell(CellType::triquadratic_hexahedron, to_ridge),
                           cell(CellType::triquadratic_hexahedron, to_corner),
                           cell(CellType::triquadratic_hexahedron, [](Point) {
                             return Point{0, 0, 1};
                           })}) {
    const CellLocator locator(device(), soup.mapped(layer).mesh(), {.tolerance = 0});
    const Points points{layer({0, 0, 1}) + turn({-0.64, -0.6, 0.48}) * 1e-5};
    EXPECT_EQ(cell_at(locator, points[0]), -1);
    std::vector<ClosestCell> closest(1);
    locator.closest(points, closest);
    EXPECT_NEAR(closest[0].distance, 1e-5, 1e-13);
  }
}

TEST_P(CurvedCells, APyramidMeetsATetrahedronAlongACurvedFace) {
  Random random(5);
  Soup straight;
  const Points corners{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.4, 0.5, 1}};
  const Points beside{corners[0], corners[1], corners[4], {0.5, -1, 0.3}};
  for (const auto& [type, ends] : {std::pair(CellType::quadratic_pyramid, corners),
                                   std::pair(CellType::quadratic_tetrahedron, beside)}) {
    Points nodes;
    for (const Point& place : node_places(type))
      nodes.push_back(position_in(internal::shape_of(type).linear, ends, place));
    straight.add(type, nodes);
  }
  const CellLocator locator(device(),
                            straight.mapped([](Point p) { return p + (warp(p) - p) * 0.5; }).mesh(),
                            {.tolerance = 0});
  // A segment leaves one where it enters the other, so the point there is in both.
  for (int k = 0; k < 6; ++k) {
    const Point middle =
        position_in(CellType::triangle, beside, random.parametric(CellType::triangle, 0.2));
    const auto crossed = locator.crossings(
        std::vector<Segment>{{middle - Point{0, 0.2, 0}, middle + Point{0, 0.2, 0}}});
    ASSERT_EQ(crossed.items.size(), 2U);
    const Point entry = crossed.items[1].point;
    EXPECT_EQ(cells_at(locator, Points{entry - Point{0, 1e-10, 0}, entry + Point{0, 1e-10, 0}}),
              (std::vector<Id>{1, 0}));
  }
}

TEST_P(CurvedCells, FollowTheirNodesFarAwayAndAfterARebuild) {
  Random random(6);
  const Soup straight = lattice(CellType::lagrange_tetrahedron, 2, {3, 3, 3});
  CellLocator locator(device(), straight.mesh());
  for (const double scale : {1e-30, 1.0, 1e30}) {
    const Map map = [scale](Point p) { return (Layer{1, 0.4}(p) + Point{1e6, 0, -3e5}) * scale; };
    const Mesh moved = straight.mapped(map).mesh();
    locator.rebuild(moved);
    for (int k = 0; k < 10; ++k) {
      const Id cell = random.index(straight.size());
      EXPECT_EQ(cell_at(locator, map(place_in(straight, cell,
                                              random.parametric(CellType::tetrahedron, 1e-4)))),
                cell);
    }
  }
}

TEST(LagrangeCells, OfOrderOneFitANarrowView) {
  const Mesh mesh = lattice(CellType::lagrange_tetrahedron, 2, {1, 1, 1}).mesh();
  const CellLocator locator(Device::cpu(), mesh);
  EXPECT_EQ(mesh.cell_type(0), CellType::lagrange_tetrahedron);
  EXPECT_EQ(locator.size_bytes(),
            CellLocator(Device::cpu(), lattice(CellType::tetrahedron, 2).mesh()).size_bytes());
}

TEST(LagrangeCells, AreRefusedByNameIfTheirNodesFitNoSupportedOrder) {
  const auto make = [](CellType type, int nodes, std::vector<std::uint8_t> degrees = {}) {
    Soup soup;
    soup.add(type, Points(nodes));
    soup.degrees = std::move(degrees);
    return soup.mesh();
  };
  EXPECT_TRUE(fails_with([&] { make(CellType::lagrange_hexahedron, 28); },
                         {"(LagrangeHexahedron) has 28 points, which fit no supported order"}));
  EXPECT_TRUE(fails_with([&] { make(CellType::lagrange_triangle, 78); },
                         {"(LagrangeTriangle) is of order 11"}));
  EXPECT_TRUE(fails_with(
      [&] {
        make(CellType::lagrange_quad, 12, {2, 2, 0});
      },
      {"do not fit its HigherOrderDegrees 2, 2, 0"}));
  EXPECT_TRUE(fails_with(
      [&] {
        make(CellType::lagrange_wedge, 12, {2, 3, 1});
      },
      {"do not fit its HigherOrderDegrees"}));
  EXPECT_EQ(make(CellType::lagrange_quad, 12, {2, 3, 0}).cell_count(), 1);
}

}  // namespace
}  // namespace vtkm_lite::test
