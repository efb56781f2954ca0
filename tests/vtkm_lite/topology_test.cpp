#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>

#include "locators/element.hpp"
#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/filters/regions.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::test {
namespace {

using C = CellType;

class Topology : public OnEachDevice {
 protected:
  DataSet surface(const DataSet& data, const SurfaceOptions& options = {}) const {
    return external_faces(device(), data, options).on(Device::cpu(1));
  }
  Doubles labels(const DataSet& data, Through through, const std::string& field = "") const {
    return to_doubles(regions(device(), data, {through, field}).ids.values);
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Topology);

/// By the divergence theorem, so a face that is missing, extra or turned changes it.
double enclosed_volume(const Mesh& surface) {
  const Point origin{0.31, -7.2, 3.9};
  double volume = 0;
  for (Id face = 0; face < surface.cell_count(); ++face) {
    const std::vector<Id> ids = corners_of(surface, face);
    const auto at = [&](std::size_t k) { return surface.point(ids[k]) - origin; };
    for (std::size_t k = 2; k < ids.size(); ++k) volume += dot(at(0), cross(at(k - 1), at(k))) / 6;
  }
  return volume;
}

std::vector<std::uint8_t> random_digits(std::size_t count, unsigned base) {
  std::mt19937 random(5);
  std::vector<std::uint8_t> digits(count);
  for (std::uint8_t& digit : digits) digit = static_cast<std::uint8_t>(random() % base);
  return digits;
}

TEST_P(Topology, FacesEncloseTheCellsThatAreThere) {
  const auto holes = random_digits(64, 3);
  const auto keep = [&](Id cube) { return holes[cube] != 0; };
  std::vector<std::uint8_t> hidden(64);
  for (Id cube = 0; cube < 64; ++cube) hidden[cube] = keep(cube) ? 0 : 32;
  const double volume = static_cast<double>(std::count(hidden.begin(), hidden.end(), 0)) / 8;
  const Mesh of_image = surface(DataSet(box_image(4).with_ghosts(hidden))).mesh();
  EXPECT_NEAR(enclosed_volume(of_image), volume, 1e-11);
  for (const C type : {C::hexahedron, C::voxel, C::polyhedron, C::tetrahedron, C::wedge}) {
    const Mesh faces = surface(DataSet(lattice(type, 4, 0, keep))).mesh();
    EXPECT_NEAR(enclosed_volume(faces), volume, 1e-11) << cell_type_name(type);
    EXPECT_EQ(2 * faces.cell_count(C::quad) + faces.cell_count(C::triangle),
              2 * of_image.cell_count());
  }
  const Mesh mirrored = Mesh::image({3, 2, 2}, {{0, 0, 0}, {-1, 1, 1}});
  EXPECT_NEAR(enclosed_volume(surface(DataSet(mirrored)).mesh()), 2, 1e-11);
}

TEST_P(Topology, FacesMeetAcrossTheChunksOfALargerMesh) {
  constexpr Id kSide = 19;
  const DataSet data(lattice(C::tetrahedron, kSide));
  const Mesh faces = surface(data).mesh();
  EXPECT_EQ(faces.cell_count(), 12 * kSide * kSide);
  EXPECT_NEAR(enclosed_volume(faces), 8, 1e-9);
  EXPECT_EQ(labels(data, Through::faces), Doubles(data.mesh().cell_count(), 0));
}

TEST_P(Topology, FacesOfRandomCellsAreTheSetsOfPointsThatOccurOnce) {
  struct Solid {
    C type;
    std::size_t nodes;
    std::vector<std::string> faces;
  };
  const Solid solids[] = {{C::tetrahedron, 4, {"012", "013", "023", "123"}},
                          {C::pyramid, 5, {"0123", "014", "124", "234", "304"}},
                          {C::wedge, 6, {"012", "345", "0143", "1254", "2035"}},
                          {C::hexahedron, 8, {"0123", "4567", "0154", "1265", "2376", "3047"}}};
  std::mt19937 random(8);
  for (const Solid& solid : solids) {
    // With so few points, many faces repeat a point, or belong to three cells.
    constexpr std::size_t kPoints = 14;
    std::vector<Id> ids(200 * solid.nodes);
    for (Id& id : ids) id = static_cast<Id>(random() % kPoints);
    std::map<std::set<Id>, std::vector<double>> owners;
    for (std::size_t cell = 0; cell < 200; ++cell) {
      for (const std::string& face : solid.faces) {
        std::set<Id> points;
        for (const char node : face) points.insert(ids[cell * solid.nodes + (node - '0')]);
        if (points.size() > 2) owners[points].push_back(static_cast<double>(cell));
      }
    }
    Doubles expected;
    for (const auto& [points, cells] : owners) {
      if (cells.size() == 1) expected.push_back(cells[0]);
    }
    std::sort(expected.begin(), expected.end());
    const DataSet data(Mesh::unstructured({Doubles(3 * kPoints)}, solid.type, ids));
    EXPECT_EQ(to_doubles(surface(data).field(kOriginalCellField).values), expected);
  }
}

TEST_P(Topology, FacesOfAnInvertedHexahedronPointOutwards) {
  const Doubles frustum = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 0, 0, 3, 1, 0, 3, 1, 1, 3, 0, 1, 3};
  for (const auto& ids : {std::vector<Id>{0, 1, 2, 3, 4, 5, 6, 7}, {4, 5, 6, 7, 0, 1, 2, 3}}) {
    const DataSet data(Mesh::unstructured({frustum}, C::hexahedron, ids));
    EXPECT_NEAR(enclosed_volume(surface(data).mesh()), 7, 1e-11);
  }
}

TEST_P(Topology, FacesCarryFieldsInTheOrderOfTheirCells) {
  DataSet data = with_velocity(lattice(C::tetrahedron, 3, 0.1), [](Point p) { return p; });
  const auto marks = random_digits(162, 200);
  data.add({"mark", Association::cell, marks});
  const DataSet faces = surface(data);
  EXPECT_EQ(faces.mesh().point_count(), 64 - 8);
  EXPECT_EQ(values_of(faces, "v"), points_of(faces.mesh()));
  const Span<const Id> cells = faces.field(kOriginalCellField).as<Id>();
  const Span<const Id> points = faces.field(kOriginalPointField).as<Id>();
  ASSERT_EQ(cells.size(), 108U);
  EXPECT_TRUE(std::is_sorted(cells.begin(), cells.end()));
  for (Id face = 0; face < 108; ++face) {
    EXPECT_EQ(faces.field("mark").as<std::uint8_t>()[face], marks[cells[face]]);
    const std::vector<Id> source = corners_of(data.mesh(), cells[face]);
    for (const Id point : corners_of(faces.mesh(), face)) {
      EXPECT_EQ(std::count(source.begin(), source.end(), points[point]), 1);
    }
  }
}

TEST_P(Topology, ADuplicateCellCoversItsNeighbour) {
  const std::vector<std::uint8_t> ghosts = {0, 1, 1, 1, 1, 1, 1, 1};
  for (const Mesh& mesh : {box_image(2), lattice(C::hexahedron, 2)}) {
    EXPECT_EQ(surface(DataSet(mesh.with_ghosts(ghosts))).mesh().cell_count(), 3);
  }
}

/// The parametric coordinates of a quadratic cell's node.
Point place_of(C type, int node) {
  const auto element = internal::Element::of(type, internal::shape_of(type).nodes, nullptr);
  Point found{};
  element.for_each_place([&](const Vec3<int>& place) {
    if (element.node_at(place) == node) found = element.parametric(place);
  });
  return found;
}

TEST_P(Topology, CurvedFacesKeepTheirNodes) {
  const std::map<C, std::map<C, Id>> faces_of = {
      {C::quadratic_tetrahedron, {{C::quadratic_triangle, 4}}},
      {C::quadratic_hexahedron, {{C::quadratic_quad, 6}}},
      {C::triquadratic_hexahedron, {{C::biquadratic_quad, 6}}},
      {C::biquadratic_quadratic_hexahedron, {{C::biquadratic_quad, 4}, {C::quadratic_quad, 2}}},
      {C::quadratic_wedge, {{C::quadratic_quad, 3}, {C::quadratic_triangle, 2}}},
      {C::quadratic_linear_wedge, {{C::quadratic_linear_quad, 3}, {C::quadratic_triangle, 2}}},
      {C::biquadratic_quadratic_wedge, {{C::biquadratic_quad, 3}, {C::quadratic_triangle, 2}}},
      {C::quadratic_pyramid, {{C::quadratic_quad, 1}, {C::quadratic_triangle, 4}}}};
  for (const auto& [type, expected] : faces_of) {
    for (const double mirror : {1, -1}) {
      SCOPED_TRACE(cell_type_name(type));
      MeshMaker maker;
      std::vector<Id> ids(static_cast<std::size_t>(internal::shape_of(type).nodes));
      std::iota(ids.begin(), ids.end(), 0);
      for (const Id node : ids) {
        const Point p = place_of(type, node);
        const double width = type == C::quadratic_pyramid ? 1 - p.z : 1;
        maker.points.insert(maker.points.end(), {mirror * p.x * width, p.y * width, p.z});
      }
      maker.add(type, ids);
      const Mesh faces = surface(DataSet(maker.mesh())).mesh();
      for (const auto& [kind, count] : expected) EXPECT_EQ(faces.cell_count(kind), count);
      for (Id face = 0; face < faces.cell_count(); ++face) {
        const std::vector<Id> nodes = corners_of(faces, face);
        const auto at = [&](int k) { return faces.point(nodes[k]); };
        const C kind = faces.cell_type(face);
        const Point up = at(kind == C::quadratic_triangle ? 2 : 3) - at(0);
        for (int k = 0; k < static_cast<int>(nodes.size()); ++k) {
          const Point p = place_of(kind, k);
          EXPECT_EQ(at(k), at(0) + (at(1) - at(0)) * p.x + up * p.y);
        }
      }
      EXPECT_GT(enclosed_volume(surface(DataSet(maker.mesh()), {false, true}).mesh()), 0.16);
    }
  }
}

TEST_P(Topology, AFanAboutOnePointAndCellsOfOtherDimensions) {
  constexpr Id kBlades = 600;
  MeshMaker maker;
  maker.points = {0, 0, 0, 0, 0, 1};
  for (Id i = 0; i < kBlades; ++i) {
    maker.points.insert(maker.points.end(), {std::cos(i * 0.01), std::sin(i * 0.01), 0});
    if (i > 0) maker.add(C::tetrahedron, {0, 1, i + 1, i + 2});
  }
  maker.add(C::triangle, {0, 1, 2});
  maker.add(C::empty, {});
  maker.add(C::line, {0, 1});
  const DataSet data(maker.mesh());
  EXPECT_EQ(surface(data).mesh().cell_count(), 2 * kBlades);
  EXPECT_EQ(surface(data, {true}).mesh().cell_count(), 2 * kBlades + 2);
  EXPECT_EQ(surface(DataSet()).mesh().cell_count(), 0);
  EXPECT_EQ(cells_of(surface(DataSet(Mesh::image({2, 1, 2})), {true}).mesh()), "Quad 0 1 3 2");
}

TEST(SideTable, TellsSidesWithOneHashApart) {
  const Mesh mesh = lattice(C::tetrahedron, 2);
  const auto sides = detail::Sides::of(internal::view_of(mesh), Through::faces);
  const Device device = Device::cpu(1);
  Buffer<std::uint64_t> entries;
  const detail::SideTable table = detail::SideIndex(device, sides).make_table(device, entries);
  int pairs = 0;
  for (Id number = 0; number < 4 * mesh.cell_count(); ++number) {
    const detail::SideId side{number / 4, number % 4};
    const auto same = [&](const detail::SideId& other) {
      return sides.same(sides.key(side.cell, side.index), side.cell, side.index, other.cell,
                        other.index);
    };
    pairs += table.find_or_insert(side, 0, 0, same).cell >= 0 ? 1 : 0;
  }
  EXPECT_EQ(pairs, (4 * 48 - 48) / 2);
}

TEST_P(Topology, NeighboursInAGridAndInItsCellsAgree) {
  const auto neighbours = [&](const Mesh& mesh) {
    const Mesh resident = mesh.on(device());
    const detail::FaceNeighbors found(device(), resident);
    std::vector<Id> pairs(2 * 6 * 27);
    copy<Id>(device(), {&found.view().partners->cell, pairs.size()}, pairs);
    device().synchronize();
    return pairs;
  };
  const std::vector<Id> pairs = neighbours(lattice(C::hexahedron, 3));
  EXPECT_EQ(std::count(pairs.begin(), pairs.end(), -1), 2 * 54);
  EXPECT_EQ(neighbours(box_image(3)), pairs);
}

/// A flood fill over pairs of cells with equal values and enough points in common.
Doubles flooded(const Mesh& mesh, const std::vector<std::uint8_t>& values, int common) {
  std::vector<std::vector<Id>> corners;
  for (Id cell = 0; cell < mesh.cell_count(); ++cell) corners.push_back(corners_of(mesh, cell));
  Doubles ids(corners.size(), -1);
  const std::function<void(std::size_t, double)> fill = [&](std::size_t cell, double id) {
    ids[cell] = id;
    for (std::size_t other = 0; other < ids.size(); ++other) {
      if (ids[other] >= 0 || values[other] != values[cell]) continue;
      int shared = 0;
      for (const Id a : corners[cell]) {
        for (const Id b : corners[other]) shared += a == b ? 1 : 0;
      }
      if (shared >= common) fill(other, id);
    }
  };
  double next = 0;
  for (std::size_t cell = 0; cell < ids.size(); ++cell) {
    if (ids[cell] < 0) fill(cell, next++);
  }
  return ids;
}

TEST_P(Topology, RegionsMatchAFloodFill) {
  const auto holes = random_digits(125, 5);
  for (const Through through : {Through::points, Through::edges, Through::faces}) {
    const int common = 1 + static_cast<int>(through);
    for (const C type : {C::hexahedron, C::polyhedron, C::tetrahedron}) {
      const Mesh sparse = lattice(type, 5, 0, [&](Id cube) { return holes[cube] == 0; });
      EXPECT_EQ(labels(DataSet(sparse), through), flooded(sparse, random_digits(750, 1), common));

      DataSet data(lattice(type, type == C::tetrahedron ? 3 : 5));
      const auto values = random_digits(static_cast<std::size_t>(data.mesh().cell_count()), 6);
      data.add({"value", Association::cell, values});
      const Doubles expected = flooded(data.mesh(), values, common);
      EXPECT_EQ(labels(data, through, "value"), expected);
      if (type != C::hexahedron) continue;
      DataSet voxels(box_image(5));
      voxels.add({"value", Association::cell, values});
      EXPECT_EQ(labels(voxels, through, "value"), expected);
      DataSet samples(box_image(4));
      samples.add({"value", Association::point, values});
      EXPECT_EQ(labels(samples, through, "value"), expected);
    }
  }
}

TEST_P(Topology, RegionsMeetAtEveryEdgeOfEverySolidAndAtNoDiagonal) {
  struct Solid {
    C type;
    Id nodes;
    std::string edges;
  };
  const Solid solids[] = {{C::tetrahedron, 4, "01 02 03 12 13 23"},
                          {C::pyramid, 5, "01 12 23 03 04 14 24 34"},
                          {C::wedge, 6, "01 12 02 34 45 35 03 14 25"},
                          {C::hexahedron, 8, "01 12 23 03 45 56 67 47 04 15 26 37"},
                          {C::voxel, 8, "01 13 23 02 45 57 67 46 04 15 26 37"}};
  for (const Solid& solid : solids) {
    const Doubles points(6 * static_cast<std::size_t>(solid.nodes));
    const auto count = [&](const std::vector<Id>& ids) {
      const DataSet pair(Mesh::unstructured({points}, solid.type, ids));
      return regions(device(), pair, {Through::edges}).sizes.size();
    };
    for (Id a = 0; a < solid.nodes; ++a) {
      for (Id b = a + 1; b < solid.nodes; ++b) {
        const std::string nodes = std::to_string(a) + std::to_string(b);
        SCOPED_TRACE(nodes + " of " + solid.edges);
        std::vector<Id> ids(2 * static_cast<std::size_t>(solid.nodes));
        std::iota(ids.begin(), ids.end(), 0);
        ids[solid.nodes] = b;
        ids[solid.nodes + 1] = a;
        EXPECT_EQ(count(ids), solid.edges.find(nodes) == std::string::npos ? 2U : 1U);
        // An edge that has collapsed to a point joins nothing.
        ids[b] = ids[solid.nodes] = a;
        EXPECT_EQ(count(ids), 2U);
      }
    }
  }
}

TEST_P(Topology, RegionsAtAndAroundBlockMultiples) {
  for (const Id size : {1, 2, 63, 64, 65, 255, 256, 257, 511, 512, 513, 1024, 4095, 4096, 4097}) {
    std::vector<Id> chain;
    std::vector<Id> apart;
    for (Id i = 0; i < size; ++i) {
      chain.insert(chain.end(), {size - i, size - i - 1});
      apart.insert(apart.end(), {2 * i, 2 * i + 1});
    }
    const Doubles points(6 * static_cast<std::size_t>(size));
    for (const Through through : {Through::points, Through::faces}) {
      const auto sizes = [&](const Mesh& mesh) {
        return regions(device(), DataSet(mesh), {through}).sizes;
      };
      EXPECT_EQ(sizes(Mesh::unstructured({points}, C::line, chain)), std::vector<Id>{size});
      EXPECT_EQ(sizes(Mesh::image({1, size + 1, 2})), std::vector<Id>{size});
      EXPECT_EQ(sizes(Mesh::unstructured({points}, C::line, apart)), std::vector<Id>(size, 1));
    }
  }
  EXPECT_TRUE(regions(device(), DataSet()).sizes.empty());
}

TEST_P(Topology, RegionsOfSurfacesOddValuesAndGhosts) {
  MeshMaker maker;
  maker.points.resize(30);
  maker.add(C::triangle, {0, 1, 2});
  maker.add(C::triangle_strip, {2, 3, 4, 5});
  maker.add(C::polygon, {5, 4, 6, 7, 8});
  maker.add(C::line, {8, 7});
  EXPECT_EQ(labels(DataSet(maker.mesh()), Through::faces), (Doubles{0, 1, 1, 1}));
  EXPECT_EQ(labels(DataSet(maker.mesh()), Through::points), (Doubles{0, 0, 0, 0}));

  DataSet row(Mesh::image({8, 2, 1}));
  row.add({"f", Association::cell, Doubles{0.0, -0.0, NAN, -NAN, 1, 1, 1}});
  row.add({kGhostField, Association::cell, std::vector<std::uint8_t>{0, 0, 0, 0, 0, 32, 0}});
  EXPECT_EQ(labels(row, Through::faces, "f"), (Doubles{0, 0, 1, 1, 2, -1, 3}));
}

TEST(TopologyCommands, WriteTablesAndMeshes) {
  const Scratch scratch;
  DataSet data = with_velocity(lattice(C::voxel, 2), [](Point p) { return p; });
  data.add({"side", Association::cell, std::vector<Id>{7, 7, 7, 7, 7, 7, 9, 9}});
  write(data, scratch.path("in.vtu"));
  const std::string input = scratch.argument("in.vtu");
  EXPECT_EQ(run({"regions", input, "--field", "side"}).out, "region,cells\n0,6\n1,2\n");
  EXPECT_EQ(run({"regions", input, "--field", "side", "-o", scratch.argument("r.vtu")}).err, "");
  EXPECT_EQ(values_of(read(scratch.path("r.vtu")), "RegionId"), (Doubles{0, 0, 0, 0, 0, 0, 1, 1}));
  EXPECT_TRUE(contains(run({"regions", input, "--field", "v"}).err, "need a cell field"));
  EXPECT_EQ(run({"regions", input, "--through", "air"}).status, 2);
  EXPECT_EQ(table_from({"surface", input}).column("side").size(), 24U);
  EXPECT_EQ(run({"surface", input, "-o", scratch.argument("s.vtp")}).err, "");
  EXPECT_NEAR(enclosed_volume(read(scratch.path("s.vtp")).mesh()), 8, 1e-11);
}

TEST_P(Topology, CountsOfTheReferenceMeshes) {
  if (shared_folder().empty()) GTEST_SKIP() << "no reference meshes";
  std::istringstream summary(bytes_in(shared_folder() / "data/expected/summary.csv"));
  std::string line;
  std::getline(summary, line);
  int files = 0;
  for (; std::getline(summary, line); ++files) {
    Strings cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
    if (cells[0] == "ogs_sphere.vtu" && VTKM_LITE_HAS_LZMA == 0) continue;
    const DataSet data = read(shared_folder() / "data" / cells[0]);
    if (cells[0] == "blood_vessels.pvtu") {
      // The summary counts the seams between its pieces.
      cells[9] = "15978";
      cells[10] = "1";
    }
    EXPECT_EQ(surface(data).mesh().cell_count(), std::stoi("0" + cells[9])) << cells[0];
    EXPECT_EQ(regions(device(), data).sizes.size(), std::stoul(cells[10])) << cells[0];
  }
  EXPECT_GT(files, 30);
}

}  // namespace
}  // namespace vtkm_lite::test
