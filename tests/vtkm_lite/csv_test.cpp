#include <array>
#include <cmath>

#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test {
namespace {

Doubles points_in(const std::string& text) {
  return points_of(read_bytes("points.csv", text).mesh());
}

TEST(Csv, ReadsTheSamePointsHoweverTheyAreSaved) {
  for (const char* text : {
           "x,y,z\n1.5,-2,0.25\n4,5,6000\n",
           "1.5,-2,0.25\n4,5,6e3",
           "\xEF\xBB\xBFx,y,z\r\n1.5,-2,0.25\r\n4,5,6000\r\n",
           "x,y,z\r1.5,-2,0.25\r4,5,6000\r",
           "x;y;z\n1,5;-2;0,25\n4;5;6000\n",
           "1,500;-2,000;0,250\n4,000;5,000;6,000E+3\n",
           "sep=;\nx;y;z\n1.5;-2;.25\n+4;5.;6000\n",
           "x\ty\tz\n1,5\t-2\t0,25\n4\t5\t6000\n",
           "  x   y  z\n 1.5  -2 \t0.25 \n 4 5 6.0D+03\n",
           "1,5 -2 0,25\n4 5 6000\n",
           "x, y, z\n1.5, -2, 0.25\n4, 5, 6000\n",
           "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"0,25\"\n\"4\",\"5\",\"6000\"\n",
           "Probes in x y z, run 7\nDate,2024\n,,\nx,y,z\n\n1.5,-2,0.25\n,,\n \n4,5,6000\n\n\n",
           "Probe points\n\neast,north,up,name\n1.5,-2,0.25,a\n4,5,6000,b\n",
           "x,y,z\nm,m,m\n1.5,-2,0.25\n4,5,6000\n",
           "# z y x\n0.25 -2 1.5\n# a remark\n6000 5 4\n",
           "name,Z (m),x [m],Y,\n\"a,\"\"b\"\"\n7,8\",0.25,1.5,-2,\n5\" pipe,6000,4,5,\n",
           "X [m] Y [m] Z [m]\n1.5 -2 0.25\n4 5 6000\n",
           ",x,y,z,note\n0,1.5,-2,0.25,\n1,4,5,6000,far\n",
           "\"p\",\"Points:0\",\"Points:1\",\"Points:2\"\n9,1.5,-2,0.25\n9,4,5,6000\n",
           "x,y,z,X\n1.5,-2,0.25,9\n4,5,6000,9\n",
           "X,Y,Points_0,Points_1,Points_2\n9,9,1.5,-2,0.25\n9,9,4,5,6000\n",
           "id,Z_mm,Y_mm,X_mm,U_x\n1,0.25,-2,1.5,9\n2,6000,5,4,9\n",
           "n, x-velocity, x-coord, y-coord, z-coordinate\n1,9,1.5,-2,0.25\n2,9,4,5,6000\n",
           "t;CoordinateX;posy;zcoord\n1;1,5;-2;0,25\n2;4;5;6000\n",
           "Node X Location (m) Y Location (m) Z Location (m)\n1 1.5 -2 0.25\n2 4 5 6000\n",
           "% Nodes: 2\n% Date: 5 Jan 2024\n% x y z T (K)\n1.5 -2 0.25 9\n4 5 6000 9\n",
           "x,y,z\n# y and x were measured\n1.5,-2,0.25\n#7,8,9\n4,5,6000\n",
           "name,x,y,z\n#1,1.5,-2,0.25\n# 2,7,8,9\n#moved, \"today\n#3,4,5,6000\n",
           "#1 1.5 -2 0.25\nB 4 5 6000\n",
           "Sensor 1\t1.5\t-2\t0.25\nSensor 2\t4\t5\t6000\n",
           "tap,east,north,up\n-,m,m,m\nA,1.5,-2,0.25\nB,4,5,6000\n",
           "Position[Z] (m),U[X],Position[X],Position[Y]\n0.25,9,1.5,-2\n6000,9,4,5\n",
           "p,Xmm,Y Value,Zmm\n9,1.5,-2,0.25\n9,4,5,6000\n",
           "x/D,y/D,z/D\n1.5,-2,0.25\n4,5,6000\n",
           "lon,lat,depth\n1.5,-2,0.25\n4,5,6000\n",
           "12.05.2024,10:00:00.5,1.5,-2,0.25\n12.05.2024,10:00:01.5,4,5,6000\n",
           "x y z\n1.5 -2 0.25 # inlet\n4 5 6000\n",
           "X1,X2,X3\n1.5,-2,0.25\n4,5,6000\n",
           "1.5,-2,0.25,9\n4,5,6000,9\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(error_of([&] {
                EXPECT_EQ(points_in(text), (Doubles{1.5, -2, 0.25, 4, 5, 6000}));
              }),
              "no error");
  }
}

