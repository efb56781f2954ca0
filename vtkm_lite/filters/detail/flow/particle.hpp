#pragma once

#include "locators/geometry.hpp"
#include "locators/vector_field.hpp"
#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::detail {

using Point = Vec3<double>;

/// The status of a `ParticleEnd` that one kernel leaves for the next to finish.
inline constexpr auto kUnfinished = static_cast<ParticleStatus>(255);

/// Why a particle wants the flow at its `query`, if it does.
enum class Phase : std::uint8_t {
  seed,    ///< To start.
  stage,   ///< For the integrator.
  snap,    ///< To put itself on the boundary.
  paused,  ///< It needs later time steps, or room for its line.
  ended,
};

/// Which piece of a distributed mesh owns a particle's `query`.
enum class Owner : std::uint8_t { unknown, this_piece, nobody };

/// All that a particle knows, so that it can stop before any evaluation of the flow and go on
/// elsewhere. Times are counted from the start, and rise in either direction.
struct Particle {
  Point position;
  double elapsed;
  double length;

  // The step, which counts and gives a line's vertex. It may take several tries and parts.
  Point step_position;
  double step_begin;
  double step_end;
  double step_size;    ///< The length of an adaptive step.
  double max_substep;  ///< The longest part that may be tried.

  // The part that is being tried.
  double substep;
  double substep_end;
  Point slopes[6];
  Point move;
  Point query;
  double query_time;

  Id seed;
  int home;  ///< The rank that has the seed.
  Id steps;
  Id hints[2];
  std::uint8_t stage;
  std::uint8_t failures;
  std::uint8_t successes;
  Phase phase;
  Owner owner;
  ParticleStatus status;

  VTKM_LITE_HD static Particle at(const Point& position, Id seed, int home = 0) {
    Particle particle{};
    particle.position = particle.query = position;
    particle.seed = seed;
    particle.home = home;
    particle.hints[0] = particle.hints[1] = -1;
    return particle;
  }
};

/// A point of a line.
struct Vertex {
  Point position;
  double time;
  Id seed;
  Id number;
  int home;
};

struct Velocity {
  VectorField values;
  bool on_cells;
};

/// What the flow is at a place and a time.
struct FlowSample {
  bool found;
  Point velocity;  ///< Or, to settle, the point of the mesh that the query was given to.
};

/// The plane that a flat mesh lies in. The normal is zero for any other mesh.
struct Plane {
  Point origin;
  Point normal;

  [[nodiscard]] VTKM_LITE_HD bool exists() const { return !(normal == Point{0, 0, 0}); }
  [[nodiscard]] VTKM_LITE_HD Point along(const Point& v) const {
    return exists() ? v - normal * dot(normal, v) : v;
  }
  /// Rounding cannot take a particle off a plane that is normal to an axis.
  [[nodiscard]] VTKM_LITE_HD Point onto(const Point& p) const {
    return exists() && max_norm(normal) < 1 ? p - normal * dot(normal, p - origin) : p;
  }
};

VTKM_LITE_HD VTKM_LITE_INLINE double norm(const Point& v) { return std::sqrt(dot(v, v)); }

}  // namespace vtkm_lite::detail
