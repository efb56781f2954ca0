// The interpolation as a matrix, and its transpose.

#include <cmath>
#include <numeric>

#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace vtkm_lite::test {
namespace {

using HitWeights = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(HitWeights);

struct NamedMesh {
  std::string name;
  Mesh mesh;
};

std::vector<NamedMesh> meshes_of_each_kind() {
  std::vector<NamedMesh> meshes{
      {"image", Mesh::image({3, 4, 2}, {.spacing = {0.5, 0.3, 1}})},
      {"polyhedra", lattice(CellType::hexahedron, 2).mapped(warp).mesh(true)}};
  for (const CellType type :
       {CellType::triangle, CellType::tetrahedron, CellType::pyramid, CellType::wedge,
        CellType::quadratic_hexahedron, CellType::lagrange_tetrahedron}) {
    meshes.push_back({cell_type_name(type), lattice(type, 2, {4, 4, 4}).mesh()});
  }
  Soup odd;
  odd.add(CellType::polygon, {{0, 0, 0}, {1, 0, 0}, {1.2, 0.6, 0}, {0.5, 1, 0}, {-0.2, 0.6, 0}});
  odd.add(CellType::poly_line, {{0, 0, 1}, {0.4, 0.2, 1}, {0.7, 0.9, 1}, {1, 1, 0.8}});
  odd.add(CellType::hexahedron, node_places(CellType::hexahedron));
  odd = odd.mapped([](Point p) { return p * 0.9; });
  odd.cells[2][5] = odd.cells[2][4];
  for (const Id point : odd.cells[2])
    odd.points[point] = odd.points[point] * 0.3 + Point{0.3, 0.3, 0.3};
  meshes.push_back({"a polygon, a poly-line and a collapsed hexahedron", odd.mesh()});
  return meshes;
}

TEST_P(HitWeights, RowsAreSortedAndGiveBackThePlaces) {
  Random random(1);
  for (const auto& [name, mesh] : meshes_of_each_kind()) {
    SCOPED_TRACE(name);
    const CellLocator locator(device(), mesh);
    Points points = random.points(24, 0.05, 0.85);
    points.push_back(mesh.point(1));
    points.push_back({NAN, 0, 0});
    std::vector<ClosestCell> places(points.size());
    locator.closest(points, places);
    const Weights matrix = locator.weights(places);

    ASSERT_EQ(matrix.offsets.size(), points.size() + 1);
    EXPECT_EQ(matrix.offsets[25] - matrix.offsets[24], 1U) << "at a node";
    EXPECT_EQ(matrix.offsets[26], matrix.offsets[25]) << "for a miss";
    EXPECT_EQ(matrix.offsets[26], matrix.values.size());
    for (std::size_t row = 0; row < 25; ++row) {
      Point place{};
      double sum = 0;
      for (std::uint64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
        ASSERT_TRUE(k == matrix.offsets[row] || matrix.points[k - 1] < matrix.points[k]);
        place = place + mesh.point(matrix.points[k]) * matrix.values[k];
        sum += matrix.values[k];
      }
      EXPECT_NEAR(sum, 1, 1e-12);
      EXPECT_LT(length(place - places[row].point), 1e-10);
    }
  }
}

TEST_P(HitWeights, ADepositIsTheTransposeOfInterpolation) {
  Random random(2);
  for (const auto& [name, mesh] : meshes_of_each_kind()) {
    SCOPED_TRACE(name);
    const CellLocator locator(device(), mesh, {.tolerance = 0.2});
    const auto hits = find(locator, cast<float>(random.points(40, -0.3, 1.3)));
    std::vector<double> field(2 * static_cast<std::size_t>(mesh.point_count()));
    std::vector<float> values(2 * hits.size());
    for (double& value : field) value = random.number();
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = hits[k / 2] ? static_cast<float>(random.number()) : NAN;

    std::vector<double> samples(values.size());
    std::vector<double> sums(field.size(), 7);
    locator.interpolate(hits, field, 2, samples);
    locator.deposit(hits, values, 2, sums);
    double product = 0;
    double total = 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
      product += hits[k / 2] ? samples[k] * values[k] : 0;
      total += hits[k / 2] ? values[k] : 0;
    }
    EXPECT_GT(total, 1);
    EXPECT_NEAR(std::inner_product(sums.begin(), sums.end(), field.begin(), 0.0), product, 1e-11);
    EXPECT_NEAR(std::accumulate(sums.begin(), sums.end(), 0.0), total, 1e-11);
  }
}

TEST_P(HitWeights, ACrowdedCellGetsTheSameSumsEveryTime) {
  Random random(3);
  const Soup soup = lattice(CellType::tetrahedron, 1);
  const CellLocator locator(device(), soup.mesh());
  // On a GPU, enough for several rounds.
  const std::size_t count = device().kind() == DeviceKind::cuda ? 5'000'000 : 3000;
  std::vector<Hit<double>> hits(count);
  std::vector<int> masses(count);
  std::vector<long double> expected(soup.points.size());
  for (std::size_t k = 0; k < count; ++k) {
    hits[k] = {k % 10 == 0 ? 1 : 0, random.parametric(CellType::tetrahedron, 0)};
    masses[k] = random.index(100);
    const auto [r, s, t] = hits[k].parametric;
    const double shares[] = {1 - r - s - t, r, s, t};
    for (int node = 0; node < 4; ++node)
      expected[soup.cells[hits[k].cell][node]] += shares[node] * masses[k];
  }
  std::vector<double> sums(expected.size());
  locator.deposit(hits, masses, 1, sums);
  for (std::size_t k = 0; k < sums.size(); ++k)
    EXPECT_NEAR(sums[k], static_cast<double>(expected[k]), 1e-11 * sums[k]);

  Buffer<double> again(device(), sums.size());
  locator.deposit(Buffer(device(), hits), Buffer(device(), masses), 1, again.span());
  EXPECT_EQ(again.to_host(), sums);
  EXPECT_TRUE(fails_with([&] { locator.deposit(hits, masses, 2, sums); }, {"values, not"}));
}

TEST_P(HitWeights, StayWhereTheHitsAre) {
  const CellLocator locator(device(), Mesh::image({2, 2, 2}));
  const Weights matrix = locator.weights(Buffer(device(), find(locator, Points{{0.25, 0, 0}})));
  EXPECT_TRUE(device().can_access(matrix.values.data()));
  EXPECT_EQ(Buffer(device(), matrix.values.span()).to_host(), (std::vector{0.75, 0.25}));
  EXPECT_EQ(locator.weights(std::vector<Hit<float>>()).offsets[0], 0U);
}

TEST_P(HitWeights, CrossingsAreHitsToo) {
  const CellLocator locator(device(), Mesh::image({2, 2, 2}));
  std::vector<Crossing> found(1);
  locator.first_crossing(std::vector<Segment>{{{0.25, 0.75, 3}, {0.25, 0.75, -3}}}, found);
  const std::vector<int> field{0, 1, 2, 3, 4, 5, 6, 7};
  std::vector<double> value(1);
  std::vector<Id> node(1);
  Points slope(1);
  locator.interpolate(found, field, 1, value);
  locator.nearest_node(found, node);
  locator.gradient(found, field, 1, slope);
  EXPECT_NEAR(value[0], 5.75, 1e-12);
  EXPECT_EQ(node[0], 6);
  EXPECT_LT(length(slope[0] - Point{1, 2, 4}), 1e-12);
}

}  // namespace
}  // namespace vtkm_lite::test
