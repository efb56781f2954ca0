#pragma once

// The fast path for end points: RK4 in a steady point velocity, on cell cursors. It covers the
// usual part of a path, away from the boundary and the limits, and tracer.cu finishes the rest.

#include "locators/cell_cursor.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// A batch of particles, and what they all share.
struct Rk4Batch {
  CellLocatorView<> cells;
  VectorField velocity;
  double start;
  double step;  ///< Negative to go backwards.
  double length;
  double least_speed2;
  Id steps;
  ParticleStatus status_after;  ///< The status of a particle that takes all of `steps`.
  Span<const Point> seeds;
  Span<ParticleEnd> ends;
};

/// RK4, one stage at a time. A step is committed only once its end is known to have a velocity. `T`
/// is double, or a SIMD type that holds several particles.
template <class T>
struct Rk4Particle {
  Vec3<T> position;
  Vec3<T> query;
  Vec3<T> sum;
  T length;
  T distance;
  T steps;

  VTKM_LITE_HD static VTKM_LITE_INLINE Rk4Particle from(const Vec3<T>& seed) {
    return {seed, seed, {}, 0, 0, -1};
  }

  /// Consumes the velocity at `query`, and sets the next query. Returns whether to go on.
  VTKM_LITE_HD VTKM_LITE_INLINE auto take(int stage, const Vec3<T>& velocity,
                                          const Rk4Batch& batch) {
    if (stage == 0) {
      const T speed2 = dot(velocity, velocity);
      const auto finite = speed2 < kInfinity;
      position = choose_point(finite, query, position);
      length = choose(finite, length + distance, length);
      steps = choose(finite, steps + 1, steps);
      sum = velocity;
      query = position + velocity * T(batch.step / 2);
      return finite && steps < batch.steps && speed2 > batch.least_speed2;
    }
    if (stage < 3) {
      sum = sum + (velocity + velocity);
      query = position + velocity * T(stage == 1 ? batch.step / 2 : batch.step);
      return T(0) < T(1);
    }
    const Vec3<T> move = (sum + velocity) * T(batch.step * (1.0 / 6));
    query = position + move;
    using std::sqrt;
    distance = sqrt(dot(move, move));
    return length + distance < batch.length && max_norm(query - position) > 0;
  }
};

VTKM_LITE_HD VTKM_LITE_INLINE ParticleEnd end_of(const Rk4Particle<double>& particle,
                                                 const Rk4Batch& batch) {
  const auto steps = static_cast<Id>(particle.steps);
  const Id taken = greater(0, steps);
  return {particle.position, batch.start + taken * batch.step, particle.length, taken,
          steps == batch.steps ? batch.status_after : kUnfinished};
}

/// The CPU's form of the kernel, which moves particles in packets. `type` is from `cursor_type`.
/// Returns false, having done nothing, on other devices.
bool advect_in_packets(const Device& device, CellType type, const Rk4Batch& batch);

}  // namespace vtkm_lite::detail
