// A node that is NaN or infinite spoils only the values that it has a share in.

#include <algorithm>
#include <cmath>

#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using MissingValues = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(MissingValues);

template <class Real>
std::vector<double> values_at(const CellLocator& locator, const Points& points,
                              const std::vector<double>& field) {
  std::vector<double> values(points.size());
  locator.interpolate(find(locator, cast<Real>(points)), field, 1, values);
  return values;
}

TEST_P(MissingValues, DoNotReachTheNodesAndFacesBesideThem) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::wedge,
                              CellType::pyramid, CellType::triangle, CellType::quad}) {
    for (const double bad : {std::nan(""), kUnlimited}) {
      // The field is 1 + x from x = 1/2 on. Cells of lower ids, which own that plane, have none.
      const Soup soup = lattice(type, 2);
      std::vector<double> field;
      for (const Point& point : soup.points) field.push_back(point.x < 0.5 ? bad : 1 + point.x);
      const double depth = type == CellType::triangle || type == CellType::quad ? 0 : 1;
      Random random(41);
      Points points;
      std::ranges::copy_if(soup.points, std::back_inserter(points),
                           [](const Point& point) { return point.x >= 0.5; });
      for (int k = 0; k < 30; ++k)
        points.push_back({0.5, random.number(), depth * random.number()});

      const CellLocator locator(device(), soup.mesh(type == CellType::hexahedron && bad > 0));
      for (const auto& values :
           {values_at<double>(locator, points, field), values_at<float>(locator, points, field)}) {
        for (std::size_t k = 0; k < points.size(); ++k) {
          ASSERT_NEAR(values[k], 1 + points[k].x, 1e-5) << cell_type_name(type) << ' ' << k;
        }
      }
      EXPECT_FALSE(
          std::isfinite(values_at<double>(locator, {{0.4999, 0.2, 0.3 * depth}}, field)[0]));
    }
  }
}

TEST_P(MissingValues, DoNotReachTheNodesOfABentMesh) {
  const Soup soup = lattice(CellType::hexahedron, 4).mapped(warp).mapped(turn);
  std::vector<double> field(soup.points.size(), 7);
  for (std::size_t k = 0; k < field.size(); k += 3) field[k] = std::nan("");
  const auto values = values_at<double>(CellLocator(device(), soup.mesh()), soup.points, field);
  for (std::size_t k = 0; k < field.size(); ++k) {
    EXPECT_TRUE(k % 3 == 0 ? std::isnan(values[k]) : std::abs(values[k] - 7) < 1e-9) << k;
  }
}

TEST_P(MissingValues, DoNotReachTheGradientAtTheOppositeCorner) {
  const CellLocator locator(device(), Mesh::image({2, 2, 2}));
  const std::vector<double> field{std::nan(""), 1, 2, 3, 4, 5, 6, 7};
  Points gradients(2);
  locator.gradient(find(locator, Points{{1, 1, 1}, {1, 0, 0}}), field, 1, gradients);
  EXPECT_EQ(gradients[0], (Point{1, 2, 4}));
  EXPECT_TRUE(std::isnan(gradients[1].x));
}

}  // namespace
}  // namespace vtkm_lite::test
