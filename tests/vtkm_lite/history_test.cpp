// Probes of many times, and the other commands at one time.

#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test::xml {
namespace {

double flow_at(const Point& p, double time) { return p.x + 2 * p.y + 4 * p.z + 10 * time; }

/// Steps at the times 0, 1, 2 and so on, in which `f` is `flow_at`.
class Steps {
 protected:
  TimeSeries save(const std::vector<Mesh>& meshes,
                  const std::function<void(DataSet&, int)>& change = {}) {
    std::vector<std::array<std::string, 3>> entries;
    for (int step = 0; step < std::ssize(meshes); ++step) {
      DataSet data(meshes[step]);
      Doubles f;
      for (Id i = 0; i < data.mesh().point_count(); ++i)
        f.push_back(flow_at(data.mesh().point(i), step));
      data.add({"f", Association::point, std::move(f)});
      if (change) change(data, step);
      entries.push_back({std::to_string(step), "0", std::to_string(step) + ".vtu"});
      write(data, scratch_.path(entries.back()[2]));
    }
    scratch_.put("run.pvd", pvd(entries));
    return TimeSeries(scratch_.path("run.pvd"));
  }

  Scratch scratch_;
  std::string file_ = scratch_.argument("run.pvd");
  Mesh mesh_ = lattice(CellType::tetrahedron, 2, 0.1);
  Mesh moved_ = lattice(CellType::tetrahedron, 2, 0.2);
};

class Histories : public OnEachDevice, protected Steps {
 protected:
  static Outcome run_here(Strings arguments) {
    arguments.insert(arguments.end(), {"--device", to_string(GetParam())});
    return run(arguments);
  }
};

class StepReading : public testing::Test, protected Steps {};

TEST_P(Histories, FollowAMeshThatStaysMovesAndChanges) {
  const TimeSeries series = save({mesh_, mesh_, moved_, lattice(CellType::polyhedron, 2), mesh_});
  const Mesh target = Mesh::image({3, 2, 2}, {{-0.9, -0.4, -0.1}, {0.8, 0.7, 0.6}});
  const Doubles times = {3.25, 0, 4, 1, 0.5, 2, 1, 3};
  std::vector<std::size_t> order;
  probe(device(), series, times, target, {}, [&](std::size_t place, const DataSet& result) {
    order.push_back(place);
    const Doubles f = values_of(result, "f");
    for (Id i = 0; i < target.point_count(); ++i)
      EXPECT_NEAR(f[i], flow_at(target.point(i), times[place]), 1e-9);
    EXPECT_EQ(values_of(result, kCellIdField),
              values_of(probe(device(), series, times[place], target), kCellIdField));
  });
  EXPECT_EQ(order, (std::vector<std::size_t>{1, 4, 3, 6, 5, 7, 0, 2}));
}

TEST_P(Histories, ListEveryStepWithTheFieldsThatStartLate) {
  save({mesh_, mesh_, mesh_}, [](DataSet& data, int step) {
    const Doubles values(static_cast<std::size_t>(data.mesh().cell_count()), step);
    if (step > 0) data.add({"mean", Association::cell, Doubles(values)});
    if (step == 1) data.add({"once", Association::cell, Doubles(values)});
  });
  const Strings arguments = {"probe",    file_,
                             "--time",   "all",
                             "--points", scratch_.put("p.csv", "tap,x,y,z\nA,-1,-1,-1\nB,3,0,0\n")};
  const auto with = [&](const Strings& more) {
    Strings all = arguments;
    all.insert(all.end(), more.begin(), more.end());
    return run_here(all);
  };
  const Outcome outcome = with({"--keep-columns"});
  EXPECT_EQ(outcome.out,
            "time,x,y,z,tap,cell_id,f,mean\n0,-1,-1,-1,A,0,-7,nan\n0,3,0,0,B,-1,nan,nan\n1,-1,-1,-"
            "1,A,0,3,1\n"
            "1,3,0,0,B,-1,nan,nan\n2,-1,-1,-1,A,0,13,2\n2,3,0,0,B,-1,nan,nan\n");
  EXPECT_TRUE(contains(outcome.err, "the field 'once', which the first and the last step lack"));
  EXPECT_TRUE(contains(outcome.err, "at the time 0, 1 of 2 points is outside"));
  EXPECT_EQ(Csv(with({"--fields", "once"}).out).column("once").at(2), 1);
  EXPECT_TRUE(contains(with({"--fields", "g"}).err, "there is no field 'g'; the fields are 'f'"));
  EXPECT_EQ(with({"-o", scratch_.argument("a.vtp")}).status, 2);

  scratch_.put("1.vtu", "cut");
  EXPECT_EQ(with({"-o", scratch_.put("kept.csv", "before")}).status, 1);
  EXPECT_EQ(scratch_.get("kept.csv"), "before");
}

TEST_P(Histories, OtherCommandsTakeATime) {
  const Mesh small = Mesh::image({2, 2, 2});
  const Mesh large = Mesh::image({3, 2, 2});
  save({small, small, large}, [](DataSet& data, int step) {
    data.add({"c", Association::cell,
              Doubles(static_cast<std::size_t>(data.mesh().cell_count()), 4 * step)});
  });
  EXPECT_EQ(Csv(run_here({"surface", file_, "--time", "0.25"}).out).column("c"), Doubles(6, 1));
  const Outcome regions = run_here({"regions", file_, "--time", "1.75"});
  EXPECT_EQ(regions.out, "region,cells\n0,2\n");
  EXPECT_TRUE(contains(regions.err, "the step at 2 is used"));
  const std::string far_point = scratch_.put("p.csv", "5,0,0\n");
  EXPECT_EQ(Csv(run_here({"nearest", file_, "--time", "2", "--points", far_point}).out)
                .column("distance"),
            Doubles{3});
  EXPECT_TRUE(contains(run_here({"surface", file_, "--time", "3"}).err, "run from 0 to 2"));
  EXPECT_TRUE(contains(run_here({"surface", scratch_.argument("0.vtu"), "--time", "0"}).err,
                       "no time steps"));

  const auto picture = [&](Strings arguments) {
    arguments.insert(arguments.end(),
                     {"--size", "24x18", "--samples", "1", "-o", scratch_.argument("a.png")});
    EXPECT_EQ(run_here(arguments).err, "");
    return scratch_.get("a.png");
  };
  EXPECT_TRUE(picture({"render", file_, "--time", "2"}) ==
              picture({"render", scratch_.argument("2.vtu")}));
}

TEST_P(Histories, AdvectFreezesTheFlowAtATime) {
  const Mesh cube = Mesh::image({2, 2, 2});
  save({cube, cube}, [](DataSet& data, int step) {
    data.add({"v", Association::cell, Doubles{4.0 * step, 0, 0}, 3});
  });
  const Outcome outcome =
      run_here({"advect", file_, "--at", "0.25", "--field", "v", "--step", "0.125", "--steps", "4",
                "--seeds", scratch_.put("p.csv", "0.25,0.5,0.5\n")});
  EXPECT_NEAR(Csv(outcome.out).column("x").at(0), 0.75, 1e-12);
}

VTKM_LITE_TEST_ON_EACH_DEVICE(Histories);

TEST_F(StepReading, SharesOnlyAnUnchangedMesh) {
  save({mesh_, mesh_, moved_});
  for (const std::string step : {"0", "1", "2"}) {
    scratch_.put(step + ".vtm",
                 xml_file("vtkMultiBlockDataSet",
                          "<DataSet file='0.vtu'/><DataSet file='" + step + ".vtu'/>"));
  }
  scratch_.put("blocks.pvd", pvd({{"0", "0", "0.vtm"}, {"1", "0", "1.vtm"}, {"2", "0", "2.vtm"}}));
  for (const char* name : {"run.pvd", "blocks.pvd"}) {
    const TimeSeries series(scratch_.path(name));
    StepReader reader(series);
    const std::vector<DataSet> steps = {reader.read(0), reader.read(1), reader.read(2)};
    const auto corners = [&](int step) {
      return detail::ids(steps[step].mesh().cells().connectivity).data();
    };
    EXPECT_EQ(corners(0), corners(1));
    for (std::size_t step = 0; step < 3; ++step) expect_same(steps[step], series.read(step));
  }
}

TEST_F(StepReading, KeepsTheCellsOfAMeshThatMoves) {
  const TimeSeries series = save({mesh_, moved_});
  StepReader reader(series);
  const DataSet first = reader.read(0);
  const DataSet second = reader.read(1);
  EXPECT_EQ(detail::ids(first.mesh().cells().connectivity).data(),
            detail::ids(second.mesh().cells().connectivity).data());
  EXPECT_EQ(points_of(second.mesh()), points_of(moved_));
}

TEST_F(StepReading, ReusesOnlyTheSectionsOfALegacyFileThatAreTheSame) {
  // The sections are long, and differ only in their last digit.
  const auto file = [](const std::string& last_z, const std::string& last_id, int value) {
    std::string text = "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n";
    const auto section = [&](const char* head, const char* row, const std::string& last) {
      text += head;
      for (int i = 0; i < 599; ++i) text += row;
      text += last + '\n';
    };
    section("POINTS 600 float\n", "0 0 0\n", "0 0 " + last_z);
    section("CELLS 600 1200\n", "1 0\n", "1 " + last_id);
    section("CELL_TYPES 600\n", "1\n", "1");
    section("POINT_DATA 600\nSCALARS f int\n", "0\n", std::to_string(value));
    return text;
  };
  const std::vector<std::array<int, 2>> lasts = {{1, 2}, {1, 2}, {13, 2}, {13, 24}, {1, 2}};
  std::vector<std::array<std::string, 3>> entries;
  for (int step = 0; step < std::ssize(lasts); ++step) {
    entries.push_back({std::to_string(step), "0", std::to_string(step) + ".vtk"});
    scratch_.put(entries.back()[2],
                 file(std::to_string(lasts[step][0]), std::to_string(lasts[step][1]), step));
  }
  scratch_.put("run.pvd", pvd(entries));
  StepReader reader{TimeSeries(scratch_.path("run.pvd"))};
  std::vector<Array<Id>> corners;
  for (std::size_t step = 0; step < lasts.size(); ++step) {
    const DataSet data = reader.read(step);
    corners.push_back(detail::ids(data.mesh().cells().connectivity));
    EXPECT_EQ(data.mesh().point(599).z, lasts[step][0]);
    EXPECT_EQ(corners.back()[599], lasts[step][1]);
    EXPECT_EQ(values_of(data, "f").back(), static_cast<double>(step));
  }
  EXPECT_EQ(corners[0].data(), corners[1].data());
  EXPECT_EQ(corners[0].data(), corners[2].data());
}

TEST_F(StepReading, DecodesOnlyTheFieldsThatAreAskedFor) {
  scratch_.put("a.vtu", replaced(kGrid, "</PointData", array("ff", "no numbers") + "</PointData"));
  scratch_.put("a.vtk",
               "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 4 1 1\n"
               "POINT_DATA 4\nSCALARS ff int\na b c d\nSCALARS f int\n1 2 3 4\n");
  scratch_.put("run.pvd", pvd({{"0", "0", "a.vtu"}, {"1", "0", "a.vtk"}}));
  const TimeSeries series(scratch_.path("run.pvd"));
  StepReader reader(series, Strings{"g,point:f"});
  for (std::size_t step = 0; step < 2; ++step) {
    EXPECT_EQ(values_of(reader.read(step), "f"), (Doubles{1, 2, 3, 4}));
    EXPECT_TRUE(contains(error_of([&] { static_cast<void>(series.read(step)); }), "'ff'"));
  }
}

TEST_F(StepReading, ATimeMayDifferFromItsStepByRounding) {
  scratch_.put("a.vtu", kGrid);
  scratch_.put("run.pvd",
               pvd({{"0.30000000000000004", "0", "a.vtu"}, {"0.7999999999999999", "0", "a.vtu"}}));
  const TimeSeries series(scratch_.path("run.pvd"));
  EXPECT_EQ(series.steps_around(0.3).later, 0U);
  EXPECT_EQ(series.steps_around(0.8).earlier, 1U);
  EXPECT_NEAR(series.steps_around(0.4).weight, 0.2, 1e-12);
  EXPECT_THROW(static_cast<void>(series.steps_around(std::nan(""))), Error);
}

}  // namespace
}  // namespace vtkm_lite::test::xml
