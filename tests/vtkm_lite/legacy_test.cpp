#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tests/vtkm_lite/support.hpp"

namespace vtkm_lite::test {
namespace {

std::string file(const std::string& body, const std::string& format = "ASCII") {
  return "# vtk DataFile Version 3.0\ntitle\n" + format + "\nDATASET " + body;
}

template <class T>
std::string big_endian(const std::vector<T>& values) {
  std::string bytes;
  for (const T value : values) {
    std::string one(sizeof(T), '\0');
    std::memcpy(one.data(), &value, sizeof(T));
    if (std::endian::native == std::endian::little) std::reverse(one.begin(), one.end());
    bytes += one;
  }
  return bytes + '\n';
}

const std::string kPoints = "POINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\n";
const std::string kTetrahedron =
    file("UNSTRUCTURED_GRID\n" + kPoints + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n");
const std::string kWithField =
    kTetrahedron + "POINT_DATA 4\nSCALARS f double\nLOOKUP_TABLE default\n1 2 3 4\n";

std::string binary_tetrahedron() {
  // The first byte of the field is a line feed, and the second a space.
  return file("UNSTRUCTURED_GRID\nPOINTS 4 float\n" +
                  big_endian<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                  "CELLS 2 4\nOFFSETS vtktypeint64\n" + big_endian<std::int64_t>({0, 4}) +
                  "CONNECTIVITY vtktypeint32\n" + big_endian<int>({0, 1, 2, 3}) + "CELL_TYPES 1\n" +
                  big_endian<int>({10}) +
                  "POINT_DATA 4\nFIELD f 3\nnames 1 4 string\n\xC2hi\xC0\xC1\n\x80\x01x\nflags 1 4 "
                  "bit\n\xB0\n" +
                  "ids 1 4 vtkIdType\n" + big_endian<int>({7, 8, 9, -1}) + "SCALARS s short\n" +
                  big_endian<std::int16_t>({0x0A20, -2, 3, 4}),
              "BINARY");
}

TEST(Legacy, ReadsEachStructuredKind) {
  const DataSet image = read_bytes(
      "a.vtk", file("STRUCTURED_POINTS\nDIMENSIONS 2 1 2\nASPECT_RATIO 2 0 3\nORIGIN 1 2 3\n"));
  EXPECT_EQ(image.mesh().kind(), MeshKind::image);
  EXPECT_EQ(points_of(image.mesh()), (Doubles{1, 2, 3, 3, 2, 3, 1, 2, 6, 3, 2, 6}));

  const DataSet shifted =
      read_bytes("a.vtk", file("STRUCTURED_POINTS\nEXTENT 3 4 -1 -1 0 0\nSPACING 2 2 2\n"));
  EXPECT_EQ(points_of(shifted.mesh()), (Doubles{6, -2, 0, 8, -2, 0}));

  const DataSet axes =
      read_bytes("a.vtk", file("RECTILINEAR_GRID\nDIMENSIONS 2 1 1\nX_COORDINATES 2 int\n5 1\n"
                               "Y_COORDINATES 1 float\n2\nZ_COORDINATES 1 double\n0.1\n"));
  EXPECT_EQ(axes.mesh().kind(), MeshKind::rectilinear);
  EXPECT_EQ(points_of(axes.mesh()), (Doubles{5, 2, 0.1, 1, 2, 0.1}));

  const DataSet bent = read_bytes("a.vtk", file("STRUCTURED_GRID\nDIMENSIONS 2 2 1\n" + kPoints));
  EXPECT_EQ(cells_of(bent.mesh()), "Quad 0 1 3 2");
}

TEST(Legacy, NumbersPolyDataCellsAsVtkDoes) {
  const DataSet data =
      read_bytes("a.vtk", file("POLYDATA\n" + kPoints +
                               "TRIANGLE_STRIPS 1 5\n4 0 1 2 3\nPOLYGONS 2 9\n3 0 1 2\n4 0 1 2 3\n"
                               "LINES 2 7\n2 0 1\n3 0 1 2\nVERTICES 2 5\n1 3\n2 0 1\n"));
  EXPECT_EQ(cells_of(data.mesh()),
            "Vertex 3; PolyVertex 0 1; Line 0 1; PolyLine 0 1 2; Triangle 0 1 2; Quad 0 1 2 3; "
            "TriangleStrip 0 1 2 3");
}

TEST(Legacy, TakesAPolyhedronsPointsFromItsFaces) {
  const DataSet data = read_bytes(
      "a.vtk", file("UNSTRUCTURED_GRID\n" + kPoints +
                    "CELLS 2 20\n1 2\n17 4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 3\nCELL_TYPES 2\n1 42\n"));
  EXPECT_EQ(cells_of(data.mesh()), "Vertex 2; Polyhedron 0 1 2 3 [0 2 1] [0 1 3] [1 2 3] [2 0 3]");
}

TEST(Legacy, ReadsEveryKindOfAttribute) {
  const DataSet data = read_bytes(
      "a.vtk", replaced(kTetrahedron, "POINTS", "FIELD whole 1\nTIME 1 1 double\n5\nPOINTS") + R"(
CELL_DATA 1
Scalars two%20parts%zz int 2
LOOKUP_TABLE mine
1 -2
LOOKUP_TABLE mine 1
0 0 0 1
SCALARS bare unsigned_long
18446744073709551615
VECTORS v float 0.1 +2 1e-60
METADATA
COMPONENT_NAMES

y

INFORMATION 1
NAME L2_NORM_RANGE LOCATION vtkDataArray
DATA 2 1 2

TENSORS t double 1 2 3 4 5 6 7 8 1.5D+1
TENSORS6 u char 1 2 3 4 5 -6
TEXTURE_COORDINATES st 2 float -Inf NaN
COLOR_SCALARS rgb 3 0 0.2 1
GLOBAL_IDS g vtkIdType 5000000000
FIELD FieldData 3
name 1 1 string

NULL_ARRAY
whole 1 1 int 3.0
)");
  EXPECT_EQ(data.fields().size(), 9U);
  EXPECT_EQ(values_of(data, "two parts%zz"), (Doubles{1, -2}));
  EXPECT_EQ(data.field("bare").as<std::uint64_t>()[0], 18446744073709551615ULL);
  EXPECT_EQ(values_of(data, "v"), (Doubles{0.1F, 2, 0}));
  EXPECT_EQ(values_of(data, "t").back(), 15);
  EXPECT_EQ(values_of(data, "u").back(), -6);
  EXPECT_TRUE(std::isinf(values_of(data, "st")[0]) && std::isnan(values_of(data, "st")[1]));
  EXPECT_EQ(values_of(data, "rgb"), (Doubles{0, 51, 255}));
  EXPECT_EQ(values_of(data, "g"), Doubles{5e9});
  EXPECT_EQ(values_of(data, "whole"), Doubles{3});
}

TEST(Legacy, ReadsBinary) {
  const DataSet data = read_bytes("a.vtk", binary_tetrahedron());
  EXPECT_EQ(cells_of(data.mesh()), "Tetra 0 1 2 3");
  EXPECT_EQ(points_of(data.mesh()), points_of(read_bytes("a.vtk", kTetrahedron).mesh()));
  EXPECT_EQ(values_of(data, "flags"), (Doubles{1, 0, 1, 1}));
  EXPECT_EQ(values_of(data, "ids"), (Doubles{7, 8, 9, -1}));
  EXPECT_EQ(values_of(data, "s"), (Doubles{0x0A20, -2, 3, 4}));
}

TEST(Legacy, ReadsTheSameWithOtherLineEndsAndTitles) {
  const DataSet expected = read_bytes("a.vtk", kWithField);
  for (const std::string ending : {"\r\n", "\r", " \n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : kWithField) text += c == '\n' ? ending : std::string(1, c);
    expect_same(read_bytes("a.vtk", text), expected);
  }
  for (const std::string title : {"", "\n", "BINARY\n"}) {
    expect_same(read_bytes("a.vtk", replaced(kWithField, "title\n", title)), expected);
  }
}

TEST(Legacy, AHiddenPointHidesItsCells) {
  const DataSet data = read_bytes("a.vtk", file("STRUCTURED_POINTS\nDIMENSIONS 4 2 1\nPOINT_DATA "
                                                "8\nSCALARS vtkGhostType int\n0 0 0 1 0 2 0 0\n"));
  const Array<std::uint8_t>& ghosts = data.mesh().ghosts();
  EXPECT_EQ(Doubles(ghosts.begin(), ghosts.end()), (Doubles{32, 32, 0}));
}

TEST(Legacy, TheGhostLevelsOfOldFilesMarkDuplicates) {
  const DataSet data =
      read_bytes("a.vtk", file("STRUCTURED_POINTS\nDIMENSIONS 4 2 1\nCELL_DATA 3\n"
                               "FIELD f 1\nvtkGhostLevels 1 3 unsigned_char\n0 1 2\n"));
  const Array<std::uint8_t>& ghosts = data.mesh().ghosts();
  EXPECT_EQ(Doubles(ghosts.begin(), ghosts.end()), (Doubles{0, 1, 1}));
}

TEST(Legacy, ParsesLongArraysInParallel) {
  constexpr int kCount = 150000;
  Doubles expected;
  std::string numbers;
  for (int i = 0; i < kCount; ++i) {
    expected.push_back(i * 37 % 100003 + 0.25);
    numbers += std::to_string(i * 37 % 100003) + (i % 9 == 8 ? ".25\n" : ".25  ");
  }
  const std::string head = "STRUCTURED_POINTS\nDIMENSIONS 150000 1 1\nPOINT_DATA 150000\n";
  // The short numbers end well inside the text that is first taken on.
  std::string digits;
  for (int i = 0; i < kCount; ++i) digits += std::to_string(i % 10) + ' ';
  const std::string text = file(head + "SCALARS d int\n" + digits + "SCALARS f double\n" + numbers);
  for (const int threads : {1, 3}) {
    const DataSet data = read_bytes("a.vtk", text, threads);
    EXPECT_TRUE(values_of(data, "f") == expected);
    EXPECT_EQ(values_of(data, "d").back(), 9);
  }
  // 9 * 37 is value 10, the first of line 9.
  EXPECT_TRUE(contains(error_reading("a.vtk", file(head + "SCALARS f double\n" +
                                                   replaced(numbers, "\n333.25", "\n3x3"))),
                       "line 9, in array 'f': value 10 of 150000 is '3x3'"));
  EXPECT_TRUE(contains(error_reading("a.vtk", text.substr(0, text.size() - 500000)),
                       "the data ends after"));
}

TEST(Legacy, NamesWhatIsInconsistent) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"4 0 1 2 3", "4 0 1 2 4", "cell 0 (Tetra) has a point id out of range"},
      {"4 0 1 2 3", "9 0 1 2 3", "list 0 says that it has 9 ids"},
      {"\n10\n", "\n12\n", "has 4 points, but its type needs 8"},
      {"\n10\n", "\n78\n", "BezierTetrahedron"},
      {"\n10\n", "\n266\n", "266, which does not fit"},
      {"\n10\n", "\n42\n", "the faces of cell 0"},
      {"CELL_TYPES 1\n10\n", "", "CELLS lists 1 cells, but CELL_TYPES lists 0"},
      {"POINTS 4", "POINTS 3", "line 6: '0' is not a keyword"},
      {"POINTS 4", "POINTS 5", "line 7, in 'points': value 13 of 15 is 'CELLS'"},
      {"POINTS 4", "POINTS 2000000000", "cut off, or its size is wrong"},
      {"POINTS 4", "POINTS 9000000000000000000", "more than a file can hold"},
      {"POINTS 4", "POINTS -4", "a count cannot be -4"},
      {"CELLS 1 5", "CELLS 2000000000 5", "2000000000 lists cannot be in 5 numbers"},
      {"4 float", "4 quaternion", "'quaternion' is not a type"},
      {"POINT_DATA 4", "CELL_DATA 4", "CELL_DATA says 4, but the mesh has 1 cells"},
      {"f double", "f double 70000", "from 1 to 65536 components"},
      {"1 2 3 4\n", "1 2,5 3 4\n", "value 2 of 4 is '2,5'"},
      {"ASCII", "EBCDIC", "expected ASCII or BINARY"},
      {"# vtk", "mesh", "neither a legacy nor an XML VTK file"},
  };
  for (const auto& [from, to, message] : faults) {
    EXPECT_TRUE(contains(error_reading("bad.vtk", replaced(kWithField, from, to)), message));
  }
  EXPECT_TRUE(
      contains(error_reading("bad.vtk", file("STRUCTURED_POINTS\nDIMENSIONS 2000 2000 2000\n")),
               "that one piece can hold"));
  EXPECT_TRUE(
      contains(error_reading("bad.vtk", file("STRUCTURED_POINTS\n")), "DIMENSIONS is missing"));
  EXPECT_TRUE(contains(error_reading("bad.vtk", file("TABLE\n")), "'table' are not supported"));
  EXPECT_TRUE(contains(error_reading("bad.vtk", ""), "the file is empty"));
}

TEST(Legacy, RefusesAFileThatEndsInsideAnArray) {
  const std::string text = binary_tetrahedron();
  for (const char* array :
       {"4 float\n", "vtktypeint64\n", "vtktypeint32\n", "CELL_TYPES 1\n", "string\n", "short\n"}) {
    const std::size_t end = text.find(array) + std::strlen(array) + 2;
    EXPECT_TRUE(contains(error_reading("cut.vtk", text.substr(0, end)), "cut off"));
  }
}

}  // namespace
}  // namespace vtkm_lite::test
