// Every rank runs every test. It builds the whole mesh too, to compute what one process gives.

#include "vtkm_lite/mpi/distributed.hpp"

#include <cmath>
#include <random>
#include <set>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/vtkm_lite/lattices.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/mpi/detail/cover.hpp"
#include "vtkm_lite/mpi/detail/piece_map.hpp"

namespace vtkm_lite::test {
namespace {

using C = CellType;
using Doubles = std::vector<double>;

int own_rank = 0;
int rank_count = 1;

constexpr Id kCubes = 4;

Point swirl(Point p) { return {-p.y, p.x, 0.2 * p.x * p.y}; }

/// Scattered cubes, so that pieces interlock. Of three or more ranks, the first has none.
int owner_of(Id cube) {
  const int first = rank_count > 2 ? 1 : 0;
  return first + (cube * 7 + cube / 5) % 11 % (rank_count - first);
}

/// With `ghosts`, a piece also has marked copies of the cubes after its own, with wrong values.
DataSet piece_of(int rank, C type, bool ghosts) {
  const auto keep = [&](Id cube) {
    return owner_of(cube) == rank || (ghosts && owner_of(cube + 1) == rank);
  };
  const Mesh mesh = lattice(type, kCubes, type == C::voxel ? 0 : 0.15, keep);
  if (mesh.cell_count() == 0) return {};
  std::vector<std::uint8_t> marks;
  std::vector<Id> cubes;
  Doubles drifts;
  for (Id cube = 0; cube < kCubes * kCubes * kCubes; ++cube) {
    for (int k = 0; keep(cube) && k < (type == C::tetrahedron ? 6 : 1); ++k) {
      marks.push_back(owner_of(cube) == rank ? 0 : 1);
      cubes.push_back(marks.back() == 0 ? cube : -5);
      drifts.insert(drifts.end(), {1.0 + cubes.back() % 3, 0, 0.25});
    }
  }
  DataSet piece = with_velocity(mesh, swirl);
  piece.add({"cube", Association::cell, std::move(cubes)});
  piece.add({"drift", Association::cell, std::move(drifts), 3});
  if (ghosts) piece.add({kGhostField, Association::cell, std::move(marks)});
  return piece;
}

DataSet joined(const std::function<DataSet(int rank)>& piece) {
  std::vector<detail::Piece> pieces;
  for (int rank = 0; rank < rank_count; ++rank) pieces.push_back({piece(rank)});
  return detail::append(Device::cpu(1), pieces);
}

/// Random points, and points on the cubes' faces, edges and corners. Every third rank has none.
Doubles queries(int count) {
  std::mt19937 random(static_cast<unsigned>(own_rank));
  Doubles triples(own_rank % 3 == 1 ? 0 : 3 * static_cast<std::size_t>(count));
  for (double& value : triples) {
    value = std::uniform_real_distribution<double>(-1.05, 1.05)(random);
    if (random() % 2 == 0) value = std::round(2 * value) / 2;
  }
  return triples;
}

void expect_same_samples(const DataSet& actual, const DataSet& expected) {
  ASSERT_EQ(actual.fields().size(), expected.fields().size());
  EXPECT_EQ(actual.field(kCellIdField).values.index(), Values(Array<std::int64_t>()).index());
  EXPECT_EQ(to_doubles(actual.field(kCellIdField).values),
            to_doubles(expected.field(kCellIdField).values));
  for (std::size_t i = 1; i < expected.fields().size(); ++i) {
    const Field& field = expected.fields()[i];
    EXPECT_EQ(actual.fields()[i].name, field.name);
    EXPECT_TRUE(detail::bytes_of(actual.fields()[i].values) == detail::bytes_of(field.values))
        << field.name;
  }
}

class Distributed : public OnEachDevice {
 protected:
  void compare_probes(const std::function<DataSet(int)>& piece, const RealArray& triples,
                      const LocatorOptions& locator = {}) const {
    const mpi::DistributedDataSet data(MPI_COMM_WORLD, device(), piece(own_rank), locator);
    const DataSet whole = joined(piece);
    const Mesh target = Mesh::unstructured({triples}, {});
    expect_same_samples(data.probe(target), probe(device(), whole, target, {.locator = locator}));
    EXPECT_EQ(data.first_cell(rank_count), whole.mesh().cell_count());
  }

