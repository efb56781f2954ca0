// Multi-block files, and `.series` files.

#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/xml_text.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test::xml {
namespace {

std::string vtm(const std::string& content) { return xml_file("vtkMultiBlockDataSet", content); }

std::string block(const std::string& name, const std::string& file) {
  return "<DataSet name='" + name + "' file='" + file + "'/>";
}

/// Two patches, and then the unit cube whose faces at x = 0 and x = 1 they are. `p` is 1, 2 and 3.
class Case {
 protected:
  Case() {
    const auto save = [&](const char* name, const Mesh& mesh, double p) {
      DataSet data(mesh);
      data.add({"p", Association::cell, Doubles{p}});
      write(data, scratch_.path(name));
    };
    save("in.vtp", Mesh::image({1, 2, 2}), 1);
    save("out.vtp", Mesh::image({1, 2, 2}, {.origin = {1, 0, 0}}), 2);
    save("cube.vti", Mesh::image({2, 2, 2}), 3);
  }

  [[nodiscard]] DataSet chosen(const std::string& file, Strings blocks) const {
    return read(scratch_.path(file), {.blocks = std::move(blocks)});
  }

  Scratch scratch_;
  std::string file_ = scratch_.put(
      "case.vtm",
      vtm(tag("Block", block("inlet", "in.vtp") + "<DataSet/>" + block("out, let", "out.vtp"),
              "name='boundary'") +
          block("internal", "cube.vti")));
};

class Blocks : public testing::Test, protected Case {};
class BlockCommands : public OnEachDevice, protected Case {};

TEST_F(Blocks, CountCellsInOrderAndKeepTheirNames) {
  const DataSet data = chosen("case.vtm", {});
  const Strings names = {"boundary/inlet", "boundary/block_1", "boundary/out, let", "internal"};
  EXPECT_EQ(values_of(data, "p"), (Doubles{1, 2, 3}));
  EXPECT_EQ(values_of(data, kBlockField), (Doubles{0, 2, 3}));
  EXPECT_EQ(data.metadata().block_names(), names);
  EXPECT_TRUE(contains(run({"info", file_}).out, "blocks:\n  0: boundary/inlet, 1 cells\n"));

  write(data, scratch_.path("joined.vtu"));
  EXPECT_EQ(chosen("joined.vtu", {}).metadata().block_names(), names);
}

TEST_F(Blocks, AreChosenByNameGroupPathOrNumber) {
  EXPECT_EQ(values_of(chosen("case.vtm", {"boundary"}), "p"), (Doubles{1, 2}));
  EXPECT_EQ(values_of(chosen("case.vtm", {"internal", "boundary/inlet"}), "p"), (Doubles{1, 3}));
  EXPECT_EQ(values_of(chosen("case.vtm", {"2"}), kBlockField), Doubles{2});
  EXPECT_EQ(chosen("case.vtm", {"internal"}).mesh().kind(), MeshKind::image);
  EXPECT_TRUE(contains(run({"info", file_, "--blocks", "inlet,in"}).err,
                       "there is no block 'in'; the blocks are 'boundary/inlet', "));
  EXPECT_TRUE(contains(run({"info", scratch_.argument("cube.vti"), "--blocks", "0"}).err,
                       "it has no blocks"));

  scratch_.put("cube.vti", "not opened");
  EXPECT_EQ(values_of(chosen("case.vtm", {"inlet"}), "p"), Doubles{1});
}

TEST_F(Blocks, NestAsFilesPiecesAndIndices) {
  scratch_.put(
      "deep/all.vtm",
      vtm("<DataSet index='1' name='run' file='../case.vtm'/>" +
          tag("Piece", "<DataSet file='../out.vtp'/><DataSet file='../in.vtp'/>", "index='0'")));
  const DataSet data = chosen("deep/all.vtm", {"block_0", "run/internal"});
  EXPECT_EQ(values_of(data, "p"), (Doubles{2, 1, 3}));
  EXPECT_EQ(values_of(data, kBlockField), (Doubles{0, 0, 4}));
  EXPECT_TRUE(contains(
      run({"surface", scratch_.argument("deep/all.vtm"), "-o", scratch_.argument("in.vtp")}).err,
      "would replace"));
}

TEST_F(Blocks, CannotIncludeThemselves) {
  scratch_.put("a.vtm", vtm(block("b", "b.vtm")));
  scratch_.put("b.vtm", vtm(block("a", "./a.vtm")));
  scratch_.put("odd", vtm(block("self", "odd")));
  scratch_.put("c.vtm", vtm(block("steps", "c.pvd")));
  scratch_.put("c.pvd", pvd({{"0", "0", "c.vtm"}}));
  scratch_.put("self.series", R"({"files": [{"name": "self.series", "time": 0}]})");
  scratch_.put("gone.vtm", vtm(block("a", "gone.vtu")));
  for (const auto& [name, message] :
       std::vector<std::array<std::string, 2>>{{"a.vtm", "a.vtm includes itself"},
                                               {"odd", "cannot include itself"},
                                               {"c.vtm", "a block cannot be a collection"},
                                               {"self.series", "cannot itself be a collection"},
                                               {"gone.vtm", "gone.vtu, which does not exist"}}) {
    EXPECT_TRUE(contains(run({"probe", scratch_.argument(name), "--grid", "1,1,1", "-o",
                              scratch_.put("old.csv", "")})
                             .err,
                         message));
  }
}

TEST_F(Blocks, MayDisagreeOnTheComponentsOfAField) {
  DataSet other(Mesh::image({2, 2, 2}));
  other.add({"p", Association::cell, Doubles{1, 2, 3}, 3});
  write(other, scratch_.path("cube.vti"));
  const DataSet data = chosen("case.vtm", {});
  EXPECT_TRUE(std::isnan(values_of(data, "p").at(2)));
  EXPECT_TRUE(contains(*data.metadata().ignored.begin(), "of block 'internal'"));
}

TEST_F(Blocks, AreSharedAmongReadersInOrder) {
  scratch_.put("run.series", R"({"files": [{"name": "case.vtm", "time": 0}]})");
  for (const int readers : {2, 5}) {
    Doubles blocks;
    for (int reader = 0; reader < readers; ++reader) {
      const DataSet share = detail::read_share(scratch_.path("run.series"), reader, readers, {});
      EXPECT_LT(share.mesh().cell_count(), 3);
      for (const double number : values_of(share, kBlockField)) blocks.push_back(number);
    }
    EXPECT_EQ(blocks, (Doubles{0, 2, 3}));
  }
}

TEST_F(Blocks, ComeFromTheFilesOrTheNamesOfACollection) {
  scratch_.put("more.vtm", vtm(block("extra", "in.vtp") + block("internal", "cube.vti")));
  scratch_.put("parts.pvd", pvd({{"0", "0", "case.vtm"}, {"0", "1", "more.vtm"}}));
  EXPECT_EQ(values_of(chosen("parts.pvd", {}), kBlockField), (Doubles{0, 2, 3, 4, 3}));
  EXPECT_EQ(values_of(chosen("parts.pvd", {"extra"}), "p"), Doubles{1});

  scratch_.put("named.pvd", xml_file("Collection",
                                     "<DataSet part='0' name='wall' file='in.vtp'/><DataSet "
                                     "part='1' name='fluid' file='cube.vti'/>"));
  EXPECT_EQ(chosen("named.pvd", {}).metadata().block_names(), (Strings{"wall", "fluid"}));
  EXPECT_EQ(values_of(chosen("named.pvd", {"fluid"}), "p"), Doubles{3});
}

TEST_P(BlockCommands, SolidsOwnPointsBeforeTheirPatches) {
  Strings arguments = {"probe",     file_, "--line",   "0,0.5,0.5",
                       "2,0.5,0.5", "3",   "--device", to_string(GetParam())};
  EXPECT_EQ(run(arguments).out,
            "x,y,z,cell_id,p,vtkBlockId,block\n0,0.5,0.5,2,3,3,internal\n1,0.5,0.5,2,3,3,"
            "internal\n2,0.5,0.5,-1,nan,nan,nan\n");
  arguments.insert(arguments.end(), {"--blocks", "boundary"});
  EXPECT_TRUE(contains(run(arguments).out,
                       "0,0.5,0.5,0,1,0,boundary/inlet\n1,0.5,0.5,1,2,2,\"boundary/out, let\"\n"));
}

TEST_P(BlockCommands, RenderChoosesBlocksOfTheInputsThatHaveThem) {
  const auto picture = [&](Strings arguments) {
    arguments.insert(arguments.end(), {scratch_.argument("out.vtp"), "--size", "24x18", "--samples",
                                       "1", "--no-color-bar", "--device", to_string(GetParam()),
                                       "-o", scratch_.argument("a.png")});
    EXPECT_EQ(run(arguments).err, "");
    return scratch_.get("a.png");
  };
  EXPECT_TRUE(picture({"render", "--blocks", "inlet", file_}) ==
              picture({"render", scratch_.argument("in.vtp")}));
}

VTKM_LITE_TEST_ON_EACH_DEVICE(BlockCommands);

TEST_F(Blocks, ASeriesListsFilesAndTimes) {
  scratch_.put("run.vtm.series", R"({"file-series-version": "1.0", "files": [
      {"name": "case.vtm", "time": 0.7}, {"name": "in.vtp", "time": 3e-1}, {"time": "2", "name": "out.vtp"},]})");
  const TimeSeries series(scratch_.path("run.vtm.series"));
  EXPECT_EQ(series.times(), (Doubles{0.3, 0.7, 2}));
  EXPECT_EQ(values_of(series.read(1), "p"), (Doubles{1, 2, 3}));
  EXPECT_EQ(values_of(chosen("run.vtm.series", {}), "p"), Doubles{1});
  EXPECT_FALSE(TimeSeries::open(scratch_.path("case.vtm")));
  for (const auto& [text, message] : std::vector<std::array<std::string, 2>>{
           {"{\n\"files\": [", "line 2: not valid JSON"},
           {"[]", "no list \"files\""},
           {R"({"files": []})", "it lists no data sets"},
           {R"({"files": [{"name": "a.vtu"}]})", "entry 1 of \"files\": it has no time"},
           {R"({"files": [{"name": "a.vtu", "time": "soon"}]})", "not a finite number"}}) {
    EXPECT_TRUE(contains(error_reading("bad.series", text), message));
  }
}

}  // namespace
}  // namespace vtkm_lite::test::xml
