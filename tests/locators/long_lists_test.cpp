// Many answers to one query: large k, coincident points, and lists that stay on the device.

#include <algorithm>
#include <cmath>

#include "locators/detail/batches/lists.hpp"
#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

using LongLists = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(LongLists);

template <class T>
Matches<T> brought_home(const DeviceMatches<T>& matches) {
  return {matches.offsets.to_host(), matches.items.to_host()};
}

TEST_P(LongLists, OfPointsAreInOrderForAnyCount) {
  constexpr int kPoints = 700;
  Random random(61);
  Points hollow;
  Points repeated;
  while (hollow.size() < kPoints) {
    if (const Point p = random.point(); length(p - Point{0.5, 0.5, 0.5}) > 0.45)
      hollow.push_back(p);
  }
  for (int k = 0; k < kPoints; ++k) repeated.push_back(hollow[k % 7 == 0 ? k : random.index(3)]);
  for (const Points& cloud : {hollow, repeated}) {
    const Points queries{{0.5, 0.5, 0.5}, cloud[1], cloud[1] * 1.01, {-3, 0.4, 9}, random.point()};
    std::vector<std::vector<std::pair<double, Id>>> rankings;
    for (const Point& query : queries) {
      auto& ranking = rankings.emplace_back();
      for (Id id = 0; id < kPoints; ++id) ranking.emplace_back(length(cloud[id] - query), id);
      std::sort(ranking.begin(), ranking.end());
    }
    const PointLocator locator(device(), Soup{cloud, {}, {}}.mesh());
    for (const int k : {1, 2, 6, 7, 16, 17, 32, 33, 129, kPoints + 1}) {
      std::vector<Neighbor> found(queries.size() * k);
      locator.nearest(queries, found, k);
      for (std::size_t at = 0; at < found.size(); ++at) {
        ASSERT_EQ(found[at].point, at % k < kPoints ? rankings[at / k][at % k].second : -1) << k;
      }
    }
    DeviceMatches<Neighbor> resident;
    locator.within(queries, kUnlimited, resident);
    const Matches<Neighbor> all = brought_home(resident);
    ASSERT_EQ(all.offsets.back(), queries.size() * kPoints);
    for (std::size_t at = 0; at < all.items.size(); ++at) {
      ASSERT_EQ(all.items[at].point, rankings[at / kPoints][at % kPoints].second);
    }
  }
}

TEST_P(LongLists, WithinARadiusAreInOrderWhereFloatsWouldTie) {
  Random random(62);
  for (const int count : {5, 128, 129}) {
    for (const double scale : {1.0, 1e-60, 1e60}) {
      Points cloud;
      std::vector<std::pair<double, Id>> ranking;
      for (Id id = 0; id < count; ++id) {
        const double distance = scale * (1 + random.index(3) + 0x1p-40 * random.index(20));
        cloud.push_back(id % 2 == 0 ? Point{distance, 0, 0} : Point{0, -distance, 0});
        ranking.emplace_back(distance, id);
      }
      std::sort(ranking.begin(), ranking.end());
      const Points queries(40, Point{});
      const auto found =
          PointLocator(device(), Soup{cloud, {}, {}}.mesh()).within(queries, 4 * scale);
      ASSERT_EQ(found.items.size(), queries.size() * count);
      for (std::size_t at = 0; at < found.items.size(); ++at) {
        ASSERT_EQ(found.items[at].point, ranking[at % count].second) << count << " " << scale;
      }
    }
  }
}

TEST(LongListsOnCpu, AreTheSameHoweverManyAnswersMayWait) {
  constexpr Id kQueries = 300;
  const auto size_of = [](Id query) { return static_cast<std::size_t>(query % 7 * query % 200); };
  const auto list = [&](Id query, Span<Id> room) {
    for (std::size_t k = 0; k < size_of(query) && k < room.size(); ++k)
      room[k] = 1000 * query + static_cast<Id>(k);
    return size_of(query);
  };
  std::vector<Id> backwards;
  std::vector<Id> expected;
  for (Id query = 0; query < kQueries; ++query) {
    backwards.push_back(kQueries - 1 - query);
    for (std::size_t k = 0; k < size_of(query); ++k)
      expected.push_back(1000 * query + static_cast<Id>(k));
  }
  for (const std::size_t most_waiting : {0, 1500, 9000, 1 << 20}) {
    const auto lists = locators_detail::collect_on_cpu<Id>(Device::cpu(2), kQueries, backwards,
                                                           list, most_waiting);
    EXPECT_EQ(lists.items.to_host(), expected) << most_waiting;
  }
}

TEST_P(LongLists, OfCellsAreTheSameOnTheDeviceAndForAnyCount) {
  const Soup soup = lattice(CellType::triangle, 10).mapped(turn);
  const CellLocator locator(device(), soup.mesh());
  const Points points{soup.points[40], turn({0.5, 0.5, 0.25}), {9, 9, 9}};
  const auto expect_same = [](const auto& host, const auto& resident) {
    const auto copy = brought_home(resident);
    ASSERT_EQ(copy.offsets, host.offsets);
    ASSERT_FALSE(host.items.empty());
    for (std::size_t k = 0; k < host.items.size(); ++k) {
      ASSERT_EQ(copy.items[k].cell, host.items[k].cell);
    }
  };
  DeviceMatches<ClosestCell> within;
  locator.within(points, kUnlimited, within);
  Matches<ClosestCell> closest{{0, 200, 400, 600}, std::vector<ClosestCell>(600)};
  locator.closest(points, closest.items, 200);
  expect_same(closest, within);

  DeviceMatches<Hit<double>> containing;
  locator.containing(points, containing);
  expect_same(locator.containing(points), containing);
  const std::vector<Segment> segments{{turn({0, 0.33, 0}), turn({1, 0.71, 0})}};
  DeviceMatches<Crossing> crossings;
  locator.crossings(segments, crossings);
  expect_same(locator.crossings(segments), crossings);

  DeviceMatches<Id> ids;
  locator.overlapping(std::vector<Box>{{{-2, -2, -2}, {2, 2, 2}}}, ids);
  const std::vector<Id> cells = ids.items.to_host();
  ASSERT_EQ(std::ssize(cells), soup.size());
  for (Id cell = 0; cell < soup.size(); ++cell) ASSERT_EQ(cells[cell], cell);
  locator.overlapping({}, ids);
  EXPECT_EQ(ids.offsets.to_host(), std::vector<std::uint64_t>{0});
}

TEST_P(LongLists, ASegmentThroughTheHubOfAFanListsEveryTriangleInOrder) {
  constexpr int kTriangles = 1500;
  const auto rim = [](int k) {
    return Point{std::cos(6.0 * k / kTriangles), std::sin(6.0 * k / kTriangles), 0};
  };
  Soup fan;
  for (int k = 0; k < kTriangles; ++k) fan.add(CellType::triangle, {rim(k), rim(k + 1), {0, 0, 0}});
  const CellLocator locator(device(), fan.mesh());
  const auto crossed = locator.crossings(std::vector<Segment>{{{0, 0, -1}, {0, 0, 3}}});
  ASSERT_EQ(crossed.items.size(), std::size_t{kTriangles});
  for (Id k = 0; k < kTriangles; ++k)
    ASSERT_TRUE(crossed.items[k].cell == k && crossed.items[k].fraction == 0.25) << k;
}

}  // namespace
}  // namespace vtkm_lite::test