  void compare_lines(const std::function<DataSet(int)>& piece, const std::string& velocity,
                     const AdvectOptions& options, const Doubles& triples) const {
    const mpi::DistributedDataSet data(MPI_COMM_WORLD, device(), piece(own_rank));
    const Span<const Point> seeds(reinterpret_cast<const Point*>(triples.data()),
                                  triples.size() / 3);
    const TraceOptions kept{.fields = {"v"}, .both_directions = !options.steps && options.step > 1};
    const Traces actual = data.streamlines(velocity, seeds, options, kept);
    const Traces expected = streamlines(device(), joined(piece), velocity, seeds, options, kept);
    const auto points = [](const Traces& traces) {
      return to_doubles(detail::to_values(traces.lines.mesh().coordinates().x));
    };
    const auto expect_near = [](const Doubles& found, const Doubles& wanted) {
      ASSERT_EQ(found.size(), wanted.size());
      for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_TRUE(std::isnan(wanted[i]) ? std::isnan(found[i])
                                          : std::abs(found[i] - wanted[i]) < 1e-9)
            << found[i] << " is not " << wanted[i];
      }
    };
    expect_near(points(actual), points(expected));
    for (const Field& field : expected.lines.fields()) {
      SCOPED_TRACE(field.name);
      expect_near(to_doubles(actual.lines.field(field.name).values), to_doubles(field.values));
    }
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(Distributed);

TEST_P(Distributed, ProbesAreThoseOfOneProcess) {
  const Doubles triples = queries(60);
  for (const C type : {C::voxel, C::hexahedron, C::tetrahedron}) {
    for (const bool ghosts : {false, true}) {
      const auto piece = [&](int rank) { return piece_of(rank, type, ghosts); };
      compare_probes(piece, triples);
      compare_probes(piece, std::vector<float>(triples.begin(), triples.end()), {.tolerance = 0.3});
    }
  }
}

TEST_P(Distributed, PiecesMayDifferInDimensionTypesAndFields) {
  const auto piece = [](int rank) {
    const bool solid = rank + 1 == rank_count;
    const Mesh square = Mesh::unstructured({std::vector<float>{-2, 0, 0, 2, 0, 0, 0, 2, 0}},
                                           C::triangle, std::vector<Id>{0, 1, 2});
    DataSet data = with_velocity(solid ? lattice(C::wedge, 1) : square, swirl);
    const auto cells = static_cast<std::size_t>(data.mesh().cell_count());
    data.add({"only " + std::to_string(rank), Association::cell, Doubles(cells)});
    data.add({"rank", Association::cell,
              solid ? Values(std::vector<float>(cells, 0.5)) : std::vector<Id>(cells, rank)});
    return data;
  };
  compare_probes(piece, Doubles{0, 0.5, 0, 1.2, 0.1, 0, 0, 0, 0.5, NAN, 0, 0});
  compare_probes([](int) { return DataSet(); }, Doubles{0, 0, 0});
}

TEST_P(Distributed, LinesAreThoseOfOneProcess) {
  const auto pieces = [](C type, bool ghosts) {
    return [=](int rank) { return piece_of(rank, type, ghosts); };
  };
  compare_lines(pieces(C::hexahedron, false), "v", {.step = 0.4, .steps = 8}, queries(6));
  compare_lines(pieces(C::voxel, false), "drift", {.step = -0.13}, {0.9, 0.3, 0.8, 0.5, -0.6, 0.1});
  compare_lines(pieces(C::polyhedron, false), "v", {.step = 0.2, .steps = 4}, {0.3, 0.4, 0.1});
  compare_lines(pieces(C::tetrahedron, true), "v",
                {.step = 0.3, .length = 1, .integrator = Integrator::rk45, .error = 1e-3},
                queries(3));
  const auto strip = [](int rank) {
    const double x = rank;
    const Mesh quad = Mesh::unstructured({Doubles{x, 0, 2, x + 1, 0, 2, x + 1, 1, 2, x, 1, 2}},
                                         C::quad, std::vector<Id>{0, 1, 2, 3});
    return with_velocity(quad, [](Point p) { return Point{1 + p.y, 0.05, 1}; });
  };
  compare_lines(strip, "v", {.step = 0.7}, {0.5, 0.1, 2});
  // Only the first two cubes touch, and their flows oppose.
  const auto cubes = [](int rank) {
    const Mesh cube = Mesh::image({2, 2, 2}, {{rank < 2 ? rank : 1.001 * rank, 0, 0}});
    DataSet data = with_velocity(cube, [](Point) { return Point{1, 0, 0}; });
    data.add({"opposed", Association::cell, Doubles{rank == 0 ? 1.0 : -1.0, 0.5, 0}, 3});
    return data;
  };
  compare_lines(cubes, "v", {.step = 1.3}, {0.5, 0.1, 0.2});
  compare_lines(cubes, "opposed", {.step = 0.3}, {0.5, 0.1, 0.2});
}

TEST(Ranks, QueriesGoOnlyWhereTheyMayBeHeld) {
  // Shells about a corner, whose bounding boxes all hold the innermost.
  const auto shell = [](Id cube) { return (std::max)({cube % 8, cube / 8 % 8, cube / 64}); };
  const Mesh piece = lattice(C::voxel, 8, 0, [&](Id cube) { return shell(cube) == own_rank; });
  const mpi::DistributedDataSet data(MPI_COMM_WORLD, Device::cpu(1), DataSet(piece));
  const double middle = -0.875 + 0.25 * (own_rank % 8);
  const DataSet own = data.probe(Mesh::unstructured({Doubles{middle, -0.9, -0.9, 5, 5, 5}}, {}));
  EXPECT_GE(own.field(kCellIdField).as<std::int64_t>()[0], data.first_cell(own_rank));
  EXPECT_EQ(data.traffic().bytes, 0U);
  const Device host = Device::cpu(1);
  const Mesh image = box_image(9);
  EXPECT_EQ(detail::cover(host, image, internal::CellRecords(host, image), {}).size(), 1U);
}

TEST(PieceMap, NamesEveryPieceWhoseBoxHoldsAPoint) {
  if (own_rank != 0) return;
  std::mt19937 random(5);
  // Cubes crowd towards one corner, so that bins of every kind occur.
  const auto place = [&] {
    const auto cubed = [&] { return std::pow(static_cast<double>(random() % 1000) / 1000, 3); };
    return Point{cubed(), cubed(), cubed()};
  };
  std::vector<detail::PieceNode> leaves;
  std::vector<Point> points;
  for (int i = 0; i < 300; ++i) {
    const Point low = place();
    leaves.push_back({{low, low + Point{0.1, 0.1, 0.1}}, 0, i / 3});
    points.insert(points.end(), {low, leaves.back().box.high, place()});
  }
  const detail::PieceMap map(detail::piece_tree(leaves));
  for (const Point& point : points) {
    std::set<int> named;
    std::set<int> holding;
    map.for_each_in(map.bin_at(point), point, [&](int piece) { named.insert(piece); });
    for (const detail::PieceNode& leaf : leaves) {
      if (internal::overlap(leaf.box, {point, point})) holding.insert(leaf.piece);
    }
    EXPECT_TRUE(named == holding || (holding.empty() && named.size() == 1));
  }
}

TEST(Ranks, TakeTheCallersCommunicator) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank % 2, 0, &half);
  const mpi::DistributedDataSet data(half, mpi::best_device(half),
                                     DataSet(Mesh::image({2, 2, 2}, {{1.0 * own_rank, 0, 0}})));
  MPI_Comm_free(&half);
  const DataSet found = data.probe(Mesh::unstructured({Doubles{0.5, 0.5, 0.5}}, {}));
  EXPECT_EQ(found.field(kCellIdField).as<std::int64_t>()[0], own_rank % 2 == 0 ? 0 : -1);
}

TEST(Ranks, AllLearnOfAnErrorOnOneAndCanGoOn) {
  const bool last = own_rank + 1 == rank_count;
  const DataSet piece = with_velocity(lattice(C::voxel, 1), swirl);
  const Device device = Device::cpu(1);
  const LocatorOptions options{last ? LocatorKind::uniform : LocatorKind::bins};
  EXPECT_TRUE(fails_with([&] { mpi::DistributedDataSet(MPI_COMM_WORLD, device, piece, options); },
                         {"needs an image"}));
  const mpi::DistributedDataSet data(MPI_COMM_WORLD, device, piece);
  const Mesh target = box_image(1);
  EXPECT_TRUE(
      fails_with([&] { static_cast<void>(data.probe(target, {{last ? "w" : "v"}})); }, {"'w'"}));
  EXPECT_TRUE(fails_with([&] { static_cast<void>(data.streamlines("v", {}, {last ? 0.0 : 1.0})); },
                         {"step"}));
  if (rank_count > 1) {
    EXPECT_TRUE(fails_with([&] { static_cast<void>(data.streamlines("v", {}, {1}, {last})); },
                           {"must all ask for the same"}));
  }
  EXPECT_EQ(to_doubles(data.probe(target).field(kCellIdField).values), Doubles(8, 0));
}

}  // namespace
}  // namespace vtkm_lite::test

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &vtkm_lite::test::own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &vtkm_lite::test::rank_count);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
