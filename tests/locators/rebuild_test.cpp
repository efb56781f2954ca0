// A rebuilt locator answers as a new one does, or refuses the mesh.

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

using Rebuild = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Rebuild);

TEST_P(Rebuild, AMovedMeshRebuildsInPlace) {
  const Map move = [](Point p) { return warp(p) * 3.0 + Point{10, 0, 0}; };
  Points points = Random(2).points(300, -0.1, 1.1);
  for (Point& point : points) point = move(point);
  for (const Map& shape : {Map([](Point p) { return p; }), Map(grade)}) {
    const Soup soup = lattice(CellType::tetrahedron, 8).mapped(shape);
    const Mesh moved = soup.mapped(move).mesh();
    for (const LocatorKind kind : kGeneralKinds) {
      CellLocator locator(device(), soup.mesh(), {.kind = kind, .headroom = 2});
      const std::size_t bytes = locator.size_bytes();
      locator.rebuild(moved);
      EXPECT_EQ(cells_at(locator, points), cells_at(CellLocator(device(), moved), points));
      EXPECT_EQ(locator.size_bytes(), bytes);
    }
    PointLocator locator(device(), soup.mesh());
    locator.rebuild(moved);
    std::vector<Neighbor> found(soup.points.size());
    locator.nearest(soup.mapped(move).points, found);
    for (Id id = 0; id < moved.point_count(); ++id) ASSERT_EQ(found[id].point, id);
  }

  const std::vector<double> before{0, 1, 2};
  const std::vector<double> after{9, 5, 4};
  CellLocator rectilinear(device(), Mesh::rectilinear(before, before, before));
  rectilinear.rebuild(Mesh::rectilinear(after, before, before));
  EXPECT_EQ(cell_at(rectilinear, {4.5, 1.5, 0.5}), 3);
  CellLocator uniform(device(), Mesh::image({3, 3, 3}));
  uniform.rebuild(Mesh::image({3, 3, 3}, {{3, 0, 0}}));
  EXPECT_EQ(cell_at(uniform, {4.5, 1.5, 0.5}), 3);
}

TEST_P(Rebuild, OutgrownBinsGrow) {
  Random random(3);
  const Soup soup = lattice(CellType::tetrahedron, 8);
  const Points points = random.points(100);
  CellLocator locator(device(), soup.mesh(), {.kind = LocatorKind::bins, .headroom = 0});
  for (const Soup& moved : {soup.mapped(turn), soup.mapped([&](Point) { return random.point(); }),
                            soup.mapped(grade), soup}) {
    const Mesh mesh = moved.mesh();
    locator.rebuild(mesh);
    EXPECT_EQ(cells_at(locator, points),
              cells_at(CellLocator(Device::cpu(1), mesh, {LocatorKind::bih}), points));
  }
}

TEST_P(Rebuild, OtherCellsAreRefusedAndChangeNothing) {
  const Soup soup = lattice(CellType::hexahedron, 5);
  Soup swapped = soup.mapped([](Point p) { return p * 2.0; });
  std::swap(swapped.cells[3], swapped.cells[100]);
  Soup retyped = soup;
  retyped.types.back() = CellType::voxel;
  for (const LocatorKind kind : kGeneralKinds) {
    CellLocator locator(device(), soup.mesh(), {kind});
    for (const Mesh& other : {swapped.mesh(), retyped.mesh(), soup.mesh(true)}) {
      EXPECT_TRUE(fails_with([&] { locator.rebuild(other); }, {"same cells", "new locator"}));
      EXPECT_EQ(cell_at(locator, {0.7, 0.1, 0.1}), 3);
    }
  }
  PointLocator sites(device(), soup.mesh());
  EXPECT_NO_THROW(sites.rebuild(swapped.mesh()));
}

TEST_P(Rebuild, TheSameCellsMayBeStoredInAnotherWay) {
  const Soup soup = lattice(CellType::tetrahedron, 3);
  std::vector<std::int64_t> ids;
  for (const auto& cell : soup.cells) ids.insert(ids.end(), cell.begin(), cell.end());
  const Mesh doubled = soup.mapped([](Point p) { return p * 2.0; }).mesh();
  const Mesh moved = Mesh::unstructured(doubled.coordinates(), CellType::tetrahedron, ids);
  CellLocator locator(device(), soup.mesh());
  locator.rebuild(moved);
  EXPECT_GE(cell_at(locator, {1.5, 1.5, 1.5}), 0);
}

TEST_P(Rebuild, TakesTheGhostsOfTheMovedMesh) {
  const auto hiding = [](const Mesh& mesh, Id shown) {
    std::vector<std::uint8_t> flags(mesh.cell_count(), 32);
    flags[shown] = 0;
    return mesh.with_ghosts(std::move(flags));
  };
  const Points points{{0.01, 0.01, 0.01}, {0.11, 0.01, 0.01}};
  for (const Mesh& mesh : {lattice(CellType::hexahedron, 10).mesh(),
                           Mesh::image({11, 11, 11}, {{}, {0.1, 0.1, 0.1}})}) {
    CellLocator locator(device(), hiding(mesh, 0));
    EXPECT_EQ(cells_at(locator, points), (std::vector<Id>{0, -1}));
    locator.rebuild(hiding(mesh, 1));
    EXPECT_EQ(cells_at(locator, points), (std::vector<Id>{-1, 1}));
    locator.rebuild(mesh);
    EXPECT_EQ(cells_at(locator, points), (std::vector<Id>{0, 1}));
  }
}

}  // namespace
}  // namespace vtkm_lite::test
