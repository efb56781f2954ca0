// Solvers' own files, in the folder of reference meshes.

#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/support/devices.hpp"
#include "tests/vtkm_lite/support.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/vtkm_lite.hpp"

namespace vtkm_lite::test {
namespace {

class SolverFormats : public OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    if (shared_folder().empty()) GTEST_SKIP() << "no reference meshes";
  }

  static std::filesystem::path path(const std::string& name) {
    return shared_folder() / "solvers" / name;
  }

  static Csv probed(const std::string& file, const std::string& points, Strings arguments) {
    arguments.insert(arguments.begin(),
                     {"probe", detail::to_utf8(path(file)), "--points",
                      detail::to_utf8(path(points)), "--device", to_string(GetParam())});
    return table_from(arguments);
  }
};

TEST_P(SolverFormats, GiveVtksValues) {
  std::istringstream entries(bytes_in(path("entries.csv")));
  int tried = 0;
  for (std::string line; std::getline(entries, line);) {
    const std::vector<std::string_view> entry = detail::split(detail::trim(line), ',');
    if (entry.back() == "needs" || entry.size() < 3 ||
        (entry[0].ends_with("hdf") && VTKM_LITE_HAS_HDF5 == 0))
      continue;
    SCOPED_TRACE(line);
    ++tried;
    std::string answers(entry[0]);
    std::ranges::replace(answers, '/', '-');
    answers = "expected/" + answers + ".csv";
    const Csv expected(bytes_in(path(answers)));
    const Csv actual =
        probed(std::string(entry[0]), answers,
               entry[1].empty() ? Strings() : Strings{"--time", std::string(entry[1])});
    ASSERT_EQ(actual.rows.size(), expected.rows.size());
    EXPECT_EQ(std::ranges::count(actual.column("cell_id"), -1), 0);
    // Where two blocks touch, a point is in a cell of each, and the answer may be from either.
    const CellLocator locator(device(), read(path(std::string(entry[0]))).mesh());
    const auto is_shared = [&](std::size_t i) {
      const Doubles& row = expected.rows[i];
      return locator.containing(std::vector<Vec3<double>>{{row[0], row[1], row[2]}}).items.size() >
             1;
    };
    std::vector<std::size_t> compared;
    for (std::size_t i = 0; i < expected.rows.size(); ++i) {
      if (!is_shared(i)) compared.push_back(i);
    }
    EXPECT_GE(compared.size(), 55U);
    for (const std::string& name : expected.names) {
      const Doubles wanted = expected.column(name);
      const Doubles found = actual.column(name);
      const double largest = (std::max)(-std::ranges::min(wanted), std::ranges::max(wanted));
      for (const std::size_t i : compared)
        EXPECT_NEAR(found[i], wanted[i], 1e-9 * largest) << name << ' ' << i;
    }
  }
  EXPECT_GE(tried, 3);
}

TEST_P(SolverFormats, AHistoryEqualsOpenFoamsOwn) {
  const Csv history = probed("openfoam_ball/of.vtm.series", "openfoam_ball/sensors.csv",
                             {"--time", "all", "--fields", "cell:p"});
  std::istringstream lines(bytes_in(path("openfoam_ball/openfoam_probes_p.txt")));
  std::size_t row = 0;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream numbers(line);
    double time = 0;
    if (!(numbers >> time) || time < history.column("time").front()) continue;
    for (double p = 0; numbers >> p; ++row) {
      EXPECT_EQ(history.column("time").at(row), time);
      EXPECT_NEAR(history.column("cell:p").at(row), p, 2e-7 * std::fabs(p));
    }
  }
  EXPECT_EQ(row, 6U);
}

VTKM_LITE_TEST_ON_EACH_DEVICE(SolverFormats);

}  // namespace
}  // namespace vtkm_lite::test
