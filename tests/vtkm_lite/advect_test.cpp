#include "vtkm_lite/filters/advect.hpp"

#include <cmath>
#include <random>
#include <sstream>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "virtuals/graph.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"
#include "vtkm_lite/filters/detail/flow/seeds.hpp"

namespace vtkm_lite::test {
namespace {

using C = CellType;
using Points = std::vector<Point>;
using Status = ParticleStatus;

Point helix(Point p) { return {-p.y, p.x, 0.1}; }

Point on_helix(Point p, double t) {
  return {p.x * std::cos(t) - p.y * std::sin(t), p.x * std::sin(t) + p.y * std::cos(t),
          p.z + 0.1 * t};
}

Mesh in_floats(const Mesh& mesh) {
  const Doubles points = points_of(mesh);
  return Mesh::unstructured({std::vector<float>(points.begin(), points.end())}, mesh.cells());
}

std::vector<Mesh> boxes() {
  const Doubles axis = {-1, -0.7, 0.1, 1};
  return {box_image(4),
          Mesh::image({3, 3, 3}, {{1, -1, -1}, {1, 1, 1}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}),
          Mesh::rectilinear(Doubles(axis), Doubles(axis), Doubles{1, 0, -1}),
          Mesh::curvilinear({5, 5, 5}, {points_of(lattice(C::hexahedron, 4, 0.1))}),
          lattice(C::hexahedron, 4, 0.2),
          lattice(C::tetrahedron, 3, 0.1),
          in_floats(lattice(C::tetrahedron, 4)),
          lattice(C::wedge, 3, 0.1),
          lattice(C::polyhedron, 2)};
}

class Advect : public OnEachDevice {
 protected:
  Traces trace(const DataSet& data, const Points& seeds, const AdvectOptions& options,
               const TraceOptions& kept = {false}) const {
    return streamlines(device(), data, "v", seeds, options, kept);
  }
  ParticleEnd end(const DataSet& data, Point seed, const AdvectOptions& options) const {
    return trace(data, {seed}, options).ends.at(0);
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Advect);

TEST_P(Advect, FollowsAHelixThroughEveryKindOfMesh) {
  const Points seeds = {{0.5, 0, 0}, {-0.31, 0.62, -0.4}, {0, 0, 0}};
  for (const Mesh& mesh : boxes()) {
    for (const double step : {0.05, -0.05}) {
      const auto ends = trace(with_velocity(mesh, helix), seeds, {.step = step, .steps = 30}).ends;
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        EXPECT_LT(distance(ends[i].position, on_helix(seeds[i], 30 * step)), 1e-7);
        EXPECT_EQ(ends[i].time, 30 * step);
        EXPECT_EQ(ends[i].steps, 30);
        EXPECT_EQ(ends[i].status, Status::limit_reached);
      }
    }
  }
}

TEST_P(Advect, EachIntegratorHasItsOrder) {
  const DataSet data = with_velocity(box_image(2), helix);
  const Point seed{0.5, 0.2, 0};
  const auto error = [&](const AdvectOptions& options) {
    const ParticleEnd found = end(data, seed, options);
    return distance(found.position, on_helix(seed, found.time));
  };
  for (const auto& [method, order] : {std::pair(Integrator::euler, 1), {Integrator::rk4, 4}}) {
    EXPECT_NEAR(std::log2(error({.step = 0.04, .duration = 2, .integrator = method}) /
                          error({.step = 0.02, .duration = 2, .integrator = method})),
                order, 0.05);
  }
  // One step that nothing rejects has an error of the next order.
  const auto one_step = [&](double step) {
    return error({.step = step, .steps = 1, .integrator = Integrator::rk45, .error = 1});
  };
  EXPECT_NEAR(std::log2(one_step(0.1) / one_step(0.05)), 6, 0.1);
  Id fewer_steps = 0;
  for (const double allowed : {1e-4, 1e-7, 1e-10}) {
    const AdvectOptions options{
        .step = 0.5, .duration = 6, .integrator = Integrator::rk45, .error = allowed};
    const ParticleEnd found = end(data, seed, options);
    EXPECT_LT(error(options), allowed * found.length);
    EXPECT_EQ(found.time, 6);
    EXPECT_GT(found.steps, 3 * fewer_steps);
    fewer_steps = found.steps;
  }
  EXPECT_LT(fewer_steps, 600);
}

TEST_P(Advect, TheFirstLimitEndsIt) {
  const DataSet data = with_velocity(box_image(2), helix);
  const Point seed{0.5, 0, 0};
  EXPECT_EQ(end(data, seed, {.step = 0.1, .duration = 0.3}).steps, 3);
  EXPECT_EQ(end(data, seed, {.step = 0.1, .steps = 2, .duration = 0.3}).time, 0.2);
  EXPECT_EQ(end(data, seed, {.step = 0.1, .steps = 0}).position, seed);
  const ParticleEnd timed = end(data, seed, {.step = -0.1, .duration = 0.25, .start = 7});
  EXPECT_EQ(timed.time, 6.75);
  EXPECT_LT(distance(timed.position, on_helix(seed, -0.25)), 1e-7);
  for (const Integrator method : {Integrator::rk4, Integrator::rk45}) {
    const ParticleEnd far = end(data, seed, {.step = 0.01, .length = 1.234, .integrator = method});
    EXPECT_NEAR(far.length, 1.234, 1e-11);
    EXPECT_NEAR(far.time, 1.234 / std::sqrt(0.26), 5e-3);
    EXPECT_LT(distance(far.position, on_helix(seed, far.time)), 1e-6);
    EXPECT_EQ(far.status, Status::limit_reached);
  }
}

TEST_P(Advect, LeavesOnTheBoundaryAtTheRightTime) {
  const Point seed{0.9, -0.9, 0};
  const double time = std::atan(1.0) - std::acos(1 / std::hypot(0.9, 0.9));
  for (const Mesh& mesh : boxes()) {
    const DataSet data = with_velocity(mesh, helix);
    const auto ends = trace(data, {seed, {1, -0.5, 0}, {0, 0, 0.95}}, {.step = 0.013}).ends;
    EXPECT_NEAR(ends[0].position.x, 1, 1e-12);
    EXPECT_NEAR(ends[0].time, time, 1e-9);
    EXPECT_EQ(ends[0].steps, static_cast<Id>(std::ceil(time / 0.013)));
    EXPECT_EQ(ends[1].position, (Point{1, -0.5, 0}));
    EXPECT_EQ(ends[1].steps, 0);
    EXPECT_NEAR(ends[2].time, 0.5, 1e-9);
    for (const ParticleEnd& found : ends) EXPECT_EQ(found.status, Status::left_mesh);
  }
  const DataSet data = with_velocity(box_image(2), helix);
  EXPECT_NEAR(end(data, seed, {.step = 1e9}).time, time, 1e-5);
  EXPECT_NEAR(end(data, seed, {.step = 1, .integrator = Integrator::rk45}).time, time, 1e-6);
}

TEST_P(Advect, AStageOutsideDoesNotEndAParticleThatStaysInside) {
  const ParticleEnd found =
      end(with_velocity(box_image(2), helix), {0.999, 0, -0.9}, {.step = 0.3, .steps = 40});
  EXPECT_EQ(found.status, Status::limit_reached);
  EXPECT_LT(distance(found.position, on_helix({0.999, 0, -0.9}, 12)), 2e-3);
}

TEST_P(Advect, SaysWhyEachEnded) {
  const DataSet data = with_velocity(box_image(4), [](Point p) {
    return p.y > 0.9 ? Point{NAN, 0, 0} : Point{0, p.x > 0 ? 1.0 : 0.0, 0};
  });
  const auto ends = trace(data, {{-0.7, 0, 0}, {2, 0, 0}, {NAN, 0, 0}, {0, 0.9, 0}, {0.7, 0, 0}},
                          {.step = 0.03, .steps = 99})
                        .ends;
  EXPECT_EQ(ends[0].status, Status::stagnant);
  EXPECT_EQ(ends[1].status, Status::started_outside);
  EXPECT_EQ(ends[1].position.x, 2);
  EXPECT_EQ(ends[2].status, Status::started_outside);
  EXPECT_EQ(ends[3].status, Status::bad_velocity);
  EXPECT_EQ(ends[4].status, Status::bad_velocity);
  EXPECT_NEAR(ends[4].position.y, 0.5, 1e-9);

  const DataSet sink = with_velocity(box_image(2), [](Point p) {
    return Point{0.5, 0.5, 0.5} - p;
  });
  EXPECT_EQ(end(sink, {0, 0, 0}, {.step = 0.5}).status, Status::stagnant);
  EXPECT_NEAR(end(sink, {0, 0.5, 0.5}, {.step = 0.01, .min_speed = 0.05}).time, std::log(10), 0.01);
}

TEST_P(Advect, TakesCellVelocitiesIntegersAndPlanes) {
  DataSet cells(Mesh::image({3, 2, 2}));
  cells.add({"v", Association::cell, std::vector<std::int8_t>{1, 0, 0, 2, 0, 0}, 3});
  EXPECT_NEAR(end(cells, {0.5, 0.5, 0.5}, {.step = 0.003}).time, 1, 0.002);

  const Mesh flat = Mesh::image({3, 3, 1}, {{-1, -1, 0.3}});
  const Point seed{0.5, 0, 0.3};
  const Point expected{0.5 * std::cos(1.0), 0.5 * std::sin(1.0), 0.3};
  const AdvectOptions options{.step = 0.02, .duration = 1};
  DataSet data = with_velocity(flat, helix);
  EXPECT_LT(distance(end(data, seed, options).position, expected), 1e-8);
  data.add({"v", Association::point,
            std::vector<float>{1, -1, 1, 0, 1, 1, 0, -1, 0, 0, 0, 1, -1, -1, -1, 0, -1, 1}, 2});
  EXPECT_LT(distance(end(data, seed, options).position, expected), 1e-8);
  EXPECT_EQ(end(data, {0.5, 0, 0.4}, options).status, Status::started_outside);

  const Mesh tilted = Mesh::unstructured({Doubles{1, 0, 0, 0, 1, 0, 0, 0, 1}}, C::triangle,
                                         std::vector<Id>{0, 1, 2});
  const ParticleEnd slid = end(with_velocity(tilted,
                                             [](Point) {
                                               return Point{0, 0, -3};
                                             }),
                               {0.25, 0.25, 0.5}, {.step = 0.004});
  EXPECT_LT(distance(slid.position, {0.5, 0.5, 0}), 1e-12);
  EXPECT_NEAR(slid.time, 0.25, 1e-12);
}

TEST_P(Advect, LinesHoldEveryStepAndEndWhereParticlesDo) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> within(-1.1, 1.1);
  Points seeds(24);
  for (Point& seed : seeds) seed = {within(random), within(random), within(random)};
  const auto swirl = [](Point p) { return Point{-p.y, std::sin(2 * p.x), p.x * p.y}; };
  for (const Mesh& mesh :
       {box_image(5), lattice(C::tetrahedron, 4, 0.1), lattice(C::hexahedron, 4, 0.3)}) {
    DataSet data = with_velocity(mesh, swirl);
    data.add({"time", Association::point, points_of(mesh), 3});
    const AdvectOptions options{.step = 0.05, .steps = 80};
    const auto quick = trace(data, seeds, options).ends;
    const auto [ends, lines] = trace(data, seeds, options, {true, {"time"}});
    const Doubles times = values_of(lines, "time");
    const Doubles sampled = to_doubles(lines.find("point:time", Association::point)->values);
    Id vertices = 0;
    for (Id i = 0; i < 24; ++i) {
      EXPECT_LT(distance(ends[i].position, quick[i].position), 1e-11);
      EXPECT_NEAR(ends[i].length, quick[i].length, 1e-11);
      EXPECT_EQ(ends[i].status, quick[i].status);
      const std::vector<Id> ids = corners_of(lines.mesh(), i);
      ASSERT_EQ(std::ssize(ids), (std::max)(2, quick[i].steps + 1));
      EXPECT_EQ(lines.mesh().point(ids.front()), seeds[i]);
      EXPECT_EQ(lines.mesh().point(ids.back()), ends[i].position);
      EXPECT_EQ(times[ids.back()], ends[i].time);
      for (Id k = 0; k < ends[i].steps; ++k) {
        EXPECT_EQ(times[ids[k]], k * 0.05);
        EXPECT_NEAR(sampled[3 * ids[k + 1] + 1], lines.mesh().point(ids[k + 1]).y, 1e-12);
      }
      vertices += ends[i].steps + 1;
    }
    EXPECT_EQ(lines.mesh().point_count(), vertices);
    EXPECT_GT(vertices, 400);
  }
  EXPECT_EQ(trace(with_velocity(box_image(1), helix), {}, {1}, {true, {"v"}}).ends.size(), 0U);
}

TEST_P(Advect, RunsInsideAGraphAndSeesARebuild) {
  const Mesh mesh = lattice(C::hexahedron, 2).on(device());
  Doubles points = points_of(lattice(C::hexahedron, 2));
  for (double& coordinate : points) coordinate *= 2;
  const Mesh larger = Mesh::unstructured({std::move(points)}, mesh.cells()).on(device());
  CellLocator locator(device(), mesh);
  const DataSet flow = with_velocity(lattice(C::hexahedron, 2), [](Point) {
    return Point{1, 0, 0};
  });
  const Advector advector(locator, flow.field("v"), {.step = 0.3});
  const Buffer<Point> seeds(device(), Points{{0, 0.1, 0.2}});
  Buffer<ParticleEnd> ends(device(), 1);
  device().synchronize();
  Graph graph(device());
  graph.task("move and advect", {}, [&] {
    locator.rebuild(larger);
    advector.advect(seeds.span(), ends.span());
  });
  graph.finalize();
  EXPECT_NEAR(ends.to_host()[0].time, 2, 1e-12);
}

// A field that is not linear shows a particle that keeps a cell which it has left.
TEST(AdvectFleets, EndWhereLinesDoWhateverParticlesGoWithThem) {
  const auto swirl = [](Point p) {
    const bool bad = p.x > 0.9 && p.y > 0.5;
    return Point{-p.y + p.z * p.z, bad ? std::nan("") : p.x, 0.4 * std::sin(3 * p.x)};
  };
  std::vector<std::uint8_t> hidden(216);
  for (std::size_t cell = 0; cell < hidden.size(); cell += 23) hidden[cell] = 32;
  std::mt19937 random(5);
  std::uniform_real_distribution<double> place(-1.05, 1.05);
  Points seeds(37);
  for (Point& seed : seeds) seed = {place(random), place(random), place(random)};
  const AdvectOptions options{.step = 0.04, .steps = 40};
  for (const Mesh& mesh :
       {box_image(5), box_image(6).with_ghosts(hidden), lattice(C::hexahedron, 5),
        in_floats(lattice(C::hexahedron, 5, 0.02)), lattice(C::hexahedron, 5, 0.2),
        in_floats(lattice(C::tetrahedron, 5, 0.1))}) {
    const DataSet data = with_velocity(mesh, swirl);
    const auto ends = [&](const Points& from, bool lines) {
      return streamlines(Device::cpu(), data, "v", from, options, {lines}).ends;
    };
    const auto together = ends(seeds, false);
    const auto of_lines = ends(seeds, true);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      EXPECT_EQ(together[i].position, ends({seeds[i]}, false).at(0).position);
      EXPECT_LT(distance(together[i].position, of_lines[i].position), 1e-9);
      EXPECT_EQ(together[i].steps, of_lines[i].steps);
      EXPECT_EQ(together[i].status, of_lines[i].status);
    }
  }
}

