#include <atomic>
#include <cmath>
#include <sstream>
#include <thread>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/cli/progress.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test {
namespace {

/// Two unit cubes side by side from x = `left`, where p is `scale` (x + 2y + 4z) when `left` is 0.
DataSet two_cubes(double scale = 1, double left = 0) {
  DataSet data(Mesh::image({3, 2, 2}, {.origin = {left, 0, 0}}));
  std::vector<float> p;
  std::vector<std::int16_t> v;
  for (int i = 0; i < 12; ++i) {
    p.push_back(static_cast<float>(scale * (i % 3 + (i / 3 % 2 << 1) + (i / 6 << 2))));
    v.insert(v.end(),
             {static_cast<std::int16_t>(i % 3), static_cast<std::int16_t>(-10 * scale * (i % 3))});
  }
  data.add({"p", Association::point, std::move(p)});
  data.add({"v", Association::point, std::move(v), 2});
  data.add({"p", Association::cell,
            std::vector<std::int64_t>{static_cast<std::int64_t>(7 * scale), 9007199254740993}});
  data.add({"x", Association::cell, Doubles{0.1, 0.2}});
  return data;
}

class Files {
 protected:
  Files() { write(two_cubes(), scratch_.path("立方体 é.vti")); }

  Scratch scratch_;
  std::string mesh_ = scratch_.argument("立方体 é.vti");
  std::string points_ =
      scratch_.put("точки.csv", "x,y,z\n0.25,0.5,0.75\n3,0.5,0.5\n1.75,0,1\nnan,0,0\n");
};

class Commands : public OnEachDevice, protected Files {
 protected:
  /// What the command prints on this device, or its error.
  static std::string print(Strings arguments) {
    arguments.insert(arguments.end(), {"--device", to_string(GetParam())});
    const Outcome outcome = run(arguments);
    return outcome.status == 0 ? outcome.out : outcome.err;
  }

