// VTKHDF files. The Python tests compare with files that VTK writes.

#include <sstream>

#include "tests/vtkm_lite/hdf_text.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test {
namespace {

/// A line, an empty partition, and a tetrahedron as a polyhedron.
const std::string kPartitions = R"(
. @Type UnstructuredGrid
. @Version 2 5
NumberOfPoints i64 3 2 0 4
NumberOfCells i64 3 1 0 1
NumberOfConnectivityIds i64 3 2 0 4
Points f32 6x3 5 0 0 6 0 0 0 0 0 1 0 0 0 1 0 0 0 1
Connectivity i64 6 1 0 0 1 2 3
Offsets i64 5 0 2 0 0 4
Types u8 2 3 42
NumberOfFaces i64 3 0 0 4
NumberOfFaceConnectivityIds i64 3 0 0 12
NumberOfPolyhedronToFaceIds i64 3 0 0 4
FaceConnectivity i64 12 0 2 1 0 1 3 1 2 3 0 3 2
FaceOffsets i64 7 0 0 0 3 6 9 12
PolyhedronToFaces i64 4 3 2 1 0
PolyhedronOffsets i64 5 0 0 0 0 4
PointData/f f64 6 1 2 3 4 5 6
PointData/f @Attribute Scalars
CellData/c i64 2x2 7 8 9 10
FieldData/cycle i64 1 12
)";

/// A vertex and a line, whose points move after the second step.
const std::string kPolySteps = R"(
. @Type PolyData
NumberOfPoints i64 1 2
Points f64 4x3 0 0 0 1 0 0 0 0 0 2 0 0
Vertices/NumberOfCells i64 1 1
Vertices/NumberOfConnectivityIds i64 1 1
Vertices/Connectivity i64 1 1
Vertices/Offsets i64 2 0 1
Lines/NumberOfCells i64 1 1
Lines/NumberOfConnectivityIds i64 1 2
Lines/Connectivity i64 2 0 1
Lines/Offsets i64 2 0 2
CellData/c f64 6 1 2 3 4 5 6
CellData/fixed f64 2 8 9
Steps @NSteps 3
Steps/Values f32 3 0.1 0.4 0.7
Steps/PartOffsets i64 3 0 0 0
Steps/PointOffsets i64 3 0 0 2
Steps/CellOffsets i64 3x4
Steps/CellDataOffsets/c i64 3 0 2 4
)";

const std::string kImageSteps = R"(
. @Type ImageData
. @WholeExtent 1 3 0 1 0 0
. @Origin 10 0 0
. @Spacing 2 1 1
PointData/f f64 2x1x2x3 1 2 3 4 5 6 7 8 9 10 11 12
CellData/v i64 2x1x2x2 1 2 3 4 5 6 7 8
Steps @NSteps 2
Steps/Values f64 2 0.4 2
)";

/// The lines of a file, moved into a group.
std::string in_group(const std::string& group, const std::string& text) {
  std::istringstream lines(text);
  std::string moved;
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty())
      moved += group + (line.starts_with('.') ? line.substr(1) : '/' + line) + '\n';
  }
  return moved;
}

class Hdf : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& text, const std::string& name = "a.vtkhdf") {
    scratch_.put("seed.hdf-text", text);
    EXPECT_TRUE(write_hdf(scratch_.path(name), text));
    return scratch_.path(name);
  }

  std::string error_in(const std::string& text) {
    return error_of([&] { static_cast<void>(read(saved(text))); });
  }

  Scratch scratch_;
};

TEST_F(Hdf, JoinsPartitionsWithPolyhedra) {
  const std::filesystem::path file = saved(kPartitions, "данные.h5");
  const DataSet data = read(file);
  EXPECT_EQ(cells_of(data.mesh()), "Line 1 0; Polyhedron 2 3 4 5 [2 5 4] [3 4 5] [2 3 5] [2 4 3]");
  EXPECT_EQ(values_of(data, "c"), (Doubles{7, 8, 9, 10}));
  EXPECT_EQ(data.active(Attribute::scalars, Association::point), &data.field("f"));
  EXPECT_EQ(to_doubles(data.metadata().find("cycle")->values), Doubles{12});
  EXPECT_EQ(data.metadata().piece_starts, std::vector<Id>{2});

  const DataSet last = detail::read_share(file, 1, 2, {});
  EXPECT_EQ(cells_of(last.mesh()), "Polyhedron 0 1 2 3 [0 3 2] [1 2 3] [0 1 3] [0 2 1]");
  EXPECT_EQ(values_of(last, "f"), (Doubles{3, 4, 5, 6}));
  EXPECT_EQ(values_of(detail::read_share(file, 0, 2, {}), "c"), (Doubles{7, 8}));
}