// An advector locates its seeds in a kernel of its own, and lines do so in the general stepper.
TEST_P(Advect, AnAdvectorStartsAnySeedAsLinesDo) {
  const auto field = [](Point p) {
    if (p.x > 0.9 && p.y > 0.9) return Point{NAN, 0, 0};
    return p.z < -0.2 ? Point{} : Point{0.3 - p.y, p.x + 0.2, 0.1};
  };
  const Points seeds = {{0.1, 0.2, 0.3}, {0, 0, 0},    {0.5, 0.5, 0.5},   {-1, 0.1, 0.3},
                        {1, -1, 1},      {2, 0, 0},    {0.2, 0.1, -0.99}, {0.95, 0.95, 0.3},
                        {NAN, 0, 0},     {1.001, 0, 0}};
  const Buffer<Point> resident(device(), seeds);
  for (const Mesh& mesh : boxes()) {
    const DataSet data = with_velocity(mesh, field);
    const CellLocator locator(device(), mesh);
    for (const AdvectOptions& options :
         {AdvectOptions{.step = 0.05, .steps = 0}, AdvectOptions{.step = 0.05, .steps = 1},
          AdvectOptions{.step = -0.05, .steps = 6}, AdvectOptions{.step = 0.05, .duration = 0},
          AdvectOptions{.step = 0.05, .length = 0},
          AdvectOptions{.step = 0.05, .duration = 0.1, .integrator = Integrator::rk45}}) {
      Buffer<ParticleEnd> buffer(device(), seeds.size());
      Advector(locator, data.field("v"), options).advect(resident.span(), buffer.span());
      const auto ends = buffer.to_host();
      const auto expected = trace(data, seeds, options, {true}).ends;
      for (std::size_t i = 0; i < seeds.size(); ++i) {
        SCOPED_TRACE(i);
        EXPECT_EQ(ends[i].status, expected[i].status);
        EXPECT_EQ(ends[i].steps, expected[i].steps);
        EXPECT_NEAR(ends[i].time, expected[i].time, 1e-9);
        if (std::isnan(seeds[i].x)) continue;
        EXPECT_LT(distance(ends[i].position, expected[i].position), 1e-9);
      }
    }
  }
}

