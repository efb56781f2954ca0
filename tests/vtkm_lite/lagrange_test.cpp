// Lagrange cells in files, surfaces and pictures.

#include "locators/element.hpp"
#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/pictures.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test {
namespace {

using Lagrange = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Lagrange);

/// One cell, whose nodes are at the images of their parametric coordinates.
Mesh lagrange_cell(CellType type, Vec3<std::uint8_t> order,
                   const std::function<Point(Point)>& map) {
  const std::vector<std::uint8_t> degrees{order.x, order.y, order.z};
  auto element = internal::Element::of(type, 1, degrees.data());
  element.order = vec_cast<int>(order);
  std::vector<double> xyz(std::size_t{3} * element.size());
  std::vector<Id> ids;
  element.for_each_place([&](const Vec3<int>& place) {
    const Point point = map(element.parametric(place));
    for (int axis = 0; axis < 3; ++axis) xyz[3 * element.node_at(place) + axis] = point[axis];
    ids.push_back(static_cast<Id>(ids.size()));
  });
  return Mesh::unstructured({std::move(xyz)},
                            {.connectivity = std::move(ids),
                             .offsets = std::vector<Id>{0, element.size()},
                             .types = std::vector{static_cast<std::uint8_t>(type)},
                             .degrees = std::vector(degrees)});
}

template <class T>
std::string spaced(const std::vector<T>& numbers) {
  std::string text;
  for (const T number : numbers) text += fmt::format("{} ", number);
  return text;
}

Point unmoved(Point point) { return point; }

TEST(LagrangeFiles, KeepTheirDegreesAndNodeOrder) {
  const Scratch scratch;
  const DataSet data(lagrange_cell(CellType::lagrange_hexahedron, {2, 3, 4}, unmoved));
  write(data, scratch.path("a.vtu"));
  const Mesh back = read(scratch.path("a.vtu")).mesh();
  EXPECT_EQ(cells_of(back), cells_of(data.mesh()));
  EXPECT_EQ(std::vector(back.cells().degrees.begin(), back.cells().degrees.end()),
            (std::vector<std::uint8_t>{2, 3, 4}));

  // The two last edges, of three inner nodes each, were once the other way round.
  std::vector<Id> swapped = corners_of(back, 0);
  std::swap_ranges(swapped.begin() + 26, swapped.begin() + 29, swapped.begin() + 29);
  const std::string old = replaced(scratch.get("a.vtu"), "version=\"2.1\"", "version=\"1.0\"");
  EXPECT_EQ(corners_of(read_bytes("old.vtu", old).mesh(), 0), swapped);

  const std::string legacy = fmt::format(
      "\nt\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 60 double\n{}\nCELLS 1 61\n60 {}\nCELL_TYPES "
      "1\n72\n"
      "CELL_DATA 1\nFIELD f 1\nHigherOrderDegrees 3 1 double\n2 3 4\n",
      spaced(points_of(back)), spaced(swapped));
  EXPECT_EQ(cells_of(read_bytes("old.vtk", "# vtk DataFile Version 4.2" + legacy).mesh()),
            cells_of(back));

  scratch.put("both.pvtu", R"(<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>
      <Piece Source="b.vtu"/><Piece Source="a.vtu"/></PUnstructuredGrid></VTKFile>)");
  write(DataSet(one_cell(CellType::line, {5, 0, 0, 6, 0, 0})), scratch.path("b.vtu"));
  const Mesh both = read(scratch.path("both.pvtu")).mesh();
  EXPECT_EQ(std::vector(both.cells().degrees.begin(), both.cells().degrees.end()),
            (std::vector<std::uint8_t>{0, 0, 0, 2, 3, 4}));
}

TEST(LagrangeFiles, CellsThatAreNotSupportedCanStillBeATarget) {
  const Scratch scratch;
  write(with_field(box_image(1), [](Point p) { return p.x; }), scratch.path("source.vti"));
  const std::string target = scratch.put("target.vtk",
                                         "# vtk DataFile Version 4.2\nt\nASCII\nDATASET "
                                         "UNSTRUCTURED_GRID\nPOINTS 2 float\n0.25 0 0 0.5 0 0\n"
                                         "CELLS 2 6\n2 0 1\n2 1 0\nCELL_TYPES 2\n75\n72\n");
  EXPECT_TRUE(contains(run({"info", target}).err, "BezierCurve"));
  EXPECT_EQ(table_from({"probe", scratch.argument("source.vti"), "--points", target}).column("f"),
            (Doubles{0.25, 0.5}));
  const Outcome written = run({"probe", scratch.argument("source.vti"), "--points", target, "-o",
                               scratch.argument("out.vtu")});
  EXPECT_EQ(written.status, 0);
  EXPECT_TRUE(contains(written.err, "the shapes of the BezierCurve cells"));
}

