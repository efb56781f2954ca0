// Particles keep to the mesh: walls, gaps and baffles stop them, and cells that touch do not.

#include <cmath>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::test {
namespace {

using C = CellType;
using Points = std::vector<Point>;
using Status = ParticleStatus;

/// Adds the cells of an unstructured mesh, with points of their own, moved by `place`.
void add_block(MeshMaker& maker, const Mesh& block, const std::function<Point(Point)>& place) {
  const auto first = static_cast<Id>(maker.points.size() / 3);
  for (Id i = 0; i < block.point_count(); ++i) {
    const Point p = place(block.point(i));
    maker.points.insert(maker.points.end(), {p.x, p.y, p.z});
  }
  for (Id cell = 0; cell < block.cell_count(); ++cell) {
    std::vector<Id> ids = corners_of(block, cell);
    for (Id& id : ids) id += first;
    maker.add(block.cell_type(cell), ids);
  }
}

/// Each hexahedron of a mesh as six pyramids, if its id is odd, or else with a node on each edge.
Mesh refashioned(const Mesh& hexahedra, bool curved) {
  MeshMaker maker;
  maker.points = points_of(hexahedra);
  const auto add_mean = [&](const std::vector<Id>& ids) {
    Point mean{};
    for (const Id id : ids)
      mean = mean + hexahedra.point(id) * (1.0 / static_cast<double>(ids.size()));
    maker.points.insert(maker.points.end(), {mean.x, mean.y, mean.z});
    return static_cast<Id>(maker.points.size() / 3 - 1);
  };
  for (Id cell = 0; cell < hexahedra.cell_count(); ++cell) {
    std::vector<Id> n = corners_of(hexahedra, cell);
    if (curved) {
      for (const char* edge :
           {"01", "12", "23", "30", "45", "56", "67", "74", "04", "15", "26", "37"}) {
        n.push_back(add_mean({n[edge[0] - '0'], n[edge[1] - '0']}));
      }
    }
    if (curved || cell % 2 == 0) {
      maker.add(curved ? C::quadratic_hexahedron : C::hexahedron, n);
      continue;
    }
    const Id apex = add_mean(n);
    for (const char* base : {"0374", "1562", "0451", "3267", "0123", "4765"}) {
      maker.add(C::pyramid,
                {n[base[0] - '0'], n[base[1] - '0'], n[base[2] - '0'], n[base[3] - '0'], apex});
    }
  }
  return maker.mesh();
}

/// When a straight path first is in a box, or infinity.
double time_to(const Point& low, const Point& high, const Point& from, const Point& velocity) {
  double enter = 0;
  double leave = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (low[axis] - from[axis]) / velocity[axis];
    const double b = (high[axis] - from[axis]) / velocity[axis];
    enter = (std::max)(enter, (std::min)(a, b));
    leave = (std::min)(leave, (std::max)(a, b));
  }
  return enter < leave ? enter : INFINITY;
}

Point tilted(Point p) {
  return Point{2 * p.x - p.y + 2 * p.z, 2 * p.x + 2 * p.y - p.z, -p.x + 2 * p.y + 2 * p.z} *
         (1.0 / 3);
}

class Walls : public OnEachDevice {
 protected:
  /// It also checks that the same velocity on the cells gives the same ends.
  std::vector<ParticleEnd> ends(const Mesh& mesh, Point velocity, const Points& seeds,
                                const AdvectOptions& options) const {
    const DataSet data = with_velocity(mesh, [&](Point) { return velocity; });
    const DataSet on_cells = with_cell_velocity(mesh, Points(mesh.cell_count(), velocity));
    auto found = streamlines(device(), data, "v", seeds, options, {false}).ends;
    const auto others = streamlines(device(), on_cells, "v", seeds, options, {false}).ends;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      EXPECT_EQ(others[i].status, found[i].status) << i;
      EXPECT_LT(distance(others[i].position, found[i].position), 1e-9) << i;
    }
    return found;
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Walls);

