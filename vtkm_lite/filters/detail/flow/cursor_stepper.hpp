#pragma once

// Whole steps on a cell cursor, for every integrator, in a steady or an unsteady point velocity.
// This is the usual part of a path. It stops at the last whole step before anything else, such as a
// wall or a cell that the cursor cannot enter, and stepper.hpp takes the particle on from there.

#include "locators/cell_cursor.hpp"
#include "vtkm_lite/filters/detail/flow/integrators.hpp"

namespace vtkm_lite::detail {

/// A launch's particles, and what they all share.
struct CursorBatch {
  CursorMesh mesh;
  /// In an unsteady flow, the elapsed time of the first field, and one over that to the second.
  double first_time;
  double rate;
  StepRules rules;
  Particles particles;
  VertexLog log;

  /// The count at which a particle that takes at most `most` more steps must pause or end.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id last_step(Id i, const Particle& p, Id most) const {
    const Id stop = lesser(rules.steps, rules.watch_start(p.steps));
    return p.steps + lesser(lesser(most, log.room(i)), stop - p.steps);
  }
};

/// Takes one particle through the stages of its steps. A step counts only once its end is known to
/// have a velocity.
template <class Method, int kFields>
class CursorStepper {
 public:
  /// Returns whether the particle can move. It will take at most `most` steps.
  VTKM_LITE_HD VTKM_LITE_INLINE bool load(const CursorBatch& batch, Id i, Id most) {
    const Particle p = batch.particles.load(i, batch.rules);
    if (p.status != kMoving || p.cell < 0) return false;
    position_ = query_ = p.position;
    elapsed_ = query_time_ = p.elapsed;
    length_ = p.length;
    step_size_ = p.step_size;
    steps_ = first_step_ = p.steps;
    cell_ = p.cell;
    last_step_ = batch.last_step(i, p, most);
    stage_ = 0;
    if (batch.log.vertices != nullptr) slot_ = batch.log.next_slot(i);
    return p.steps < last_step_ && p.elapsed < batch.rules.horizon;
  }

