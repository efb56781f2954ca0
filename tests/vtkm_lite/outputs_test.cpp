// What a run writes, keeps, and says on standard error.

#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::test::xml {
namespace {

namespace fs = std::filesystem;

/// One voxel from (3, 0, 0.5) to (4, 1, 1.5), with all that a file can say besides its fields.
const std::string kImage = xml_file(
    "ImageData",
    tag("FieldData",
        array("TimeValue", "2.5", "Float64") + array("Solver", "-61 -87 0 98 0", "String")) +
        tag("Piece",
            tag("PointData",
                array("first", "0 0 0 0 1 1 1 1") + array("T", "0 1 0 1 0 1 0 1") +
                    replaced(
                        array("v", "1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0", "Float32"),
                        "format", "NumberOfComponents='3' ComponentName1='north' format"),
                "Scalars='T' Vectors='v'") +
                tag("CellData", array("material", "97 0", "String")),
            "Extent='3 4 -1 0 0 1'"),
    "WholeExtent='3 4 -1 0 0 1' Origin='0 1 0.5'");

class Outputs : public testing::Test {
 protected:
  Outputs() {
    scratch_.put("mesh.vti", kImage);
    scratch_.put("at.csv", "x,y,z\n3.5,0.5,1\n");
  }

  /// The words that end like a file's name are in the scratch folder.
  [[nodiscard]] Outcome attempt(Strings words) const {
    for (std::string& word : words) {
      const std::size_t dot = word.rfind('.');
      if (dot != std::string::npos && word[dot + 1] >= 'a') word = scratch_.argument(word);
    }
    return run(words);
  }

  void expect_kept(const std::string& name, const Strings& words) const {
    const std::string before = scratch_.get(name);
    const Outcome outcome = attempt(words);
    EXPECT_EQ(outcome.status, 1) << words.front();
    EXPECT_TRUE(contains(outcome.err, "would replace"));
    EXPECT_EQ(scratch_.get(name), before);
  }