TEST_P(Walls, NoStepOfAnyLengthCrossesAHole) {
  constexpr Id kSide = 5;
  const auto keep = [](Id cube) { return cube % 9 != 4; };
  std::vector<std::uint8_t> hidden;
  for (Id cube = 0; cube < kSide * kSide * kSide; ++cube) hidden.push_back(keep(cube) ? 0 : 32);
  const Mesh image = box_image(kSide);
  const Doubles axis = {-1, -0.6, -0.2, 0.2, 0.6, 1};
  std::vector<Mesh> meshes = {
      image.with_ghosts(hidden),
      Mesh::rectilinear(Doubles(axis), Doubles(axis), Doubles(axis)).with_ghosts(hidden),
      Mesh::curvilinear({6, 6, 6}, {points_of(image)}).with_ghosts(hidden)};
  for (const C type : {C::hexahedron, C::tetrahedron, C::wedge, C::voxel, C::polyhedron}) {
    meshes.push_back(lattice(type, kSide, 0, keep));
  }
  for (const bool curved : {false, true}) meshes.push_back(refashioned(meshes[3], curved));

  std::mt19937 random(7);
  std::uniform_real_distribution<double> within(-1, 1);
  for (const Mesh& mesh : meshes) {
    for (const double step : {0.07, 0.9, 50.0}) {
      const Point velocity{within(random), within(random), within(random)};
      Points seeds(&mesh == &meshes.back() ? 2 : 10);
      for (Point& seed : seeds) seed = {within(random), within(random), within(random)};
      const auto method = static_cast<Integrator>(random() % 3);
      const auto found = ends(mesh, velocity, seeds, {.step = step, .integrator = method});
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        double time = INFINITY;
        for (int k = 0; k < 3; ++k)
          time = (std::min)(time, (std::copysign(1, velocity[k]) - seeds[i][k]) / velocity[k]);
        for (Id cube = 0; cube < image.cell_count(); ++cube) {
          const Point low{axis[cube % kSide], axis[cube / kSide % kSide],
                          axis[cube / kSide / kSide]};
          if (!keep(cube))
            time = (std::min)(time, time_to(low, low + Point{0.4, 0.4, 0.4}, seeds[i], velocity));
        }
        EXPECT_NEAR(found[i].time, time, 1e-9)
            << "mesh " << &mesh - meshes.data() << ", step " << step;
        EXPECT_EQ(found[i].status, time == 0 ? Status::started_outside : Status::left_mesh);
      }
    }
  }
}

TEST_P(Walls, BlocksThatTouchArePassedAndAGapIsNot) {
  for (const double gap : {0.0, 1e-4}) {
    for (const bool six_digits : {false, true}) {
      // The second block is finer, and has points of its own.
      const auto place = [&](Point p) {
        if (!six_digits) return p;
        const Point q = tilted(p) * 1e5;
        return Point{std::round(q.x), std::round(q.y), std::round(q.z)} * 1e-5;
      };
      MeshMaker maker;
      add_block(maker, lattice(C::hexahedron, 2), place);
      add_block(maker, lattice(C::tetrahedron, 3), [&](Point p) {
        return place(p + Point{2 + gap, 0, 0});
      });
      const Points seeds{place({-0.5, 0, 0}), place({0, 0.31, -0.62}), place({0.75, -0.4, 0.1})};
      for (const double step : {0.125, 7.0}) {
        const auto found = ends(maker.mesh(), place({1, 0.1, 0}), seeds, {.step = step});
        for (const ParticleEnd& end : found) {
          EXPECT_NEAR(dot(end.position, place({1, 0, 0})), gap == 0 ? 3 : 1,
                      six_digits ? 5e-5 : 1e-12);
        }
      }
    }
  }
}

