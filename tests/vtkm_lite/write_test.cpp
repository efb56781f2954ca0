#include "vtkm_lite/io/write.hpp"

#include <cmath>
#include <locale>
#include <random>
#include <sstream>

#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/io/detail/output_file.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test {
namespace {

namespace fs = std::filesystem;

using Bytes = std::vector<std::uint8_t>;
using Ids = std::vector<Id>;

template <class T>
void add_random(DataSet& data, Association association, int components) {
  const Id tuples =
      association == Association::point ? data.mesh().point_count() : data.mesh().cell_count();
  std::mt19937_64 random(tuples);
  std::vector<T> values(static_cast<std::size_t>(tuples) * components);
  for (T& value : values) value = static_cast<T>(random());
  const std::string name = type_name(Array<T>());
  data.add({name, association, std::move(values), components});
}

DataSet with_fields(const Mesh& mesh) {
  DataSet data(mesh);
  add_random<std::int8_t>(data, Association::point, 1);
  add_random<std::uint16_t>(data, Association::cell, 2);
  add_random<std::uint64_t>(data, Association::cell, 1);
  add_random<float>(data, Association::point, 3);
  add_random<double>(data, Association::point, 1);
  return data;
}

DataSet written_and_read(const DataSet& data, const std::string& name) {
  const Scratch scratch;
  write(data, scratch.path(name), {3});
  EXPECT_EQ(scratch.names(), Strings{name});
  return read(scratch.path(name));
}

std::string as_csv(const Table& table) {
  std::ostringstream text;
  write(table, text, {3});
  return text.str();
}

Coordinates corners() { return {std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.5}}; }

TEST(Write, EachKindOfMeshReadsBackInEachFormatThatHoldsIt) {
  const ImageFrame turned{
      {0.1, 0.2, 1e7}, {1.0 / 3, 2, -3}, {{0.6, -0.8, 0}, {0.8, 0.6, 0}, {0, 0, 1}}};
  const Cells mixed{Ids{3, 0, 1, 2, 3},  Ids{0, 1, 5},
                    Bytes{1, 42},        Ids{0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3},
                    Ids{0, 3, 6, 9, 12}, Ids{0, 0, 4}};
  const std::vector<std::pair<Mesh, Strings>> meshes = {
      {Mesh::image({3, 2, 4}, turned), {"a.vti", "a.vts", "a.vtu"}},
      {Mesh::image({32, 32, 16}), {"blocks.VTI"}},
      {Mesh::rectilinear(std::vector<float>{3, 1, 0}, std::vector<float>{5},
                         std::vector<float>{0, 0.1F}),
       {"a.vtr", "a.vts", "a.vtu", "a.vtp"}},
      {Mesh::curvilinear({2, 2, 1}, corners()).with_ghosts(Bytes{32}), {"a.vts", "a.vtu"}},
      {Mesh::unstructured(corners(), mixed), {"网格 é.vtu"}},
      {Mesh::unstructured({Doubles{0, 1}, Doubles{2, 3}, Doubles{4, 5}}, CellType::line, Ids{1, 0}),
       {"a.vtu", "a.vtp"}},
      {Mesh(), {"a.vtu", "a.vtp"}},
  };
  for (const auto& [mesh, names] : meshes) {
    const DataSet data = with_fields(mesh);
    for (const std::string& name : names) {
      SCOPED_TRACE(name);
      expect_same(written_and_read(data, name), data);
    }
  }
}

TEST(Write, ALargeFileIsTheSameOnAnyNumberOfThreads) {
  DataSet data = with_fields(Mesh::image({70, 70, 70}));
  // Integers that only a search compresses, up to where they turn into noise.
  std::mt19937 random(1);
  Ids periodic(static_cast<std::size_t>(data.mesh().point_count()));
  for (std::size_t i = 0; i < periodic.size(); ++i)
    periodic[i] = i < 1000 || i > 300000 ? static_cast<Id>(random()) : periodic[i - 1000];
  data.add({"periodic", Association::point, periodic});
  const Scratch scratch;
  write(data, scratch.path("1.vti"), {1});
  expect_same(read(scratch.path("1.vti")), data);
  for (const int threads : {2, 5}) {
    write(data, scratch.path("n.vti"), {threads});
    EXPECT_TRUE(scratch.get("n.vti") == scratch.get("1.vti"));
  }

  DataSet alone(data.mesh());
  alone.add(data.field("periodic"));
  write(alone, scratch.path("alone.vti"));
  EXPECT_LT(scratch.get("alone.vti").size(), periodic.size() * sizeof(Id) / 2);
}

TEST(Write, PolyDataTakesCellFieldsAlongIntoItsOwnOrder) {
  DataSet data(Mesh::unstructured(
      corners(), {Ids{0, 1, 2, 3, 0, 1, 3, 2, 0, 1, 2}, Ids{0, 4, 7, 8, 11}, Bytes{8, 4, 1, 5}}));
  data.add({"c", Association::cell, Doubles{0, 1, 2, 3}});
  const DataSet poly = written_and_read(data, "a.vtp");
  EXPECT_EQ(cells_of(poly.mesh()), "Vertex 2; PolyLine 0 1 3; Quad 0 1 3 2; Triangle 0 1 2");
  EXPECT_EQ(values_of(poly, "c"), (Doubles{2, 1, 0, 3}));
}

