// The default tolerance along a surface's normal, and that it allows nothing else.

#include <algorithm>
#include <cmath>

#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using OffSurface = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(OffSurface);

Point in_six_digits(Point point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (point[axis] == 0) continue;
    const double unit = std::pow(10, std::floor(std::log10(std::abs(point[axis]))) - 5);
    point[axis] = std::round(point[axis] / unit) * unit;
  }
  return point;
}

Point tilt(Point point) { return turn(point) + Point{1.1, 2.2, 3.3}; }

/// A dome, on which every inner edge is a ridge.
Point dome(Point p) { return tilt({p.x, p.y, p.x * (1 - p.x) + p.y * (1 - p.y)}); }

std::ptrdiff_t misses(const CellLocator& locator, const Points& points) {
  return std::ranges::count(cells_at(locator, points), -1);
}

TEST_P(OffSurface, PointsAndMeshesInSixDigitsMeet) {
  Random random(51);
  for (const CellType type : {CellType::triangle, CellType::quad}) {
    const Soup flat = lattice(type, 6);
    for (const Map& shape : {Map(tilt), Map(dome)}) {
      const Soup soup = flat.mapped(shape);
      Points points;
      for (Id cell = 0; cell < soup.size(); ++cell) {
        points.push_back(position_in(type, soup.nodes(cell), random.parametric(type, 0.01)));
      }
      // Inner nodes, and the middles of edges between them.
      const auto is_inner = [&](Id id) {
        const Point p = flat.points[id];
        return p.x > 0 && p.x < 1 && p.y > 0 && p.y < 1;
      };
      for (const auto& ids : soup.cells) {
        if (!is_inner(ids[0]) || !is_inner(ids[1])) continue;
        points.push_back(soup.points[ids[0]]);
        points.push_back((soup.points[ids[0]] + soup.points[ids[1]]) * 0.5);
      }
      Points rounded = points;
      for (Point& point : rounded) point = in_six_digits(point);
      const Mesh mesh = soup.mapped(in_six_digits).mesh();
      const CellLocator bins(device(), mesh, {LocatorKind::bins});
      EXPECT_EQ(misses(bins, points), 0);
      EXPECT_EQ(misses(bins, rounded), 0);
      EXPECT_EQ(cells_at(bins, points),
                cells_at(CellLocator(Device::cpu(1), mesh, {LocatorKind::bih}), points));
      EXPECT_GT(misses(CellLocator(device(), mesh, {.tolerance = 0}), points), 0);
    }
  }
}

TEST_P(OffSurface, OnlyAlongTheNormalAndOnlySoFar) {
  const std::vector<double> axis{0, 0.4, 1};
  Soup polygon;
  polygon.add(CellType::polygon, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0.5, 1, 0}, {0, 1, 0}});
  Soup strip;
  strip.add(CellType::triangle_strip, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}});
  Soup curved;
  curved.add(CellType::quadratic_quad, {{0, 0, 0},
                                        {1, 0, 0},
                                        {1, 1, 0},
                                        {0, 1, 0},
                                        {0.45, 0, 0},
                                        {1, 0.5, 0},
                                        {0.5, 1, 0},
                                        {0, 0.5, 0}});
  for (const Mesh& mesh :
       {lattice(CellType::triangle, 3).mesh(), lattice(CellType::quad, 3).mesh(), polygon.mesh(),
        strip.mesh(), curved.mesh(), Mesh::image({3, 3, 1}, {{}, {0.5, 0.5, 1}}),
        Mesh::rectilinear(axis, axis, std::vector<double>{0})}) {
    const CellLocator locator(device(), mesh);
    EXPECT_EQ(
        misses(locator, {{0.3, 0.6, 9e-6}, {0.01, 0.01, -9e-6}, {1, 0.7, 5e-6}, {0, 0, 5e-6}}), 0);
    EXPECT_EQ(
        misses(locator,
               {{0.3, 0.6, 2e-5}, {1 + 1e-9, 0.7, 0}, {1 + 1e-7, 0.7, 5e-6}, {-1e-7, -1e-7, 5e-6}}),
        4);
  }
}

TEST_P(OffSurface, SolidsAndLinesStayStrict) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::line}) {
    EXPECT_EQ(cell_at(CellLocator(device(), lattice(type, 2).mesh()), {0.3, 0, -1e-9}), -1);
  }
}

TEST_P(OffSurface, FarFromTheOriginTheCellLimitsIt) {
  const Point offset{5e5, 7e6, 0};
  const Mesh mesh = lattice(CellType::quad, 2).mapped([&](Point p) { return p + offset; }).mesh();
  for (const LocatorKind kind : kGeneralKinds) {
    const CellLocator locator(device(), mesh, {kind});
    EXPECT_EQ(cell_at(locator, offset + Point{0.2, 0.2, 0.01}), 0);
    EXPECT_EQ(cell_at(locator, offset + Point{0.2, 0.2, 0.02}), -1);
  }
}

TEST_P(OffSurface, APieceAllowsWhatItsWholeDoes) {
  const Mesh piece = lattice(CellType::quad, 1).mesh();
  EXPECT_EQ(cell_at(CellLocator(device(), piece), {0.5, 0.5, 5e-4}), -1);
  EXPECT_EQ(cell_at(CellLocator(device(), piece, {.coordinate_size = 100}), {0.5, 0.5, 5e-4}), 0);
}

TEST_P(OffSurface, AStepBetweenCellsLeavesNoHole) {
  Soup soup;
  soup.add(CellType::quad, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}});
  soup.add(CellType::quad, {{1, 0, 8e-6}, {2, 0, 8e-6}, {2, 1, 8e-6}, {1, 1, 8e-6}});
  EXPECT_EQ(cell_at(CellLocator(device(), soup.mesh()), {1 + 1e-6, 0.5, 0}), 1);
}

}  // namespace
}  // namespace vtkm_lite::test
