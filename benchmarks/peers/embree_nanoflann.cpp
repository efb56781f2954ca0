// Embree's side of the cases on triangles, and nanoflann's of those on clouds. Both work in float.

#include <embree3/rtcore.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <nanoflann.hpp>
#include <optional>

#include "benchmarks/harness/contender.hpp"

namespace {

using harness::Point;
using harness::Question;
using harness::Surface;
using harness::Timer;
using harness::Values;

/// Times `answer(i)` for every query. Threads take small runs of queries, as they become free.
template <class Answer>
void answer_all(int threads, Timer& time, Values<double>& answers, const Answer& answer) {
  time([&] {
    constexpr std::size_t kRun = 256;
    std::atomic<std::size_t> next{0};
    std::vector<std::thread> pool;
    for (int k = 0; k < threads; ++k) {
      pool.emplace_back([&] {
        for (std::size_t first = 0; (first = next.fetch_add(kRun)) < answers.size();) {
          const std::size_t end = (std::min)(first + kRun, answers.size());
          for (std::size_t i = first; i < end; ++i) answers[i] = answer(i);
        }
      });
    }
    for (std::thread& thread : pool) thread.join();
  });
}

Point operator-(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
float dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Squared, from the origin. Embree leaves this test to its user.
float distance_to(const std::array<Point, 3>& corners) {
  const Point normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  float least = INFINITY;
  for (int k = 0; k < 3; ++k) {
    const Point& from = corners[k];
    const Point edge = corners[(k + 1) % 3] - from;
    if (dot(cross(from, edge), normal) > 0) continue;
    const float t = std::clamp(-dot(from, edge) / dot(edge, edge), 0.0F, 1.0F);
    const Point at{from[0] + t * edge[0], from[1] + t * edge[1], from[2] + t * edge[2]};
    least = (std::min)(least, dot(at, at));
  }
  const float height = dot(corners[0], normal);
  return least < INFINITY ? least : height * height / dot(normal, normal);
}

class EmbreeSearch : public harness::ProximitySearch {
 public:
  EmbreeSearch(const Surface& surface, int threads)
      : surface_(surface),
        threads_(threads),
        device_(rtcNewDevice(("threads=" + std::to_string(threads)).c_str()), rtcReleaseDevice) {}

  void build(Timer& time) override {
    time([&] { rtcCommitScene(scene_.get()); }, [&] { describe_scene(); });
  }

  void ask(const harness::Questions& asked, Timer& time, Values<double>& answers) override {
    const Values<Point>& points = asked.points;
    if (asked.kind == Question::first_crossing) {
      answer_all(threads_, time, answers,
                 [&](std::size_t i) { return first_crossing(points[2 * i], points[2 * i + 1]); });
    } else if (asked.kind == Question::closest && asked.k == 1) {
      answer_all(threads_, time, answers, [&](std::size_t i) { return closest(points[i]); });
    }
  }

 private:
  void describe_scene() {
    scene_.reset(rtcNewScene(device_.get()), rtcReleaseScene);
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    std::copy(surface_.points.begin(), surface_.points.end(),
              static_cast<Point*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                          RTC_FORMAT_FLOAT3, sizeof(Point),
                                                          surface_.points.size())));
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               surface_.triangles.data(), 0, 12, surface_.triangles.size() / 3);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }

  [[nodiscard]] double first_crossing(const Point& from, const Point& to) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    const Point along = to - from;
    RTCRayHit ray{{from[0], from[1], from[2], 0, along[0], along[1], along[2], 0, 1, ~0U, 0, 0},
                  {}};
    ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_.get(), &context, &ray);
    return ray.hit.geomID == RTC_INVALID_GEOMETRY_ID ? 2 : ray.ray.tfar;
  }

  [[nodiscard]] double closest(const Point& point) {
    const auto visit = [](RTCPointQueryFunctionArguments* call) {
      const Surface& surface = static_cast<const EmbreeSearch*>(call->userPtr)->surface_;
      RTCPointQuery& query = *call->query;
      const Point origin{query.x, query.y, query.z};
      const std::int32_t* ids = &surface.triangles[std::size_t{3} * call->primID];
      const float distance2 =
          distance_to({surface.points[ids[0]] - origin, surface.points[ids[1]] - origin,
                       surface.points[ids[2]] - origin});
      if (!(distance2 < query.radius * query.radius)) return false;
      query.radius = std::sqrt(distance2);
      return true;
    };
    RTCPointQuery query{point[0], point[1], point[2], 0, INFINITY};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_.get(), &query, &context, visit, this);
    return query.radius;
  }

  const Surface& surface_;
  int threads_;
  std::shared_ptr<RTCDeviceTy> device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

class NanoflannSearch : public harness::ProximitySearch {
 public:
  NanoflannSearch(const Surface& cloud, int threads) : cloud_{cloud.points}, threads_(threads) {}

  void build(Timer& time) override {
    time([&] { tree_.emplace(3, cloud_); }, [&] { tree_.reset(); });
  }

  void ask(const harness::Questions& asked, Timer& time, Values<double>& answers) override {
    if (asked.kind == Question::nearest) {
      Values<std::uint32_t> ids(answers.size() * asked.k);
      Values<float> distances(ids.size());
      answer_all(threads_, time, answers, [&](std::size_t i) {
        tree_->knnSearch(asked.points[i].data(), asked.k, &ids[i * asked.k],
                         &distances[i * asked.k]);
        return std::sqrt(distances[(i + 1) * asked.k - 1]);
      });
    } else if (asked.kind == Question::within) {
      answer_all(threads_, time, answers, [&](std::size_t i) {
        thread_local std::vector<std::pair<std::uint32_t, float>> found;
        const auto radius2 = static_cast<float>(asked.radius * asked.radius);
        return static_cast<double>(tree_->radiusSearch(asked.points[i].data(), radius2, found, {}));
      });
    }
  }

 private:
  struct Cloud {
    const Values<Point>& points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t i, std::size_t axis) const {
      return points[i][axis];
    }
    template <class Box>
    bool kdtree_get_bbox(Box&) const {
      return false;
    }
  };

  Cloud cloud_;
  int threads_;
  std::optional<
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3>>
      tree_;
};

class EmbreeAndNanoflann : public harness::Contender {
 public:
  explicit EmbreeAndNanoflann(int threads) : threads_(threads) {}

  [[nodiscard]] std::string description() const override {
    return "Embree " RTC_VERSION_STRING " and nanoflann, " + std::to_string(threads_) + " threads";
  }

  std::unique_ptr<harness::ProximitySearch> proximity_search(const Surface& surface) override {
    // Tells compare.py whose lines follow.
    std::puts(surface.triangles.empty() ? "@ nanoflann" : "@ Embree");
    if (surface.triangles.empty()) return std::make_unique<NanoflannSearch>(surface, threads_);
    return std::make_unique<EmbreeSearch>(surface, threads_);
  }

 private:
  int threads_;
};

std::unique_ptr<harness::Contender> make(const std::string&, int threads) {
  return std::make_unique<EmbreeAndNanoflann>(threads);
}

}  // namespace

int main(int argc, char** argv) {
  return harness::run(argc, argv, make, "triangles:torus cloud:even cloud:torus");
}
