#include "benchmarks/harness/proximity.hpp"

#include <cmath>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <stdexcept>

namespace harness {
namespace {

Place operator+(const Place& a, const Place& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Place operator-(const Place& a, const Place& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Place operator*(const Place& a, double by) { return {a[0] * by, a[1] * by, a[2] * by}; }
double dot(const Place& a, const Place& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double norm(const Place& a) { return std::sqrt(dot(a, a)); }
Place cross_product(const Place& a, const Place& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Place in_unit_cube(std::size_t index, std::uint64_t stream) {
  const std::uint64_t key = (stream << 40) + 3 * index;
  return {uniform(key), uniform(key + 1), uniform(key + 2)};
}

/// A bumpy ring, of 2^20 triangles.
Surface make_torus() {
  constexpr int kAround = 1024;
  constexpr int kAcross = 512;
  Surface torus;
  generate(torus.points, kAround * kAcross, [](std::size_t i) {
    const std::size_t ring = i / kAcross;
    const double u = 2 * kPi * static_cast<double>(ring) / kAround;
    const double v = 2 * kPi * static_cast<double>(i % kAcross) / kAcross;
    const double tube = 0.15 * (1 + 0.2 * std::sin(7 * u) * std::sin(5 * v));
    const double radius = 0.3 + tube * std::cos(v);
    return narrow({radius * std::cos(u), radius * std::sin(u), tube * std::sin(v)});
  });
  for (int i = 0; i < kAround; ++i) {
    for (int j = 0; j < kAcross; ++j) {
      for (const int corner : {0, 1, 3, 0, 3, 2}) {
        torus.triangles.push_back((i + corner % 2) % kAround * kAcross +
                                  (j + corner / 2) % kAcross);
      }
    }
  }
  return torus;
}

using Corners = std::array<Place, 3>;

Corners corners_of(const Surface& surface, std::size_t triangle) {
  const std::int32_t* ids = &surface.triangles[3 * triangle];
  return {widen(surface.points[ids[0]]), widen(surface.points[ids[1]]),
          widen(surface.points[ids[2]])};
}

/// The faces that one cell has and no other, as triangles.
Surface boundary_of(const Mesh& mesh) {
  using Face = std::array<std::int32_t, 4>;
  const std::vector<Face> table =
      mesh.corners == 4 ? std::vector<Face>{{0, 1, 3, 3}, {1, 2, 3, 3}, {2, 0, 3, 3}, {0, 2, 1, 1}}
                        : std::vector<Face>{{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4},
                                            {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7}};
  std::vector<std::pair<Place, Face>> faces;
  for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
    for (Face face : table) {
      Place sum{};  // A sum of a few floats is exact, so a shared face has one key.
      for (int k = 0; k < (mesh.corners == 4 ? 3 : 4); ++k)
        sum = sum + widen(mesh.corner(cell, face[k]));
      for (std::int32_t& node : face) node = mesh.connectivity[cell * mesh.corners + node];
      faces.emplace_back(sum, face);
    }
  }
  std::sort(faces.begin(), faces.end());
  Surface surface{mesh.points, {}};
  for (std::size_t k = 0; k < faces.size(); ++k) {
    if (k + 1 < faces.size() && faces[k].first == faces[k + 1].first) {
      ++k;
      continue;
    }
    const auto [a, b, c, d] = faces[k].second;
    for (const std::int32_t id : {a, b, c}) surface.triangles.push_back(id);
    if (c == d) continue;
    for (const std::int32_t id : {a, c, d}) surface.triangles.push_back(id);
  }
  return surface;
}

Place on_surface(const Surface& surface, std::size_t index, std::uint64_t stream) {
  const auto [pick, r, s] = in_unit_cube(index, stream);
  const std::size_t triangles = surface.triangles.size() / 3;
  const auto [a, b, c] =
      corners_of(surface, static_cast<std::size_t>(pick * static_cast<double>(triangles)));
  return r + s < 1 ? a + (b - a) * r + (c - a) * s : a + (b - a) * (1 - r) + (c - a) * (1 - s);
}

double distance_to(const Corners& t, const Place& p) {
  const Place normal = cross_product(t[1] - t[0], t[2] - t[0]);
  double least = INFINITY;
  bool over = norm(normal) > 0;
  for (int k = 0; k < 3; ++k) {
    const Place edge = t[(k + 1) % 3] - t[k];
    over = over && dot(cross_product(edge, p - t[k]), normal) >= 0;
    least = std::fmin(
        least, norm(t[k] + edge * std::clamp(dot(p - t[k], edge) / dot(edge, edge), 0.0, 1.0) - p));
  }
  return over ? std::abs(dot(p - t[0], normal)) / norm(normal) : least;
}

/// 2 for a miss.
double fraction_at(const Corners& t, const Place& from, const Place& to) {
  int left = 0;
  for (int k = 0; k < 3; ++k)
    left += dot(cross_product(t[k] - from, t[(k + 1) % 3] - from), to - from) > 0;
  const Place normal = cross_product(t[1] - t[0], t[2] - t[0]);
  const double fraction = dot(t[0] - from, normal) / dot(to - from, normal);
  return left % 3 == 0 && fraction >= 0 && fraction <= 1 ? fraction : 2;
}

bool box_meets(const Corners& t, const Place& low, const Place& high) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::minmax({t[0][axis], t[1][axis], t[2][axis]});
    if (least > high[axis] || most < low[axis]) return false;
  }
  return true;
}

bool takes_two_points(Question kind) {
  return kind == Question::first_crossing || kind == Question::crossings ||
         kind == Question::overlapping;
}

/// By a loop over all triangles or points.
double true_answer(const Surface& surface, const Questions& asked, std::size_t query) {
  const bool pair = takes_two_points(asked.kind);
  const Place p = widen(asked.points[pair ? 2 * query : query]);
  const Place q = pair ? widen(asked.points[2 * query + 1]) : p + Place{3e3, 4e3, 5e3};
  std::vector<double> values;
  bool inside = false;
  for (std::size_t k = 0; k < surface.triangles.size() / 3; ++k) {
    const Corners t = corners_of(surface, k);
    if (asked.kind == Question::signed_distance && fraction_at(t, p, q) < 2) inside = !inside;
    if (asked.kind == Question::overlapping) {
      values.push_back(box_meets(t, p, q) ? 0 : 2);
    } else {
      values.push_back(pair ? fraction_at(t, p, q) : distance_to(t, p));
    }
  }
  for (std::size_t k = 0; surface.triangles.empty() && k < surface.points.size(); ++k) {
    values.push_back(norm(widen(surface.points[k]) - p));
  }
  if (asked.radius > 0 || (pair && asked.kind != Question::first_crossing)) {
    const double limit = pair ? 1 : asked.radius;
    return static_cast<double>(
        std::count_if(values.begin(), values.end(), [&](double value) { return value <= limit; }));
  }
  std::nth_element(values.begin(), values.begin() + asked.k - 1, values.end());
  return values[asked.k - 1] * (inside ? -1 : 1);
}

class ProximityCase {
 public:
  ProximityCase(std::string name, Surface surface, Contender& contender, const Settings& settings)
      : name_(std::move(name)),
        surface_(std::move(surface)),
        search_(contender.proximity_search(surface_)),
        settings_(settings),
        count_(settings.points) {
    for (const Point& point : surface_.points) {
      for (int axis = 0; axis < 3; ++axis) {
        low_[axis] = std::fmin(low_[axis], point[axis]);
        high_[axis] = std::fmax(high_[axis], point[axis]);
      }
    }
    size_ = (std::max)({high_[0] - low_[0], high_[1] - low_[1], high_[2] - low_[2]});
  }

  bool triangles() {
    if (!build(surface_.triangles.size() / 3)) return true;
    const auto shake = [&](std::size_t i, std::uint64_t stream) {
      return (in_unit_cube(i, stream) * 2 - Place{1, 1, 1}) * size_;
    };
    const auto nearby = [&](std::size_t i) {
      return on_surface(surface_, i, 1) + shake(i, 2) * 0.005;
    };
    const auto anywhere = [&](std::size_t i) {
      const Place at = in_unit_cube(i, 3);
      const Place box = high_ - low_;
      return low_ + Place{at[0] * box[0], at[1] * box[1], at[2] * box[2]};
    };
    const auto side = static_cast<std::size_t>(std::sqrt(count_));
    const auto camera = [&](std::size_t i) {
      const Place eye = Place{0.9, -1.2, 1} * size_;
      const std::size_t row = i / 2 / side;
      const double x = static_cast<double>(i / 2 % side) / static_cast<double>(side) - 0.5;
      const double y = static_cast<double>(row) / static_cast<double>(side) - 0.5;
      const Place screen = (Place{0.8, 0.6, 0} * x + Place{-0.33, 0.44, 0.83} * y) * size_;
      return (low_ + high_) * 0.5 + (i % 2 == 0 ? eye : screen * 2 - eye);
    };
    ask("closest-near", {Question::closest, queries(count_, nearby)});
    ask("signed-near", {Question::signed_distance, queries_});
    ask("closest-8", {Question::closest, queries(count_ / 10, nearby), 8});
    ask("within", {Question::within, queries_, 1, 0.005 * size_});
    ask("closest-anywhere", {Question::closest, queries(count_, anywhere)});
    ask("cross-chords", {Question::first_crossing, queries(2 * count_, anywhere)});
    ask("crossings", {Question::crossings, queries(count_ / 10 * 2, anywhere)});
    ask("cross-short", {Question::first_crossing, queries(2 * count_, [&](std::size_t i) {
                          return nearby(i / 2) + shake(i, 4) * (i % 2 == 0 ? 0 : 0.01);
                        })});
    ask("cross-camera", {Question::first_crossing, queries(2 * side * side, camera)});
    ask("overlapping", {Question::overlapping, queries(count_ / 10 * 2, [&](std::size_t i) {
                          return nearby(i / 2) + Place{1, 1, 1} * (i % 2 == 0 ? 0 : 0.005 * size_);
                        })});
    return all_right_;
  }

  bool cloud(const std::function<Place(std::size_t)>& among, double radius) {
    if (!build(surface_.points.size())) return true;
    ask("nearest-1", {Question::nearest, queries(count_, among)});
    ask("nearest-16", {Question::nearest, queries_, 16});
    ask("within", {Question::within, queries_, 1, radius * size_});
    ask("count-within", {Question::count_within, queries_, 1, radius * size_});
    ask("nearest-64", {Question::nearest, queries(count_ / 4, among), 64});
    ask("nearest-1000", {Question::nearest, queries(count_ / 50, among), 1000});
    return all_right_;
  }

 private:
  static constexpr std::size_t kChecked = 32;

  const Values<Point>& queries(std::size_t count, const std::function<Place(std::size_t)>& make) {
    generate(queries_, count, [&](std::size_t i) { return narrow(make(i)); });
    return queries_;
  }

  void print(const std::string& measure, double value, const char* unit) const {
    std::printf("%-18s %-14s %-16s %10.5g %-6s", name_.c_str(), "auto", measure.c_str(), value,
                unit);
  }

  template <class Array>
  void dump(const std::string& part, const Array& array) const {
    if (settings_.dump.empty()) return;
    std::string file = name_ + "." + part;
    std::replace(file.begin(), file.end(), ':', '_');
    std::ofstream out(settings_.dump + "/" + file, std::ios::binary);
    out.write(reinterpret_cast<const char*>(array.data()),
              static_cast<std::streamsize>(array.size() * sizeof(array[0])));
    if (!out.flush()) throw std::runtime_error("cannot write " + file + " in " + settings_.dump);
  }

  bool build(std::size_t items) {
    if (!search_) return false;
    dump("points", surface_.points);
    dump("triangles", surface_.triangles);
    Timer time;
    search_->build(time);
    print("build", time.seconds() * 1e3, "ms");
    std::printf(" items=%zu\n", items);
    if (search_->bytes() == 0) return true;
    print("memory", static_cast<double>(search_->bytes()) / static_cast<double>(items), "B/item");
    std::printf(" items=%zu\n", items);
    return true;
  }

  void ask(const std::string& measure, const Questions& asked) {
    const auto& only = settings_.only;
    if (!only.empty() && std::find(only.begin(), only.end(), measure) == only.end()) return;
    Values<double> answers;
    answers.assign(asked.points.size() / (takes_two_points(asked.kind) ? 2 : 1), NAN);
    if (answers.empty() || static_cast<std::size_t>(asked.k) > surface_.points.size()) return;
    Timer time;
    search_->ask(asked, time, answers);
    if (time.seconds() == 0) return;
    dump(measure + ".queries", asked.points);
    dump(measure + ".answers", answers);
    dump(measure + ".radius", std::array{asked.radius});
    // The peers compute in float.
    const double allowed =
        1e-4 * (takes_two_points(asked.kind) || asked.radius > 0 ? 10 : 0.01 * size_);
    const std::size_t wrong = parallel_sum(kChecked, [&](std::size_t k) {
      const std::size_t query = mix(k + 1) % answers.size();
      return !(std::abs(answers[query] - true_answer(surface_, asked, query)) <= allowed);
    });
    all_right_ = all_right_ && wrong == 0;
    print(measure, static_cast<double>(answers.size()) / time.seconds() / 1e6, "M/s");
    std::printf(
        " wrong=%zu missed=0 outside=0 checked=%zu input=%06x\n", wrong, kChecked,
        static_cast<unsigned>(mix(surface_.points.size() + asked.points.size()) & 0xffffff));
    std::fflush(stdout);
  }

  std::string name_;
  Surface surface_;
  std::unique_ptr<ProximitySearch> search_;
  const Settings& settings_;
  std::size_t count_;
  Place low_{INFINITY, INFINITY, INFINITY};
  Place high_{-INFINITY, -INFINITY, -INFINITY};
  double size_ = 0;
  Values<Point> queries_;
  bool all_right_ = true;
};

}  // namespace

bool run_proximity(const std::string& work, const std::string& name, Contender& contender,
                   const Settings& settings) {
  const bool even = work == "cloud" && name == "even";
  Surface surface;
  if (!even) {
    surface = name == "torus" ? make_torus()
                              : boundary_of(make_mesh(name, settings.side, settings.meshes));
  }
  if (work == "triangles") {
    return ProximityCase(work + ":" + name, std::move(surface), contender, settings).triangles();
  }
  const auto sample = [&](std::size_t i, std::uint64_t stream) {
    return even ? in_unit_cube(i, stream) : on_surface(surface, i, stream);
  };
  Surface cloud;
  generate(cloud.points, 1'000'000, [&](std::size_t i) { return narrow(sample(i, 5)); });
  // Each radius holds about 33 points.
  return ProximityCase(work + ":" + name, std::move(cloud), contender, settings)
      .cloud([&](std::size_t i) { return sample(i, 6); }, even ? 0.02 : 0.0047);
}

}  // namespace harness