TEST(Write, NamesStayText) {
  DataSet data(Mesh::image({1, 1, 1}));
  for (const char* name : {"a \"b\", <c> & 'd'", "温度\t\n", "=1+1", "x"})
    data.add({name, Association::point, Doubles{1}});
  expect_same(written_and_read(data, "a.vti"), data);

  const Scratch scratch;
  write(data, scratch.path("a.csv"));
  EXPECT_EQ(scratch.get("a.csv"),
            "x,y,z,\"a \"\"b\"\", <c> & 'd'\",\"温度\t\n\",'=1+1,point:x\n0,0,0,1,1,1,1\n");

  data.add({"\xB5m\x01", Association::cell, Doubles{2}});
  EXPECT_EQ(values_of(written_and_read(data, "a.vti"), "\xEF\xBF\xBDm\xEF\xBF\xBD"), Doubles{2});
}

TEST(Write, TablesHaveWordsMissingValuesAndComponents) {
  const Table table = {columns("v", std::vector<float>{0.5F, 0.1F, -NAN, -INFINITY}, 2),
                       {{"id"}, std::vector<std::int64_t>{-9007199254740993, 0}, Bytes{1, 0}},
                       {{"status"}, Bytes{1, 0}, {}, {"done", "left, early"}}};
  EXPECT_EQ(as_csv(table),
            "v:0,v:1,id,status\n0.5,0.10000000149011612,-9007199254740993,\"left, "
            "early\"\nnan,-inf,nan,done\n");
  EXPECT_TRUE(contains(error_of([] {
                         as_csv({columns("a", Doubles{1}), columns("b", Doubles{1, 2})});
                       }),
                       "'b' do not have 1 rows"));
  EXPECT_TRUE(contains(error_of([] {
                         as_csv({{{"s"}, Bytes{1}, {}, {"only"}}});
                       }),
                       "positions among its words"));
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

TEST(Write, NumbersReadBackExactlyInAnyLocale) {
  std::mt19937_64 random(1);
  Doubles triples = {5e-324, -1.7976931348623157e308, -2.2250738585072014e-308};
  while (triples.size() < 3 * 100000)
    triples.push_back(
        std::ldexp(static_cast<double>(random()), static_cast<int>(random() % 200) - 160));
  const DataSet image(Mesh::image({1001, 1, 1}, {.spacing = {1234.5, 1, 1}}));

  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  const std::string text = as_csv({{{"x", "y", "z"}, triples}});
  const Doubles read_back = points_of(read_bytes("a.csv", text).mesh());
  const DataSet image_back = written_and_read(image, "a.vti");
  std::locale::global(before);
  EXPECT_TRUE(read_back == triples);
  expect_same(image_back, image);
}

class Replace : public testing::Test {
 protected:
  void expect_intact(const std::string& message, const std::function<void()>& attempt) {
    EXPECT_TRUE(contains(error_of(attempt), message));
    EXPECT_EQ(scratch_.get("old.vtp"), "earlier");
    EXPECT_EQ(scratch_.names(), Strings{"old.vtp"});
  }

  Scratch scratch_;
  std::string argument_ = scratch_.put("old.vtp", "earlier");
  fs::path old_ = scratch_.path("old.vtp");
  DataSet solid_{Mesh::image({2, 2, 2})};
};

TEST_F(Replace, AFailureLeavesTheOldFile) {
  expect_intact("old.vtp: poly data cannot hold a Hexahedron", [&] { write(solid_, old_); });
  expect_intact("cannot hold this kind of mesh; use .vti",
                [&] { write(solid_, scratch_.path("a.vtr")); });
  expect_intact("must end in .csv, .vti", [&] { write(solid_, scratch_.path("a.png")); });
  expect_intact("must end in .csv", [&] { write(Table{columns("a", Doubles{})}, old_); });
  expect_intact("a.vti: cannot be written",
                [&] { write(solid_, scratch_.path("no folder/a.vti")); });
}

TEST_F(Replace, AnInterruptLeavesTheOldFileAndTheLibraryUsable) {
  EXPECT_FALSE(detail::interrupt_writing());
  expect_intact("old.vtp: interrupted", [&] {
    detail::write_atomically(old_, [](const detail::Sink& sink) {
      sink("half");
      EXPECT_TRUE(detail::interrupt_writing());
    });
  });
  write(DataSet(), old_);
  EXPECT_TRUE(contains(scratch_.get("old.vtp"), "<PolyData>"));
}

TEST_F(Replace, AReadOnlyFileIsKept) {
  fs::permissions(old_, fs::perms::owner_read);
  if ((fs::status(old_).permissions() & fs::perms::owner_write) != fs::perms::none)
    GTEST_SKIP() << "no read-only files here";
  expect_intact("it is read-only", [&] { write(DataSet(), old_); });
  fs::permissions(old_, fs::perms::owner_all);
}

TEST_F(Replace, ALinkStaysALinkAndTheFileKeepsItsPermissions) {
  std::error_code error;
  fs::create_symlink(old_, scratch_.path("link.vtp"), error);
  if (error || !fs::is_symlink(scratch_.path("link.vtp"))) GTEST_SKIP() << "no symbolic links here";
  fs::permissions(old_, fs::perms::owner_read | fs::perms::owner_write);
  const fs::perms before = fs::status(old_).permissions();
  write(DataSet(), scratch_.path("link.vtp"));
  EXPECT_TRUE(fs::is_symlink(scratch_.path("link.vtp")));
  EXPECT_TRUE(contains(scratch_.get("old.vtp"), "<PolyData>"));
  EXPECT_EQ(fs::status(old_).permissions(), before);
}

}  // namespace
}  // namespace vtkm_lite::test
