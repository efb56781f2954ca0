#include "benchmarks/harness/cases.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>

#include "benchmarks/harness/checks.hpp"
#include "benchmarks/harness/proximity.hpp"
#include "benchmarks/harness/queries.hpp"

namespace harness {
namespace {

/// Lets the report see that two programs had the same input.
std::uint64_t digest(const Values<Point>& points) {
  std::uint64_t hash = points.size();
  for (std::size_t i = 0; i < points.size(); i += points.size() / 4093 + 1) {
    std::uint32_t bits[3];
    std::memcpy(bits, points[i].data(), sizeof bits);
    for (const std::uint32_t word : bits) hash = mix(hash + word);
  }
  return hash;
}

/// Not a miss, and wrong for every check, so that an answer that is never written is noticed.
constexpr Found kUnwritten{INT32_MAX, {}};

class Case {
 public:
  Case(std::string name, Contender& contender, const Settings& settings)
      : name_(std::move(name)), contender_(contender), settings_(settings) {}

  [[nodiscard]] bool all_right() const { return all_right_; }

  void cells(const Mesh& mesh) {
    const std::vector<std::string> locators = chosen(contender_.cell_locators(mesh));
    for (const std::string& locator : locators) {
      locator_ = locator;
      const auto search = contender_.cell_search(mesh, locator);
      if (!search) continue;
      build(*search, mesh.cell_count());
      for (const std::string order : {"random", "coherent"}) {
        const Sampler sample(settings_.queries, order == "coherent");
        find(mesh, *search, order, sample, false, locators.size() > 1);
        if (mesh.name == "graded" || !mesh.fills_box) {
          find(mesh, *search, "dense-" + order, sample, true, locators.size() > 1);
        }
      }
      find(mesh, *search, "small", Sampler(kSmallBatch, false), false, false);
    }
  }

  /// `whole` is building the locator and sampling the random queries, together.
  void shape(const ShapedMesh& mesh) {
    for (const std::string& locator : chosen(contender_.cell_locators({}))) {
      locator_ = locator;
      const auto probe = contender_.probe(mesh, locator);
      if (!probe) continue;
      const double building = build(*probe, mesh.types.size());
      for (const std::string where : {"random", "nodes", "faces"}) {
        if (!wanted(where)) continue;
        queries_ = make_shape_queries(mesh, where, settings_.queries);
        Values<float> values;
        values.assign(queries_.size(), 0);
        Timer time;
        probe->sample(queries_, time, values);
        Verdict verdict{values.size()};
        for (std::size_t i = 0; i < values.size(); ++i) {
          verdict.missed += std::isnan(values[i]) ? 1 : 0;
          verdict.wrong += std::abs(values[i] - linear_field(queries_[i])) > 1e-5 ? 1 : 0;
        }
        const std::uint64_t input = digest(mesh.points) + digest(queries_);
        rate(where, values.size(), time, verdict, input);
        print("whole-" + where, (building + time.seconds()) * 1e3, "ms");
        print(verdict, input);
      }
    }
  }

  void points(bool clustered) {
    const Values<Point> cloud = make_cloud(settings_.points, clustered);
    const std::vector<std::string> locators = chosen(contender_.point_locators(clustered));
    for (const std::string& locator : locators) {
      locator_ = locator;
      const auto search = contender_.point_search(cloud, locator);
      if (!search) continue;
      build(*search, cloud.size());
      for (const std::string order : {"random", "coherent"}) {
        if (!wanted(order)) continue;
        queries_ = make_point_queries(Sampler(settings_.points, order == "coherent"), clustered);
        Values<std::int32_t> answers;
        const auto answer = [&](Timer& time) {
          answers.assign(queries_.size(), -1);
          search->nearest(queries_, time, answers);
        };
        const std::uint64_t input = digest(cloud) + digest(queries_);
        const Timer time = race(order, locators.size() > 1, answer);
        rate(order, queries_.size(), time, check_nearest(cloud, queries_, answers), input);
      }
    }
  }

