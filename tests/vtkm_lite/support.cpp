#include "tests/vtkm_lite/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "vtkm_lite/cli/run.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite::test {

namespace fs = std::filesystem;

namespace {

/// The small files that the tests write are where fuzz/run starts from.
void keep_as_seed(const std::string& name, const std::string& bytes) {
  const char* corpus = std::getenv("VTKM_LITE_FUZZ_SEEDS");
  if (corpus == nullptr || bytes.size() > 4096) return;
  const char* reader = name.ends_with(".csv") ? "csv" : (name.ends_with(".vtk") ? "legacy" : "xml");
  if (name.ends_with(".json")) reader = "presets";
  if (name.ends_with(".series")) reader = "series";
  if (name.ends_with(".hdf-text")) reader = "hdf";
  std::ofstream(fs::path(corpus) / reader / std::to_string(std::hash<std::string>()(bytes)),
                std::ios::binary)
      << bytes;
}

}  // namespace

Scratch::Scratch() {
  std::random_device random;
  do {
    folder_ = fs::temp_directory_path() / ("vtkm_lite_test_" + std::to_string(random()));
  } while (!fs::create_directory(folder_));
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Scratch::path(const std::string& name) const { return folder_ / detail::to_path(name); }

std::string Scratch::argument(const std::string& name) const { return detail::to_utf8(path(name)); }

std::string Scratch::put(const std::string& name, const std::string& bytes) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
  keep_as_seed(name, bytes);
  return argument(name);
}

std::string Scratch::get(const std::string& name) const { return bytes_in(path(name)); }

Strings Scratch::names() const {
  Strings names;
  for (const auto& entry : fs::directory_iterator(folder_))
    names.push_back(detail::to_utf8(entry.path().filename()));
  std::sort(names.begin(), names.end());
  return names;
}

std::string bytes_in(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

DataSet read_bytes(const std::string& name, const std::string& bytes, int threads) {
  const Scratch scratch;
  scratch.put(name, bytes);
  return read(scratch.path(name), {threads});
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string error_reading(const std::string& name, const std::string& bytes) {
  std::string message = error_of([&] { static_cast<void>(read_bytes(name, bytes)); });
  EXPECT_TRUE(contains(message, name + ": "));
  return message;
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text.substr(0, 2000) << "\" lacks \"" << part << '"';
}

Doubles points_of(const Mesh& mesh) {
  Doubles triples;
  for (Id id = 0; id < mesh.point_count(); ++id) {
    const Vec3<double> point = mesh.point(id);
    triples.insert(triples.end(), {point.x, point.y, point.z});
  }
  return triples;
}

Doubles values_of(const DataSet& data, const std::string& field) {
  return to_doubles(data.field(field).values);
}

std::string cells_of(const Mesh& mesh) {
  using detail::ids;
  const Cells cells = detail::explicit_cells(Device::cpu(1), mesh);
  const auto list = [](const IdArray& points, const IdArray& offsets, Id index) {
    std::string text;
    for (Id at = ids(offsets)[index]; at < ids(offsets)[index + 1]; ++at)
      text += ' ' + std::to_string(ids(points)[at]);
    return text;
  };
  Strings texts;
  for (Id cell = 0; cell < mesh.cell_count(); ++cell) {
    const auto type = static_cast<CellType>(cells.types[cell]);
    texts.push_back(cell_type_name(type) + list(cells.connectivity, cells.offsets, cell));
    if (type != CellType::polyhedron) continue;
    for (Id face = ids(cells.cell_faces)[cell]; face < ids(cells.cell_faces)[cell + 1]; ++face) {
      texts.back() +=
          " [" + list(cells.face_connectivity, cells.face_offsets, face).substr(1) + ']';
    }
  }
  return detail::join(texts, "; ");
}

void expect_same(const DataSet& actual, const DataSet& expected) {
  EXPECT_EQ(points_of(actual.mesh()), points_of(expected.mesh()));
  EXPECT_EQ(cells_of(actual.mesh()), cells_of(expected.mesh()));
  ASSERT_EQ(actual.fields().size(), expected.fields().size());
  for (const Field& wanted : expected.fields()) {
    const Field* field = actual.find(wanted.name, wanted.association);
    ASSERT_NE(field, nullptr) << wanted.name;
    EXPECT_EQ(field->components, wanted.components) << wanted.name;
    EXPECT_STREQ(type_name(field->values), type_name(wanted.values)) << wanted.name;
    EXPECT_TRUE(detail::bytes_of(field->values) == detail::bytes_of(wanted.values)) << wanted.name;
  }
}

Outcome run(const Strings& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(arguments, out, err);
  return {status, out.str(), err.str()};
}

Csv::Csv(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const bool header = names.empty();
    if (!header) rows.emplace_back();
    std::istringstream fields(line);
    for (std::string field; std::getline(fields, field, ',');) {
      if (header) {
        names.push_back(field);
      } else {
        rows.back().push_back(std::strtod(field.c_str(), nullptr));
      }
    }
  }
}

Doubles Csv::column(const std::string& name) const {
  const auto index =
      static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (index == names.size()) throw Error("the table has no column " + name);
  Doubles values;
  for (const Doubles& row : rows) values.push_back(row.at(index));
  return values;
}

Csv table_from(const Strings& arguments) {
  const Outcome outcome = run(arguments);
  if (outcome.status != 0) throw Error(outcome.err);
  return Csv(outcome.out);
}

fs::path shared_folder() {
  if (const char* named = std::getenv("VTKM_LITE_SHARED_DIR")) return named;
#ifdef VTKM_LITE_SHARED_DIR
  return detail::to_path(VTKM_LITE_SHARED_DIR);
#else
  return {};
#endif
}

}  // namespace vtkm_lite::test
