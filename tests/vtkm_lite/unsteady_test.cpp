#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"
#include "vtkm_lite/filters/lagrangian.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::test {
namespace {

using Points = std::vector<Point>;

/// A rotation whose angle at time t is t * t / 2, with the time as a field.
DataSet spinning(const Mesh& mesh, double t) {
  DataSet data = with_velocity(mesh, [t](Point p) { return Point{-p.y * t, p.x * t, 0}; });
  data.add({"clock", Association::cell, Doubles(static_cast<std::size_t>(mesh.cell_count()), t)});
  return data;
}

Point spun(double from, double to) {
  const double angle = (to * to - from * from) / 2;
  return {0.5 * std::cos(angle), 0.5 * std::sin(angle), 0};
}

/// The mesh changes at the third step.
TimeSteps spin_up(const Doubles& times) {
  return {times, [times](std::size_t step) {
            return spinning(step < 2 ? box_image(2) : lattice(CellType::tetrahedron, 2),
                            times[step]);
          }};
}

class Unsteady : public OnEachDevice {
 protected:
  Traces trace(const TimeSteps& series, const AdvectOptions& options,
               const TraceOptions& kept = {false}) const {
    return pathlines(device(), series, "v", Points{{0.5, 0, 0}}, options, kept);
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Unsteady);

TEST_P(Unsteady, EachIntegratorKeepsItsOrder) {
  const auto error = [&](const AdvectOptions& options) {
    const ParticleEnd end = trace(spin_up({0, 0.4, 1.2, 2}), options).ends[0];
    EXPECT_EQ(end.status, ParticleStatus::limit_reached);
    return distance(end.position, spun(options.start.value_or(0), end.time));
  };
  for (const auto& [method, order] : {std::pair(Integrator::euler, 1), {Integrator::rk4, 4}}) {
    EXPECT_NEAR(std::log2(error({.step = 0.04, .integrator = method}) /
                          error({.step = 0.02, .integrator = method})),
                order, 0.1);
  }
  const auto one_step = [&](double step) {
    return error(
        {.step = step, .steps = 1, .integrator = Integrator::rk45, .start = 1.5, .error = 1});
  };
  EXPECT_NEAR(std::log2(one_step(0.05) / one_step(0.025)), 6, 0.3);
  EXPECT_LT(error({.step = 0.1, .integrator = Integrator::rk45, .error = 1e-9}), 1e-9);
}

TEST_P(Unsteady, StepsStraddleTheTimesOfTheDataInBothDirections) {
  const TimeSteps series = spin_up({0, 0.33, 0.34, 1.21, 2});
  for (const double step : {0.05, -0.05}) {
    const auto [ends, lines] =
        trace(series, {.step = step, .steps = 18, .start = 1}, {true, {"clock"}});
    EXPECT_EQ(ends[0].time, 1 + 18 * step);
    const Doubles times = values_of(lines, "time");
    ASSERT_EQ(times.size(), 19U);
    for (Id k = 0; k < 19; ++k) {
      EXPECT_NEAR(times[k], 1 + k * step, 1e-15);
      EXPECT_NEAR(values_of(lines, "clock")[k], times[k], 1e-14);
      EXPECT_LT(distance(lines.mesh().point(k), spun(1, times[k])), 1e-6);
    }
  }
  const Traces both = trace(series, {.step = 0.05, .start = 1}, {.both_directions = true});
  EXPECT_LT(distance(both.lines.mesh().point(20), spun(1, 2)), 1e-6);
  EXPECT_LT(distance(both.lines.mesh().point(41), spun(1, 0)), 1e-6);
  EXPECT_EQ(trace(series, {.step = -0.3}).ends[0].time, 0);
  EXPECT_EQ(trace(series, {.step = 0.3, .start = 2}).ends[0].steps, 0);
}

TEST_P(Unsteady, ReadsOnlyTheStepsThatItNeedsAndHoldsTwo) {
  const Doubles times = {0, 1, 2, 3, 4, 5, 6};
  const auto alive = std::make_shared<int>();
  const Doubles velocities(24, 0.25);
  std::vector<std::size_t> asked;
  const auto read = [&](std::size_t step) {
    EXPECT_LE(alive.use_count(), 1 + 2);  // The data set and the flow of one step.
    asked.push_back(step);
    DataSet data(box_image(1));
    data.add({"v", Association::point, Array<double>(velocities, alive), 3});
    return data;
  };
  const ParticleEnd end = trace({times, read}, {.step = 0.3, .start = 1.5}).ends[0];
  EXPECT_EQ(end.status, ParticleStatus::left_mesh);
  EXPECT_NEAR(end.time, 3.5, 1e-12);
  EXPECT_EQ(asked, (std::vector<std::size_t>{1, 2, 3, 4}));

  detail::TimeWindow window(device(), "v", {});
  for (const double warp : {0.0, 0.0, 0.1}) {
    window.push(spinning(lattice(CellType::wedge, 2, warp), 1), 0);
    EXPECT_EQ(window.has_one_mesh(), warp == 0);
  }
}

TEST_P(Unsteady, RefusesTimesOutOfOrder) {
  EXPECT_TRUE(fails_with(
      [&] {
        trace(spin_up({0, 2, 1}), {1});
      },
      {"out of order", "1 comes after 2"}));
  EXPECT_TRUE(fails_with([&] { trace(spin_up({0, 2}), {.step = 1, .start = 3}); }, {"outside"}));
  LagrangianFilter filter(device(), box_image(1), {"v", 0.1, 3});
  EXPECT_FALSE(filter.feed(spinning(box_image(1), 1), 1));
  EXPECT_TRUE(fails_with([&] { static_cast<void>(filter.feed(spinning(box_image(1), 1), 1)); },
                         {"out of order"}));
  EXPECT_TRUE(fails_with([&] { static_cast<void>(filter.feed(DataSet(box_image(1)), 2)); },
                         {"at time 2", "'v'"}));
}

TEST_P(Unsteady, BasisFlowsOfASaddleFromOneArrayThatIsOverwritten) {
  const Mesh seeds = box_image(4);
  LagrangianFilter filter(device(), seeds, {"v", 0.02, 2});
  Doubles velocities(24);
  DataSet step(box_image(1));
  step.add({"v", Association::point, velocities, 3});
  std::vector<BasisFlow> flows;
  for (const double t : {0.0, 0.2, 0.4, 0.5, 0.7, 0.8}) {
    // It stretches along x + y and shrinks along x - y, at the rate t.
    const Doubles now = values_of(with_velocity(step.mesh(),
                                                [t](Point p) {
                                                  return Point{p.y, p.x, 0} * t;
                                                }),
                                  "v");
    std::copy(now.begin(), now.end(), velocities.begin());
    if (auto flow = filter.feed(step, t)) flows.push_back(*flow);
  }
  flows.push_back(filter.flush().value());
  EXPECT_FALSE(filter.flush());
  ASSERT_EQ(flows.size(), 3U);
  EXPECT_EQ((Doubles{flows[0].end, flows[1].start, flows[1].end, flows[2].end}),
            (Doubles{0.4, 0.4, 0.7, 0.8}));
  for (const BasisFlow& flow : flows) {
    const double growth = (flow.end * flow.end - flow.start * flow.start) / 2;
    const Doubles moved = values_of(flow.map, "displacement");
    const Doubles valid = values_of(flow.map, "valid");
    const Doubles rates = to_doubles(lyapunov_exponents(device(), flow).values);
    for (Id i = 0; i < seeds.point_count(); ++i) {
      const Point p = seeds.point(i);
      const double x = p.x * std::cosh(growth) + p.y * std::sinh(growth);
      if (std::abs(p.x) < 1 && std::abs(p.y) < 1) {
        EXPECT_EQ(valid[i], 1);
        EXPECT_NEAR(moved[3 * i], x - p.x, 1e-9);
        EXPECT_NEAR(rates[i], growth / (flow.end - flow.start), 1e-7);
      } else if (std::abs(x) > 1) {
        EXPECT_EQ(valid[i], 0);
        EXPECT_TRUE(std::isnan(moved[3 * i]) && std::isnan(rates[i]));
      }
    }
  }
}

TEST_P(Unsteady, BasisFlowsFollowAMeshThatIsMovedInPlace) {
  // The flow is v = (x, 0, 0) throughout, so a stale locator shows as a wrong velocity.
  const Mesh first = lattice(CellType::hexahedron, 3);
  const Doubles rest = points_of(first);
  Buffer<double> points(device(), rest.size());
  const Mesh mesh = Mesh::unstructured({points}, first.cells());
  LagrangianFilter filter(device(), Mesh::image({1, 1, 1}, {{0.5, 0, 0}}), {"v", 0.05, 2});
  std::optional<BasisFlow> flow;
  for (const double t : {0.0, 0.5, 1.0}) {
    Doubles now = rest;
    Doubles velocities(rest.size());
    for (std::size_t i = 0; i < now.size(); i += 3) velocities[i] = now[i] *= 1 + 4 * t;
    copy(device(), now, points);
    DataSet step(mesh);
    step.add({"v", Association::point, velocities, 3});
    flow = filter.feed(step, t);
  }
  EXPECT_NEAR(values_of(flow.value().map, "displacement")[0], 0.5 * (std::exp(1.0) - 1), 1e-6);
}

TEST(UnsteadyCommands, ReadACollection) {
  const Scratch scratch;
  std::string list = "<VTKFile type='Collection'><Collection>";
  for (const std::string t : {"0", "1", "2"}) {
    write(spinning(box_image(2), std::stod(t)), scratch.path(t + ".vti"));
    list += "<DataSet timestep='" + t + "' file='" + t + ".vti'/>";
  }
  const std::string input = scratch.put("in.pvd", list + "</Collection></VTKFile>");
  EXPECT_EQ(run({"advect", input, "--field", "v", "--step", "0.01", "--seeds",
                 scratch.put("s.csv", "0.5,0,0\n"), "-o", scratch.argument("path.vtp")})
                .err,
            "");
  EXPECT_LT(distance(read(scratch.path("path.vtp")).mesh().point(200), spun(0, 2)), 1e-8);

  const auto lagrangian = [&](const std::string& file, const Strings& more) {
    Strings arguments = {"lagrangian", file, "--field", "v", "--grid", "5,1,1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run(arguments);
  };
  const Csv flows(lagrangian(input, {"--step", "-0.02", "--interval", "1"}).out);
  EXPECT_EQ(flows.column("start"), (Doubles{2, 2, 2, 2, 2, 1, 1, 1, 1, 1}));
  EXPECT_NEAR(flows.column("displacement:1")[3], spun(2, 1).y, 1e-7);
  EXPECT_NEAR(flows.column("ftle")[2], 0, 1e-7);
  const Csv steady(
      lagrangian(scratch.argument("1.vti"), {"--step", "0.02", "--interval", "9"}).out);
  EXPECT_NEAR(steady.column("displacement:1")[3], 0.5 * std::sin(0.18), 1e-9);

  const Strings to = {"--step", "0.1", "--interval", "1", "-o"};
  const auto written = [&](const std::string& name) {
    return lagrangian(input, {to[0], to[1], to[2], to[3], to[4], scratch.argument(name)}).status;
  };
  EXPECT_EQ(written("flows.vti"), 2);
  EXPECT_EQ(written("flows & more.pvd"), 0);
  EXPECT_EQ(values_of(TimeSeries(scratch.path("flows & more.pvd")).read(1), "valid").at(3), 1);
}

}  // namespace
}  // namespace vtkm_lite::test
