// Particles on surfaces, and particles that stop getting anywhere.

#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/external_faces.hpp"

namespace vtkm_lite::test {
namespace {

using C = CellType;
using Points = std::vector<Point>;
using Status = ParticleStatus;

/// The image of the unit square in `side` by `side` squares of a type. Cells share no points.
Mesh sheet(C type, int side, const std::function<Point(double, double)>& place) {
  MeshMaker maker;
  for (int square = 0; square < side * side; ++square) {
    const auto add = [&](const std::string& halves) {
      std::vector<Id> ids;
      for (std::size_t k = 0; k < halves.size(); k += 3) {
        const int row = square / side;
        const Point p = place((square % side + (halves[k] - '0') / 2.0) / side,
                              (row + (halves[k + 1] - '0') / 2.0) / side);
        ids.push_back(static_cast<Id>(maker.points.size() / 3));
        maker.points.insert(maker.points.end(), {p.x, p.y, p.z});
      }
      maker.add(type, ids);
    };
    if (type == C::quad) add("00 20 22 02");
    if (type == C::triangle_strip) add("00 20 02 22");
    if (type == C::polygon) add("00 10 20 22 12 02");
    if (type == C::biquadratic_quad) add("00 20 22 02 10 21 12 01 11");
    if (type != C::triangle) continue;
    add("00 20 22");
    add("00 02 22");
  }
  return maker.mesh();
}

class Paths : public OnEachDevice {
 protected:
  /// It also checks that the line ends there.
  ParticleEnd end(const DataSet& data, Point seed, const AdvectOptions& options) const {
    const Traces traces = streamlines(device(), data, "v", Points{seed}, options);
    EXPECT_EQ(traces.lines.mesh().point(traces.ends[0].steps), traces.ends[0].position);
    return traces.ends[0];
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Paths);

TEST_P(Paths, CircleOnATiltedPlaneThatWasSavedWithSixDigits) {
  const Point a{2.0 / 3, 2.0 / 3, -1.0 / 3};
  const Point b{-1.0 / 3, 2.0 / 3, 2.0 / 3};
  const Point centre{3, 4, 5};
  const auto place = [&](double u, double v) {
    const Point p = (centre + a * (2 * u - 1 + 0.2 * v * u) + b * (2 * v - 1)) * 1e5;
    return Point{std::round(p.x), std::round(p.y), std::round(p.z)} * 1e-5;
  };
  const auto turning = [&](Point p) { return cross(cross(a, b), p - centre) + cross(a, b); };
  for (const C type : {C::triangle, C::quad, C::triangle_strip, C::polygon, C::biquadratic_quad}) {
    const ParticleEnd found = end(with_velocity(sheet(type, 4, place), turning), centre + a * 0.5,
                                  {.step = 0.2, .duration = 4});
    EXPECT_EQ(found.status, Status::limit_reached) << static_cast<int>(type);
    EXPECT_LT(distance(found.position, centre + (a * std::cos(4.0) + b * std::sin(4.0)) * 0.5),
              2e-4)
        << static_cast<int>(type);
  }
}

TEST_P(Paths, CircleInAPlaneOfCellsThatShareTheirPoints) {
  Doubles points;
  MeshMaker maker;
  for (Id i = 0; i < 25; ++i) {
    const Id row = i / 5;
    const double x = i % 5 / 2.0 - 1;
    const double y = row / 2.0 - 1;
    points.insert(points.end(), {x + 0.2 * x * y, y + 0.1 * x * x, 2});
    if (i % 5 == 4 || row == 4) continue;
    if (i % 3 == 0) {
      maker.add(C::quad, {i, i + 1, i + 6, i + 5});
    } else {
      maker.add(C::triangle, {i, i + 1, i + 6});
      maker.add(C::polygon, {i, i + 5, i + 6});
    }
  }
  maker.points = points;
  for (const Mesh& mesh : {maker.mesh(), Mesh::curvilinear({5, 5, 1}, {Doubles(points)})}) {
    const DataSet data = with_velocity(mesh, [](Point p) { return Point{-p.y, p.x, 7}; });
    const Traces traces = streamlines(device(), data, "v", Points{{0.6, 0, 2}},
                                      {.step = 0.05, .duration = 6}, {true, {"v"}});
    EXPECT_LT(distance(traces.ends[0].position, {0.6 * std::cos(6.0), 0.6 * std::sin(6.0), 2}),
              1e-6);
    EXPECT_EQ(traces.ends[0].position.z, 2);
    const Doubles sampled = values_of(traces.lines, "v");
    for (Id k = 0; k <= 120; ++k)
      EXPECT_NEAR(sampled.at(3 * k + 1), traces.lines.mesh().point(k).x, 1e-12);
  }
}

// RK45 takes the general stepper, which searches for each next cell and follows no links.
TEST_P(Paths, InAPlaneOfCellVelocitiesAreThoseOfTheGeneralStepper) {
  MeshMaker maker;
  for (Id i = 0; i < 36; ++i) {
    const Id row = i / 6;
    const double u = i % 6 / 5.0;
    const double v = row / 5.0;
    // The last column of cells is folded up.
    maker.points.insert(maker.points.end(), {u + 0.1 * v, v, 0.5 * v + (i % 6 == 5 ? 0.1 : 0)});
    if (i % 6 == 5 || row == 5 || i == 20) continue;
    if (i % 3 == 0) {
      maker.add(C::quad, {i, i + 1, i + 7, i + 6});
    } else {
      maker.add(C::triangle, {i, i + 1, i + 7});
      maker.add(C::triangle, {i, i + 6, i + 7});
    }
  }
  const Doubles axis = {1, 0.6, 0.45, 0.2, 0};
  std::mt19937 random(11);
  std::uniform_real_distribution<double> share(0, 1);
  for (const Mesh& mesh : {maker.mesh(), Mesh::curvilinear({6, 6, 1}, {Doubles(maker.points)}),
                           Mesh::image({5, 6, 1}, {{0, 0, 3}, {0.2, 0.2, 1}}),
                           Mesh::image({1, 5, 6}, {{0, 0, 3}, {1, 0.2, 0.2}}),
                           Mesh::rectilinear(Doubles(axis), Doubles{2}, Doubles(axis))}) {
    Points velocities(mesh.cell_count());
    for (Point& v : velocities)
      v = Point{1, 0.4, 0.6} + Point{share(random), share(random), share(random)} * 0.1;
    DataSet data = with_cell_velocity(mesh, velocities);
    data.add({"at", Association::point, points_of(mesh), 3});
    Points seeds;
    for (const Id node : {0, 1, 6, 7, 12})
      seeds.push_back(mesh.point(node) * 0.63 + mesh.point(8) * 0.37);
    for (const double step : {0.01, -0.03, 0.4}) {
      const Traces traces =
          streamlines(device(), data, "v", seeds, {.step = step, .duration = 0.83}, {true, {"at"}});
      const auto expected =
          streamlines(device(), data, "v", seeds,
                      {.step = step, .duration = 0.83, .integrator = Integrator::rk45}, {false})
              .ends;
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        EXPECT_NE(traces.ends[i].status, Status::started_outside) << i;
        EXPECT_EQ(traces.ends[i].status, expected[i].status) << i;
        EXPECT_LT(distance(traces.ends[i].position, expected[i].position), 1e-7) << i;
      }
      const Doubles points = points_of(traces.lines.mesh());
      const Doubles sampled = values_of(traces.lines, "at");
      for (std::size_t k = 0; k < points.size(); ++k) ASSERT_NEAR(sampled[k], points[k], 1e-9);
    }
  }
}

// The general stepper is exact only in affine cells, so it gets each quadrilateral as two
// triangles.
TEST_P(Paths, AreStraightThroughQuadrilateralsThatAreNotParallelograms) {
  MeshMaker quads;
  MeshMaker triangles;
  Points velocities;
  Points twice;
  for (Id i = 0; i < 36; ++i) {
    const Id row = i / 6;
    const double u = i % 6 / 5.0;
    const double v = row / 5.0;
    quads.points.insert(quads.points.end(), {u + 0.3 * u * v, v, 0.5 * v});
    if (i % 6 == 5 || row == 5) continue;
    quads.add(C::quad, {i, i + 1, i + 7, i + 6});
    triangles.add(C::triangle, {i, i + 1, i + 7});
    triangles.add(C::triangle, {i, i + 7, i + 6});
    velocities.push_back({1 + 0.1 * std::sin(i), 0.4 + 0.1 * std::cos(3 * i), 0.6});
    twice.insert(twice.end(), 2, velocities.back());
  }
  triangles.points = quads.points;
  for (const Point seed : {Point{0.05, 0.12, 0.06}, Point{0.13, 0.3, 0.15}}) {
    const ParticleEnd expected =
        end(with_cell_velocity(triangles.mesh(), twice), seed,
            {.step = 0.05, .duration = 0.8, .integrator = Integrator::rk45});
    ASSERT_EQ(expected.status, Status::limit_reached);
    for (const double step : {0.01, 0.4}) {
      const ParticleEnd found =
          end(with_cell_velocity(quads.mesh(), velocities), seed, {.step = step, .duration = 0.8});
      EXPECT_LT(distance(found.position, expected.position), 1e-9) << step;
    }
  }
}

TEST_P(Paths, WindAroundACylinderToItsRim) {
  const auto place = [](double u, double v) {
    return Point{std::cos(2 * std::numbers::pi * u), std::sin(2 * std::numbers::pi * u), v};
  };
  const auto winding = [](Point p) { return Point{-p.y, p.x, 0.125}; };
  // On a flat facet the speed is cos(a), and the way around is shorter by sin(a) / a.
  const double half = std::numbers::pi / 16;
  for (const C type : {C::triangle, C::quad, C::biquadratic_quad}) {
    const bool curved = type == C::biquadratic_quad;
    const double angle = curved ? 8 : 8 * half / std::tan(half);
    const DataSet data = with_velocity(sheet(type, 16, place), winding);
    for (const Integrator method : {Integrator::rk4, Integrator::rk45}) {
      const ParticleEnd found =
          end(data, {1, 0, 0}, {.step = 0.5, .integrator = method, .error = 1e-4});
      EXPECT_EQ(found.status, Status::left_mesh);
      EXPECT_NEAR(found.time, 8, 1e-6);
      EXPECT_LT(distance(found.position, {std::cos(angle), std::sin(angle), 1}),
                curved ? 2e-3 : 0.01);
    }
  }
}

TEST_P(Paths, RunDownTheFacesAndEdgesOfACubeToItsLowestCorner) {
  for (const C type : {C::hexahedron, C::tetrahedron}) {
    const Mesh cube = external_faces(Device::cpu(1), DataSet(lattice(type, 2))).mesh();
    const DataSet data = with_velocity(cube, [](Point) { return Point{-1, -0.5, -0.25}; });
    // Over the top for 1.5, down a side for 1.5, and along an edge for 6.5.
    const ParticleEnd found = end(data, {0.5, 0.5, 1}, {.step = 0.4});
    EXPECT_EQ(found.status, Status::stagnant);
    EXPECT_LT(distance(found.position, {-1, -1, -1}), 1e-5);
    EXPECT_NEAR(found.time, 9.5, 1e-3);
  }
}

TEST_P(Paths, OfAnAdvectorFollowAFlatMeshThatIsTilted) {
  const Mesh flat = sheet(C::quad, 2, [](double u, double v) { return Point{u, v, 0}; });
  const Mesh sloping = sheet(C::quad, 2, [](double u, double v) { return Point{u, v, u}; });
  CellLocator locator(device(), flat);
  const Advector advector(locator,
                          with_velocity(flat,
                                        [](Point) {
                                          return Point{1, 0, 0};
                                        })
                              .field("v"),
                          {0.3});
  locator.rebuild(Mesh::unstructured(sloping.coordinates(), flat.cells()));
  std::vector<ParticleEnd> ends(1);
  advector.advect(Points{{0.25, 0.3, 0.25}}, ends);
  EXPECT_LT(distance(ends[0].position, {1, 0.3, 1}), 1e-12);
  EXPECT_NEAR(ends[0].time, 1.5, 1e-12);
}

TEST_P(Paths, StopAtAHoleInASurface) {
  std::vector<std::uint8_t> hidden(25);
  hidden[12] = 32;
  const Mesh flat = sheet(C::quad, 5, [](double u, double v) { return Point{5 * u, 5 * v, 0}; });
  for (const Mesh& mesh : {flat, Mesh::image({6, 6, 1})}) {
    const DataSet data = with_velocity(mesh.with_ghosts(hidden), [](Point) {
      return Point{1, 0.5, 3};
    });
    EXPECT_LT(
        distance(end(data, {0.5, 2, 0}, {.step = 3.5, .integrator = Integrator::euler}).position,
                 {2, 2.75, 0}),
        1e-12);
  }
}

TEST_P(Paths, SlideBetweenOpposingCellsForAsLongAsTheyCan) {
  const Points opposed{{1, 1, 0}, {-3, 2, 0}, {1, 1, 0}, {-3, 2, 0}};
  const Points stuck{{1, 1, 0}, {-3, 2, 0}, {1, 1, 0}, {-1, -1, 0}};
  const Points parting{{1, 1, 0}, {-3, 2, 0}, {1, 1, 0}, {2, 0.5, 0}};
  for (const Mesh& mesh : {Mesh::image({3, 3, 2}), Mesh::image({3, 3, 1})}) {
    for (const Integrator method : {Integrator::rk4, Integrator::euler, Integrator::rk45}) {
      const AdvectOptions options{.step = 0.3, .integrator = method};
      const Point seed{0.75, 0.25, 0};
      // Three parts of the first velocity and one of the second make 1.25 along the face.
      const ParticleEnd slid = end(with_cell_velocity(mesh, opposed), seed, options);
      EXPECT_EQ(slid.status, Status::left_mesh);
      EXPECT_LT(distance(slid.position, {1, 2, 0}), 1e-9);
      EXPECT_NEAR(slid.time, 0.25 + 1.5 / 1.25, 1e-9);
      const ParticleEnd held = end(with_cell_velocity(mesh, stuck), seed, options);
      EXPECT_EQ(held.status, Status::stagnant);
      EXPECT_LT(distance(held.position, {1, 1, 0}), 1e-6);
      EXPECT_LT(
          distance(end(with_cell_velocity(mesh, parting), seed, options).position, {2, 1.25, 0}),
          1e-9);
    }
  }
}

TEST_P(Paths, RunAlongAnEdgeThatFourCellsFlowInto) {
  const Mesh mesh = Mesh::image({3, 3, 2});
  for (const double swirl : {0.0, 2.0}) {
    for (const double rise : {0.0, 0.25}) {
      Points velocities;
      for (const Point& in : Points{{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}}) {
        velocities.push_back(in + Point{in.y * swirl, -in.x * swirl, rise});
      }
      const ParticleEnd found = end(with_cell_velocity(mesh, velocities), {0.7, 0.6, 0.5}, {0.3});
      EXPECT_EQ(found.status, rise > 0 ? Status::left_mesh : Status::stagnant);
      EXPECT_LT(distance(found.position, {1, 1, rise > 0 ? 1 : 0.5}), 0.01);
      EXPECT_LT(found.steps, 10);
    }
  }
}

TEST_P(Paths, EndOnANoSlipWallAndInASinkWithAStepOfAnyLength) {
  const DataSet wall = with_velocity(lattice(C::tetrahedron, 2), [](Point p) {
    return Point{0.2, -1, 0} * (1 + p.y);
  });
  for (const double step : {0.05, 1.9, 40.0}) {
    const ParticleEnd found = end(wall, {0.1, 0, 0.3}, {step});
    EXPECT_EQ(found.status, Status::stagnant) << step;
    EXPECT_LT(distance(found.position, {0.3, -1, 0.3}), 1e-8);
    EXPECT_LT(found.steps, 1000);
  }
  // With this step, Euler's method goes to and fro for ever.
  const DataSet sink = with_velocity(box_image(2), [](Point p) { return p * -1.0; });
  const ParticleEnd found = end(sink, {0.1, 0, 0}, {.step = 2, .integrator = Integrator::euler});
  EXPECT_EQ(found.status, Status::stagnant);
  EXPECT_LT(found.steps, 2000);
}

TEST_P(Paths, ThatAreOnlySlowGoOn) {
  const DataSet saddle = with_velocity(box_image(2), [](Point p) { return Point{-p.x, p.y, 0}; });
  EXPECT_EQ(end(saddle, {0.9, 1e-15, 0}, {0.01}).status, Status::left_mesh);
  const DataSet slow = with_velocity(box_image(2), [](Point) { return Point{1e-9, 0, 0}; });
  EXPECT_EQ(end(slow, {1 - 3e-6, 0, 0}, {1}).status, Status::left_mesh);
}

}  // namespace
}  // namespace vtkm_lite::test
