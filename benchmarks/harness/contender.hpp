#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "benchmarks/harness/meshes.hpp"
#include "benchmarks/harness/shapes.hpp"

namespace harness {

/// The median time of a piece of work, after a warm-up.
class Timer {
 public:
  Timer() = default;
  /// Repeats go on until they have taken `enough` seconds.
  explicit Timer(double enough) : enough_(enough) {}

  /// `work` has to be complete when it returns. `prepare` runs before each repeat, untimed.
  void operator()(const std::function<void()>& work, const std::function<void()>& prepare = {});
  /// Zero if it was never used, which is how a contender declines a measure.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  double enough_ = 0.15;
  double seconds_ = 0;
};

/// A negative cell is a miss.
struct Found {
  std::int32_t cell;
  Point parametric;
};

/// A locator, whose mesh or points are already on the device.
class Search {
 public:
  virtual ~Search() = default;
  virtual void build(Timer& time) = 0;
  virtual void rebuild(Timer&) {}
  /// Zero if unknown.
  [[nodiscard]] virtual std::size_t bytes() const { return 0; }
};

/// How else a batch can be put.
enum class Form : std::uint8_t {
  doubles,
  hinted,        ///< Each query first tries the cell of the one before.
  host,          ///< Queries and answers in ordinary host memory.
  host_field,    ///< The same, and a field that is interpolated at them.
  kept_hits,     ///< The same, with the hits left on the device.
  copy_only,     ///< A kernel that reads the queries and writes them as answers.
  narrow_view,   ///< A user's kernel, compiled for the mesh's cells.
  general_view,  ///< A user's kernel, compiled for any mesh.
};

/// How else particles can be traced.
enum class Tracing : std::uint8_t {
  lines,       ///< With their lines and the velocity's first component, left on the device.
  host_lines,  ///< The same, in host memory.
  euler,
  rk45,       ///< With steps no longer than RK4's.
  pathlines,  ///< Between two time steps that are equal.
  mixed,      ///< With one hexahedron in seven cut into six pyramids.
  cells,      ///< With the velocity of each cell's centre throughout it.
  one_step,   ///< A call of a single step, which must first locate its seeds.
};

class CellSearch : public Search {
 public:
  /// `answers` already has its size, here and below.
  virtual void find(const Values<Point>& queries, Timer& time, Values<Found>& answers) = 0;
  virtual void find_as(Form, const Values<Point>&, Timer&, Values<Found>&) {}
};

class PointSearch : public Search {
 public:
  virtual void nearest(const Values<Point>& queries, Timer& time,
                       Values<std::int32_t>& answers) = 0;
};

/// Triangles, or a cloud if there are none.
struct Surface {
  Values<Point> points;
  Values<std::int32_t> triangles;
};

/// Each question is answered by one number, so that every library can be checked alike.
enum class Question : std::uint8_t {
  closest,          ///< The distance to the k-th closest triangle.
  signed_distance,  ///< Negative inside.
  first_crossing,   ///< The fraction, or 2 for a miss. A query is two points.
  crossings,        ///< How many are listed.
  overlapping,      ///< How many triangles' boxes meet that between two points.
  nearest,          ///< The distance to the k-th nearest point.
  within,           ///< How many triangles or points are listed, in order, within the radius.
  count_within,     ///< The same, but counted in a kernel.
};

struct Questions {
  Question kind;
  const Values<Point>& points;
  int k = 1;
  double radius = 0;
};

class ProximitySearch : public Search {
 public:
  /// `answers` already has its size. A library declines a question by leaving `time` unused.
  virtual void ask(const Questions& questions, Timer& time, Values<double>& answers) = 0;
};

/// Finds points in a `ShapedMesh` and interpolates its field there, or gives NaN.
class Probe : public Search {
 public:
  virtual void sample(const Values<Point>& queries, Timer& time, Values<float>& values) = 0;
};

/// Classical RK4 on a point field.
struct Flow {
  Values<Point> velocity;
  Values<Point> seeds;
  double step = 0.01;
  int steps = 100;
};

enum class Through : std::uint8_t { points, edges };

/// A perspective picture of a point field in [0, 1], on black, with z up and one ray a pixel.
struct Scene {
  Values<float> field;
  bool volume = false;
  int width = 1920;
  int height = 1080;
  Place eye{2.4, -1.1, 1.7};
  Place target{0.5, 0.5, 0.45};
  double vertical_degrees = 35;
};

/// One library on one device. It overrides what it can do.
class Contender {
 public:
  virtual ~Contender() = default;
  [[nodiscard]] virtual std::string description() const = 0;

  /// The locators worth trying, with the likely best first.
  [[nodiscard]] virtual std::vector<std::string> cell_locators(const Mesh&) const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> point_locators(bool /*clustered*/) const {
    return {};
  }
  virtual std::unique_ptr<CellSearch> cell_search(const Mesh&, const std::string&) { return {}; }
  virtual std::unique_ptr<PointSearch> point_search(const Values<Point>&, const std::string&) {
    return {};
  }
  /// `surface` outlives the search.
  virtual std::unique_ptr<ProximitySearch> proximity_search(const Surface&) { return {}; }

  virtual std::unique_ptr<Probe> probe(const ShapedMesh&, const std::string& /*locator*/) {
    return {};
  }

  /// The locator is built before the timing.
  virtual void advect(const Mesh&, const Flow&, Timer&, Values<Point>& /*ends*/) {}
  /// Returns how many steps it took, or for a method other than RK4 how many velocities it
  /// evaluated, divided by RK4's four.
  virtual double advect_as(Tracing, const Mesh&, const Flow&, Timer&, Values<Point>& /*ends*/) {
    return 0;
  }
  /// These two return how many they found.
  virtual std::size_t external_faces(const Mesh&, Timer&) { return 0; }
  virtual std::size_t regions(const Mesh&, Through, Timer&) { return 0; }
  /// `first` includes all set-up; `next` keeps what the library can keep when the camera moves.
  /// `drawn` says which pixels are not black, from the bottom row up.
  virtual void draw(const Mesh&, const Scene&, Timer& /*first*/, Timer& /*next*/,
                    Values<std::uint8_t>& /*drawn*/) {}
};

/// `device` is "cpu" or "cuda".
using MakeContender = std::unique_ptr<Contender> (*)(const std::string& device, int threads);

/// The whole of a benchmark program. `usual_cases` run when the command line names none.
int run(int argc, char** argv, MakeContender make, const std::string& usual_cases);

}  // namespace harness
