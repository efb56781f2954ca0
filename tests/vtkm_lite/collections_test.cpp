#include <cmath>

#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test::xml {
namespace {

TEST(XmlCollections, JoinPiecesInOrderFromAnyFolder) {
  const Scratch scratch;
  Strings sources;
  Doubles expected;
  for (int i = 0; i < 7; ++i) {
    scratch.put("части/" + std::to_string(i) + ".vtu",
                replaced(kGrid, ">1 2", '>' + std::to_string(i) + " 2"));
    sources.push_back((i == 3 ? "части\\" : "части/") + std::to_string(i) + ".vtu");
    expected.insert(expected.end(), {static_cast<double>(i), 2, 3, 4});
  }
  scratch.put("all.pvtu", pvtu(sources));
  for (const int threads : {2, 4})
    EXPECT_EQ(values_of(read(scratch.path("all.pvtu"), {threads}), "f"), expected);
}

TEST(XmlCollections, ListTimeStepsOfSeveralParts) {
  const Scratch scratch;
  scratch.put("a.vtu", kGrid);
  scratch.put("b.vtu", replaced(kGrid, ">1 2", ">9 2"));
  scratch.put("b.pvtu", pvtu({"b.vtu"}));
  scratch.put("run.pvd", pvd({{"0.5", "0", "a.vtu"}, {"2", "0", "b.pvtu"}, {"0.5", "1", "b.vtu"}}));
  const TimeSeries series(scratch.path("run.pvd"));
  EXPECT_EQ(series.times(), (Doubles{0.5, 2}));
  EXPECT_EQ(values_of(series.read(0), "f"), (Doubles{1, 2, 3, 4, 9, 2, 3, 4}));
  EXPECT_EQ(values_of(series.read(1), "f"), (Doubles{9, 2, 3, 4}));
  expect_same(read(scratch.path("run.pvd")), series.read(0));
  EXPECT_TRUE(contains(error_of([&] { static_cast<void>(series.read(2)); }), "no step 2"));
  EXPECT_TRUE(contains(error_of([&] { static_cast<void>(TimeSeries(scratch.path("a.vtu"))); }),
                       "it has no time steps"));
}

TEST(XmlCollections, NameWhatIsWrong) {
  const Scratch scratch;
  scratch.put("a.vtu", kGrid);
  scratch.put("cut.vtu", kGrid.substr(0, 200));
  scratch.put("back.pvtu", pvtu({"self"}));
  const std::vector<std::array<std::string, 2>> faults = {
      {pvtu({"a.vtu", "self"}),
       "self: a piece must be 'UnstructuredGrid', not 'PUnstructuredGrid'"},
      {pvd({{"0", "0", "self"}}), "a time step cannot itself be a collection"},
      {pvd({{"0", "0", "back.pvtu"}}), "a piece must be 'UnstructuredGrid', not 'Collection'"},
      {pvtu({"gone.vtu"}), "gone.vtu, which does not exist"},
      {pvtu({"."}), "which is not a file"},
      {pvtu({"a.vtu", "cut.vtu"}), "cut.vtu: line 2: the file is cut off"},
      {pvd({{"nan", "0", "a.vtu"}}), "'nan' is not a finite number"},
      {pvd({}), "it lists no data sets"},
  };
  for (const auto& [text, message] : faults) {
    scratch.put("self", text);
    EXPECT_TRUE(
        contains(error_of([&] { static_cast<void>(read(scratch.path("self"))); }), message));
  }
}

TEST(XmlCollections, AnImageAndAListOfItsVoxelsPoolTheirFields) {
  const Scratch scratch;
  const std::string image =
      xml_file("ImageData", tag("Piece", tag("CellData", array("a", "1")), "Extent='0 1 0 1 0 1'"),
               "Origin='1 0 0' Spacing='0.333333333333 1 1'");
  const std::string corners =
      "1 0 0 1.33333 0 0 1 1 0 1.33333 1 0 1 0 1 1.33333 0 1 1 1 1 1.33333 1 1";
  scratch.put("a.vti", image);
  scratch.put("beside.vti", replaced(image, "'1 0 0'", "'1 0 1'"));
  for (const auto& [type, ids] :
       {std::pair("11", "0 1 2 3 4 5 6 7"), std::pair("12", "0 1 3 2 4 5 7 6")}) {
    scratch.put("b.vtu",
                xml_file("UnstructuredGrid",
                         tag("Piece",
                             points(corners, "Float64") + tag("CellData", array("b", "2")) +
                                 tag("Cells", array("connectivity", ids) + array("offsets", "8") +
                                                  array("types", type)),
                             "NumberOfPoints='8' NumberOfCells='1'")));
    scratch.put("same.pvd", pvd({{"0", "0", "a.vti"}, {"0", "0", "b.vtu"}}));
    const DataSet data = read(scratch.path("same.pvd"));
    EXPECT_EQ(values_of(data, "a"), Doubles{1});
    EXPECT_EQ(values_of(data, "b"), Doubles{2});
    scratch.put("other.pvd", pvd({{"0", "0", "beside.vti"}, {"0", "0", "b.vtu"}}));
    EXPECT_EQ(read(scratch.path("other.pvd")).mesh().cell_count(), 2);
  }
}

/// A tetrahedron that reaches to x = `reach`, with one field of one value.
std::string tetrahedron(const std::string& field, const std::string& value,
                        const std::string& reach = "1") {
  return replaced(
      replaced(replaced(kGrid, "0 0 0 1 0 0", "0 0 0 " + reach + " 0 0"), "'f'", "'" + field + "'"),
      ">1 2 3 4", '>' + value + ' ' + value + ' ' + value + ' ' + value);
}

class Series : public testing::Test {
 protected:
  Series() {
    scratch_.put("old.vtu", tetrahedron("T", "10"));
    scratch_.put("new.vtu", tetrahedron("T", "20"));
    scratch_.put("rho.vtu", tetrahedron("rho", "3"));
    scratch_.put("remeshed.vtu", tetrahedron("T", "30", "2"));
  }

