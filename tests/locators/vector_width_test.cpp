// A CPU's finds give the same cells at every width of vectors.

#include "virtuals/vector_width.hpp"

#include <cstdlib>

#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

template <class Real>
void expect_the_hits_of_one_at_a_time(const Mesh& mesh, const std::vector<Vec3<Real>>& points) {
  const auto expected = find(CellLocator(Device::debug(), mesh), points);
  const auto found = find(CellLocator(Device::cpu(2), mesh), points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    ASSERT_EQ(found[k].cell, expected[k].cell) << k;
    if (!found[k]) continue;
    const Point difference = vec_cast<double>(found[k].parametric - expected[k].parametric);
    ASSERT_LT(length(difference), 64 * std::numeric_limits<Real>::epsilon()) << k;
  }
}

// CTest runs this with each value of VTKM_LITE_VECTOR_BITS.
TEST(VectorWidth, ChangesNoCell) {
  const char* wanted = std::getenv("VTKM_LITE_VECTOR_BITS");
  if (wanted != nullptr && wanted != std::to_string(internal::vector_bits())) {
    GTEST_SKIP() << "no vectors of " << wanted << " bits";
  }
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron}) {
    Soup soup = lattice(type, 5).mapped(warp).mapped(turn);
    Points points = Random(61).points(1001, -0.1, 1.1);
    for (Point& point : points) point = turn(point);
    points.insert(points.end(), soup.points.begin(), soup.points.end());
    for (const Mesh& mesh : {soup.mesh(), soup.float_mesh()}) {
      expect_the_hits_of_one_at_a_time(mesh, points);
      expect_the_hits_of_one_at_a_time(mesh, cast<float>(points));
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
