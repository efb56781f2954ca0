#include "locators/cell_locator_view.hpp"
#include "locators/point_locator_view.hpp"
#include "tests/interface/cube.hpp"

using Type = vl::CellType;
static_assert(numbered_from(0, Type::empty, Type::vertex, Type::poly_vertex, Type::line,
                            Type::poly_line, Type::triangle, Type::triangle_strip, Type::polygon,
                            Type::pixel, Type::quad, Type::tetrahedron, Type::voxel,
                            Type::hexahedron, Type::wedge, Type::pyramid, Type::pentagonal_prism,
                            Type::hexagonal_prism));
static_assert(numbered_from(21, Type::quadratic_edge, Type::quadratic_triangle,
                            Type::quadratic_quad, Type::quadratic_tetrahedron,
                            Type::quadratic_hexahedron, Type::quadratic_wedge,
                            Type::quadratic_pyramid, Type::biquadratic_quad,
                            Type::triquadratic_hexahedron, Type::quadratic_linear_quad,
                            Type::quadratic_linear_wedge, Type::biquadratic_quadratic_wedge,
                            Type::biquadratic_quadratic_hexahedron, Type::biquadratic_triangle));
static_assert(numbered_from(68, Type::lagrange_curve, Type::lagrange_triangle, Type::lagrange_quad,
                            Type::lagrange_tetrahedron, Type::lagrange_hexahedron,
                            Type::lagrange_wedge));
static_assert(vl::kHighestOrder >= 10);
static_assert(std::is_same_v<decltype(vl::Cells::degrees), vl::Array<std::uint8_t>>);
static_assert(numbered_from(42, Type::polyhedron));
static_assert(numbered_from(0, vl::MeshKind::image, vl::MeshKind::rectilinear,
                            vl::MeshKind::curvilinear, vl::MeshKind::unstructured));
static_assert(numbered_from(0, vl::LocatorKind::automatic, vl::LocatorKind::uniform,
                            vl::LocatorKind::rectilinear, vl::LocatorKind::bins,
                            vl::LocatorKind::bih));
static_assert(numbered_from(0, vl::Shapes::tetrahedra, vl::Shapes::hexahedra,
                            vl::Shapes::linear_solids, vl::Shapes::all));
static_assert(vl::dot(vl::cross(Point{1, 0, 0}, Point{0, 1, 0}), Point{.x = 0, .y = 0, .z = 2}) ==
              2);
static_assert(vl::vec_cast<int>(Point{1, 2, 3} * 2.0 - Point{} + Point{})[2] == 6);
static_assert(
    std::is_same_v<decltype(std::declval<vl::CellLocator>().view<vl::Shapes::tetrahedra, float>()),
                   vl::CellLocatorView<vl::Shapes::tetrahedra, float>>);

