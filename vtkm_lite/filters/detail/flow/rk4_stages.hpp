#pragma once

#include "locators/cell_locator_view.hpp"
#include "locators/detail/predicates/filter.hpp"
#include "vtkm_lite/filters/detail/flow/velocity.hpp"

namespace vtkm_lite::detail {

struct Course {
  CellLocatorView<> cells;
  Velocity velocity;
  double start;
  double step;  ///< With its sign.
  double length;
  double least_speed2;
  Id steps;
  ParticleStatus status_after;  ///< That of a particle that takes all of `steps`.
  Span<const Point> seeds;
  Span<ParticleEnd> ends;
};

/// RK4, a stage at a time. A step counts only once its end is known to have a velocity.
/// `T` is double, or `Lanes` for several particles.
template <class T>
struct Voyage {
  Vec3<T> position;
  Vec3<T> query;
  Vec3<T> sum;
  T length;
  T distance;
  T steps;

  VTKM_LITE_HD static VTKM_LITE_INLINE Voyage from(const Vec3<T>& seed) {
    return {seed, seed, {}, 0, 0, -1};
  }

  /// Takes the velocity at `query`. Returns whether there is another query.
  VTKM_LITE_HD VTKM_LITE_INLINE auto take(int stage, const Vec3<T>& velocity,
                                          const Course& course) {
    if (stage == 0) {
      const T speed2 = dot(velocity, velocity);
      const auto finite = speed2 < kInfinity;
      position = choose_point(finite, query, position);
      length = choose(finite, length + distance, length);
      steps = choose(finite, steps + 1, steps);
      sum = velocity;
      query = position + velocity * T(course.step / 2);
      return finite && steps < course.steps && speed2 > course.least_speed2;
    }
    if (stage < 3) {
      sum = sum + (velocity + velocity);
      query = position + velocity * T(stage == 1 ? course.step / 2 : course.step);
      return T(0) < T(1);
    }
    const Vec3<T> move = (sum + velocity) * T(course.step * (1.0 / 6));
    query = position + move;
    using std::sqrt;
    distance = sqrt(dot(move, move));
    return length + distance < course.length && max_norm(query - position) > 0;
  }
};

VTKM_LITE_HD VTKM_LITE_INLINE ParticleEnd end_of(const Voyage<double>& voyage,
                                                 const Course& course) {
  const auto steps = static_cast<Id>(voyage.steps);
  const Id taken = greater(0, steps);
  return {voyage.position, course.start + taken * course.step, voyage.length, taken,
          steps == course.steps ? course.status_after : kUnfinished};
}

// These cruise on a CPU. They return false, having done nothing, on a device that they do not suit.

/// Through the bins of a mesh that has only this type of cell.
bool cruise_in_fleets(const Device& device, CellType type, const Course& course);
/// Through a solid image.
bool cruise_in_lanes(const Device& device, const Course& course);

}  // namespace vtkm_lite::detail
