// In a large mesh a CPU reads ahead through the hits. It must stay within them and the mesh, which
// the sanitizers check here.

#include <gtest/gtest.h>

#include "tests/locators/meshes.hpp"

namespace vtkm_lite::test {
namespace {

constexpr Id kCells = 270'000;

/// Each hit is at a cell's first point, where a field of the points' ids gives that point's id.
void expect_first_points(const Mesh& mesh, const std::function<Id(Id cell)>& first_point) {
  std::vector<double> ids(mesh.point_count());
  for (Id id = 0; id < mesh.point_count(); ++id) ids[id] = id;
  const Id count = mesh.cell_count();
  const Id cells[] = {count - 1, -1, 0, count, count / 2, count - 2, 1};
  std::vector<Hit<double>> hits(50);
  for (std::size_t k = 0; k < hits.size(); ++k) hits[k] = {cells[k % std::size(cells)], {0, 0, 0}};

  std::vector<double> values(hits.size());
  CellLocator(Device::cpu(), mesh).interpolate(hits, ids, 1, values);
  for (std::size_t k = 0; k < hits.size(); ++k) {
    if (hits[k].cell < 0 || hits[k].cell == count) {
      EXPECT_TRUE(std::isnan(values[k])) << k;
    } else {
      EXPECT_EQ(values[k], first_point(hits[k].cell)) << k;
    }
  }
}

TEST(ScatteredHits, AreInterpolatedInLargeGrids) {
  expect_first_points(Mesh::image({1, kCells + 1, 1}), [](Id cell) { return cell; });
  expect_first_points(Mesh::image({601, 1, 451}), [](Id cell) { return cell + cell / 600; });
  expect_first_points(Mesh::image({101, 101, 28}),
                      [](Id cell) { return cell + cell / 100 + cell / 10'000 * 101; });
}

TEST(ScatteredHits, AreInterpolatedInLargeUnstructuredMeshes) {
  Soup chain;
  for (Id cell = 0; cell < kCells; ++cell) {
    chain.add(CellType::line, {{cell + 0.0, 0, 0}, {cell + 1.0, 0, 0}});
  }
  const auto first_point = [&](Id cell) { return chain.cells[cell][0]; };
  expect_first_points(chain.mesh(), first_point);
  chain.add(CellType::triangle, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  expect_first_points(chain.mesh(), first_point);
}

}  // namespace
}  // namespace vtkm_lite::test
