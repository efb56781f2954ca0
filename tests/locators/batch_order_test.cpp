// A large batch of scattered queries is sorted, which must change none of its answers.

#include <algorithm>

#include "locators/point_locator.hpp"
#include "tests/locators/meshes.hpp"
#include "tests/support/devices.hpp"

namespace vtkm_lite::test {
namespace {

class BatchOrder : public OnEachDevice {
 protected:
  static constexpr std::size_t kUnsortedBatch = 20'000;

  [[nodiscard]] bool on_gpu() const { return device().kind() == DeviceKind::cuda; }
  /// Queries are sorted only for a structure that is larger than this.
  [[nodiscard]] std::size_t cache_bytes() const { return on_gpu() ? 16 << 20 : 2 << 20; }

  /// Scattered, with a few that are outside or not finite.
  [[nodiscard]] Points scattered() const {
    Points points = Random(1).points(on_gpu() ? 300'001 : 70'001, -0.001, 1.001);
    points[7].y = internal::no_point<double>().x;
    points.back().z = kUnlimited;
    return points;
  }

  /// Counts the ids that differ between one batch and several that are too small to be sorted.
  template <class Result, class Ask>
  int changed_answers(const Points& points, Id Result::*id, const Ask& ask) const {
    const Buffer<Point> queries(device(), points);
    Buffer<Result> buffer(device(), points.size());
    ask(queries.span(), buffer.span());
    const std::vector<Result> whole = buffer.to_host();

    std::vector<Result> parts(points.size());
    for (std::size_t first = 0; first < points.size(); first += kUnsortedBatch) {
      const std::size_t count = std::min(kUnsortedBatch, points.size() - first);
      ask(Span<const Point>(points).subspan(first, count),
          Span<Result>(parts).subspan(first, count));
    }
    int changed = 0;
    for (std::size_t k = 0; k < points.size(); ++k) changed += whole[k].*id != parts[k].*id;
    return changed;
  }
};
VTKM_LITE_TEST_ON_EACH_DEVICE(BatchOrder);

TEST_P(BatchOrder, ChangesNoCell) {
  const Mesh mesh = lattice(CellType::tetrahedron, on_gpu() ? 40 : 20).mapped(warp).mesh();
  const CellLocator locator(device(), mesh, {.headroom = 1});
  ASSERT_GT(locator.size_bytes(), cache_bytes());
  EXPECT_EQ(changed_answers(scattered(), &Hit<double>::cell,
                            [&](auto points, auto hits) { locator.find(points, hits); }),
            0);
}

TEST_P(BatchOrder, ChangesNoNeighbor) {
  Soup even;
  even.points = Random(2).points(on_gpu() ? 530'000 : 66'000);
  Soup clustered = even;
  std::for_each(clustered.points.begin(), clustered.points.begin() + 30'000,
                [](Point& point) { point = point * 1e-4; });
  for (const Soup* cloud : {&even, &clustered}) {
    const PointLocator locator(device(), cloud->mesh());
    ASSERT_GT(locator.size_bytes(), cache_bytes());
    EXPECT_EQ(changed_answers(scattered(), &Neighbor::point,
                              [&](auto points, auto found) { locator.nearest(points, found); }),
              0);
  }
}

}  // namespace
}  // namespace vtkm_lite::test