TEST_F(Hdf, HasStepsOfPolyData) {
  const TimeSeries series(saved(kPolySteps));
  EXPECT_EQ(series.times(), (Doubles{0.1, 0.4, 0.7}));
  StepReader reader(series);
  for (const int step : {0, 1, 2}) {
    const DataSet data = reader.read(static_cast<std::size_t>(step));
    EXPECT_EQ(cells_of(data.mesh()), "Vertex 1; Line 0 1");
    EXPECT_EQ(data.mesh().point(1).x, step == 2 ? 2 : 1);
    EXPECT_EQ(values_of(data, "c"), (Doubles{2.0 * step + 1, 2.0 * step + 2}));
    EXPECT_EQ(values_of(data, "fixed"), (Doubles{8, 9}));
  }
}

TEST_F(Hdf, HasStepsOfAnImage) {
  const DataSet data = TimeSeries(saved(kImageSteps)).read(1);
  EXPECT_EQ(data.mesh().point(4), (Vec3<double>{14, 1, 0}));
  EXPECT_EQ(values_of(data, "f"), (Doubles{7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(values_of(data, "v"), (Doubles{5, 6, 7, 8}));
  EXPECT_EQ(to_doubles(data.metadata().find(kTimeValue)->values), Doubles{2});
}

TEST_F(Hdf, HasBlocksWithStepsOfTheirOwn) {
  const std::string blocks = in_group("one", kImageSteps) + in_group("two", kPolySteps);
  const std::string tree = blocks +
                           ". @Type MultiBlockDataSet\nAssembly/z -> "
                           "two\nAssembly/group/none\nAssembly/group/a -> one\n";
  const TimeSeries series(saved(tree), {.blocks = {"z"}});
  EXPECT_EQ(series.times(), (Doubles{0.1, 0.4, 0.7, 2}));
  EXPECT_EQ(values_of(series.read(3), "c"), (Doubles{5, 6}));
  const DataSet all = read(scratch_.path("a.vtkhdf"));
  EXPECT_EQ(all.metadata().block_names(), (Strings{"z", "group/none", "group/a"}));
  EXPECT_EQ(values_of(all, kBlockField), (Doubles{0, 0, 2, 2}));

  const std::string collection =
      blocks + ". @Type PartitionedDataSetCollection\none @Index 1\ntwo @Index 0\n";
  EXPECT_EQ(read(saved(collection)).metadata().block_names(), (Strings{"two", "one"}));
  EXPECT_TRUE(contains(error_in(tree + "Assembly/group/loop -> Assembly"), "includes itself"));
  EXPECT_TRUE(contains(error_in(tree + "Assembly/lost -> three"), "/VTKHDF/Assembly/lost: "));
}

TEST_F(Hdf, ValuesInAMissingFileAreNotZeros) {
  const std::string text = kPartitions + "PointData/f in values.h5 6";
  EXPECT_TRUE(contains(error_in(text), "values.h5, which is missing"));
  saved("PointData/f f64 6 6 5 4 3 2 1", "values.h5");
  EXPECT_EQ(values_of(read(saved(text)), "f"), (Doubles{6, 5, 4, 3, 2, 1}));
}

TEST_F(Hdf, NamesWhatIsWrongBeforeItAllocates) {
  const std::vector<std::array<std::string, 2>> faults = {
      {kPartitions + "NumberOfPoints i64 3 2 0 2000000000",
       "/VTKHDF/Points: it has 6 rows, but 2000000002 are needed"},
      {kPartitions + "NumberOfPoints i64 3 2 0 2000000000\nPoints f64 2000000002x3",
       "bytes cannot be in a file of"},
      {kPartitions + "NumberOfPoints i64 1000000000000", "bytes cannot be in a file of"},
      {kPartitions + "NumberOfCells i64 3 1 0 -1", "-1 cannot be a count"},
      {kPartitions + "Offsets i64 5 0 2 0 0 5", "/VTKHDF/Offsets: the offsets run from 0 to 5"},
      {kPartitions + "Connectivity i64 6 1 2 0 1 2 3",
       "partition 0: cell 0 (Line) has a point id out of range"},
      {kPartitions + "PolyhedronToFaces i64 4 4 2 1 0", "uses face 4"},
      {kPartitions + "Points f32 9x2", "must have 3 columns"},
      {kPartitions + "PointData/f f64 18", "it has 18 rows, but there are 6 points"},
      {kPartitions + "Types -> PointData", "/VTKHDF/Types is no array of numbers"},
      {kPartitions + ". @Type OverlappingAMR", "AMR data sets"},
      {kPartitions + ". @Version 3 0", "version 3 of VTKHDF"},
      {kImageSteps + "PointData/f f64 2x1x3x2", "its shape must be (steps, 1, 2, 3)"},
      {kImageSteps + ". @WholeExtent 0 1e12 0 1 0 1", "its extent"},
      {kPolySteps + "Steps @NSteps 4", "/VTKHDF/Steps/Values: it has 3 rows"},
      {"", "an HDF5 file without the group VTKHDF"},
  };
  for (const auto& [text, message] : faults) EXPECT_TRUE(contains(error_in(text), message));

  const std::string bytes = bytes_in(saved(kPartitions));
  EXPECT_TRUE(contains(error_reading("cut.vtkhdf", bytes.substr(0, bytes.size() / 2)),
                       "cannot be opened: truncated file"));
}

}  // namespace
}  // namespace vtkm_lite::test
