#pragma once

// The state of a particle between two steps, and the rules of stepping that all kernels share.

#include "locators/geometry.hpp"
#include "locators/vector_field.hpp"
#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::detail {

using Point = Vec3<double>;

VTKM_LITE_HD VTKM_LITE_INLINE double norm(const Point& v) { return std::sqrt(dot(v, v)); }
VTKM_LITE_HD VTKM_LITE_INLINE Point normalized(const Point& v) { return v * (1 / norm(v)); }

/// The statuses of a particle that has not ended. A seed has not been located yet. One that is away
/// is in the middle of a step, on its way to another piece of a distributed mesh.
inline constexpr auto kAway = static_cast<ParticleStatus>(253);
inline constexpr auto kSeed = static_cast<ParticleStatus>(254);
inline constexpr auto kMoving = static_cast<ParticleStatus>(255);

/// What a particle has done during a few steps, to tell whether it is getting anywhere.
struct Watch {
  Point anchor;  ///< Where it began.
  double stray;  ///< The farthest that it has been from there.
  double longest_move;

  VTKM_LITE_HD void add(const Point& position, double move) {
    stray = greater(stray, norm(position - anchor));
    longest_move = greater(longest_move, move);
  }

  /// Whether it kept within this many moves of where it began.
  [[nodiscard]] VTKM_LITE_HD bool stayed_within(double moves) const {
    return stray <= moves * longest_move;
  }
};

/// Times count from the start, and increase even when the particle goes backwards.
struct Particle {
  Point position;
  double elapsed;
  double length;
  double step_size;  ///< The next step's duration, in an adaptive method.
  Watch watch;
  Id steps;
  Id cell;  ///< Negative if it must be searched for. It tells the side of a baffle.
  ParticleStatus status;

  [[nodiscard]] VTKM_LITE_HD bool has_ended() const { return status < kAway; }
};

/// `AdvectOptions` with the defaults filled in. A limit that does not apply has the largest value.
struct StepRules {
  /// A step that ends within this fraction of a step from a time limit ends exactly on it, so that
  /// rounding does not leave a tiny extra step.
  static constexpr double kTimeSlack = 1e-9;
  /// A run without limits watches this many steps from each power of two, from `kFirstWatch` on.
  static constexpr Id kWatchedSteps = 32;
  static constexpr Id kFirstWatch = 1024;

  double start;
  double direction;
  double step;  ///< Positive.
  double duration;
  double length;
  double horizon;  ///< The elapsed time up to which the flow is known.
  double error;
  double min_speed;  ///< Negative in an unsteady flow, where a still particle may move again.
  Id steps;
  Integrator integrator;
  bool unlimited;  ///< Whether the flow is steady and the caller gave no limit.

  [[nodiscard]] VTKM_LITE_HD bool adapts() const { return integrator == Integrator::rk45; }
  [[nodiscard]] VTKM_LITE_HD bool is_steady() const { return min_speed >= 0; }

  [[nodiscard]] VTKM_LITE_HD double time(double elapsed) const {
    return start + direction * elapsed;
  }

  [[nodiscard]] VTKM_LITE_HD Particle particle_at(const Point& seed) const {
    return {seed, 0, 0, step, {}, 0, -1, kSeed};
  }

  [[nodiscard]] VTKM_LITE_HD ParticleEnd end_of(const Particle& particle) const {
    return {particle.position, time(particle.elapsed), particle.length, particle.steps,
            particle.status};
  }

  /// That of a particle which has taken whole steps, and met nothing.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE ParticleStatus status_after(Id taken,
                                                                          double elapsed) const {
    return taken >= steps || elapsed >= duration ? ParticleStatus::limit_reached : kMoving;
  }

  /// When a step ends that would end at `planned`. A fixed step may span the horizon, and is then
  /// finished in the next window of time.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double step_end(double planned) const {
    const double slack = kTimeSlack * step;
    if (planned < lesser(duration, horizon) - slack) return planned;
    if (planned >= duration - slack) planned = duration;
    const bool clipped =
        adapts() ? planned >= horizon - slack : absolute(planned - horizon) <= slack;
    return clipped && horizon < duration ? horizon : planned;
  }

  /// Whether a step of this length gets a particle nowhere: it is lost in the rounding of the
  /// position, or 10^11 such steps would not double the path.
  VTKM_LITE_HD static VTKM_LITE_INLINE bool is_negligible(double distance, double path,
                                                          const Point& position) {
    return distance <= greater(0x1p-37 * path, 0x1p-53 * max_norm(position));
  }

  /// The first step of the watch that step number `taken` is in, or else of the next watch.
  [[nodiscard]] VTKM_LITE_HD Id watch_start(Id taken) const {
    if (!unlimited) return steps;
    Id first = kFirstWatch;
    while (first + kWatchedSteps <= taken) first *= 2;
    return first;
  }
};

/// The particles of a launch. A graph's task cannot allocate, so for fixed steps in a steady flow
/// the ends can hold them instead: the time then follows from the steps, and leaves room for the
/// cell.
struct Particles {
  Span<Particle> whole{};
  Span<ParticleEnd> packed{};

  [[nodiscard]] VTKM_LITE_HD Id size() const {
    return static_cast<Id>(whole.size() + packed.size());
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Particle load(Id i, const StepRules& rules) const {
    if (packed.empty()) return whole[i];
    const ParticleEnd& end = packed[i];
    const Id cell = end.status == kMoving ? static_cast<Id>(end.time) : -1;
    return {end.position, end.steps * rules.step, end.length, rules.step, {}, end.steps, cell,
            end.status};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE ParticleStatus status(Id i) const {
    return packed.empty() ? whole[i].status : packed[i].status;
  }

  /// Stores all but the watch.
  VTKM_LITE_HD VTKM_LITE_INLINE void store(Id i, const Particle& p, const StepRules& rules) const {
    if (packed.empty()) {
      Particle& stored = whole[i];
      stored = {p.position,   p.elapsed, p.length, p.step_size,
                stored.watch, p.steps,   p.cell,   p.status};
    } else {
      ParticleEnd end = rules.end_of(p);
      if (!p.has_ended()) end.time = p.cell;
      store_whole(packed[i], end);
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void store_with_watch(Id i, const Particle& p,
                                                      const StepRules& rules) const {
    if (packed.empty()) whole[i].watch = p.watch;
    store(i, p, rules);
  }
};

/// A point of a line. It fills one sector of a GPU's memory.
struct Vertex {
  Point position;
  double time;
};

/// Where kernels write lines. Each particle that is still going has a row of `quota` vertices.
struct VertexLog {
  Vertex* vertices;   ///< Null if no lines are wanted.
  Hit<double>* hits;  ///< Null if no fields are wanted along them.
  const std::uint32_t* rows;
  std::uint32_t* counts;  ///< How many vertices each particle has written.
  Id quota;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id room(Id particle) const {
    return vertices == nullptr ? (std::numeric_limits<Id>::max)()
                               : quota - static_cast<Id>(counts[particle]);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::size_t next_slot(Id particle) const {
    return static_cast<std::size_t>(rows[particle]) * quota + counts[particle];
  }
};

struct Velocity {
  VectorField values;
  bool on_cells;
};

}  // namespace vtkm_lite::detail
