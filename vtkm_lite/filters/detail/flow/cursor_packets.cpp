// The steps of cursor_stepper.hpp as a CPU takes them best: each thread takes a packet of particles
// through every stage together. A set of a packet's particles is a bit for each.

#include <optional>

#include "locators/cursor_packet.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/flow/cursor_stepper.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::uint32_t kStagesBetweenInterrupts = 4096;

/// The particles of one packet in a batch.
struct PacketRange {
  Id first;
  int size;

  PacketRange(const CursorBatch& batch, Id number)
      : first(number * kPacketSize), size(lesser(kPacketSize, batch.particles.size() - first)) {}
};

template <class Method, class Cursor, int kFields>
struct StepPacket {
  static constexpr Id kGrain = 1;

  CursorBatch batch;

  void operator()(Id number) const {
    const PacketRange range(batch, number);
    CursorStepper<Method, kFields> steppers[kPacketSize];
    std::optional<PacketSlot<Cursor>> slots[kPacketSize];
    std::uint32_t loaded = 0;
    SlotList<Cursor> moving;
    for (int i = 0; i < range.size; ++i) {
      if (!steppers[i].load(batch, range.first + i, batch.rules.steps)) continue;
      const Point& start = steppers[i].query();
      PacketSlot<Cursor>& slot =
          slots[i].emplace(PacketSlot<Cursor>{Cursor(batch.mesh), start, start});
      if (!slot.cursor.enter(steppers[i].cell())) continue;
      loaded |= 1U << i;
      moving.add_if(true, &slot);
    }
    for (std::uint32_t going = loaded, stage = 1; going != 0; ++stage) {
      move_cursors(moving);
      moving.count = 0;
      for (std::uint32_t rest = going; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit(rest);
        PacketSlot<Cursor>& slot = *slots[i];
        if (slot.lost || !steppers[i].take(batch, slot.cursor)) {
          going &= ~(1U << i);
          continue;
        }
        slot.from = slot.to;
        slot.to = steppers[i].query();
        moving.add_if(true, &slot);
      }
      if (stage % kStagesBetweenInterrupts == 0) check_interrupt();
    }
    for (; loaded != 0; loaded &= loaded - 1) {
      steppers[lowest_bit(loaded)].store(batch, range.first + lowest_bit(loaded));
    }
  }
};

#if VTKM_LITE_HAS_LANES

/// Whole RK4 steps in a steady flow, without branches. `T` is double, or holds several particles.
template <class T>
struct Rk4Lanes {
  Vec3<T> position;
  Vec3<T> query;
  Vec3<T> sum;
  T length;
  T distance;
  T steps;
  T last_step;

  /// Consumes the velocity at `query`, and sets the next query. Returns whether to go on.
  template <int kStage>
  VTKM_LITE_INLINE auto take(const Vec3<T>& velocity, const StepRules& rules) {
    const double step = rules.step * rules.direction;
    if constexpr (kStage == 0) {
      const T speed2 = dot(velocity, velocity);
      const auto finite = speed2 < kInfinity;
      position = choose_point(finite, query, position);
      length = choose(finite, length + distance, length);
      steps = choose(finite, steps + 1, steps);
      sum = velocity;
      query = position + velocity * T(step / 2);
      return finite && steps < last_step && speed2 > rules.min_speed * rules.min_speed * (1 + 1e-9);
    } else if constexpr (kStage < 3) {
      sum = sum + (velocity + velocity);
      query = position + velocity * T(kStage == 1 ? step / 2 : step);
      return T(0) < T(1);
    } else {
      const Vec3<T> move = (sum + velocity) * T(step * (1.0 / 6));
      query = position + move;
      distance = sqrt(dot(move, move));
      return length + distance < rules.length * (1 - 1e-9) &&
             distance > greater(length * T(0x1p-37), max_norm(position) * T(0x1p-53));
    }
  }
};