TEST_P(Advect, ManySeedsEndAsTheyDoInSmallCalls) {
  const Mesh mesh = lattice(C::tetrahedron, 4, 0.1);
  Points few = {{2, 0, 0}, {0.1, 0.2, 0.3}, {-0.31, 0.4, 0.05}};
  for (Id node = 0; node < mesh.point_count(); node += 31) few.push_back(mesh.point(node));
  Points many(9000, few[1]);
  std::copy(few.begin(), few.end(), many.end() - std::ssize(few));
  const DataSet data = with_velocity(mesh, helix);
  const auto expected = trace(data, few, {.step = 0.05, .steps = 1}).ends;
  const auto ends = trace(data, many, {.step = 0.05, .steps = 1}).ends;
  for (std::size_t i = 0; i < few.size(); ++i) {
    const ParticleEnd& end = ends[many.size() - few.size() + i];
    EXPECT_EQ(end.position, expected[i].position);
    EXPECT_EQ(end.status, expected[i].status);
  }
  EXPECT_LT(distance(ends[0].position, on_helix(few[1], 0.05)), 1e-8);
}

TEST(AdvectErrors, AreClear) {
  DataSet data = with_velocity(box_image(1), helix);
  data.add({"pair", Association::cell, Doubles{1, 2}, 2});
  const auto with = [&](const std::string& field, const AdvectOptions& options) {
    return [=] { static_cast<void>(streamlines(Device::cpu(1), data, field, {}, options)); };
  };
  EXPECT_TRUE(fails_with(with("u", {1}), {"'u'", "pair"}));
  EXPECT_TRUE(fails_with(with("pair", {1}), {"3 components", "'pair' has 2"}));
  for (const double step : Doubles{0, NAN, INFINITY}) {
    EXPECT_TRUE(fails_with(with("v", {step}), {"the step must be finite and not zero"}));
  }
  EXPECT_TRUE(fails_with(with("v", {.step = 1, .duration = NAN}), {"duration"}));
  const CellLocator other(Device::cpu(1), box_image(2));
  EXPECT_TRUE(fails_with([&] { Advector(other, data.field("v"), {1}); }, {"27 points"}));
}