  Scratch scratch_;
};

TEST_F(Outputs, NoCommandReplacesAFileThatItReads) {
  scratch_.put("mesh.txt", kImage);
  scratch_.put("mesh.png", kImage);
  scratch_.put("mesh.vtu", kGrid);
  scratch_.put("colors.png", R"([{"RGBPoints": [0, 0, 0, 0, 1, 1, 1, 1]}])");
  expect_kept("mesh.txt", {"info", "mesh.txt", "-o", "mesh.txt"});
  expect_kept("mesh.vti", {"probe", "mesh.vti", "--grid", "2,2,2", "-o", "./mesh.vti"});
  expect_kept("at.csv", {"probe", "mesh.vti", "--points", "at.csv", "-o", "at.csv"});
  expect_kept("at.csv", {"nearest", "mesh.vti", "--points", "at.csv", "-o", "at.csv"});
  expect_kept("at.csv", {"advect", "mesh.vti", "--field", "v", "--step", "1", "--seeds", "at.csv",
                         "-o", "at.csv"});
  expect_kept("mesh.vtu", {"surface", "mesh.vtu", "-o", "mesh.vtu"});
  expect_kept("mesh.vtu", {"regions", "mesh.vtu", "-o", "mesh.vtu"});
  expect_kept("mesh.png", {"render", "mesh.vtu", "mesh.png", "-o", "mesh.png"});
  expect_kept("colors.png", {"render", "mesh.vtu", "--colors", "colors.png", "-o", "colors.png"});
  scratch_.put("copy.vti", kImage);
  EXPECT_EQ(attempt({"regions", "mesh.vti", "-o", "copy.vti"}).status, 0);
}

TEST_F(Outputs, NorThroughALink) {
  std::error_code error;
  fs::create_hard_link(scratch_.path("mesh.vti"), scratch_.path("hard.vti"), error);
  if (!error) fs::create_symlink(scratch_.path("mesh.vti"), scratch_.path("soft.vti"), error);
  if (error || !fs::exists(scratch_.path("soft.vti"))) GTEST_SKIP() << "links cannot be made here";
  expect_kept("mesh.vti", {"regions", "mesh.vti", "-o", "hard.vti"});
  expect_kept("mesh.vti", {"regions", "mesh.vti", "-o", "soft.vti"});
  expect_kept("mesh.vti", {"regions", "soft.vti", "-o", "mesh.vti"});
}

TEST_F(Outputs, NorAStepOrAPieceOfOne) {
  scratch_.put("ranks/0.vtu", kGrid);
  scratch_.put("ranks/all.pvtu",
               "<!-- <UnstructuredGrid> -->" +
                   tag("VTKFile", tag("PUnstructuredGrid", "<Piece Source='0.vtu'/>"),
                       "type='PUnstructuredGrid'"));
  scratch_.put("run.pvd", pvd({{"0", "0", "mesh.vti"}, {"1", "0", "ranks/all.pvtu"}}));
  expect_kept("ranks/0.vtu", {"surface", "run.pvd", "-o", "ranks/0.vtu"});

  scratch_.put("out_1.vti", kImage);
  scratch_.put("run.pvd",
               pvd({{"0", "0", "mesh.vti"}, {"1", "0", "mesh.vti"}, {"2", "0", "out_1.vti"}}));
  expect_kept("out_1.vti", {"lagrangian", "run.pvd", "--field", "v", "--grid", "1,1,1", "--step",
                            "1", "--interval", "1", "-o", "out.pvd"});
  EXPECT_FALSE(fs::exists(scratch_.path("out_0.vti")));
}

void expect_metadata(const DataSet& data) {
  ASSERT_NE(data.metadata().find(kTimeValue), nullptr);
  EXPECT_EQ(to_doubles(data.metadata().find(kTimeValue)->values), Doubles{2.5});
  EXPECT_EQ(data.active(Attribute::scalars, Association::point), &data.field("T"));
  EXPECT_EQ(data.active(Attribute::vectors, Association::point), &data.field("v"));
  EXPECT_EQ(data.field("v").component_names, (Strings{"", "north"}));
}

TEST_F(Outputs, KeepFieldDataActiveFieldsAndExtents) {
  for (const char* name : {"b.vti", "b.vts", "b.vtu"}) {
    const Outcome outcome = attempt({"regions", "mesh.vti", "-o", name});
    EXPECT_TRUE(contains(outcome.err, "does not keep the text array 'material' on the cells\n"));
    const DataSet data = read(scratch_.path(name));
    expect_metadata(data);
    EXPECT_EQ(data.mesh().point(0), (Vec3<double>{3, 0, 0.5}));
    const FieldData* solver = data.metadata().find("Solver");
    ASSERT_TRUE(solver != nullptr && solver->text);
    EXPECT_EQ(to_doubles(solver->values), (Doubles{195, 169, 0, 98, 0}));
  }
  EXPECT_TRUE(contains(scratch_.get("b.vti"), R"(WholeExtent="3 4 -1 0 0 1" Origin="0 1 0.5")"));
  EXPECT_TRUE(contains(scratch_.get("b.vts"), R"(WholeExtent="3 4 -1 0 0 1")"));
  ASSERT_EQ(attempt({"surface", "mesh.vti", "-o", "b.vtp"}).status, 0);
  expect_metadata(read(scratch_.path("b.vtp")));
  EXPECT_TRUE(contains(attempt({"info", "mesh.vti"}).err, "not read: the text array 'material'"));
}

TEST_F(Outputs, KeepThoseOfALegacyFile) {
  const DataSet data = read_bytes(
      "a.vtk",
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nFIELD any 2\nTimeValue 1 1 "
      "double\n2.5\n"
      "Case 1 1 string\na%20b\nDIMENSIONS 1 1 1\nPOINT_DATA 1\nFIELD any 1\nfirst 1 1 "
      "int\n0\nSCALARS T int\n"
      "LOOKUP_TABLE default\n1\nVECTORS v int\n1 2 3\nMETADATA\nCOMPONENT_NAMES\n\nnorth\n\n\n");
  write(data, scratch_.path("b.vti"));
  const DataSet again = read(scratch_.path("b.vti"));
  expect_metadata(again);
  ASSERT_NE(again.metadata().find("Case"), nullptr);
  EXPECT_EQ(to_doubles(again.metadata().find("Case")->values), (Doubles{'a', ' ', 'b', 0}));
}

TEST_F(Outputs, AfterAProbeASampleIsShown) {
  ASSERT_EQ(attempt({"probe", "mesh.vti", "--grid", "4,4,1", "-o", "b.vti"}).err, "");
  expect_metadata(read(scratch_.path("b.vti")));
  const auto picture = [&](Strings words) {
    words.insert(words.begin(), {"render", "b.vti", "--size", "24x18", "-o", "b.png"});
    EXPECT_EQ(attempt(words).status, 0);
    return scratch_.get("b.png");
  };
  EXPECT_EQ(picture({}), picture({"--field", "T"}));

  // The sample is the same everywhere, and the points have a field of their own that is not.
  fs::rename(scratch_.path("b.vti"), scratch_.path("plane.vti"));
  EXPECT_TRUE(contains(
      attempt({"probe", "mesh.vti", "--points", "plane.vti", "--fields", "v,first", "-o", "b.vti"})
          .err,
      "the points' own field 'first', which a sample replaces"));
  const DataSet data = read(scratch_.path("b.vti"));
  EXPECT_EQ(data.active(Attribute::scalars, Association::point), &data.field("first"));
  EXPECT_EQ(picture({}), picture({"--field", "first"}));
}

TEST_F(Outputs, MissesAreCountedAndCloseOnesGetATolerance) {
  scratch_.put("run.pvd", pvd({{"0", "0", "mesh.vti"}, {"1", "0", "mesh.vti"}}));
  scratch_.put("far.csv", "3.5,0.5,1\n9,0.5,1\n");
  scratch_.put("close.csv", "3.5,0.5,1\n9,0.5,1\n4.001,0.5,1\n");
  EXPECT_EQ(attempt({"probe", "mesh.vti", "--points", "at.csv"}).err, "");
  EXPECT_EQ(attempt({"probe", "mesh.vti", "--points", "far.csv"}).err,
            "vtkm-lite: 1 of 2 points is outside the mesh\n");
  const std::string hint =
      " are outside the mesh; --tolerance 0.0011 would give 1 of them the nearest cell";
  EXPECT_TRUE(contains(attempt({"probe", "mesh.vti", "--points", "close.csv"}).err,
                       "2 of 3 points" + hint));
  EXPECT_TRUE(
      contains(attempt({"probe", "run.pvd", "--points", "close.csv", "--time", "0.5"}).err, hint));
  EXPECT_TRUE(contains(
      attempt({"advect", "mesh.vti", "--field", "v", "--step", "1", "--seeds", "close.csv"}).err,
      "2 of 3 seeds" + hint));
  EXPECT_TRUE(contains(attempt({"nearest", "mesh.vti", "--points", "far.csv", "--radius", "1"}).err,
                       "1 of 2 points has no answer"));

  const Outcome all = attempt({"probe", "mesh.vti", "--points", "close.csv", "--tolerance", "inf"});
  EXPECT_EQ(all.err, "");
  EXPECT_EQ(Csv(all.out).column("T"), (Doubles{0.5, 1, 1}));
}

}  // namespace
}  // namespace vtkm_lite::test::xml
