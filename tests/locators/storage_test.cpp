// Where data lives, how much of it there is, and what happens when it is wrong.

#include <algorithm>
#include <limits>
#include <thread>

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

using Storage = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Storage);

TEST_P(Storage, EveryLayoutOfOneMeshGivesTheSameCells) {
  constexpr Id kSteps = 4;
  constexpr Id kRow = kSteps + 1;
  std::vector<double> xyz;
  std::array<std::vector<double>, 3> apart;
  for (Id id = 0; id < kRow * kRow * kRow; ++id) {
    const Point point =
        warp(vec_cast<double>(Vec3<Id>{id % kRow, id / kRow % kRow, id / (kRow * kRow)}) * 0.25);
    xyz.insert(xyz.end(), {point.x, point.y, point.z});
    for (int axis = 0; axis < 3; ++axis) apart[axis].push_back(point[axis]);
  }
  std::vector<Id> shifted{0};  // Leaves the ids unaligned.
  for (Id cell = 0; cell < kSteps * kSteps * kSteps; ++cell) {
    const Id first =
        cell % kSteps + kRow * (cell / kSteps % kSteps + kRow * (cell / (kSteps * kSteps)));
    for (const Id low : {first, first + kRow * kRow}) {
      shifted.insert(shifted.end(), {low, low + 1, low + 1 + kRow, low + kRow});
    }
  }
  const std::vector<std::int64_t> wide(shifted.begin() + 1, shifted.end());
  const Buffer<double> resident_xyz(device(), xyz);
  const Buffer<Id> resident_ids(device(), shifted);
  device().synchronize();
  const Mesh resident = Mesh::unstructured({resident_xyz}, CellType::hexahedron,
                                           resident_ids.span().subspan(1, wide.size()));

  const Points points = Random(1).points(300, -0.1, 1.1);
  const auto expected = cells_at(
      CellLocator(device(), lattice(CellType::hexahedron, kSteps).mapped(warp).mesh()), points);
  for (const Mesh& mesh :
       {resident, Mesh::curvilinear({kRow, kRow, kRow}, {xyz}),
        Mesh::unstructured({apart[0], apart[1], apart[2]}, CellType::hexahedron, wide)}) {
    EXPECT_EQ(cells_at(CellLocator(device(), mesh), points), expected);
  }
  const CellLocator locator(device(), resident);
  EXPECT_EQ(std::get<Array<double>>(locator.mesh().coordinates().x).data(), resident_xyz.data());

  const Buffer<Point> queries(device(), points);
  Buffer<Hit<double>> hits(device(), points.size());
  locator.find(queries, hits);
  const auto found = hits.to_host();
  for (std::size_t k = 0; k < found.size(); ++k) ASSERT_EQ(found[k].cell, expected[k]);
}

/// Runs `ask` on results that begin at the least alignment of their type, as they may in a struct.
template <class Result, class Ask>
std::vector<Result> barely_aligned(const Device& device, std::size_t count, const Ask& ask) {
  Buffer<std::byte> bytes(device, alignof(Result) + count * sizeof(Result));
  const Span<Result> results(reinterpret_cast<Result*>(bytes.data() + alignof(Result)), count);
  ask(results);
  return Buffer<Result>(device, Span<const Result>(results)).to_host();
}

TEST_P(Storage, ResultsNeedOnlyTheAlignmentOfTheirType) {
  const CellLocator cells(device(), Mesh::image({3, 3, 3}));
  const std::vector<Vec3<float>> points{{0.25F, 0.5F, 0.75F}, {1.5F, 1.25F, 1.125F}};
  const auto hits =
      barely_aligned<Hit<float>>(device(), 2, [&](auto out) { cells.find(points, out); });
  EXPECT_EQ(hits[0].cell, 0);
  EXPECT_EQ(hits[0].parametric, points[0]);
  EXPECT_EQ(hits[1].cell, 7);
  EXPECT_EQ(hits[1].parametric, (Vec3<float>{0.5F, 0.25F, 0.125F}));

  const PointLocator nodes(device(), cells.mesh());
  const Points queries{{1, 0, 0.25}, {2, 2, 2.5}};
  const auto nearest =
      barely_aligned<Neighbor>(device(), 2, [&](auto out) { nodes.nearest(queries, out); });
  EXPECT_EQ(nearest[0].point, 1);
  EXPECT_EQ(nearest[0].distance, 0.25);
  EXPECT_EQ(nearest[1].point, 26);
  EXPECT_EQ(nearest[1].distance, 0.5);
}

