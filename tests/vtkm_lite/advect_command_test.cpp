// The `advect` command: its options, and what it prints and writes.

#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::test {
namespace {

TEST(AdvectCommand, WritesEndsOrLines) {
  const Scratch scratch;
  write(with_velocity(box_image(2), [](Point) { return Point{1, 0, 0}; }), scratch.path("in.vti"));
  const auto advect = [&](const Strings& more) {
    Strings arguments = {"advect",  scratch.argument("in.vti"),
                         "--field", "v",
                         "--seeds", scratch.put("s.csv", "x,y,z\n-1,0,0\n5,0,0\n")};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run(arguments);
  };
  EXPECT_EQ(advect({"--step", "0.5", "--time", "0.75", "--start", "1"}).out,
            "x,y,z,time,steps,status\n-0.25,0,0,1.75,2,limit_reached\n5,0,0,1,0,started_outside\n");
  const std::string lines = scratch.argument("lines.vtp");
  EXPECT_EQ(advect({"--step", "0.5", "--steps", "2", "--fields", "v", "-o", lines}).err,
            "vtkm-lite: 1 of 2 seeds is outside the mesh\n");
  EXPECT_EQ(values_of(read(scratch.path("lines.vtp")), "time"), (Doubles{0, 0.5, 1, 0}));
  EXPECT_EQ(advect({"--step", "0"}).status, 2);
  EXPECT_EQ(advect({"--step", "1", "--fields", "v"}).status, 2);
}

TEST(AdvectCommand, MakesSeedsAndTakesComponentsAndBothDirections) {
  const Scratch scratch;
  DataSet data(box_image(1));
  data.add({"u", Association::point, Doubles(8, 1)});
  data.add({"v", Association::point, std::vector<Id>(8, 0)});
  data.add({"w", Association::cell, Doubles{1}});
  write(data, scratch.path("in.vti"));
  const auto advect = [&](const std::string& velocity, const Strings& more) {
    Strings arguments = {"advect", scratch.argument("in.vti"), "--field", velocity, "--step", "4"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run(arguments);
  };
  EXPECT_EQ(advect("u,v,v", {"--line", "0,-1,0", "0.5,1,0", "2", "--both-directions"}).out,
            "x,y,z,time,steps,status\n1,-1,0,1,1,left_mesh\n1,1,0,0.5,1,left_mesh\n"
            "-1,-1,0,-1,1,left_mesh\n-1,1,0,-1.5,1,left_mesh\n");
  const std::string lines = scratch.argument("lines.vtp");
  advect("v,u,v", {"--grid", "3,1,1", "--both-directions", "-o", lines});
  EXPECT_EQ(values_of(read(scratch.path("lines.vtp")), "seed"), (Doubles{0, 1, 2, 0, 1, 2}));
  advect("u,u,u", {"--sphere", "0.25,0,0", "0.5", "50", "--steps", "0", "-o", lines});
  const Mesh sphere = read(scratch.path("lines.vtp")).mesh();
  Point sum{};
  for (Id i = 0; i < 50; ++i) {
    EXPECT_NEAR(distance(sphere.point(i), {0.25, 0, 0}), 0.5, 1e-15);
    sum = sum + sphere.point(i);
  }
  EXPECT_LT(distance(sum * 0.02, {0.25, 0, 0}), 0.01);
  EXPECT_EQ(advect("u,v,v", {}).status, 2);
  EXPECT_TRUE(contains(advect("u,v,w", {"--grid", "1,1,1"}).err, "all be on points"));
}

}  // namespace
}  // namespace vtkm_lite::test