TEST(Csv, AMissingZIsZero) {
  for (const char* text : {"1,2\n3,4\n", "y,x,name\n2,1,a\n4,3,b\n", "r,h\n1,2\n3,4\n",
                           "1 2\n3 4\n", "1 2 # tap 7\n3 4 # tap 8\n"}) {
    EXPECT_EQ(points_in(text), (Doubles{1, 2, 0, 3, 4, 0})) << text;
  }
}

TEST(Csv, AWholeCoordinateIsNoIndexAndNoHeader) {
  EXPECT_EQ(points_in("0.0,2,3,9\n0.0,5,6,9\n"), (Doubles{0, 2, 3, 0, 5, 6}));
  EXPECT_EQ(points_in("x,y,z\n0,1,2\n3,4,5\n"), (Doubles{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(points_in("0.0,1.0,2.0\n3,4,5\n"), (Doubles{0, 1, 2, 3, 4, 5}));
}

TEST(Csv, KeepsRowsThatAreNotFiniteAndTakesAHeaderAlone) {
  const Doubles points = points_in("nan,1,2\n3,-inf,4\n");
  ASSERT_EQ(points.size(), 6U);
  EXPECT_TRUE(std::isnan(points[0]) && std::isinf(points[4]));
  EXPECT_EQ(points_in("x,y,z\n"), Doubles{});
}

TEST(Csv, NamesWhatIsWrongOrAmbiguous) {
  const std::vector<std::array<std::string, 2>> faults = {
      {"x,y,z\n1,2,3\n\n4,five,6\n", "line 4: y is 'five', which is not a number"},
      {"x,y,z\n1,two,3\n4,5,6\n", "line 2: y is 'two'"},
      {"one,2,3\n4,5,6\n", "line 1: x is 'one'"},
      {"x,y,z\n1,2,3\n4,,6\n", "line 3: y is ''"},
      {"x,y,z\n1,2,3\n#N/A,5,6\n", "line 3: x is '#N/A'"},
      {"x,y,z\n1,2,3\n4,5\n", "line 3: the row that starts with '4' has 2 of the 3 fields"},
      {"1,2\n4,5,6\n", "line 1: the row that starts with '1' has 2 of the 3 fields"},
      {"x,y,z\n1,5,2,5,3,5\n", "decimal commas need semicolons"},
      {"x;y;z\n1,5;2;3\n1.234;5;6\n", "line 2 has '1,5' and line 3 has '1.234'"},
      {"x;y;z\n1;2;3\n1.234,5;5;6\n", "line 3: x is '1.234,5'"},
      {"x\ty\tz\n1,234\t2\t3\n",
       "line 2: the comma in '1,234' may be a decimal mark or a thousands"},
      {"0.5,2,3\n1,234.5,5,6\n", "line 2: the row has 4 fields, but there are 3 columns"},
      {"2.5-101 1 2\n3 4 5\n", "line 1: x is '2.5-101'"},
      {"1.0-2.0-3.0\n3 4 5\n", "line 1: the row that starts with '1.0-2.0-3.0'"},
      {"x,y,z\nNA,NA,NA\n1,2,3\n", "line 2: x is 'NA'"},
      {"A,1.0-100,2.0-100,3.0-100\nB,1,2,3\n", "line 1: x is '1.0-100'"},
      {"−1,−2,−3\n4,5,6\n", "line 1: x is '−1'"},
      {"\302\2401,\302\2402,\302\2403\n4,5,6\n", "line 1: x is"},
      {"x,1,4,7\ny,2,5,8\nz,3,6,9\n", "the rows are named after axes"},
      {"0.5mm,2,3,9\n", "column 1 starts like a number"},
      {"\"V1\" \"V2\"\n\"1\" 0.5 2\n", "column 1 seems to be no coordinate"},
      {"7,8,9\nx,y,z\n1,2,3\n", "line 1: a row of numbers stands above the header"},
      {"name,x,y,z\n#1,1,2,three\nB,4,5,6\n", "line 2: z is 'three'"},
      {"name,x,y,z\na,1,2,3\nTotal,1,2,3\n", "line 3: the row 'Total' seems to be no point"},
      {"name,x,y,z\na,1,2,3\nMean,1,2,3\n", "line 3: the row 'Mean' seems to be no point"},
      {"1,0.5,2,3\n1,0.5,2,4\n2,0.5,2,5\n", "column 1 may be an index"},
      {"1.0 0.5 2 3\n1.0 0.5 2 4\n2.0 0.5 2 5\n", "column 1 may be an index"},
      {"0,1,2\n0.5,1.5,2.5\n", "line 1: '0,1,2' may be a point or the numbers of the columns"},
      {",0,1,2\n0,0.5,1.5,2.5\n", "may be a point or the numbers of the columns"},
      {"x,y,z,x\n1,2,3,4\n", "line 1: more than one column is named x"},
      {"id,x,z\n1,2,3\n", "line 1: no column is named y"},
      {"point id x y z t\n1 2 3 4 5\n", "line 2"},
      {"x,y,z\n1,2,3\n4,5,1e999\n", "z is '1e999'"},
      {"1\n2\n", "line 1: expected a point"},
      {"\xFF\xFEx", "it is UTF-16 text; save it as UTF-8"},
      {" \n", "the file is empty"},
  };
  for (const auto& [text, message] : faults)
    EXPECT_TRUE(contains(error_reading("points.csv", text), message)) << text;
}

TEST(Csv, AsksForTheColumnsWhereTheyAreInDoubt) {
  const Scratch scratch;
  const std::vector<std::array<std::string, 3>> doubts = {
      {"tap,a,b,c\n7,1,2,3\n", "4 columns hold numbers", "a,B,c"},
      {"# tap a b c\n7 1 2 3\n", "4 columns hold numbers", "a,b,c"},
      {"x,y,height\n1,2,3\n", "no column is named z, and 'height' holds numbers", "x,y,height"},
      {"x/D,y/D,Cp\n1,2,3\n", "no column is named z, and 'Cp' holds numbers", "1,2,Cp"},
      {"VARIABLES=\"X\",\"Y\",\"P\"\n1,2,3\n", "no column is named z", "1,2,3"},
      {"7 1 2 3\n", "column 1 may be an index", "2,3,4"},
      {"x_m,X,Y,Z\n7,1,2,3\n", "more than one column is named x", "X,3,Z"},
      {"z,b,a\n3,2,1\n", "'z' suggests z, but stands in the place of x", "a,b,z"},
      {"north,east,up\n2,1,3\n", "'north' suggests y", "east,north,up"},
  };
  for (const auto& [text, doubt, columns] : doubts) {
    const std::string file = scratch.put("points.csv", text);
    const Outcome refused = run({"probe", scratch.put("mesh.csv", "0,0,0\n"), "--points", file});
    EXPECT_EQ(refused.status, 1);
    EXPECT_TRUE(contains(refused.err, doubt));
    EXPECT_TRUE(contains(refused.err, "--columns X,Y[,Z]"));
    const Csv table =
        table_from({"probe", scratch.argument("mesh.csv"), "--points", file, "--columns", columns});
    EXPECT_EQ(Doubles(table.rows.at(0).begin(), table.rows.at(0).begin() + 3), (Doubles{1, 2, 3}))
        << text;
    EXPECT_TRUE(contains(run({"info", file, "--columns", columns}).out, "bounds: 1 1 2 2 3 3"));
  }
  EXPECT_TRUE(
      contains(error_reading("points.csv", "id,a,b\n1,2,3\n"), "'id' seems to be no coordinate"));
  EXPECT_TRUE(contains(error_reading("points.csv", "1,2,3m\n"), "column 3 starts like a number"));

  const std::string file = scratch.put("points.csv", "x,y,T\n1,2,3\n");
  EXPECT_TRUE(contains(run({"info", file, "--columns", "y,x"}).out, "bounds: 2 2 1 1 0 0"));
  EXPECT_TRUE(
      contains(run({"info", file, "--columns", "x,w"}).err, "no header has the columns 'x,w'"));
  EXPECT_TRUE(contains(run({"info", file, "--columns", "x,1"}).err, "'x' is chosen twice"));
  EXPECT_EQ(run({"info", file, "--columns", "x"}).status, 2);
}

TEST(Csv, AThirdNumberIsNoticedInAnyRow) {
  std::string text = "x,y,height\n";
  for (int i = 0; i < 2000; ++i) text += "1,2,\n";
  EXPECT_TRUE(contains(error_reading("points.csv", text + "1,2,3\n"),
                       "line 2002: column 3 holds a number, which may be z"));
}

TEST(Csv, ColumnsMayBeChosenBeyondAShortHeader) {
  const Scratch scratch;
  const std::string file = scratch.put("points.csv", "x y z\n7 1 2 3\n");
  EXPECT_TRUE(contains(run({"info", file, "--columns", "2,3,4"}).out, "bounds: 1 1 2 2 3 3"));
}

TEST(Csv, KeepsTheOrderAndTheLineNumbersOfALongFile) {
  std::string text = "x;y;z\r\n";
  Doubles expected;
  for (int i = 0; i < 60000; ++i) {
    text += std::to_string(i) + ",5;2;-" + std::to_string(i) + "\r\n";
    expected.insert(expected.end(), {i + 0.5, 2, -1.0 * i});
  }
  EXPECT_TRUE(points_in(text) == expected);
  EXPECT_TRUE(contains(error_reading("points.csv", replaced(replaced(text, "\n59000,5", "\nlate"),
                                                            "\n30000,5", "\nearly")),
                       "line 30002: x is 'early'"));
}

TEST(Csv, OnlyPointsMayHaveAnyName) {
  const Scratch scratch;
  scratch.put("cloud.xyz", "1 2 3\n");
  scratch.put("probes.inp", "x,y,z\n1,2,3\n");
  EXPECT_EQ(points_of(read_points(scratch.path("probes.inp")).mesh()), (Doubles{1, 2, 3}));
  scratch.put("cloud.vtu", "1 2 3\n");
  EXPECT_EQ(points_of(read_points(scratch.path("cloud.xyz")).mesh()), (Doubles{1, 2, 3}));
  EXPECT_TRUE(contains(error_of([&] { static_cast<void>(read(scratch.path("cloud.xyz"))); }),
                       "neither a legacy nor"));
  EXPECT_TRUE(contains(error_of([&] { static_cast<void>(read_points(scratch.path("cloud.vtu"))); }),
                       "neither a legacy nor"));
}

}  // namespace
}  // namespace vtkm_lite::test