TEST_P(Advect, AnAdvectorOutlastsTheObjectThatItWasGiven) {
  const DataSet flow = with_velocity(box_image(2), [](Point) { return Point{1, 0, 0}; });
  auto locator = std::make_unique<CellLocator>(device(), flow.mesh());
  const Advector advector(*locator, flow.field("v"), {.step = 0.3});
  auto moved = std::make_unique<CellLocator>(std::move(*locator));
  for (auto* owner : {&locator, &moved}) {
    owner->reset();
    std::vector<ParticleEnd> ends(1);
    advector.advect(Points{{0, 0.1, 0.2}}, ends);
    EXPECT_NEAR(ends[0].position.x, 1, 1e-9);
  }
}

TEST_P(Advect, AParticleRunsAlongTheEdgeOfMissingVelocities) {
  const DataSet flow = with_velocity(box_image(2), [](Point p) {
    return Point{p.y < 0 ? std::nan("") : 1, 0, 0};
  });
  const Points seeds{{-0.5, 0, 0.2}};
  const ParticleEnd end =
      streamlines(device(), flow, "v", seeds, {.step = 0.1, .steps = 10}).ends[0];
  EXPECT_EQ(end.status, Status::limit_reached);
  EXPECT_NEAR(end.position.x, 0.5, 1e-9);
}

