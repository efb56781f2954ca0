#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test {
namespace {

class CellToPoint : public OnEachDevice {};

DataSet with_cells(const Mesh& mesh, Values values, int components = 1) {
  DataSet data(mesh);
  data.add({"c", Association::cell, std::move(values), components});
  return data;
}

TEST_P(CellToPoint, IsTheMeanOfTheCellsAtEachPoint) {
  std::mt19937 random(3);
  for (const Mesh& mesh : {lattice(CellType::tetrahedron, 3, 0.1), lattice(CellType::polyhedron, 2),
                           box_image(3), Mesh::image({4, 1, 3}),
                           Mesh::unstructured({Doubles(15)}, CellType::triangle,
                                              std::vector<Id>{0, 1, 2, 2, 3, 3, 4, 0, 3})}) {
    std::vector<std::int16_t> values(2 * static_cast<std::size_t>(mesh.cell_count()));
    for (std::int16_t& value : values) value = static_cast<std::int16_t>(random() % 1000);
    const Mesh listed =
        Mesh::unstructured({points_of(mesh)}, detail::explicit_cells(Device::cpu(1), mesh));
    Doubles sums(2 * static_cast<std::size_t>(mesh.point_count()));
    Doubles counts = sums;
    for (std::size_t value = 0; value < values.size(); ++value) {
      const std::vector<Id> corners = corners_of(listed, static_cast<Id>(value / 2));
      for (const std::size_t point : std::set<std::size_t>(corners.begin(), corners.end())) {
        sums[2 * point + value % 2] += values[value];
        ++counts[2 * point + value % 2];
      }
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides());
    const DataSet smooth = cell_to_point(device(), with_cells(mesh, std::move(values), 2));
    EXPECT_EQ(values_of(smooth, "point:c"), sums);
    EXPECT_EQ(smooth.fields().size(), 1U);
  }
}

TEST_P(CellToPoint, CrossesSeamsAndKeepsPatchesApart) {
  const auto piece = [](Vec3<Id> size, double x, float value) {
    return detail::Piece{with_cells(Mesh::image(size, {.origin = {x, 0, 0}}), std::vector{value})};
  };
  const DataSet data =
      detail::append(Device::cpu(1), {piece({1, 2, 2}, 0, 100), piece({2, 2, 2}, 0, 1),
                                      piece({2, 2, 2}, 1, 3), piece({2, 2, 2}, 2, std::nanf(""))});
  const DataSet smooth = cell_to_point(device(), data);
  EXPECT_STREQ(type_name(smooth.field("c").values), "Float32");
  const Doubles means = values_of(smooth, "c");
  for (Id point = 0; point < data.mesh().point_count(); ++point) {
    const double x = data.mesh().point(point).x;
    EXPECT_TRUE(x == 3 ? std::isnan(means[point]) : means[point] == (point < 4 ? 100 : x + 1))
        << point;
  }
}

TEST_P(CellToPoint, CountsDuplicateGhostsButNotHiddenCells) {
  const Mesh mesh = Mesh::image({4, 1, 1}).with_ghosts(std::vector<std::uint8_t>{1, 0, 32});
  DataSet data = with_cells(mesh, Doubles{2, 4, 8});
  data.add({"c", Association::point, Doubles{0, 0, 0, 0}});
  const DataSet smooth = cell_to_point(device(), data);
  const Doubles means = values_of(smooth, "cell:c");
  EXPECT_EQ(Doubles(means.begin(), means.end() - 1), (Doubles{2, 3, 4}));
  EXPECT_TRUE(std::isnan(means.back()));
  EXPECT_EQ(values_of(smooth, "c"), Doubles(4));
  EXPECT_NE(smooth.find(kGhostField, Association::cell), nullptr);
}

TEST_P(CellToPoint, IsAnOptionOfTheCommands) {
  // The means at the centres of a row of cubes make v = (x, 0, 0) from x = 1 to 3.
  const Scratch scratch;
  const DataSet data =
      with_cells(Mesh::image({5, 2, 2}), Doubles{0.5, 0, 0, 1.5, 0, 0, 2.5, 0, 0, 3.5, 0, 0}, 3);
  write(data, scratch.path("a.vtu"));
  write(cell_to_point(device(), data), scratch.path("smooth.vtu"));
  const std::string points = scratch.put("p.csv", "1.25,0.5,0.5\n");
  const auto with = [&](const char* command, Strings arguments) {
    arguments.insert(arguments.begin(), {command, scratch.argument("a.vtu"), "--cell-to-point",
                                         "--device", to_string(GetParam())});
    return arguments;
  };
  EXPECT_NEAR(table_from(with("probe", {"--points", points})).column("c:0").at(0), 1.25, 1e-12);
  EXPECT_EQ(table_from(with("probe", {"--points", points, "--categorical", "c"})).column("c:0"),
            Doubles{1.5});
  EXPECT_NEAR(table_from(with("advect", {"--seeds", points, "--field", "cell:c", "--step", "0.05",
                                         "--steps", "10"}))
                  .column("x")
                  .at(0),
              1.25 * std::exp(0.5), 1e-6);

  Strings render = with("render", {"--field", "cell:c:0", "--size", "24x18", "--samples", "1",
                                   "--no-color-bar", "-o", scratch.argument("a.png")});
  ASSERT_EQ(run(render).err, "");
  const std::string picture = scratch.get("a.png");
  render[1] = scratch.argument("smooth.vtu");
  std::ranges::replace(render, std::string("cell:c:0"), std::string("c:0"));
  std::erase(render, "--cell-to-point");
  ASSERT_EQ(run(render).err, "");
  EXPECT_TRUE(picture == scratch.get("a.png"));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(CellToPoint);

}  // namespace
}  // namespace vtkm_lite::test
