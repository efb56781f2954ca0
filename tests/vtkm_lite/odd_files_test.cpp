// Files that bend their format and that VTK reads, and files of other formats.

#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test::xml {
namespace {

using Notes = std::set<std::string>;

TEST(OddXml, AnArrayElementHoldsNumbersToo) {
  const DataSet data = read_bytes(
      "a.vtu",
      replaced(kGrid, "</PointData",
               "<Array type='Float64' Name='g' format='ascii'>5 6 7 8</Array></PointData"));
  EXPECT_EQ(values_of(data, "g"), (Doubles{5, 6, 7, 8}));
}

TEST(OddXml, TheFirstArrayOfANameCounts) {
  const DataSet data =
      read_bytes("a.vtu", replaced(kGrid, "</PointData", array("f", "9 9 9 9") + "</PointData"));
  EXPECT_EQ(values_of(data, "f"), (Doubles{1, 2, 3, 4}));
  EXPECT_EQ(data.metadata().ignored, Notes{"the second array named 'f' on the points"});
}

TEST(OddXml, SurplusValuesAreIgnoredWithANote) {
  const Scratch scratch;
  const std::string file = scratch.put("a.vtu", replaced(kGrid, ">1 2 3 4", ">1 2 3 4 5"));
  EXPECT_EQ(values_of(read(scratch.path("a.vtu")), "f"), (Doubles{1, 2, 3, 4}));
  EXPECT_EQ(run({"regions", file}).err,
            "vtkm-lite: " + file + ": ignored the surplus values of 'f' on the points\n");
}

TEST(OddXml, ABareDoctypeALastCommaAndTwiceTheValuesChangeNothing) {
  for (const std::string& text : {replaced(kGrid, "<VTKFile", "<!DOCTYPE VTKFile>\n<VTKFile"),
                                  replaced(kGrid, ">1 2 3 4<", ">1 2 3 4,\n<"),
                                  replaced(kGrid, ">1 2 3 4<", ">1 2 3 4 5 6 7 8<")}) {
    SCOPED_TRACE(text);
    expect_same(read_bytes("a.vtu", text), read_bytes("a.vtu", kGrid));
  }
}

TEST(OddXml, AnArrayMayOverstateItsBytesButNotLackThem) {
  // The header says 64 bytes, as OpenFOAM's would, and the four ids take 16.
  const std::string text =
      replaced(kGrid, "ascii'>0 1 2 3", "binary'>QAAAAAAAAAABAAAAAgAAAAMAAAA=");
  const DataSet data = read_bytes("a.vtu", text);
  EXPECT_EQ(cells_of(data.mesh()), "Tetra 0 1 2 3");
  EXPECT_EQ(data.metadata().ignored, Notes{});
  EXPECT_TRUE(contains(error_reading("a.vtu", replaced(text, "AAMAAAA=", "")), "cut off"));
}

TEST(OddXml, TheWholeExtentCutsAPiece) {
  const std::string piece =
      tag("Piece", tag("PointData", array("f", "1 2 3")), "Extent='0 2 0 0 0 0'");
  EXPECT_EQ(
      values_of(read_bytes("a.vti", xml_file("ImageData", piece, "WholeExtent='1 2 0 0 0 0'")),
                "f"),
      (Doubles{2, 3}));
}

TEST(OddXml, ACollapsedPolygonIsAnEmptyCell) {
  const std::string text =
      replaced(replaced(replaced(kGrid, ">4<", ">1 4<"), ">10<", ">7 7<"), "' 1 '", "'2'");
  const Mesh mesh = read_bytes("a.vtu", text).mesh();
  EXPECT_EQ(mesh.cell_type(0), CellType::empty);
  EXPECT_EQ(mesh.cell_type(1), CellType::polygon);
}

const std::string kLegacy = "# vtk DataFile Version 2.0\nodd\nASCII\nDATASET ";
const std::string kRow =
    kLegacy + "STRUCTURED_GRID\nDIMENSIONS 3 1 1\nPOINTS 3 int\n0 0 0 1 0 0 2 0 0\n";

TEST(OddLegacy, AFieldArrayOfAnotherLengthIsLeftOut) {
  const DataSet data = read_bytes(
      "a.vtk", kRow + "CELL_DATA 2\nFIELD any 2\ncycle 1 3 int\n1 2 3\nq 1 2 int\n4 5\n");
  EXPECT_EQ(values_of(data, "q"), (Doubles{4, 5}));
  EXPECT_EQ(data.metadata().ignored, Notes{"the array of another length 'cycle' on the cells"});
}

TEST(OddLegacy, OfTwoArraysWithOneNameVtksCounts) {
  const std::string first = kRow + "CELL_DATA 2\nSCALARS q int\nLOOKUP_TABLE default\n1 2\n";
  EXPECT_EQ(
      values_of(read_bytes("a.vtk", first + "SCALARS q int\nLOOKUP_TABLE default\n3 4\n"), "q"),
      (Doubles{1, 2}));
  EXPECT_EQ(values_of(read_bytes("a.vtk", first + "FIELD any 1\nq 1 2 int\n3 4\n"), "q"),
            (Doubles{3, 4}));
}

const std::string kTetrahedron = kLegacy +
                                 "UNSTRUCTURED_GRID\nPOINTS 4 int\n0 0 0 1 0 0 0 1 0 0 0 1\nCELLS "
                                 "1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n"
                                 "POINT_DATA 4\nSCALARS f int\nLOOKUP_TABLE default\n1 2 3 4";

TEST(OddLegacy, JunkAStrayBlockAndASmallSizeChangeNothing) {
  for (const std::string& text :
       {kTetrahedron + ",\n", kTetrahedron + "\nEND\nwritten in 3 s\n", kTetrahedron + " 5\n",
        kTetrahedron + '\n' + std::string(600, '\0'), kTetrahedron + "\nPOINT_DATA 0\n",
        replaced(kTetrahedron, "POINT_DATA", "CELL_DATA 0\nSCALARS c int\nPOINT_DATA"),
        replaced(replaced(kTetrahedron, "CELL_TYPES 1\n10\n", ""), "\n1 2 3 4",
                 "\n1 2 3 4\nCELL_TYPES 1\n10"),
        replaced(kTetrahedron, "CELLS 1 5", "CELLS 1 4")}) {
    SCOPED_TRACE(text);
    expect_same(read_bytes("a.vtk", text), read_bytes("a.vtk", kTetrahedron));
  }
  EXPECT_EQ(read_bytes("a.vtk", kTetrahedron + "\nEND").metadata().ignored,
            Notes{"what follows the data, from line 15"});

  using namespace std::string_literals;
  const std::string binary =
      "# vtk DataFile Version 2.0\nodd\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 2 char\n"
      "\0\0\0\1\0\0\nCELLS 1 2\n\0\0\0\2\0\0\0\0\0\0\0\1\nCELL_TYPES 1\n\0\0\0\3\n"s;
  EXPECT_EQ(cells_of(read_bytes("a.vtk", binary).mesh()), "Line 0 1");
}

TEST(OddLegacy, WhatMayBeDataIsNoJunk) {
  for (const char* end : {" 5 6 7 8\n", "\nVECTRS v int\n1 2 3\n4 5 6\n", "\nnote\nCELL_DATA 1\n"})
    EXPECT_TRUE(contains(error_reading("a.vtk", kTetrahedron + end), "is not a keyword")) << end;
}

TEST(OddLegacy, BlankingHidesTheCellsOfAPoint) {
  const DataSet data = read_bytes("a.vtk", kRow + "BLANKING 3 unsigned_char\n0 1 1\n");
  EXPECT_EQ(values_of(data, "cell:vtkGhostType"), (Doubles{32, 0}));
}

TEST(OddLegacy, PolyDataGoesByItsListsAndKeepsTheIdsOfCollapsedCells) {
  const Scratch scratch;
  const std::string input = scratch.put(
      "a.vtk", kLegacy + "POLYDATA\nPOINTS 3 int\n0 0 0 1 0 0 0 1 0\nPOLYGONS 5 6\n1 2\n3 0 1 2\n");
  ASSERT_EQ(run({"regions", input, "-o", scratch.argument("b.vtp")}).status, 0);
  for (const char* name : {"a.vtk", "b.vtp"}) {
    const Mesh mesh = read(scratch.path(name)).mesh();
    ASSERT_EQ(mesh.cell_count(), 2);
    EXPECT_EQ(mesh.cell_type(1), CellType::triangle);
  }
}

TEST(OtherFormats, AreNamedWithoutTheirBytes) {
  using namespace std::string_literals;
  const std::vector<std::array<std::string, 3>> files = {
      {"a.xml", "<?xml version='1.0'?><!DOCTYPE Xdmf SYSTEM 'Xdmf.dtd' []><Xdmf/>", "an XDMF file"},
      {"a.STL", std::string(84, '\0'), "an STL file"},
      {"a.txt", "solid a\nfacet normal 0 0 1\nvertex 0 1 2\n", "an STL file"},
      {"a.obj", "v 0 1 2\nv 1 2 3\n", "a Wavefront OBJ file"},
      {"a.e", "CDF\x02\0\0"s, "an Exodus file"},
      {"a.vtu", "\x89HDF\r\n\x1A\n\0"s, "an HDF5 file"},
      {"a.vtk.gz", "\x1F\x8B\x08", "a gzip archive"},
      {"a.vthb", "<VTKFile type='vtkOverlappingAMR'/>", "AMR data sets"},
      {"a.vtk", kLegacy + "MULTIBLOCK\nCHILDREN 2\n", "composite data sets"},
      {"a.phtg", "<VTKFile type='PHyperTreeGrid'/>", "hyper-tree grids"},
      {"a.raw", "\xC3\x01\xFF\x02", "a binary file"},
      {"a.vtk", kRow + "\x01\xFF\x02", "binary data"},
  };
  const Scratch scratch;
  for (const auto& [name, bytes, format] : files) {
    scratch.put(name, bytes);
    const std::filesystem::path path = scratch.path(name);
    for (const std::string& message :
         {error_reading(name, bytes), error_of([&] { static_cast<void>(read_points(path)); })}) {
      EXPECT_TRUE(contains(message, format));
      EXPECT_FALSE(contains(message, "\xEF\xBF\xBD"));
    }
  }
}

}  // namespace
}  // namespace vtkm_lite::test::xml