  /// Returns how many steps it has taken.
  VTKM_LITE_HD VTKM_LITE_INLINE Id store(const CursorBatch& batch, Id i) const {
    const StepRules& rules = batch.rules;
    const ParticleStatus status = rules.status_after(steps_, elapsed_);
    batch.particles.store(i, {position_, elapsed_, length_, step_size_, {}, steps_, cell_, status},
                          rules);
    const Id taken = steps_ - first_step_;
    if (batch.log.vertices != nullptr) batch.log.counts[i] += static_cast<std::uint32_t>(taken);
    return taken;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id cell() const { return cell_; }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE const Point& query() const { return query_; }

  /// Consumes the velocity of a cursor that holds `query()`, and sets the next query. Returns
  /// whether to go on.
  template <class Cursor>
  VTKM_LITE_HD VTKM_LITE_INLINE bool take(const CursorBatch& batch, const Cursor& cursor) {
    const StepRules& rules = batch.rules;
    Point velocity = cursor.value(0);
    if constexpr (kFields == 2) {
      const double share = (query_time_ - batch.first_time) * batch.rate;
      velocity = velocity + (cursor.value(1) - velocity) * share;
    }
    if (stage_ == 0 || stage_ == kLastStage) {
      const double speed2 = dot(velocity, velocity);
      if (!(speed2 < kInfinity)) return false;
      if (stage_ == kLastStage) finish_step(batch, cursor, velocity);
      if (kFields == 1 && speed2 <= rules.min_speed * rules.min_speed * (1 + 1e-9)) return false;
      if (steps_ == last_step_ || elapsed_ >= lesser(rules.duration, rules.horizon)) return false;
      goal_ = rules.step_end(Method::kAdapts ? elapsed_ + step_size_ : (steps_ + 1.0) * rules.step);
      if constexpr (kFields == 2) {
        is_whole_ = goal_ <= rules.horizon;
        goal_ = lesser(goal_, rules.horizon);
      }
      signed_step_ = (goal_ - elapsed_) * rules.direction;
      stage_ = 0;
    }
    const StagePoint next =
        method_.after(stage_++, velocity, rules.integrator == Integrator::euler);
    query_ = position_ + next.move * signed_step_;
    if constexpr (kFields == 2) query_time_ = elapsed_ + next.time * absolute(signed_step_);
    if (!next.is_last) return true;
    stage_ = kLastStage;
    distance_ = norm(next.move) * absolute(signed_step_);
    return length_ + distance_ < rules.length * (1 - 1e-9) &&
           (kFields == 2 || !StepRules::is_negligible(distance_, length_, position_));
  }

 private:
  static constexpr int kLastStage = -1;

  /// If the step is rejected, `velocity` goes back to that at the particle.
  template <class Cursor>
  VTKM_LITE_HD VTKM_LITE_INLINE void finish_step(const CursorBatch& batch, const Cursor& cursor,
                                                 Point& velocity) {
    if constexpr (Method::kAdapts) {
      if (!method_.accepts(batch.rules, velocity, absolute(signed_step_), distance_, step_size_)) {
        velocity = method_.first;
        return;
      }
    }
    position_ = query_;
    elapsed_ = goal_;
    length_ += distance_;
    cell_ = cursor.cell();
    if (kFields == 2 && !is_whole_) return;
    ++steps_;
    if (batch.log.vertices == nullptr) return;
    store_whole(batch.log.vertices[slot_], {position_, batch.rules.time(elapsed_)});
    if (batch.log.hits != nullptr) store_whole(batch.log.hits[slot_], cursor.hit());
    ++slot_;
  }

  Method method_{};
  Point position_{};
  Point query_{};
  double elapsed_ = 0;
  double query_time_ = 0;
  double length_ = 0;
  double step_size_ = 0;
  double goal_ = 0;
  double signed_step_ = 0;
  double distance_ = 0;
  std::size_t slot_ = 0;
  Id steps_ = 0;
  Id first_step_ = 0;
  Id last_step_ = 0;
  Id cell_ = -1;
  int stage_ = 0;
  bool is_whole_ = true;  ///< False if the horizon cuts the step short.
};

/// Types go as an argument, because nvcc for Windows drops the keyword from `.template operator()`.
template <class Method, class Cursor, int kFields>
struct CursorTypes {};

template <class Method, int kFields, class Use>
void with_cursor(CursorKind kind, const Use& use) {
  switch (kind) {
    case CursorKind::grid: return use(CursorTypes<Method, GridCursor<kFields>, kFields>{});
    case CursorKind::tetrahedron:
      return use(CursorTypes<Method, TetrahedronCursor<kFields>, kFields>{});
    case CursorKind::hexahedron:
      return use(CursorTypes<Method, HexahedronCursor<kFields>, kFields>{});
    case CursorKind::planar: return use(CursorTypes<Method, PlanarCursor<kFields>, kFields>{});
    default: return use(CursorTypes<Method, SolidCursor<kFields>, kFields>{});
  }
}

/// Calls `use` with the `CursorTypes` that suit a batch.
template <class Use>
void with_cursor_types(CursorKind kind, const StepRules& rules, const Use& use) {
  if (rules.is_steady()) {
    return rules.adapts() ? with_cursor<DormandPrince, 1>(kind, use)
                          : with_cursor<FixedSteps, 1>(kind, use);
  }
  rules.adapts() ? with_cursor<DormandPrince, 2>(kind, use) : with_cursor<FixedSteps, 2>(kind, use);
}

/// Moves each particle as far as a cursor of this kind can take it.
void step_on_cursors(const CellLocator& locator, CursorKind kind, const CursorBatch& batch);

/// The same, as a CPU does it best.
void step_in_packets(const CellLocator& locator, CursorKind kind, const CursorBatch& batch);

}  // namespace vtkm_lite::detail
