// vtkm_lite's side of the cases of distances, segments and neighbours. Queries and answers stay on
// the device.

#include "benchmarks/locators/proximity.hpp"

#include <optional>

#include "benchmarks/locators/on_device.hpp"
#include "locators/cell_locator.hpp"
#include "locators/point_locator_view.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::benchmarks {

struct CountNeighbors {
  PointLocatorView cloud;
  Span<const Vec3<float>> points;
  double radius;
  Span<double> counts;

  VTKM_LITE_HD void operator()(Id i) const {
    int count = 0;
    cloud.within(points[i], radius, [&count](const Neighbor&) { ++count; });
    counts[i] = count;
  }
};

namespace {

using harness::Question;

class OurProximity : public harness::ProximitySearch {
 public:
  OurProximity(const Device& device, const harness::Surface& surface)
      : device_(device),
        mesh_(Mesh::unstructured({as_floats(surface.points)}, CellType::triangle,
                                 Array<Id>(Span<const Id>(surface.triangles)))
                  .on(device)) {}

  /// The tree alone is what the peers build. The queries then run on the default locator.
  void build(harness::Timer& time) override {
    if (mesh_.cell_count() == 0) {
      time_on(
          device_, time, [&] { points_.emplace(device_, mesh_); }, [&] { points_.reset(); });
      bytes_ = points_->size_bytes();
      return;
    }
    time_on(
        device_, time, [&] { cells_.emplace(device_, mesh_, LocatorOptions{LocatorKind::bih}); },
        [&] { cells_.reset(); });
    bytes_ = cells_->size_bytes();
    cells_.emplace(device_, mesh_);
  }

  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

  void ask(const harness::Questions& asked, harness::Timer& time,
           harness::Values<double>& answers) override {
    const Buffer<Vec3<float>> stored(device_, as_vectors(asked.points));
    const Span<const Vec3<float>> points = stored.span();
    const Span<const FloatSegment> segments(reinterpret_cast<const FloatSegment*>(points.data()),
                                            points.size() / 2);
    // Each of these times `fill`, and takes one number from each query's results.
    const auto fixed = [&]<class Result>(Result, const auto& fill, const auto& number) {
      Buffer<Result> results(device_, answers.size() * asked.k);
      time_on(device_, time, [&] { fill(results.span()); });
      const std::vector<Result> found = results.to_host();
      for (std::size_t i = 0; i < answers.size(); ++i)
        answers[i] = number(found[(i + 1) * asked.k - 1]);
    };
    const auto listed = [&]<class Item>(Item, const auto& fill) {
      DeviceMatches<Item> lists;
      time_on(
          device_, time, [&] { fill(lists); }, [&] { lists = {}; });
      const std::vector<std::uint64_t> offsets = lists.offsets.to_host();
      for (std::size_t i = 0; i < answers.size(); ++i)
        answers[i] = static_cast<double>(offsets[i + 1] - offsets[i]);
    };
    const auto distance = [](const auto& found) { return found.distance; };
    switch (asked.kind) {
      case Question::closest:
        return fixed(
            ClosestCell{}, [&](auto out) { cells_->closest(points, out, asked.k); }, distance);
      case Question::signed_distance:
        return fixed(
            0.0, [&](auto out) { cells_->signed_distance(points, out); }, std::identity{});
      case Question::first_crossing:
        return fixed(
            Crossing{}, [&](auto out) { cells_->first_crossing(segments, out); },
            [](const Crossing& found) { return found ? found.fraction : 2; });
      case Question::crossings:
        return listed(Crossing{}, [&](auto& out) { cells_->crossings(segments, out); });
      case Question::overlapping: {
        const Buffer<Box> boxes(device_, boxes_between(as_vectors(asked.points)));
        return listed(Id{}, [&](auto& out) { cells_->overlapping(boxes.span(), out); });
      }
      case Question::nearest:
        return fixed(
            Neighbor{}, [&](auto out) { points_->nearest(points, out, asked.k); }, distance);
      case Question::within:
        if (cells_)
          return listed(ClosestCell{},
                        [&](auto& out) { cells_->within(points, asked.radius, out); });
        return listed(Neighbor{}, [&](auto& out) { points_->within(points, asked.radius, out); });
      case Question::count_within:
        return fixed(
            0.0, [&](auto out) { count(points, asked.radius, out); }, std::identity{});
    }
  }

 private:
  static std::vector<Box> boxes_between(Span<const Vec3<float>> corners) {
    std::vector<Box> boxes;
    for (std::size_t k = 0; k < corners.size(); k += 2) {
      boxes.push_back({vec_cast<double>(corners[k]), vec_cast<double>(corners[k + 1])});
    }
    return boxes;
  }

  void count(Span<const Vec3<float>> points, double radius, Span<double> counts) const {
    launch(device_, "count neighbours", static_cast<Id>(counts.size()),
           CountNeighbors{points_->view(), points, radius, counts});
  }

  Device device_;
  Mesh mesh_;
  std::optional<CellLocator> cells_;
  std::optional<PointLocator> points_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<harness::ProximitySearch> make_proximity_search(const Device& device,
                                                                const harness::Surface& surface) {
  return std::make_unique<OurProximity>(device, surface);
}

}  // namespace vtkm_lite::benchmarks