  void advect(const Mesh& mesh) {
    for (const std::string order : {"random", "coherent"}) {
      if (!wanted(order)) continue;
      const Flow flow = make_flow(mesh, Sampler(settings_.particles, order == "coherent"));
      Values<Point> ends(flow.seeds.size(), Point{});
      Timer time;
      contender_.advect(mesh, flow, time, ends);
      rate(order, ends.size() * flow.steps, time, check_ends(flow, ends),
           digest(mesh.points) + digest(flow.seeds));
    }
    for (const auto& [tracing, measure] : {std::pair(Tracing::lines, "lines"),
                                           {Tracing::host_lines, "host-lines"},
                                           {Tracing::euler, "euler"},
                                           {Tracing::rk45, "rk45"},
                                           {Tracing::pathlines, "pathlines"},
                                           {Tracing::mixed, "mixed"},
                                           {Tracing::cells, "cell-velocity"},
                                           {Tracing::one_step, "one-step"}}) {
      if (!wanted(measure)) continue;
      Flow flow = make_flow(mesh, Sampler(settings_.particles, tracing == Tracing::pathlines));
      if (tracing == Tracing::one_step) flow.steps = 1;
      double within = tracing == Tracing::euler ? 1e-2 : 1e-4;
      if (tracing == Tracing::cells) within = 1.0 / static_cast<double>(mesh.axis.size() - 1);
      Values<Point> ends(flow.seeds.size(), Point{});
      Timer time;
      const double steps = contender_.advect_as(tracing, mesh, flow, time, ends);
      rate(measure, static_cast<std::size_t>(steps), time, check_ends(flow, ends, within),
           digest(mesh.points) + digest(flow.seeds));
    }
  }

  void faces(const Mesh& mesh) {
    Timer time;
    const bool right = contender_.external_faces(mesh, time) == external_face_count(mesh);
    duration("time", time, {1, right ? 0U : 1U}, digest(mesh.points));
  }

  void regions(const Mesh& mesh) {
    for (const Through through : {Through::points, Through::edges}) {
      const std::string measure = through == Through::points ? "points" : "edges";
      if (!wanted(measure)) continue;
      Timer time;
      const bool right = static_cast<int>(contender_.regions(mesh, through, time)) == mesh.pieces;
      duration(measure, time, {1, right ? 0U : 1U}, digest(mesh.points));
    }
  }

  void draw(const Mesh& mesh, bool volume) {
    const Scene scene = make_scene(mesh, volume, settings_.height);
    Values<std::uint8_t> drawn(static_cast<std::size_t>(scene.width) * scene.height, 0);
    Timer first, next;
    contender_.draw(mesh, scene, first, next, drawn);
    const Verdict verdict = check_picture(scene, drawn);
    duration("first", first, verdict, digest(mesh.points));
    duration("next", next, verdict, digest(mesh.points));
  }

 private:
  static constexpr std::size_t kSmallBatch = 1000;

  [[nodiscard]] bool wanted(const std::string& measure) const {
    const auto& only = settings_.only;
    return only.empty() || std::find(only.begin(), only.end(), measure) != only.end();
  }

  [[nodiscard]] std::vector<std::string> chosen(const std::vector<std::string>& usual) const {
    return settings_.locators.empty() ? usual : settings_.locators;
  }

  void print(const std::string& measure, double value, const char* unit) const {
    std::printf("%-18s %-14s %-16s %10.5g %-6s", name_.c_str(), locator_.c_str(), measure.c_str(),
                value, unit);
  }

  void print(const Verdict& verdict, std::uint64_t input) {
    all_right_ = all_right_ && verdict.wrong == 0 && verdict.missed == 0;
    std::printf(" wrong=%zu missed=%zu outside=%zu checked=%zu input=%06x\n", verdict.wrong,
                verdict.missed, verdict.outside, verdict.checked,
                static_cast<unsigned>(input & 0xffffff));
    std::fflush(stdout);
  }

  void duration(const std::string& measure, const Timer& time, const Verdict& verdict,
                std::uint64_t input) {
    if (time.seconds() == 0) return;
    print(measure, time.seconds() * 1e3, "ms");
    print(verdict, input);
  }

  void rate(const std::string& measure, std::size_t count, const Timer& time,
            const Verdict& verdict, std::uint64_t input) {
    if (count == kSmallBatch && measure.rfind("small", 0) == 0) {
      return duration(measure, time, verdict, input);
    }
    if (time.seconds() == 0) return;
    print(measure, static_cast<double>(count) / time.seconds() / 1e6, "M/s");
    print(verdict, input);
  }

  /// Returns the seconds that it took.
  double build(Search& search, std::size_t items) {
    Timer building, rebuilding;
    search.build(building);
    if (wanted("rebuild")) search.rebuild(rebuilding);
    const auto line = [&](const char* measure, double value, const char* unit) {
      if (value == 0) return;
      print(measure, value, unit);
      std::printf(" items=%zu\n", items);
    };
    line("build", building.seconds() * 1e3, "ms");
    line("rebuild", rebuilding.seconds() * 1e3, "ms");
    line("memory", static_cast<double>(search.bytes()) / static_cast<double>(items), "B/item");
    return building.seconds();
  }

