#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/filters/regions.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::test {
namespace {

class Seams : public OnEachDevice {
 protected:
  /// Writes the pieces as the parts of "all.pvd", and reads that.
  [[nodiscard]] DataSet joined(const std::vector<DataSet>& pieces) const {
    std::vector<std::array<std::string, 3>> entries;
    for (const DataSet& piece : pieces) {
      const std::string part = std::to_string(entries.size());
      write(piece, scratch_.path(part + ".vtu"));
      entries.push_back({"0", part, part + ".vtu"});
    }
    scratch_.put("all.pvd", xml::pvd(entries));
    return read(scratch_.path("all.pvd"));
  }

  [[nodiscard]] DataSet surface(const DataSet& data) const {
    return external_faces(device(), data).on(Device::cpu(1));
  }

  Scratch scratch_;
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Seams);

std::vector<DataSet> thirds(CellType type) {
  std::vector<DataSet> pieces;
  for (Id third = 0; third < 3; ++third)
    pieces.emplace_back(lattice(type, 3, 0.1, [&](Id cube) { return cube / 9 == third; }));
  return pieces;
}

DataSet cube_at(double x, double side = 1) {
  return DataSet(Mesh::image({2, 2, 2}, {{x, 0, 0}, {side, side, side}}));
}

TEST_P(Seams, SurfacesAndRegionsAreThoseOfTheWholeMesh) {
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron, CellType::polyhedron}) {
    const DataSet data = joined(thirds(type));
    const DataSet whole(lattice(type, 3, 0.1));
    EXPECT_EQ(data.mesh().point_count(), 3 * whole.mesh().point_count());
    EXPECT_EQ(points_of(surface(data).mesh()), points_of(surface(whole).mesh()));
    EXPECT_EQ(cells_of(surface(data).mesh()), cells_of(surface(whole).mesh()));
    for (const Through through : {Through::points, Through::faces})
      EXPECT_EQ(regions(device(), data.on(device()), {through}).sizes,
                std::vector{whole.mesh().cell_count()});
  }
}

TEST_P(Seams, PicturesAreThoseOfTheWholeMesh) {
  static_cast<void>(joined(thirds(CellType::hexahedron)));
  write(DataSet(lattice(CellType::hexahedron, 3, 0.1)), scratch_.path("whole.vtu"));
  for (const char* mapper : {"wireframe", "volume"}) {
    const auto from_inside = [&](const char* name) {
      EXPECT_EQ(run({"render", scratch_.argument(name), "--mapper", mapper, "--position",
                     "0.1,0.2,0.9", "--size", "24x18", "--device", to_string(GetParam()), "-o",
                     scratch_.argument("a.png")})
                    .err,
                "");
      return scratch_.get("a.png");
    };
    EXPECT_EQ(from_inside("all.pvd"), from_inside("whole.vtu")) << mapper;
  }
}

TEST_P(Seams, CloseAcrossRoundingButNotAcrossAGapOrWithinAPiece) {
  static_assert(0.2 + 0.1 != 0.3);
  EXPECT_EQ(regions(device(), joined({cube_at(0.2, 0.1), cube_at(0.3, 0.1)})).sizes.size(), 1U);
  EXPECT_EQ(regions(device(), joined({cube_at(0), cube_at(1 + 1e-9)})).sizes.size(), 2U);
  // Written as one piece, the two cubes have a crack between them.
  EXPECT_EQ(regions(device(), joined({joined({cube_at(0), cube_at(1)}), cube_at(2)})).sizes,
            (std::vector<Id>{1, 2}));
}

TEST_P(Seams, GhostLayersHideNoFaces) {
  std::vector<DataSet> pieces(2, DataSet(Mesh::image({3, 2, 2})));
  pieces[0].add({kGhostField, Association::cell, std::vector<std::uint8_t>{0, 1}});
  pieces[1].add({kGhostField, Association::cell, std::vector<std::uint8_t>{1, 0}});
  const DataSet data = joined(pieces);
  EXPECT_EQ(surface(data).mesh().cell_count(), 10);
  EXPECT_EQ(to_doubles(regions(device(), data).ids.values), (Doubles{0, -1, -1, 0}));
}

TEST_P(Seams, AJoinedPointHasTheFieldsOfBothPieces) {
  std::vector<DataSet> pieces = {cube_at(0), cube_at(1)};
  pieces[0].add({"fluid", Association::point, Doubles(8, 1)});
  pieces[1].add({"solid", Association::point, Doubles(8, 2)});
  const DataSet faces = surface(joined(pieces));
  EXPECT_EQ(faces.mesh().point_count(), 12);
  EXPECT_EQ(std::ranges::count(values_of(faces, "fluid"), 1), 8);
  EXPECT_EQ(std::ranges::count(values_of(faces, "solid"), 2), 8);
}

}  // namespace
}  // namespace vtkm_lite::test