TEST_P(Storage, MeshesThatDefeatBinsTakeLittleMemory) {
  Random random(4);
  const Soup small = lattice(CellType::tetrahedron, 14);
  Soup giant = small;
  giant.add(CellType::tetrahedron, {{-1e6, -1e6, -1e6}, {5e6, 0, 0}, {0, 5e6, 0}, {0, 0, 5e6}});
  Soup slivers = small;
  for (Id k = 0; k < 4000; ++k) {
    const Point start = random.point(0, 0.01);
    slivers.add(CellType::tetrahedron, {start, start + Point{1e-4, 0, 0}, start + Point{0, 1e-4, 0},
                                        start + Point{0.99, 0.99, 0.99}});
  }
  Soup broken = small;
  broken.points[0].x = std::numeric_limits<double>::quiet_NaN();
  broken.points.push_back({1e300, 0, 0});
  const Points points = random.points(20, 0.1, 1);
  const auto expected = cells_at(CellLocator(device(), small.mesh()), points);
  const Soup dot = small.mapped([](Point) { return Point{1, 2, 3}; });
  for (const LocatorKind kind : {LocatorKind::automatic, LocatorKind::bins, LocatorKind::bih}) {
    for (const Soup* soup : {&giant, &slivers, &broken}) {
      const CellLocator locator(device(), soup->mesh(), {kind});
      EXPECT_EQ(cells_at(locator, points), expected);
      EXPECT_LT(locator.size_bytes(), 200U * soup->size());
    }
    const CellLocator locator(device(), dot.mesh(), {kind});
    EXPECT_EQ(cells_at(locator, Points{{1, 2, 3}, {1, 2, 3.1}}), (std::vector<Id>{0, -1}));
    EXPECT_LT(locator.size_bytes(), 200U * dot.size());
  }
}

TEST_P(Storage, ManyThreadsQueryOneLocator) {
  const Soup soup = lattice(CellType::hexahedron, 4).mapped(warp);
  const CellLocator locator(device(), soup.mesh());
  const std::vector<Id> expected = cells_at(locator, soup.points);
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int round = 0; round < 5; ++round) EXPECT_EQ(cells_at(locator, soup.points), expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_P(Storage, WrongArgumentsAreNamed) {
  const Mesh mesh = lattice(CellType::tetrahedron, 1).mesh();
  const auto build = [&](const LocatorOptions& options) {
    return [&, options] { const CellLocator locator(device(), mesh, options); };
  };
  EXPECT_TRUE(fails_with(build({LocatorKind::uniform}), {"needs an image"}));
  EXPECT_TRUE(fails_with(build({LocatorKind::rectilinear}), {"needs a rectilinear"}));
  EXPECT_TRUE(fails_with(build({.tolerance = -1}), {"tolerance"}));

  CellLocator locator(device(), mesh);
  const Points points(3);
  std::vector<Hit<double>> hits(2);
  std::vector<double> values(2);
  EXPECT_TRUE(fails_with([&] { locator.find(points, hits); }, {"3 hits", "not 2"}));
  EXPECT_TRUE(fails_with([&] { locator.interpolate(hits, std::vector<float>(7), 1, values); },
                         {"8 values", "not 7"}));
  EXPECT_TRUE(fails_with([&] { locator.closest(points, {}, 0); }, {"k must"}));
  EXPECT_TRUE(fails_with([&] { locator.rebuild(Mesh::image({2, 2, 2})); }, {"same kind"}));

  const std::vector<float> xyz(12);
  EXPECT_TRUE(fails_with(
      [&] {
        Mesh::unstructured({xyz}, CellType::tetrahedron, std::vector<Id>{0, 1, 2, 4});
      },
      {"cell 0", "4"}));
}

class LargeBatch : public OnCuda {};

TEST_F(LargeBatch, AHundredMillionPointsFindTheCellsThatTheCpuFinds) {
  Random random(5);
  std::vector<Vec3<float>> points(10'000'000);
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron}) {
    const Mesh mesh = lattice(type, 48).mapped(warp).float_mesh();
    const CellLocator gpu(Device::cuda(), mesh);
    const CellLocator cpu(Device::cpu(), mesh);
    for (int round = 0; round < 5; ++round) {
      for (Vec3<float>& point : points) point = vec_cast<float>(random.point());
      const std::vector<Id> cells = cells_at(gpu, points);
      ASSERT_EQ(std::count(cells.begin(), cells.end(), -1), 0);
      ASSERT_TRUE(cells == cells_at(cpu, points));
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