TEST_P(Walls, ABaffleStopsBothSidesAndBoundaryPatchesStopNothing) {
  for (const C type : {C::hexahedron, C::tetrahedron}) {
    MeshMaker maker;
    const auto add_quad = [&](const Points& corners) {
      const auto first = static_cast<Id>(maker.points.size() / 3);
      for (const Point& p : corners) maker.points.insert(maker.points.end(), {p.x, p.y, p.z});
      maker.add(C::quad, {first, first + 1, first + 2, first + 3});
    };
    add_quad({{0, -1, -1}, {0, 0.5, -1}, {0, 0.5, 1}, {0, -1, 1}});
    add_quad({{-1, -1, -1}, {-1, 1, -1}, {-1, 1, 1}, {-1, -1, 1}});
    add_quad({{-1, 1, -1}, {1, 1, -1}, {1, 1, 1}, {-1, 1, 1}});
    add_block(maker, lattice(type, 4), [](Point p) { return p; });
    const Mesh mesh = maker.mesh();
    // Steps of a quarter land on the baffle itself.
    for (const double step : {0.25, 0.11, 9.0}) {
      const auto forth = ends(
          mesh, {1, 0, 0}, {{-1, 0, 0}, {-0.5, -0.3, 0.2}, {-1, 0.7, 0.1}, {-1, 1, 0.1}}, {step});
      for (std::size_t i = 0; i < 4; ++i)
        EXPECT_NEAR(forth[i].position.x, i < 2 ? 0 : 1, 1e-12) << i;
      EXPECT_NEAR(ends(mesh, {-1, 0, 0}, {{0.5, 0.1, 0.2}}, {step})[0].position.x, 0, 1e-12);
      EXPECT_NEAR(ends(mesh, {1, 1, 1}, {{-0.75, -0.75, -0.75}}, {step})[0].time, 0.75, 1e-9);
    }
  }
}

TEST_P(Walls, AnAdvectorSeesABaffleThatARebuildMoves) {
  const auto with_baffle_at = [&](double x) {
    MeshMaker maker;
    maker.points = {x, -1, -1, x, 1, -1, x, 1, 1, x, -1, 1};
    maker.add(C::quad, {0, 1, 2, 3});
    add_block(maker, lattice(C::hexahedron, 4), [](Point p) { return p; });
    return maker.mesh();
  };
  const Mesh mesh = with_baffle_at(0.5);
  const Points seeds{{-0.9, 0.1, 0.2}};
  for (const DataSet& data : {with_velocity(mesh,
                                            [](Point) {
                                              return Point{1, 0, 0};
                                            }),
                              with_cell_velocity(mesh, Points(mesh.cell_count(), {1, 0, 0}))}) {
    CellLocator locator(device(), mesh);
    const Advector advector(locator, data.field("v"), {.step = 0.07});
    for (const double x : {0.5, 0.0, -0.5, 0.5}) {
      const Mesh moved = with_baffle_at(x);
      locator.rebuild(moved);
      std::vector<ParticleEnd> found(1);
      advector.advect(seeds, found);
      EXPECT_NEAR(found[0].position.x, x, 1e-12);
    }
  }
}

// The path leaves through the top at once, and would come back in through the same face.
TEST_P(Walls, ATwistedThinCellIsNotLeftAndEnteredAgain) {
  for (const double thickness : {0.0625, -0.0625}) {
    MeshMaker maker;
    for (const double z : {-thickness, thickness}) {
      maker.points.insert(maker.points.end(),
                          {-1, -1, z + 0.25, 1, -1, z - 0.25, 1, 1, z + 0.25, -1, 1, z - 0.25});
    }
    maker.add(C::hexahedron, {0, 1, 2, 3, 4, 5, 6, 7});
    const DataSet data = with_cell_velocity(maker.mesh(), {{1, 1, 0}});
    const Points seeds{{-0.75, -0.75, 0.203125}};
    const ParticleEnd end = streamlines(device(), data, "v", seeds, {.step = 0.07}).ends.at(0);
    EXPECT_EQ(end.status, Status::left_mesh);
    EXPECT_LT(distance(end.position, seeds[0]), 1e-9);
  }
}