TEST(AdvectErrors, LinesWithoutALimitDoNotFillTheMemory) {
  const DataSet data = with_velocity(box_image(1), helix);
  const CellLocator locator(Device::cpu(1), data.mesh());
  const detail::Tracer tracer({std::make_shared<detail::FlowDomain>(locator), data.field("v")},
                              detail::rules_of({.step = 0.01}));
  auto particles = detail::particles_at(locator.device(), tracer.rules(), Points(3));
  // These stand for the vertices that closed orbits have left so far.
  const std::vector<detail::VertexKey> keys(100'000);
  std::vector<detail::LinePart> parts(101, {keys, {}});
  EXPECT_TRUE(fails_with(
      [&] {
        detail::trace_lines(tracer, {particles.span(), {{}}}, 3, parts);
      },
      {"3 of the lines have not ended", "give a limit"}));
}

TEST_P(Advect, MeetsTheReferenceEnds) {
  if (shared_folder().empty()) GTEST_SKIP() << "no reference meshes";
  for (const std::filesystem::path name :
       {"CylinderQuadratic.vtk", "RectGrid2.vtk", "carotid.vtk", "combustor_block.vts",
        "disk_out_ref.vtu", "kitchen.vtk", "lamem.vtr", "office.vtk", "openfoam_channel.vtk"}) {
    const auto folder = shared_folder() / "data";
    std::istringstream text(bytes_in(folder / "expected" / (name.stem().string() + ".advect.csv")));
    std::string field;
    std::getline(text, field);
    Points seeds;
    Points expected;
    AdvectOptions options{.steps = 0};
    for (std::string cell; std::getline(text >> std::ws, cell, ',');) {
      field = cell;
      char comma = 0;
      text >> options.step >> comma >> *options.steps;
      for (Point* p : {&seeds.emplace_back(), &expected.emplace_back()}) {
        text >> comma >> p->x >> comma >> p->y >> comma >> p->z;
      }
    }
    ASSERT_GE(seeds.size(), 8U);
    const auto ends =
        streamlines(device(), read(folder / name), field, seeds, options, {false}).ends;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      EXPECT_LT(distance(ends[i].position, expected[i]), 1e-9 * ends[i].length) << name;
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test