TEST(Interface, Meshes) {
  const vl::RealArray axis = vl::Array(std::vector<float>{0, 1});
  const vl::IdArray ids = vl::Array(std::vector<std::int64_t>{0, 1});
  const vl::Coordinates points{.x = axis, .y = axis, .z = axis};
  const vl::Cells cells{.connectivity = ids,
                        .offsets = vl::Array(std::vector<vl::Id>{0, 2}),
                        .types = std::vector<std::uint8_t>{3},
                        .face_connectivity = {},
                        .face_offsets = {},
                        .cell_faces = {}};
  const vl::ImageFrame frame{
      .origin = {0, 0, 0}, .spacing = {1, 1, 1}, .direction = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (const vl::Mesh& mesh :
       {vl::Mesh::image({2, 2, 2}, frame), vl::Mesh::rectilinear(axis, axis, axis),
        vl::Mesh::curvilinear({2, 1, 1}, points), vl::Mesh::unstructured(points, cells),
        vl::Mesh::unstructured(points, Type::line, ids).on(vl::Device::cpu())}) {
    EXPECT_EQ(mesh.cell_count(mesh.cell_type(0)), mesh.cell_count());
    EXPECT_EQ(mesh.point(mesh.point_count() - 1), mesh.bounds().high);
    EXPECT_EQ(mesh.with_ghosts(std::vector<std::uint8_t>{1}).ghosts().size(), 1U);
  }
  const vl::Mesh image = vl::Mesh::image({2, 3, 4});
  EXPECT_TRUE(image.kind() == vl::MeshKind::image && image.dimensions().y == 3);
  EXPECT_EQ(image.frame().origin, image.bounds().low);
  const vl::Mesh line = vl::Mesh::unstructured(points, cells);
  EXPECT_EQ(line.coordinates().x.index(), axis.index());
  EXPECT_EQ(vl::cell_type_name(static_cast<Type>(line.cells().types[0])), "Line");
  EXPECT_EQ(vl::Mesh().cell_count(), 0);
}

TEST(Interface, BatchesOfCellQueries) {
  const vl::DataSet data = unit_cube();
  vl::CellLocator locator(vl::Device::best(), data.mesh(),
                          {.kind = vl::LocatorKind::bins, .tolerance = 0.0, .headroom = 0.5});
  locator.rebuild(data.mesh());
  EXPECT_TRUE(locator.kind() == vl::LocatorKind::bins && locator.size_bytes() > 0);
  EXPECT_EQ(locator.mesh().cell_count(), 1);

  const std::vector<Point> points{{0.75, 0.25, 0.25}};
  std::vector<vl::Hit<double>> hits(1);
  std::vector<vl::Hit<float>> float_hits(1);
  locator.find(points, hits);
  locator.find(std::vector{vl::vec_cast<float>(points[0])}, float_hits, std::vector{hits[0].cell});
  EXPECT_TRUE(float_hits[0] && hits[0].parametric == points[0]);

  std::vector<double> values(1);
  std::vector<Point> gradients(1);
  std::vector<vl::Id> nodes(1);
  locator.interpolate(hits, data.field("x").as<double>(), 1, values);
  locator.gradient(hits, data.field("x").as<double>(), 1, gradients);
  locator.nearest_node(hits, nodes);
  locator.device().synchronize();
  EXPECT_TRUE(values[0] == 0.75 && gradients[0].x == 1 && nodes[0] == 1);

  std::vector<vl::ClosestCell> closest(1);
  locator.closest(points, closest, 1, vl::kUnlimited);
  EXPECT_TRUE(closest[0] && closest[0].cell == 0 && closest[0].distance == 0);
  EXPECT_NEAR(closest[0].point.x, closest[0].parametric.x, 1e-12);
  const vl::Matches<vl::Hit<double>> containing = locator.containing(points);
  EXPECT_EQ(containing.offsets[1], containing.items.size());
  EXPECT_EQ(locator.within(points, 1).items.size(), 1U);
  const std::vector<vl::Box> boxes{{.low = {0, 0, 0}, .high = points[0]}};
  EXPECT_EQ(locator.overlapping(boxes).items, std::vector<vl::Id>{0});

  const std::vector<vl::Segment> segments{{.from = {-1, 0.5, 0.5}, .to = {1, 0.5, 0.5}}};
  std::vector<vl::Crossing> first(1);
  locator.first_crossing(segments, first);
  EXPECT_TRUE(first[0] && first[0].cell == 0);
  EXPECT_NEAR(first[0].point.y, first[0].parametric.y, 1e-12);
  EXPECT_EQ(locator.crossings(segments).items[0].fraction, first[0].fraction);
}

TEST(Interface, SingleCellQueries) {
  const vl::DataSet data = unit_cube();
  const auto x = data.field("x").as<double>();
  const vl::CellLocator locator(vl::Device::cpu(), data.mesh());
  const vl::CellLocatorView<> cells = locator.view();
  const Point point{0.75, 0.25, 0.25};
  const vl::Hit<double> hit = cells.find(point, -1);
  EXPECT_TRUE(cells.interpolate(hit, x) == 0.75 && cells.gradient(hit, x).x == 1);
  EXPECT_EQ(cells.nearest_node(hit), 1);

  double sum = 0;
  cells.for_each_weight(hit, [&](vl::Id, double weight) { sum += weight; });
  cells.containing(point, [&](const vl::Hit<double>&) { ++sum; });
  cells.within(point, 1, [&](const vl::ClosestCell&) { ++sum; });
  cells.overlapping({point, point}, [&](vl::Id) { ++sum; });
  EXPECT_EQ(sum, 4);
  vl::ClosestCell two[2] = {};
  cells.closest(point, two, 1);
  EXPECT_TRUE(cells.closest(point, 1) && two[0] && !two[1]);
  const vl::Segment segment{{-1, 0.5, 0.5}, point};
  EXPECT_FALSE(cells.next_crossing(segment, cells.first_crossing(segment)));
}

TEST(Interface, SignedDistancesFloatQueriesAndListsOnTheDevice) {
  const vl::Mesh mesh = vl::Mesh::unstructured(
      {std::vector<float>{0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4}}, vl::CellType::triangle,
      std::vector<vl::Id>{0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3});
  const vl::CellLocator locator(vl::Device::cpu(), mesh);
  locator.prepare_distances();
  const std::vector<vl::Vec3<float>> points{{1, 1, 0.5}};
  std::vector<double> distances(1);
  locator.signed_distance(points, distances);
  const vl::ClosedSurfaceView surface = locator.closed_surface();
  EXPECT_TRUE(distances[0] == -0.5 && surface.signed_distance(points[0]) == -0.5);
  EXPECT_EQ(locator.view().closest(points[0]).cell, 0);

  const std::vector<vl::FloatSegment> segments{{.from = points[0], .to = {1, 1, -0.5}}};
  std::vector<vl::Crossing> first(1);
  locator.first_crossing(segments, first);
  vl::DeviceMatches<vl::Crossing> crossings;
  locator.crossings(segments, crossings);
  EXPECT_EQ(crossings.items.to_host()[0].cell, first[0].cell);
  vl::DeviceMatches<vl::ClosestCell> cells;
  locator.within(points, 0.75, cells);
  EXPECT_EQ(cells.offsets.to_host()[1], 1U);
  vl::DeviceMatches<vl::Neighbor> neighbors;
  vl::PointLocator(vl::Device::cpu(), mesh).within(points, 2, neighbors);
  EXPECT_EQ(neighbors.items.size(), 1U);
}

TEST(Interface, PointQueries) {
  const vl::Mesh mesh = unit_cube().mesh();
  vl::PointLocator locator(vl::Device::cpu(), mesh);
  locator.rebuild(mesh);
  EXPECT_GT(locator.size_bytes(), 0U);
  const std::vector<Point> points{{2, 0, 0}};
  std::vector<vl::Neighbor> found(1);
  locator.nearest(std::vector<vl::Vec3<float>>{{0, 0, 0}}, found);
  locator.nearest(points, found, 1, vl::kUnlimited);
  EXPECT_TRUE(found[0] && found[0].point == 1 && found[0].distance == 1);
  EXPECT_EQ(locator.within(points, 1).items.size(), 1U);

  const vl::PointLocatorView view = locator.view();
  view.nearest(points[0], found, 0.5);
  EXPECT_TRUE(view.nearest(points[0], 1.0) && !found[0]);
  view.within(points[0], 1, [&](const vl::Neighbor& near_point) { found[0] = near_point; });
  EXPECT_EQ(found[0].point, 1);
}

TEST(Interface, WeightsAndDeposits) {
  const vl::CellLocator locator(vl::Device::cpu(), unit_cube().mesh());
  const vl::Hit<double> hits[] = {{0, {0.25, 0, 0}}};
  const vl::Weights matrix = locator.weights(hits);
  EXPECT_TRUE(matrix.offsets[1] == 2 && matrix.points[1] == 1 && matrix.values[1] == 0.25);
  std::vector<double> sums(8);
  locator.deposit(hits, std::vector{4.0}, 1, sums);
  EXPECT_EQ(sums[0], 3);
}
