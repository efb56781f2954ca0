// Planes, and the columns that a plot needs.

#include <png.h>

#include <random>

#include "tests/vtkm_lite/pictures.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test {
namespace {

double ramp_at(const Point& p) { return p.x + 2 * p.y + 4 * p.z; }

class Slices : public OnEachDevice {
 protected:
  /// The command on the box from -1 to 1, less its lowest eighth.
  Strings on_box(const char* command, Strings arguments) {
    write(data_, scratch_.path("box.vtu"));
    arguments.insert(arguments.begin(),
                     {command, scratch_.argument("box.vtu"), "--device", to_string(GetParam())});
    return arguments;
  }

  Scratch scratch_;
  DataSet data_ =
      with_field(lattice(CellType::hexahedron, 2, 0, [](Id cube) { return cube > 0; }), ramp_at);
};

TEST_P(Slices, CoverTheSectionOfAnyPlane) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> any(-1, 1);
  const DataSet cube = with_field(box_image(1), ramp_at);
  for (int trial = 0; trial < 8; ++trial) {
    const SlicePlane plane{{any(random), any(random), any(random)},
                           {any(random), any(random), trial % 2 * any(random)}};
    const DataSet section = slice(device(), cube, plane, 12);
    const Doubles f = values_of(section, "f");
    for (Id i = 0; i < section.mesh().point_count(); ++i) {
      const Point p = section.mesh().point(i);
      EXPECT_NEAR(dot(p - plane.point, plane.normal), 0, 1e-12);
      EXPECT_TRUE(std::isnan(f[i]) || std::fabs(f[i] - ramp_at(p)) < 1e-9);
    }
    // Each point of the plane that is in the cube lies on the lattice.
    std::vector<Point> inside;
    while (inside.size() < 20) {
      Point p{any(random), any(random), any(random)};
      p = p - plane.normal * (dot(p - plane.point, plane.normal) / dot(plane.normal, plane.normal));
      if ((std::max)({std::fabs(p.x), std::fabs(p.y), std::fabs(p.z)}) < 1) inside.push_back(p);
    }
    std::vector<Hit<double>> hits(inside.size());
    CellLocator(Device::cpu(1), lattice_on(plane, kCube, 12), {.tolerance = 1e-9})
        .find(inside, hits);
    EXPECT_TRUE(std::ranges::all_of(hits, [](const Hit<double>& hit) { return hit.cell >= 0; }));
  }
}

TEST_P(Slices, ProbeTakesAPlaneOrBounds) {
  const Csv plane = table_from(
      on_box("probe", {"--plane", "y=0.5", "--resolution", "3", "--bounds", "-1,1,-1,1,0,1"}));
  EXPECT_EQ(plane.column("x"), (Doubles{-1, 0, 1, -1, 0, 1}));
  EXPECT_EQ(plane.column("f"), (Doubles{0, 1, 2, 4, 5, 6}));
  EXPECT_EQ(table_from(on_box("probe", {"--plane", "Z", "--resolution", "2"})).column("z"),
            Doubles(4));
  EXPECT_EQ(
      table_from(on_box("probe", {"--plane", "1,0,0:-3,0,0", "--resolution", "2"})).column("f"),
      (Doubles{-5, -1, 3, 7}));
  EXPECT_EQ(table_from(on_box("probe", {"--grid", "2,1,1", "--bounds", "0,1,0,1,1,1"})).column("f"),
            (Doubles{5, 6}));

  EXPECT_TRUE(contains(run(on_box("probe", {"--plane", "x=2"})).err,
                       "the plane misses the bounds, which are x -1 to 1"));
  for (const Strings& wrong : std::vector<Strings>{{"--plane", "w"},
                                                   {"--plane", "x="},
                                                   {"--plane", "x=0,5"},
                                                   {"--plane", "0,0,0:0,0,0"},
                                                   {"--grid", "2,2,2", "--bounds", "1,0,0,1,0,1"},
                                                   {"--grid", "2,2,2", "--distance"},
                                                   {"--plane", "x", "--resolution", "1"}}) {
    EXPECT_EQ(run(on_box("probe", wrong)).status, 2) << wrong.back();
  }
}

TEST_P(Slices, ProbeAddsTheDistanceAndKeepsColumns) {
  EXPECT_EQ(table_from(on_box("probe", {"--line", "0,0,0", "3,4,0", "3", "--distance"}))
                .column("distance"),
            (Doubles{0, 2.5, 5}));
  const std::string points = scratch_.put(
      "p.csv", "name;x;y;z;f;id\n\"a, \"\"b\"\"\";1;1;1;-2.50;007\n# off\n=1+1;1;1;0\n");
  const Strings arguments = on_box("probe", {"--points", points, "--keep-columns", "--distance"});
  EXPECT_EQ(run(arguments).out,
            "x,y,z,distance,name,input:f,id,cell_id,f\n1,1,1,0,\"a, "
            "\"\"b\"\"\",-2.50,007,6,7\n1,1,0,1,'=1+1,,,2,3\n");
  const Outcome saved = run(
      on_box("probe", {"--points", points, "--keep-columns", "-o", scratch_.argument("p.vtp")}));
  EXPECT_TRUE(contains(saved.err, "the text column 'name'"));
  EXPECT_EQ(values_of(read(scratch_.path("p.vtp")), "id").at(0), 7);
}

TEST_P(Slices, RenderFacesTheSectionAndLeavesItsHoleEmpty) {
  ASSERT_EQ(run(on_box("render",
                       {"--slice", "y=-0.5", "--size", "32x32", "--samples", "1", "--no-color-bar",
                        "--background", "transparent", "-o", scratch_.argument("a.png")}))
                .err,
            "");
  const std::string bytes = scratch_.get("a.png");
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  ASSERT_NE(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()), 0);
  png.format = PNG_FORMAT_RGBA;
  std::vector<Pixel> pixels(std::size_t{32} * 32);
  ASSERT_NE(png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr), 0);
  const auto at = [&](std::size_t column, std::size_t row) { return pixels[32 * row + column]; };
  // x runs to the right and z up, and viridis gets greener as the ramp rises.
  EXPECT_EQ(at(9, 22).opacity, 0);
  EXPECT_EQ(at(22, 22).opacity, 255);
  EXPECT_LT(at(22, 22).green, at(9, 9).green);
  EXPECT_LT(at(9, 9).green, at(22, 9).green);
}

VTKM_LITE_TEST_ON_EACH_DEVICE(Slices);

}  // namespace
}  // namespace vtkm_lite::test