TEST(LagrangeFiles, ATargetKeepsATriangleOfSevenNodes) {
  const Scratch scratch;
  write(DataSet(box_image(1)), scratch.path("source.vti"));
  write(DataSet(one_cell(CellType::lagrange_triangle, {0, 0,   0,   1, 0, 0,   0, 1,   0,   0.5, 0,
                                                       0, 0.5, 0.5, 0, 0, 0.5, 0, 0.3, 0.3, 0})),
        scratch.path("target.vtu"));
  EXPECT_EQ(run({"probe", scratch.argument("source.vti"), "--points",
                 scratch.argument("target.vtu"), "-o", scratch.argument("out.vtu")})
                .status,
            0);
  EXPECT_EQ(read(scratch.path("out.vtu")).mesh().cell_type(0), CellType::lagrange_triangle);
}

TEST_P(Lagrange, FacesHaveTheirSolidsNodesInTheirOwnOrder) {
  const std::vector<std::pair<CellType, Vec3<std::uint8_t>>> kinds{
      {CellType::lagrange_tetrahedron, {5, 5, 5}},
      {CellType::lagrange_hexahedron, {2, 3, 4}},
      {CellType::lagrange_wedge, {4, 4, 3}}};
  for (const auto& [type, order] : kinds) {
    for (const double mirror : {1, -1}) {
      SCOPED_TRACE(cell_type_name(type));
      const Mesh solid = lagrange_cell(type, order, [mirror](Point p) {
        return Point{mirror * p.x, p.y, p.z};
      });
      const Mesh faces = external_faces(device(), DataSet(solid)).on(Device::cpu()).mesh();
      const internal::MeshView view = internal::view_of(faces);
      for (Id id = 0; id < faces.cell_count(); ++id) {
        const internal::Cell face = view.cell(id);
        ASSERT_TRUE(internal::is_lagrange(face.type));
        const auto element = internal::Element::of(view, face);
        const auto at = [&](int node) { return faces.point(face.ids[node]); };
        const Point along = at(1) - at(0);
        const Point across = at(element.simplex > 0 ? 2 : 3) - at(0);
        EXPECT_GT(dot(cross(along, across), at(0) - Point{0.2 * mirror, 0.2, 0.2}), 0);
        element.for_each_place([&](const Vec3<int>& place) {
          const Point p = element.parametric(place);
          EXPECT_LT(distance(at(element.node_at(place)), at(0) + along * p.x + across * p.y),
                    1e-15);
        });
      }
    }
  }
}

TEST_P(Lagrange, FacesOfAThinCurvedCellFaceOutwards) {
  // The fourth corner is below the plane of the others, though the cell is above its base.
  for (const double mirror : {1, -1}) {
    const Mesh solid = lagrange_cell(CellType::lagrange_tetrahedron, {2, 2, 2}, [mirror](Point p) {
      const double x = p.x + 0.3 * p.z;
      const double y = p.y + 0.3 * p.z;
      return Point{mirror * x, y, 1e-3 * p.z + 0.2 * (x * x + y * y)};
    });
    const Mesh faces = external_faces(device(), DataSet(solid)).on(Device::cpu()).mesh();
    int downwards = 0;
    for (Id id = 0; id < faces.cell_count(); ++id) {
      const std::vector<Id> nodes = corners_of(faces, id);
      const Point first = faces.point(nodes[0]);
      downwards +=
          cross(faces.point(nodes[1]) - first, faces.point(nodes[2]) - first).z < 0 ? 1 : 0;
    }
    EXPECT_EQ(downwards, 1);
  }
}

TEST_P(Lagrange, PicturesShowTheCurveAndTheInnerNodes) {
  // The side at y = -0.5 sags to -1, where the cell of the corners does not reach.
  const auto sagging = [](Point p) {
    return Point{2 * p.x - 1, 2 * p.y - 0.5 - 2 * p.x * (1 - p.x), p.z - 0.5};
  };
  for (const CellType type :
       {CellType::lagrange_tetrahedron, CellType::lagrange_hexahedron, CellType::lagrange_wedge}) {
    const DataSet data(lagrange_cell(type, {4, 4, 4}, sagging));
    for (const Mapper mapper : {Mapper::surface, Mapper::volume}) {
      const Picture picture = picture_of(device(), from_above(), {Actor(device(), data, {mapper})});
      EXPECT_GT(picture.pixels[pixel_at(-1, -6)].red, 0) << cell_type_name(type);
      EXPECT_EQ(picture.pixels[pixel_at(-1, -9)].red, 0) << cell_type_name(type);
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