TEST_P(Walls, AConcavePolyhedronIsNotCutAcross) {
  MeshMaker maker;
  const Points outline{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  std::vector<std::vector<Id>> faces{{0, 1, 2, 3}, {0, 3, 4, 5}, {6, 7, 8, 9}, {6, 9, 10, 11}};
  for (const double z : {0.0, 1.0}) {
    for (const Point& p : outline) maker.points.insert(maker.points.end(), {p.x, p.y, z});
  }
  for (Id k = 0; k < 6; ++k) faces.push_back({k, (k + 1) % 6, (k + 1) % 6 + 6, k + 6});
  maker.add_polyhedron(faces);
  const AdvectOptions one_step{.step = 1.2, .steps = 1, .integrator = Integrator::euler};
  EXPECT_NEAR(ends(maker.mesh(), {-1, 1, 0}, {{1.8, 0.6, 0.5}}, one_step)[0].time, 0.4, 1e-12);
}

// Euler's steps show the velocity that moved the particle, in a field that is not linear.
TEST_P(Walls, CursorsInterpolateAsTheLocatorDoes) {
  const auto swirl = [](Point p) { return Point{-p.y + p.z * p.z, std::sin(2 * p.x), p.x * p.y}; };
  const Doubles axis = {1, 0.6, 0.1, -0.3, -1};
  for (const Mesh& mesh :
       {refashioned(lattice(C::hexahedron, 4, 0.2), false), lattice(C::wedge, 4, 0.2),
        lattice(C::voxel, 4), Mesh::rectilinear(Doubles(axis), Doubles(axis), Doubles(axis))}) {
    DataSet data = with_velocity(mesh, swirl);
    const AdvectOptions euler{.step = 0.06, .steps = 30, .integrator = Integrator::euler};
    const DataSet lines =
        streamlines(device(), data, "v", Points{{0.3, 0.2, 0.1}, {-0.4, 0.1, -0.2}}, euler,
                    {true, {"v"}})
            .lines;
    const Doubles points = points_of(lines.mesh());
    const Doubles sampled = values_of(lines, "v");
    const Doubles probed = values_of(probe(device(), data, lines.mesh(), {{"v"}}), "v");
    ASSERT_EQ(points.size(), 3U * 62);
    for (std::size_t k = 0; k + 3 < points.size(); ++k) {
      EXPECT_NEAR(sampled[k], probed[k], 1e-10);
      if (k / 3 % 31 != 30) {
        EXPECT_NEAR(points[k + 3], points[k] + 0.06 * probed[k], 1e-10);
      }
    }
  }
}

// RK45 takes the general stepper, which searches for each next cell and follows no links.
TEST_P(Walls, StraightPathsAreThoseOfTheGeneralStepper) {
  const Doubles axis = {1, 0.6, 0.1, -0.3, -1};
  const Mesh warped = lattice(C::hexahedron, 4, 0.2);
  std::mt19937 random(3);
  std::uniform_real_distribution<double> within(-1, 1);
  const auto any_point = [&] { return Point{within(random), within(random), within(random)}; };
  for (const Mesh& mesh :
       {box_image(5), Mesh::rectilinear(Doubles(axis), Doubles(axis), Doubles(axis)), warped,
        Mesh::curvilinear({5, 5, 5}, {points_of(warped)}), refashioned(warped, false),
        lattice(C::wedge, 4, 0.2), lattice(C::tetrahedron, 4, 0.1)}) {
    Points velocities(mesh.cell_count());
    for (Point& velocity : velocities) velocity = Point{1, 0.6, 0.3} + any_point() * 0.02;
    DataSet data = with_cell_velocity(mesh, velocities);
    data.add({"at", Association::point, points_of(mesh), 3});
    Points seeds(8);
    for (Point& seed : seeds) seed = any_point() * 0.4 - Point{0.5, 0.3, 0};
    seeds[0] = {-0.5, -1, 0};
    for (AdvectOptions options :
         {AdvectOptions{.step = 0.004, .duration = 0.901}, AdvectOptions{.step = 0.7},
          AdvectOptions{.step = -0.05, .length = 0.33}}) {
      const Traces traces = streamlines(device(), data, "v", seeds, options, {true, {"at"}});
      options.integrator = Integrator::rk45;
      const auto expected = streamlines(device(), data, "v", seeds, options, {false}).ends;
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        EXPECT_EQ(traces.ends[i].status, expected[i].status) << i;
        EXPECT_LT(distance(traces.ends[i].position, expected[i].position), 1e-8) << i;
        EXPECT_NEAR(traces.ends[i].time, expected[i].time, 1e-8) << i;
        EXPECT_NEAR(traces.ends[i].length, expected[i].length, 1e-8) << i;
      }
      const Doubles points = points_of(traces.lines.mesh());
      const Doubles sampled = values_of(traces.lines, "at");
      for (std::size_t k = 0; k < points.size(); ++k) ASSERT_NEAR(sampled[k], points[k], 1e-9);
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
