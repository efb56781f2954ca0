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
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::wedge,
                              CellType::pyramid, CellType::triangle, CellType::quad}) {
    Soup soup = lattice(type, 5).mapped(warp).mapped(turn);
    if (type == CellType::quad) {  // These solids outrank the quads, although their ids are higher.
      const Soup wedges = lattice(CellType::wedge, 2).mapped(turn);
      for (Id cell = 0; cell < 5; ++cell) soup.add(CellType::wedge, wedges.nodes(cell));
    }
    Points points = Random(61).points(1001, -0.1, 1.1);
    for (std::size_t k = 0; k < points.size(); k += 3) points[k].z = 0;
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