  /// Times `answer` on `queries_`. Among `rivals` it first tries one query in a hundred, and leaves
  /// it at that if an earlier locator was three times as fast: a poor one could take hours.
  Timer race(const std::string& measure, bool rivals, const std::function<void(Timer&)>& answer) {
    if (rivals) {
      Timer time(0.01);
      Values<Point> all;
      all.swap(queries_);
      generate(queries_, all.size() / 100 + 1,
               [&](std::size_t i) { return all[mix(i) % all.size()]; });
      answer(time);
      double& best = best_trial_.try_emplace(measure, time.seconds()).first->second;
      best = (std::min)(best, time.seconds());
      print("trial-" + measure, static_cast<double>(queries_.size()) / time.seconds() / 1e6, "M/s");
      std::printf("\n");
      if (time.seconds() > 3 * best) return {};
      all.swap(queries_);
    }
    Timer time;
    answer(time);
    return time;
  }

  void find(const Mesh& mesh, CellSearch& search, const std::string& measure, const Sampler& sample,
            bool dense, bool rivals) {
    if (!wanted(measure)) return;
    make_cell_queries(mesh, sample, dense, queries_);
    const std::uint64_t input = digest(mesh.points) + digest(queries_);
    const auto clear = [&] {
      generate(found_, queries_.size(), [](std::size_t) { return kUnwritten; });
    };
    const auto judge = [&] { return check_cells(mesh, queries_, found_, dense || mesh.fills_box); };
    const Timer time = race(measure, rivals, [&](Timer& timer) {
      clear();
      search.find(queries_, timer, found_);
    });
    if (time.seconds() == 0) return;
    rate(measure, queries_.size(), time, judge(), input);

    const auto also = [&](Form form, const std::string& suffix) {
      if (!settings_.only.empty() && !wanted(suffix)) return;
      Timer timer;
      clear();
      search.find_as(form, queries_, timer, found_);
      if (timer.seconds() == 0) return;
      const Verdict verdict = form == Form::copy_only ? Verdict{} : judge();
      rate(measure + "-" + suffix, queries_.size(), timer, verdict, input);
    };
    const bool small = measure == "small";
    const std::size_t repeats = parallel_sum(found_.size() - 1, [&](std::size_t i) {
      return found_[i].cell >= 0 && found_[i].cell == found_[i + 1].cell;
    });
    if (repeats > found_.size() / 10) also(Form::hinted, "hinted");
    if (!small && (mesh.name == "tet" || mesh.name == "hex")) also(Form::doubles, "double");
    if (!small && mesh.name == "tet") {
      also(Form::narrow_view, "narrow");
      also(Form::general_view, "general");
    }
    if (small || (mesh.name == "tet" && !sample.coherent)) also(Form::host, "host");
    if (!small && mesh.name == "tet" && !sample.coherent) {
      also(Form::host_field, "host-field");
      also(Form::kept_hits, "kept-hits");
    }
    if (small || mesh.structure != Structure::unstructured) also(Form::copy_only, "copy");
  }

  std::string name_;
  Contender& contender_;
  const Settings& settings_;
  std::string locator_ = "-";
  std::map<std::string, double> best_trial_;
  Values<Point> queries_;
  Values<Found> found_;
  bool all_right_ = true;
};

}  // namespace

bool run_case(const std::string& name, Contender& contender, const Settings& settings) {
  const std::vector<std::string> parts = split(name, ':');
  const auto require = [&](bool condition) {
    if (!condition) throw std::runtime_error("there is no case '" + name + "'; see --help");
  };
  require(parts.size() == 2 || parts.size() == 3);
  const std::string& work = parts[0];
  if (work == "triangles" || work == "cloud")
    return run_proximity(work, parts[1], contender, settings);
  Case one(name, contender, settings);
  if (work == "points") {
    require(parts[1] == "even" || parts[1] == "clustered");
    one.points(parts[1] == "clustered");
    return one.all_right();
  }
  const int side = parts.size() == 3 ? positive_number(parts[2]) : settings.side;
  if (work == "shape") {
    one.shape(make_shaped_mesh(parts[1], std::pow(side, 3)));
    return one.all_right();
  }
  const Mesh mesh = make_mesh(parts[1], side, settings.meshes);
  // The answers to all but `cells` are known only for generated meshes.
  if (work == "cells") {
    one.cells(mesh);
  } else if (work == "faces" || work == "regions") {
    require(!mesh.axis.empty());
    work == "faces" ? one.faces(mesh) : one.regions(mesh);
  } else {
    require(mesh.fills_box && (work == "advect" || work == "surface" || work == "volume"));
    work == "advect" ? one.advect(mesh) : one.draw(mesh, work == "volume");
  }
  return one.all_right();
}

}  // namespace harness
