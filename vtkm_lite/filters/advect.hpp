#pragma once

// Particle advection: end points, streamlines and pathlines. docs/filters.md is the guide.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "locators/cell_locator.hpp"
#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite {

enum class Integrator : std::uint8_t { rk4, euler, rk45 };

/// Why a particle ended.
enum class ParticleStatus : std::uint8_t {
  limit_reached,
  left_mesh,
  stagnant,
  started_outside,
  bad_velocity,
};

/// The enumerator's name.
[[nodiscard]] const char* to_string(ParticleStatus status);

struct ParticleEnd {
  Vec3<double> position;
  double time;
  double length;  ///< The sum of the straight distances between its steps.
  Id steps;
  ParticleStatus status;
};

struct AdvectOptions {
  /// The time step, negative to go backwards. RK45 starts with it.
  double step = 0;
  /// A particle ends at the first limit that it meets. With none, it takes at most a million steps
  /// in a steady flow.
  std::optional<Id> steps{};
  std::optional<double> duration{};
  std::optional<double> length{};
  Integrator integrator = Integrator::rk4;
  /// The start time. The default is 0, or in a time series the first time (the last, backwards).
  std::optional<double> start{};
  /// The error that RK45 allows in one step, relative to the distance that the step covers.
  double error = 1e-6;
  /// In a steady flow, a particle that is no faster than this is stagnant.
  double min_speed = 0;
};

/// What `streamlines` and `pathlines` keep, and how they search.
struct TraceOptions {
  bool lines = true;
  /// The fields to sample along the lines, as `DataSet::select` takes them.
  std::vector<std::string> fields{};
  LocatorOptions locator{};
  /// Traces each seed in the direction of the step, and then each again in the other. There are
  /// then twice as many ends and lines.
  bool both_directions = false;
};

struct Traces {
  std::vector<ParticleEnd> ends;
  /// A poly-line for each seed, in host memory. Its points have "time" and the chosen fields, and
  /// its cells have "seed", "steps" and "status".
  DataSet lines;
};

/// The velocity that `names` means: one field, or two or three scalars as in "u,v,w", which are
/// copied into one.
[[nodiscard]] Field velocity_field(const DataSet& data, const std::string& names);

namespace detail {
class Tracer;
}

/// Moves particles through a steady flow to their ends. Many threads may use one.
class Advector {
 public:
  /// It keeps `locator` alive, which may be moved or rebuilt. A float or double velocity that the
  /// device can read is viewed, so later calls see its new values; any other is copied once.
  Advector(const CellLocator& locator, const Field& velocity, const AdvectOptions& options);
  Advector(Advector&&) noexcept;
  Advector& operator=(Advector&&) noexcept;
  ~Advector();

  /// One for another velocity or other options on the same locator. It shares the table of
  /// neighbouring cells, which takes about as long to build as a locator.
  [[nodiscard]] Advector with(const Field& velocity, const AdvectOptions& options) const;

  /// If the device can read both spans, the call is queued on its stream, as a locator's batches
  /// are; otherwise it is complete on return.
  void advect(Span<const Vec3<double>> seeds, Span<ParticleEnd> ends) const;

  /// The lines of `Traces`, in the device's memory, with these fields of the mesh along them. The
  /// call is complete on return.
  [[nodiscard]] DataSet lines(Span<const Vec3<double>> seeds,
                              const std::vector<Field>& fields = {}) const;

 private:
  explicit Advector(std::unique_ptr<detail::Tracer> tracer);

  std::unique_ptr<detail::Tracer> tracer_;
};

/// Follows a steady flow from each seed. `velocity` is as `velocity_field` takes it.
[[nodiscard]] Traces streamlines(const Device& device, const DataSet& data,
                                 const std::string& velocity, Span<const Vec3<double>> seeds,
                                 const AdvectOptions& options, const TraceOptions& trace = {});

/// Data sets at increasing times, which are read one at a time.
struct TimeSteps {
  TimeSteps(std::vector<double> step_times, std::function<DataSet(std::size_t)> read_step)
      : times(std::move(step_times)), read(std::move(read_step)) {}
  TimeSteps(const TimeSeries& series)
      : times(series.times()), read([series](std::size_t step) { return series.read(step); }) {}

  std::vector<double> times;
  std::function<DataSet(std::size_t step)> read;
};

/// Follows a flow that is linear in time between steps, with two steps in memory at once. Particles
/// also end at the series' last time.
[[nodiscard]] Traces pathlines(const Device& device, const TimeSteps& series,
                               const std::string& velocity, Span<const Vec3<double>> seeds,
                               const AdvectOptions& options, const TraceOptions& trace = {});

}  // namespace vtkm_lite