  [[nodiscard]] TimeSeries of(const std::vector<std::array<std::string, 3>>& entries) const {
    scratch_.put("run.pvd", pvd(entries));
    return TimeSeries(scratch_.path("run.pvd"));
  }

  Scratch scratch_;
};

TEST_F(Series, TimesMayComeInAnyOrder) {
  const TimeSeries series =
      of({{"10", "0", "new.vtu"}, {"2", "0", "old.vtu"}, {"-1", "0", "rho.vtu"}});
  EXPECT_EQ(series.times(), (Doubles{-1, 2, 10}));
  EXPECT_EQ(values_of(series.read(1), "T"), Doubles(4, 10));
  EXPECT_EQ(values_of(read(scratch_.path("run.pvd")), "rho"), Doubles(4, 3));
}

TEST_F(Series, EntriesOfOneMeshPoolTheirFieldsAndTheLaterWins) {
  const DataSet step =
      of({{"1", "0", "old.vtu"}, {"1", "0", "rho.vtu"}, {"1.0", "0", "new.vtu"}}).read(0);
  EXPECT_EQ(values_of(step, "T"), Doubles(4, 20));
  EXPECT_EQ(values_of(step, "rho"), Doubles(4, 3));
  const DataSet again =
      of({{"1", "0", "old.vtu"}, {"1", "0", "new.vtu"}, {"1", "0", "./old.vtu"}}).read(0);
  EXPECT_EQ(values_of(again, "T"), Doubles(4, 10));
}

TEST_F(Series, AMeshIsTheSameInEitherPrecision) {
  scratch_.put("single.vtu", tetrahedron("T", "10", "0.1"));
  scratch_.put("double.vtu", replaced(tetrahedron("T", "20", "0.1"), "Float32", "Float64"));
  EXPECT_EQ(values_of(of({{"1", "0", "single.vtu"}, {"1", "0", "double.vtu"}}).read(0), "T"),
            Doubles(4, 20));
  scratch_.put("double.vtu", replaced(tetrahedron("T", "20", "0.2"), "Float32", "Float64"));
  EXPECT_EQ(of({{"1", "0", "single.vtu"}, {"1", "0", "double.vtu"}}).read(0).mesh().cell_count(),
            2);
}

TEST_F(Series, APartIsKnownByItsNumber) {
  for (const char* part : {"", "00"}) {
    EXPECT_EQ(values_of(of({{"1", "0", "old.vtu"}, {"1", part, "new.vtu"}}).read(0), "T"),
              Doubles(4, 20));
  }
}

TEST_F(Series, OtherMeshesArePiecesUnlessTheTimesWentBack) {
  EXPECT_EQ(values_of(of({{"1", "0", "old.vtu"}, {"1", "0", "remeshed.vtu"}}).read(0), "T"),
            (Doubles{10, 10, 10, 10, 30, 30, 30, 30}));
  const TimeSeries restarted = of({{"1", "0", "old.vtu"},
                                   {"1", "1", "new.vtu"},
                                   {"2", "0", "old.vtu"},
                                   {"1", "0", "remeshed.vtu"}});
  EXPECT_EQ(values_of(restarted.read(0), "T"), (Doubles{20, 20, 20, 20, 30, 30, 30, 30}));
  EXPECT_EQ(values_of(restarted.read(1), "T"), Doubles(4, 10));
}

TEST_F(Series, AFieldThatAPartLacksIsNanThere) {
  const DataSet step = of({{"0", "0", "rho.vtu"}, {"0", "1", "remeshed.vtu"}}).read(0);
  EXPECT_TRUE(std::isnan(values_of(step, "T")[3]) && std::isnan(values_of(step, "rho")[4]));
  EXPECT_EQ(values_of(step, "T")[4], 30);
  EXPECT_EQ(values_of(step, "rho")[3], 3);
}

TEST_F(Series, AFileThatIsListedTwiceCountsOnce) {
  scratch_.put("all.pvtu", pvtu({"old.vtu", "new.vtu", "./old.vtu"}));
  EXPECT_EQ(read(scratch_.path("all.pvtu")).mesh().cell_count(), 2);
  EXPECT_EQ(of({{"0", "0", "old.vtu"}, {"0", "1", "old.vtu"}}).read(0).mesh().cell_count(), 1);
}

TEST_F(Series, AGridSpansTheMeshOfItsTime) {
  static_cast<void>(of({{"0", "0", "old.vtu"}, {"1", "0", "remeshed.vtu"}}));
  EXPECT_EQ(table_from({"probe", scratch_.argument("run.pvd"), "--grid", "2,1,1", "--time", "1"})
                .column("x"),
            (Doubles{0, 2}));
}

class Summary : public testing::Test {
 protected:
  Summary() {
    const auto row = [&](const std::string& name, const std::string& extent,
                         const std::string& values) {
      scratch_.put(name, xml_file("ImageData",
                                  tag("Piece", tag("PointData", array("f", values)),
                                      "Extent='0 0 " + extent + " 0 0'"),
                                  "Origin='7 7 7'"));
    };
    row("low.vti", "1 5", "-1 2 3 4 -1");
    row("high.vti", "3 7", "-1 4 5 6 -1");
  }