/// In an image the integrator's arithmetic counts too, so particles are in pairs as their cursors
/// are.
class ParticlePairs {
 public:
  ParticlePairs(const CursorBatch& batch, Id number)
      : batch_(batch), range_(batch, number), cursors_(batch.mesh.cells, batch.mesh.fields[0]) {
    const StepRules& rules = batch.rules;
    // The step that reaches the time limit may be shorter.
    const double whole_steps =
        lesser<double>(rules.steps, std::ceil(rules.duration / rules.step - 1e-6) - 1);
    for (int i = 0; i < range_.size; ++i) {
      const Particle p = batch.particles.load(range_.first + i, rules);
      if (p.status != kMoving) continue;
      const double last_step = lesser<double>(whole_steps, rules.watch_start(p.steps));
      set_lane(pairs_[i / 2], i % 2,
               Rk4Lanes<double>{p.position, p.position, {}, p.length, 0, p.steps - 1.0, last_step});
      moving_ |= 1U << i;
    }
  }

  void advect() {
    enter_cells(moving_);
    for (std::uint32_t stage = 4; moving_ != 0; stage += 4) {
      if (stage % kStagesBetweenInterrupts == 0) check_interrupt();
      take_stage<0>();
      take_stage<1>();
      take_stage<2>();
      take_stage<3>();
      // Where they will be if their next step is like their last.
      for (const auto& pair : pairs_)
        cursors_.prefetch_at(pair.query + (pair.query - pair.position));
    }
  }

 private:
  static constexpr int kPairs = kPacketSize / 2;

  template <int kStage>
  void take_stage() {
    constexpr bool kMayStop = kStage == 0 || kStage == 3;
    LaneBits going;
    LaneBits strays;
    const StepRules rules = batch_.rules;  // A copy, which the stores below cannot alias.
    for (int pair = kPairs; pair-- > 0;) {
      const auto goes_on = pairs_[pair].take<kStage>(cursors_.value(pair), rules);
      if (kMayStop) going.push(goes_on);
      strays.push(cursors_.move(pair, pairs_[pair].query));
    }
    for (std::uint32_t rest = kMayStop ? moving_ & ~going.bits() : 0; rest != 0; rest &= rest - 1) {
      stop(lowest_bit(rest));
    }
    enter_cells(strays.bits() & moving_);
  }

  VTKM_LITE_NOINLINE void enter_cells(std::uint32_t particles) {
    for (; particles != 0; particles &= particles - 1) {
      const int i = lowest_bit(particles);
      if (!cursors_.enter(i, lane_of(pairs_[i / 2].query, i % 2))) stop(i);
    }
  }

  VTKM_LITE_NOINLINE void stop(int i) {
    moving_ &= ~(1U << i);
    const StepRules& rules = batch_.rules;
    const Rk4Lanes<double> lane = lane_of(pairs_[i / 2], i % 2);
    Particle p = batch_.particles.load(range_.first + i, rules);
    if (lane.steps <= p.steps) return;
    p.position = lane.position;
    p.elapsed = lane.steps * rules.step;
    p.length = lane.length;
    p.steps = static_cast<Id>(lane.steps);
    p.cell = cursors_.cell_at(p.position);
    if (p.steps == rules.steps) p.status = ParticleStatus::limit_reached;
    batch_.particles.store(range_.first + i, p, rules);
  }

  const CursorBatch& batch_;
  const PacketRange range_;
  std::uint32_t moving_ = 0;
  VoxelPacket cursors_;
  Rk4Lanes<VoxelPacket::Two> pairs_[kPairs] = {};
};

struct StepPairs {
  static constexpr Id kGrain = 1;

  CursorBatch batch;

  void operator()(Id number) const { ParticlePairs(batch, number).advect(); }
};

#endif

}  // namespace

void step_in_packets(const CellLocator& locator, CursorKind kind, const CursorBatch& batch) {
  const auto packets =
      static_cast<Id>(divide_up(static_cast<std::size_t>(batch.particles.size()), kPacketSize));
#if VTKM_LITE_HAS_LANES
  const Mesh& mesh = locator.mesh();
  if (locator.kind() == LocatorKind::uniform && mesh.cell_count(CellType::voxel) > 0 &&
      mesh.ghosts().empty() && batch.rules.integrator == Integrator::rk4 &&
      batch.rules.is_steady() && batch.log.vertices == nullptr) {
    launch(locator.device(), "advect in pairs", packets, StepPairs{batch});
  }
#endif
  with_cursor_types(
      kind, batch.rules,
      [&]<class Method, class Cursor, int kFields>(CursorTypes<Method, Cursor, kFields>) {
        launch(locator.device(), "advect on cursors", packets,
               StepPacket<Method, Cursor, kFields>{batch});
      });
}

}  // namespace vtkm_lite::detail
