#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/interface/cube.hpp"

static_assert(numbered_from(0, vl::Association::point, vl::Association::cell));
static_assert(numbered_from(0, vl::Through::points, vl::Through::edges, vl::Through::faces));
static_assert(numbered_from(0, vl::Integrator::rk4, vl::Integrator::euler, vl::Integrator::rk45));
static_assert(numbered_from(0, vl::ParticleStatus::limit_reached, vl::ParticleStatus::left_mesh,
                            vl::ParticleStatus::stagnant, vl::ParticleStatus::started_outside,
                            vl::ParticleStatus::bad_velocity));

TEST(Interface, DataSetsAndTables) {
  const vl::DataSet data = unit_cube().on(vl::Device::cpu());
  const vl::Field& x = data.fields().front();
  EXPECT_TRUE(&x == data.find("x", x.association) && &x == data.select({"x"})[0]);
  EXPECT_EQ(data.label(x, {"x"}), vl::to_string(x.association) + std::string(":x"));
  const vl::Values& values = x.values;
  EXPECT_EQ(vl::size(values), vl::to_doubles(values).size());
  EXPECT_STREQ(vl::type_name(values), "Float64");
  EXPECT_STREQ(vl::kGhostField, "vtkGhostType");

  const vl::Table table{vl::columns("a", vl::Array(std::vector<float>{1, 2}), 2),
                        vl::Columns{.names = {"b"},
                                    .values = vl::Array(std::vector<std::uint8_t>{0}),
                                    .valid = {},
                                    .words = {"no"}}};
  std::ostringstream text;
  vl::write(table, text, vl::IoOptions{.threads = 1});
  EXPECT_EQ(text.str(), "a:0,a:1,b\n1,2,no\n");
}

TEST(Interface, FilesAndProbes) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / std::to_string(std::random_device()());
  std::filesystem::create_directory(folder);
  vl::write(unit_cube(), folder / "cube.vti");
  vl::write(vl::Table{vl::columns("p", vl::Array(std::vector<double>{0.25, 0.5, 0.5}), 3)},
            folder / "points.csv");
  std::ofstream(folder / "cube.pvd") << R"(<VTKFile type="Collection"><Collection>
      <DataSet timestep="2" file="cube.vti"/></Collection></VTKFile>)";
  const vl::DataSet data = vl::read(folder / "cube.vti");
  const vl::Mesh target = vl::read_points(folder / "points.csv").mesh();
  const vl::TimeSeries series(folder / "cube.pvd");
  EXPECT_EQ(series.read(0).fields().size(), 2U);
  EXPECT_EQ(vl::TimeSteps(series).times, series.times());

  const vl::Device device = vl::Device::best();
  const vl::ProbeOptions options{.fields = {"x"}, .categorical = {}, .locator = {}};
  for (const vl::DataSet& probed :
       {vl::probe(device, data, target, options), vl::probe(device, series, 2, target),
        vl::probe(vl::CellLocator(device, data.mesh()), data, target)}) {
    EXPECT_EQ(probed.field("point:x").as<double>()[0], 0.25);
    EXPECT_EQ(probed.field(vl::kCellIdField).as<vl::Id>()[0], 0);
    EXPECT_EQ(probed.field(vl::kValidField).as<std::int8_t>()[0], 1);
  }

  const vl::StepPair pair =
      vl::TimeSeries::open(folder / "cube.pvd", {.blocks = {}})->steps_around(2);
  EXPECT_TRUE(pair.earlier == pair.later && pair.weight == 0);
  EXPECT_EQ(vl::StepReader(series, std::vector<std::string>{"x"}).read(0).fields().size(), 1U);
  EXPECT_TRUE(series.at(2).metadata().block_names().empty());
  EXPECT_STRNE(vl::kBlockField, vl::kBlockNames);
  vl::probe(device, series, series.times(), target, {.cell_to_point = true},
            [](std::size_t place, const vl::DataSet&) { EXPECT_EQ(place, 0U); });
  EXPECT_EQ(vl::cell_to_point(device, data, {"x"}).fields().size(), 2U);
  const vl::SlicePlane plane{.point = {0.5, 0.5, 0.5}, .normal = {0, 0, 1}};
  EXPECT_EQ(vl::slice(device, data, plane, 3, options).mesh().point_count(),
            vl::lattice_on(plane, data.mesh().bounds(), 3).point_count());

  const vl::Nearest found =
      vl::nearest(device, data.mesh(), target,
                  {.k = vl::NearestOptions::kAll, .radius = 1, .cells = true, .locator = {}});
  EXPECT_TRUE(found.queries == found.ids && found.distances == std::vector<double>{0});
  EXPECT_EQ(found.points.size(), 1U);
  std::filesystem::remove_all(folder);
}

TEST(Interface, Topology) {
  const vl::DataSet faces =
      vl::external_faces(vl::Device::best(), unit_cube(),
                         vl::SurfaceOptions{.keep_other_cells = false, .straighten = false});
  EXPECT_EQ(vl::size(faces.field(vl::kOriginalCellField).values), 6U);
  EXPECT_EQ(vl::size(faces.field(vl::kOriginalPointField).values), 8U);
  const vl::Regions regions = vl::regions(
      vl::Device::best(), faces, vl::RegionOptions{.through = vl::Through::edges, .field = ""});
  EXPECT_TRUE(regions.ids.name == "RegionId" && regions.sizes == std::vector<vl::Id>{6});
}

TEST(Interface, Flow) {
  const vl::Device device = vl::Device::best();
  const vl::DataSet data = unit_cube();
  const std::vector<Point> seeds{{0.25, 0.5, 0.5}};
  const vl::AdvectOptions options{.step = 0.125,
                                  .steps = 2,
                                  .duration = 1.0,
                                  .length = 1.0,
                                  .integrator = vl::Integrator::euler,
                                  .start = 0.0,
                                  .error = 1e-6,
                                  .min_speed = 0};
  const vl::TraceOptions trace{.lines = true, .fields = {"x"}, .locator = {}};
  const vl::CellLocator locator(device, data.mesh());
  std::vector<vl::ParticleEnd> ends(1);
  vl::Advector(locator, data.field("wind"), options).advect(seeds, ends);
  EXPECT_TRUE(ends[0].position.x == 0.5 && ends[0].time == 0.25 && ends[0].length == 0.25);
  EXPECT_STREQ(vl::to_string(ends[0].status), "limit_reached");

  const vl::TimeSteps steps({0, 1}, [&](std::size_t) { return data; });
  for (const vl::Traces& traces : {vl::streamlines(device, data, "wind", seeds, options, trace),
                                   vl::pathlines(device, steps, "wind", seeds, options, trace)}) {
    EXPECT_EQ(traces.lines.mesh().point_count(), traces.ends[0].steps + 1);
  }

  vl::LagrangianFilter filter(device, data.mesh(),
                              vl::LagrangianOptions{.velocity = "wind",
                                                    .step = 0.125,
                                                    .interval = 2,
                                                    .integrator = vl::Integrator::rk4,
                                                    .locator = {}});
  EXPECT_FALSE(filter.feed(steps.read(0), 0) || filter.feed(data, 0.5));
  const vl::BasisFlow flow = filter.flush().value();
  EXPECT_TRUE(flow.start == 0 && flow.end == 0.5);
  EXPECT_EQ(flow.map.field("displacement").components, 3);
  EXPECT_EQ(vl::lyapunov_exponents(device, flow).name, "ftle");
}