  [[nodiscard]] DataSet with(const std::string& attributes) const {
    scratch_.put("all.pvti",
                 xml_file("PImageData",
                          "<PPointData Scalars='f'/><Piece Extent='0 0 2 4 0 0' "
                          "Source='low.vti'/><Piece Extent='0 0 4 6 0 0' Source='high.vti'/>",
                          attributes));
    return read(scratch_.path("all.pvti"));
  }

  Scratch scratch_;
};

TEST_F(Summary, ItsExtentsCutThePieces) {
  EXPECT_EQ(values_of(with("WholeExtent='0 0 2 6 0 0'"), "f"), (Doubles{2, 3, 4, 5, 6}));
  EXPECT_EQ(values_of(with("WholeExtent='0 0 3 5 0 0'"), "f"), (Doubles{3, 4, 5}));
  EXPECT_TRUE(
      contains(error_of([&] { static_cast<void>(with("WholeExtent='0 0 2 7 0 0'")); }), "gap"));
}

TEST_F(Summary, ItsFrameAndActiveFieldsOutrankThoseOfThePieces) {
  const DataSet data = with("WholeExtent='0 0 2 3 0 0' Origin='1 0 0' Spacing='1 0.5 1'");
  EXPECT_EQ(points_of(data.mesh()), (Doubles{1, 1, 0, 1, 1.5, 0}));
  EXPECT_EQ(data.active(Attribute::scalars, Association::point), &data.field("f"));
  EXPECT_EQ(points_of(with("WholeExtent='0 0 2 3 0 0'").mesh()), (Doubles{7, 9, 7, 7, 10, 7}));
}

}  // namespace
}  // namespace vtkm_lite::test::xml