  std::string series(const DataSet& later) {
    write(later, scratch_.path("later.vti"));
    return scratch_.put(
        "run.pvd",
        "<VTKFile type='Collection'><Collection><DataSet timestep='10' file='立方体 é.vti'/>"
        "<DataSet timestep='14' file='later.vti'/></Collection></VTKFile>");
  }
};

TEST_P(Commands, ProbeGivesEachFieldAndNothingOutside) {
  EXPECT_EQ(print({"probe", mesh_, "--points", points_}),
            "x,y,z,cell_id,p,v:0,v:1,cell:p,cell:x\n"
            "0.25,0.5,0.75,0,4.25,0.25,-2.5,7,0.1\n"
            "3,0.5,0.5,-1,nan,nan,nan,nan,nan\n"
            "1.75,0,1,1,5.75,1.75,-17.5,9007199254740993,0.2\n"
            "nan,0,0,-1,nan,nan,nan,nan,nan\n");
  EXPECT_EQ(
      print({"probe", mesh_, "--points", scratch_.put("none.csv", "x,y,z\n"), "--fields", "p"}),
      "x,y,z,cell_id,p\n");
}

TEST_P(Commands, ProbeTakesChosenFieldsAndTheNearestOfLabels) {
  EXPECT_EQ(print({"probe", mesh_, "--line", "-0.25,0,0", "1.75,0,0", "3", "--fields", "x,v,p",
                   "--categorical", "v"}),
            "x,y,z,cell_id,cell:x,v:0,v:1,p\n"
            "-0.25,0,0,-1,nan,nan,nan,nan\n0.75,0,0,0,0.1,1,-10,0.75\n1.75,0,0,1,0.2,2,-20,1.75\n");
}

TEST_P(Commands, ProbeSpansTheBoundsWithAGrid) {
  EXPECT_EQ(print({"probe", mesh_, "--grid", "3,1,2", "--fields", "p"}),
            "x,y,z,cell_id,p\n0,0.5,0,0,1\n1,0.5,0,0,2\n2,0.5,0,1,3\n0,0.5,1,0,5\n1,0.5,1,0,6\n2,0."
            "5,1,1,7\n");
  EXPECT_FALSE(contains(print({"probe", mesh_, "--grid", "50,11,4", "--tolerance", "0"}), "nan"));
}

TEST_P(Commands, ProbeReachesAsFarAsTheTolerance) {
  const auto cells = [&](const char* tolerance) {
    return Csv(print({"probe", mesh_, "--points", points_, "--tolerance", tolerance}))
        .column("cell_id");
  };
  EXPECT_EQ(cells("0.99"), (Doubles{0, -1, 1, -1}));
  EXPECT_EQ(cells("1.01"), (Doubles{0, 1, 1, -1}));
}

TEST_P(Commands, ProbeAddsItsFieldsToATargetDataSet) {
  DataSet target(Mesh::unstructured({std::vector<float>{0.5, 0, 0, 9, 0, 0}}, CellType::line,
                                    std::vector<Id>{0, 1}));
  target.add({"own", Association::cell, Doubles{5}});
  write(target, scratch_.path("target.vtp"));
  ASSERT_EQ(print({"probe", mesh_, "--points", scratch_.argument("target.vtp"), "-o",
                   scratch_.argument("出力.vtp")}),
            "");
  const DataSet result = read(scratch_.path("出力.vtp"));
  EXPECT_EQ(cells_of(result.mesh()), "Line 0 1");
  EXPECT_EQ(values_of(result, "own"), Doubles{5});
  EXPECT_EQ(values_of(result, kValidField), (Doubles{1, 0}));
  EXPECT_EQ(values_of(result, kCellIdField), (Doubles{0, -1}));
  EXPECT_EQ(values_of(result, "cell:p"), (Doubles{7, 0}));
  EXPECT_EQ(result.field("p").as<float>()[0], 0.5F);
  EXPECT_EQ(result.field("v").as<double>()[1], -5);
  EXPECT_TRUE(std::isnan(values_of(result, "p")[1]) && std::isnan(values_of(result, "cell:x")[1]));
}

TEST_P(Commands, ProbeLeavesOutGhostCellsAndTheirMarks) {
  DataSet data = two_cubes();
  data.add({kGhostField, Association::cell, std::vector<std::uint8_t>{1, 0}});
  write(data, scratch_.path("ghosts.vtu"));
  const Csv table(
      print({"probe", scratch_.argument("ghosts.vtu"), "--line", "0.5,0,0", "1,0,0", "2"}));
  EXPECT_EQ(table.column("cell_id"), (Doubles{-1, 1}));
  EXPECT_EQ(table.names.back(), "cell:x");
}

TEST_P(Commands, ProbeIsLinearInTime) {
  const std::string steps = series(two_cubes(3));
  const auto at = [&](const char* time) {
    return print(
        {"probe", steps, "--line", "0.75,0,0", "0,0,0", "1", "--time", time, "--categorical", "v"});
  };
  const std::string header = "x,y,z,cell_id,p,v:0,v:1,cell:p,cell:x\n0.75,0,0,0,";
  EXPECT_EQ(at("10"), header + "0.75,1,-10,7,0.1\n");
  EXPECT_EQ(at("11"), header + "1.125,1,-10,10.5,0.1\n");
  EXPECT_EQ(at("13"), header + "1.875,1,-30,17.5,0.1\n");
  EXPECT_EQ(at("14"), header + "2.25,1,-30,21,0.1\n");
  EXPECT_TRUE(
      contains(at("14.5"), "the time 14.5 is outside the time steps, which run from 10 to 14"));
  EXPECT_EQ(Csv(print({"probe", steps, "--points", points_})).column("p")[0], 4.25);
}

TEST_P(Commands, ProbeInAMovingMeshNeedsThePointInBothSteps) {
  EXPECT_EQ(print({"probe", series(two_cubes(1, 1)), "--line", "0.5,0,0", "2.5,0,0", "3", "--time",
                   "13", "--fields", "p"}),
            "x,y,z,cell_id,p\n0.5,0,0,-1,nan\n1.5,0,0,0,0.75\n2.5,0,0,-1,nan\n");
  EXPECT_TRUE(contains(
      print({"probe", series(DataSet(Mesh::image({2, 2, 2}))), "--grid", "1,1,1", "--time", "11"}),
      "field 'p' is missing from the later time step"));
}

TEST_P(Commands, OneLocatorServesManyProbes) {
  const DataSet source = two_cubes();
  const CellLocator locator(device(), source.mesh());
  EXPECT_EQ(values_of(probe(locator, source, source.mesh()), "p"), values_of(source, "p"));
  EXPECT_EQ(values_of(probe(locator, source.on(device()), source.mesh().on(device())), "v"),
            values_of(source, "v"));
  EXPECT_TRUE(
      contains(error_of([&] { static_cast<void>(probe(locator, DataSet(), source.mesh())); }),
               "another mesh"));
}

TEST_P(Commands, NearestGivesPointsNearestFirstWithTiesToTheLowestId) {
  const std::string queries = scratch_.put("q.csv", "0.5,0,0\nnan,0,0\n2,1,4\n");
  const std::string header = "query,id,distance,x,y,z\n";
  EXPECT_EQ(print({"nearest", mesh_, "--points", queries}),
            header + "0,0,0.5,0,0,0\n2,11,3,2,1,1\n");
  const auto ids = [&](const char* k, const char* radius) {
    return Csv(print({"nearest", mesh_, "--points", queries, "-k", k, "--radius", radius}))
        .column("id");
  };
  EXPECT_EQ(ids("3", "100"), (Doubles{0, 1, 3, 11, 8, 10}));
  EXPECT_EQ(ids("3", "0.5"), (Doubles{0, 1}));
  EXPECT_EQ(ids("all", "1.2"), (Doubles{0, 1, 3, 4, 6, 7}));
  EXPECT_EQ(ids("2000000000", "100").size(), 24U);
}

TEST_P(Commands, NearestGivesAllWithinARadiusOfALargeCloud) {
  std::string cloud;
  for (int i = 0; i < 400; ++i) cloud += std::to_string(i) + ",0\n";
  const auto ids = [&](const char* k, const char* radius) {
    return Csv(print({"nearest", scratch_.put("cloud.csv", cloud), "--points",
                      scratch_.put("q.csv", "7.75,0\n"), "-k", k, "--radius", radius}))
        .column("id");
  };
  EXPECT_EQ(ids("all", "2"), (Doubles{8, 7, 9, 6}));
  EXPECT_EQ(ids("300", "1000").size(), 300U);
}

TEST_P(Commands, NearestGivesTheClosestPointOfACell) {
  EXPECT_EQ(print({"nearest", mesh_, "--points", scratch_.put("q.csv", "3,0.5,0.25\n"), "--to",
                   "cells", "-k", "2"}),
            "query,id,distance,x,y,z\n0,1,1,2,0.5,0.25\n0,0,2,1,0.5,0.25\n");
}

TEST_P(Commands, NearestGivesManyAnswersWhereARadiusHoldsThem) {
  std::string cloud;
  for (int i = 0; i < 700; ++i) cloud += std::to_string(i) + ",0\n";
  const Csv found(print({"nearest", scratch_.put("cloud.csv", cloud), "--points",
                         scratch_.put("q.csv", "-999,0\n0,0\n"), "-k", "600", "--radius", "1000"}));
  ASSERT_EQ(found.column("id").size(), 602U);
  EXPECT_EQ(found.column("id").back(), 599);
}

TEST_P(Commands, NearestSignsTheDistancesToAClosedSurface) {
  const std::string surface =
      scratch_.put("surface.vtk",
                   "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 4 float\n"
                   "0 0 0 4 0 0 0 4 0 0 0 4\nPOLYGONS 4 16\n3 0 1 2\n3 0 1 3\n3 0 2 3\n3 1 2 3\n");
  const std::string queries = scratch_.put("q.csv", "1,1,0.5\n0,0,-2\n1,1,0\n");
  EXPECT_EQ(Csv(print({"nearest", surface, "--points", queries, "--to", "cells", "--signed"}))
                .column("distance"),
            (Doubles{-0.5, 2, 0}));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(Commands);

class CommandLine : public testing::Test, protected Files {};

TEST_F(CommandLine, InfoDescribesAFile) {
  EXPECT_EQ(run({"info", mesh_}).out,
            "kind: image\npoints: 12\ncells: 2\ndimensions: 3 2 2\nbounds: 0 2 0 1 0 "
            "1\ncell_types:\n  Voxel: 2\n"
            "point_fields:\n  p: Float32\n  v: Int16[2]\ncell_fields:\n  p: Int64\n  x: Float64\n");

  DataSet empty;
  empty.add({"a\"\\\n", Association::point, Doubles{}, 3});
  write(empty, scratch_.path("empty.vtu"));
  const Outcome json = run({"info", scratch_.argument("empty.vtu"), "--json"});
  EXPECT_EQ(json.out, R"({
  "kind": "unstructured",
  "points": 0,
  "cells": 0,
  "bounds": null,
  "cell_types": {},
  "point_fields": {
    "a\"\\\u000a": {"type": "Float64", "components": 3}
  },
  "cell_fields": {}
}
)");
  EXPECT_EQ(run({"info", scratch_.argument("empty.vtu"), "-o", scratch_.argument("a.json")}).out,
            "");
  EXPECT_EQ(scratch_.get("a.json"), json.out);
}

TEST_F(CommandLine, WrongUsageHasStatusTwo) {
  const std::vector<std::pair<Strings, std::string>> cases = {
      {{}, "a command is needed"},
      {{"sample", mesh_}, "'sample' is not a command; the commands are info, probe"},
      {{"probe"}, "INPUT is required"},
      {{"probe", mesh_}, "exactly one of --points, --line, --grid and --plane"},
      {{"probe", mesh_, "--grid", "2,2,2", "--points", points_}, "exactly one of"},
      {{"probe", mesh_, "--grid", "2,2,2", "--colour"}, "--colour"},
      {{"probe", mesh_, "--grid", "2,2,2", "--grid", "3,3,3"}, "--grid"},
      {{"probe", mesh_, "--grid", "2,2"}, "--grid needs three counts"},
      {{"probe", mesh_, "--grid", "2000,2000,2000"}, "with a product of at most"},
      {{"probe", mesh_, "--line", "0,0,0", "1,1,1"}, "--line"},
      {{"probe", mesh_, "--line", "0,0,0", "1,nan,1", "2"},
       "--line needs three finite numbers X,Y,Z, not '1,nan,1'"},
      {{"probe", mesh_, "--line", "0,0,0", "1,1,1", "0"}, "--line needs a whole number"},
      {{"probe", mesh_, "--points", points_, "--tolerance", "-1"}, "a distance of 0 or more"},
      {{"probe", mesh_, "--points", points_, "--time", "0,5"}, "--time needs a finite number"},
      {{"probe", mesh_, "--points", points_, "--locator", "octree"},
       "one of auto|uniform|rectilinear|bins|bih"},
      {{"probe", mesh_, "--points", points_, "-o", "a.vti"},
       "cannot hold this kind of mesh; use .vtu"},
      {{"nearest", mesh_}, "--points is required"},
      {{"nearest", mesh_, "--points", points_, "--signed"}, "--signed needs --to cells"},
      {{"nearest", mesh_, "--points", points_, "-k", "1.5"}, "-k needs a whole number"},
      {{"nearest", mesh_, "--points", points_, "-o", "a.vtu"}, "a name that ends in .csv"},
      {{"info", mesh_, "--threads", "0"}, "--threads needs"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(contains(outcome.err, message));
  }
  const Outcome help = run({"probe", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(contains(help.out, "--line X,Y,Z X,Y,Z N"));
}

TEST_F(CommandLine, AFailureHasStatusOneAndLeavesTheOutput) {
  const std::string output = scratch_.put("out.csv", "earlier");
  std::vector<std::pair<Strings, std::string>> cases = {
      {{scratch_.argument("gone.vtu")}, "gone.vtu: cannot be opened"},
      {{scratch_.argument("")}, "is a folder"},
      {{scratch_.put("cut.vti", scratch_.get("立方体 é.vti").substr(0, 900))}, "cut off"},
      {{mesh_, "--fields", "P"}, "there is no field 'P'; the fields are 'p', 'v', 'cell:p', 'x'"},
      {{mesh_, "--time", "1"}, "it has no time steps"},
      {{points_, "--locator", "uniform"}, "uniform"},
  };
  if (!Device::cuda_available()) cases.push_back({{mesh_, "--device", "cuda"}, "no CUDA device"});
  for (auto [arguments, message] : cases) {
    arguments.insert(arguments.begin(), {"probe", "--points", points_, "-o", output});
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 1) << message;
    EXPECT_TRUE(contains(outcome.err, message));
    EXPECT_EQ(scratch_.get("out.csv"), "earlier");
  }
}

/// Lets one thread wait for what another writes.
struct Screen : std::stringbuf {
  int sync() override {
    flushed = true;
    return 0;
  }
  std::atomic<bool> flushed = false;
};

TEST(Progress, ShowsOnlyLongWorkAndErasesItself) {
  Screen screen;
  std::ostream terminal(&screen);
  cli::Progress(&terminal, std::chrono::hours(1)).stage("quick");
  EXPECT_EQ(screen.str(), "");
  {
    cli::Progress progress(&terminal, std::chrono::milliseconds(4));
    progress.stage("slow");
    while (!screen.flushed) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_TRUE(contains(screen.str(), " s] slow\r     "));
  EXPECT_TRUE(screen.str().ends_with(" \r"));
}

}  // namespace
}  // namespace vtkm_lite::test
