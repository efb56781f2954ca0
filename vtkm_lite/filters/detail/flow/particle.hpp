#pragma once

// The state of a particle, and the small types that all of advection shares.

#include "locators/geometry.hpp"
#include "locators/vector_field.hpp"
#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::detail {

using Point = Vec3<double>;

/// The status of a `ParticleEnd` that one kernel leaves for the next to finish.
inline constexpr auto kUnfinished = static_cast<ParticleStatus>(255);

/// What a particle is waiting for. In the first three, that is a sample of the flow at its `query`.
enum class Phase : std::uint8_t {
  seed,    ///< The velocity at its seed.
  stage,   ///< The velocity for a stage of the integrator.
  snap,    ///< The nearest point of the mesh, to end exactly on the boundary.
  paused,  ///< Its next substep, which may need later time steps or room for its line.
  ended,
};

/// Which piece of a distributed mesh owns a particle's `query`.
enum class Owner : std::uint8_t { unknown, this_piece, nobody };

/// The whole state of a particle, so that it can stop before any evaluation of the flow and resume
/// in another launch or on another rank. Times count from the start, and increase even when the
/// particle goes backwards.
struct Particle {
  Point position;
  double elapsed;
  double length;

  // The current step, which counts towards the limit and gives one vertex of the line. It is split
  // into substeps near the boundary, at the length limit and at the times of the data.
  Point step_position;
  double step_begin;
  double step_end;
  double step_size;    ///< The next step's duration, in an adaptive method.
  double max_substep;  ///< The longest substep that may be tried.

  // The substep that is being tried.
  double substep;
  double substep_end;
  Point slopes[6];
  Point move;
  Point query;
  double query_time;

  Id seed;
  int home;  ///< The MPI rank that the seed belongs to.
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

/// The flow at one place and time.
struct FlowSample {
  bool found;
  Point velocity;  ///< In `Phase::snap`, the point of the mesh nearest to the query instead.
};

/// The plane that a flat mesh lies in. The normal is zero for any other mesh.
struct Plane {
  Point origin;
  Point normal;

  [[nodiscard]] VTKM_LITE_HD bool exists() const { return !(normal == Point{0, 0, 0}); }
  /// The part of `v` that lies in the plane.
  [[nodiscard]] VTKM_LITE_HD Point along(const Point& v) const {
    return exists() ? v - normal * dot(normal, v) : v;
  }
  /// Projects onto the plane. One that is normal to an axis is skipped, as rounding cannot take a
  /// particle off it.
  [[nodiscard]] VTKM_LITE_HD Point onto(const Point& p) const {
    return exists() && max_norm(normal) < 1 ? p - normal * dot(normal, p - origin) : p;
  }
};

VTKM_LITE_HD VTKM_LITE_INLINE double norm(const Point& v) { return std::sqrt(dot(v, v)); }

}  // namespace vtkm_lite::detail
