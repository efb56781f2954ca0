#include <array>
#include <cmath>

#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test::xml {
namespace {

std::string polyhedron(const std::string& faces) {
  return tag("Piece",
             kCorners + tag("Cells", array("connectivity", "2 0 1 2 3") + array("offsets", "1 5") +
                                         array("types", "1 42") + faces),
             "NumberOfPoints='4' NumberOfCells='2'");
}

const std::string kStreamed =
    polyhedron(array("faces", "4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 3") + array("faceoffsets", "-1 17"));
const std::string kShared = polyhedron(
    array("face_connectivity", "0 1 3 0 2 1 1 2 3 2 0 3") + array("face_offsets", "3 6 9 12") +
    array("polyhedron_to_faces", "1 0 2 3") + array("polyhedron_offsets", "0 4"));

TEST(Xml, PlacesARotatedImageThatDoesNotStartAtZero) {
  const DataSet data = read_bytes(
      "a.vti", xml_file("ImageData", "<Piece Extent='1 2 3 3 0 0'/>",
                        "Origin='10 20 30' Spacing='2 5 1' Direction='0 -1 0 1 0 0 0 0 1'"));
  EXPECT_EQ(points_of(data.mesh()), (Doubles{-5, 22, 30, -5, 24, 30}));
}

TEST(Xml, ReadsBothFormsOfPolyhedra) {
  for (const std::string& piece : {kStreamed, kShared}) {
    EXPECT_EQ(cells_of(read_bytes("a.vtu", xml_file("UnstructuredGrid", piece)).mesh()),
              "Vertex 2; Polyhedron 0 1 2 3 [0 2 1] [0 1 3] [1 2 3] [2 0 3]");
  }
}

TEST(Xml, FindsTheNumbersAmongOtherMarkup) {
  const DataSet expected = read_bytes("a.vtu", kGrid);
  for (const char* numbers :
       {"1 2 <!-- 9 > ' </DataArray> --> 3 4", "<![CDATA[1 2 3]]> 4", "1&#10;2&#13; 3 4",
        "<InformationKey a='>'><Value>9</Value></InformationKey>1 2 3 4",
        "1 2 3 4<InformationKey><Value>9</Value></InformationKey>\n"}) {
    expect_same(read_bytes("a.vtu", replaced(kGrid, ">1 2 3 4", std::string(">") + numbers)),
                expected);
  }
  expect_same(read_bytes("a.vtu", "\xEF\xBB\xBF\n" +
                                      replaced(kGrid, "<Points", "<!-- <AppendedData> --><Points")),
              expected);
  expect_same(read_bytes("a.vtu", replaced(kGrid, "</PointData",
                                           array("s", "97 0", "String") + "</PointData")),
              expected);
}

TEST(Xml, ABlankOrZeroNumberOfComponentsIsOne) {
  for (const char* array : {"'f' NumberOfComponents=''", "'f' NumberOfComponents='0'"}) {
    EXPECT_EQ(values_of(read_bytes("a.vtu", replaced(kGrid, "'f'", array)), "f"),
              (Doubles{1, 2, 3, 4}));
  }
}

TEST(Xml, AppendsPiecesWithAllTheirFields) {
  const std::string empty = "<Piece NumberOfPoints='0' NumberOfCells='0'/>";
  const std::string other =
      replaced(kStreamed, "</Piece",
               tag("PointData", array("f", "5 6 7 8.5", "Float32") + array("g", "0 0 0 0")) +
                   tag("CellData", array("vtkGhostType", "0 1", "UInt8")) + "</Piece");
  const DataSet data =
      read_bytes("a.vtu", xml_file("UnstructuredGrid", empty + kOneCell + other + kOneCell));
  EXPECT_EQ(cells_of(data.mesh()),
            "Tetra 0 1 2 3; Vertex 6; Polyhedron 4 5 6 7 [4 6 5] [4 5 7] [5 6 7] [6 4 7]; Tetra 8 "
            "9 10 11");
  EXPECT_EQ(values_of(data, "f"), (Doubles{1, 2, 3, 4, 5, 6, 7, 8.5, 1, 2, 3, 4}));
  const Doubles g = values_of(data, "g");
  for (std::size_t i = 0; i < g.size(); ++i) EXPECT_EQ(std::isnan(g[i]), i / 4 != 1) << i;
  const Array<std::uint8_t>& ghosts = data.mesh().ghosts();
  EXPECT_EQ(Doubles(ghosts.begin(), ghosts.end()), (Doubles{0, 0, 1, 0}));
}

TEST(Xml, NumbersTheCellsOfPolyDataPiecesAsVtkDoes) {
  const std::string piece =
      tag("Piece",
          kCorners + tag("Polys", array("connectivity", "0 1 2") + array("offsets", "3")) +
              tag("Lines", array("connectivity", "2 3") + array("offsets", "2")) +
              tag("CellData", array("c", "1 2")),
          "NumberOfPoints='4' NumberOfLines='1' NumberOfPolys='1'");
  const DataSet data =
      read_bytes("a.vtp", xml_file("PolyData", piece + replaced(piece, ">1 2<", ">3 4<")));
  EXPECT_EQ(cells_of(data.mesh()), "Line 2 3; Line 6 7; Triangle 0 1 2; Triangle 4 5 6");
  EXPECT_EQ(values_of(data, "c"), (Doubles{1, 3, 2, 4}));
}

TEST(Xml, AssemblesStructuredPieces) {
  const auto piece = [](const std::string& extent, const std::string& geometry,
                        const std::string& p, const std::string& c) {
    return tag("Piece", geometry + tag("PointData", array("p", p)) + tag("CellData", array("c", c)),
               "Extent='" + extent + " 0 1 0 0'");
  };
  const auto axes = [](const std::string& x) {
    return tag("Coordinates", array("x", x) + array("y", "0 1") + array("z", "0"));
  };
  const std::vector<std::array<std::string, 3>> kinds = {
      {"ImageData", "", ""},
      {"RectilinearGrid", axes("1 2"), axes("2 3")},
      {"StructuredGrid", points("1 0 0 2 0 0 1 1 0 2 1 0"),
       points("2 0 0 3 0 0 2 1 0 3 1 0", "Float64")}};
  for (const auto& [type, left, right] : kinds) {
    const std::string text =
        xml_file(type, piece("2 3", right, "2 3 5 6", "8") + piece("1 2", left, "1 2 4 5", "7"));
    const DataSet data = read_bytes("a.vts", text);
    EXPECT_EQ(data.mesh().dimensions(), (Vec3<Id>{3, 2, 1}));
    EXPECT_EQ(points_of(data.mesh()),
              (Doubles{1, 0, 0, 2, 0, 0, 3, 0, 0, 1, 1, 0, 2, 1, 0, 3, 1, 0}));
    EXPECT_EQ(values_of(data, "p"), (Doubles{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(values_of(data, "c"), (Doubles{7, 8}));
    for (const char* apart : {"'3 4 ", "'1000000 1000001 "}) {
      EXPECT_TRUE(contains(error_reading("a.vts", replaced(text, "'2 3 ", apart)),
                           "the pieces leave a gap"));
    }
  }
}

TEST(Xml, NamesWhatIsWrong) {
  std::string nested;
  for (int i = 0; i < 40; ++i) nested = tag("a", nested);
  const std::vector<std::array<std::string, 3>> faults = {
      {">0 1 2 3<", ">0 1 2 -1<", "point id out of range"},
      {">10<", ">79<", "BezierHexahedron"},
      {">4<", ">-4<", "the last of the offsets is -4"},
      {">1 2 3 4<", ">1 2 3    <", "line 6, in array 'f': the data ends after 3 of its 4 values"},
      {">1 2 3 4<", ">1 2 3 4 5 6 7 8 9 10 11 12<", "its NumberOfComponents is missing"},
      {">1 2 3 4<", ">1, 2, 3, 4,<", "value 1 of 4 is '1,'"},
      {">1 2 3 4<", ">1 2 3 4 five<", "'five' follows its 4 values"},
      {">4<", ">0 4<", "without a 0 in front"},
      {"'+4'", "'2000000000'", "cut off, or its size is wrong"},
      {"'+4'", "'3000000000'", "that one piece can hold"},
      {"'+4'", "'many'", "NumberOfPoints must be 1 number, not 'many'"},
      {"NumberOfCells", "Cells", "<Piece> has no NumberOfCells"},
      {"'types'", "'kinds'", "<Cells> has no array 'types'"},
      {"Components='3'", "Components='2'", "points must have 3 components"},
      {"Float32", "Float16", "'Float16' is not a type of number"},
      {"</Cells>", "</Cell>", "line 6: bad XML: mismatched tag"},
      {"</VTKFile>", "", "the file is cut off"},
      {"<Points", nested + "<Points", "nested more than 32 deep"},
      {"<VTKFile", "<!DOCTYPE a [<!ENTITY b 'c'>]><VTKFile", "cannot have a DOCTYPE"},
      {"type='UnstructuredGrid'", "type='vtkTable'", "'vtkTable' are not supported"},
      {"<UnstructuredGrid ", "<UnstructuredGrid TimeValues='0 1'",
       "several time steps in one file"},
  };
  for (const auto& [from, to, message] : faults) {
    EXPECT_TRUE(contains(error_reading("bad.vtu", replaced(kGrid, from, to)), message));
  }
  EXPECT_TRUE(contains(error_reading("bad.vtu", "<html/>"), "starts with 'html'"));
  EXPECT_TRUE(contains(
      error_reading("bad.vtu",
                    xml_file("UnstructuredGrid", kOneCell + replaced(kStreamed, ">4 3", ">5 3"))),
      "piece 1: the faces of cell 1"));
  EXPECT_TRUE(contains(
      error_reading("bad.vtu", xml_file("UnstructuredGrid", replaced(kShared, "3 6 9", "3 60 9"))),
      "the offsets 3 and 60"));
}

}  // namespace
}  // namespace vtkm_lite::test::xml
