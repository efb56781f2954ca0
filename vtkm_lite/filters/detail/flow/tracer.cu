#include "vtkm_lite/filters/detail/flow/tracer.hpp"

#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/cursor_stepper.hpp"
#include "vtkm_lite/filters/detail/flow/seeds.hpp"
#include "vtkm_lite/filters/detail/flow/straight_paths.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr Id kEveryStep = (std::numeric_limits<Id>::max)();

/// The kernel of stepper.hpp. It is slow to compile, so this one serves every use.
struct StepAnywhere {
  static constexpr int kBlockSize = 64;
  static constexpr Id kGrain = 4;
  static constexpr int kMinBlocks = 8;
  static constexpr int kBudget = 8;

  struct Progress {
    Particle particle;
    Step step;
    Id taken;
    bool wanted;
  };

  Flow flow;
  StepRules rules;
  Particles particles;
  VertexLog log;
  Distribution distribution;
  CursorKind cursor;
  Id least_steps;  ///< After these, a particle goes back to the cursors as soon as it can.
  std::uint32_t* handed_back;

  [[nodiscard]] VTKM_LITE_HD bool is_idle(Id i) const { return particles.status(i) < kAway; }

  VTKM_LITE_HD void start(Id i, Progress& progress) const {
    const Particle& p = progress.particle = particles.load(i, rules);
    progress.wanted =
        !p.has_ended() && log.room(i) > 0 && (p.status == kSeed || p.elapsed < rules.horizon);
    if (!progress.wanted) return;
    progress.step = distribution.steps.empty() ? Step{} : distribution.steps[i];
    progress.taken = 0;
    if (p.status == kAway) progress.particle.status = kMoving;
  }

  [[nodiscard]] VTKM_LITE_HD bool suits_cursor(const Particle& p) const {
    return p.status == kMoving && p.cell >= 0 && p.steps < rules.watch_start(p.steps) &&
           knows_shape(cursor, flow.earlier.mesh(), p.cell);
  }

  VTKM_LITE_HD bool advance(Id i, Progress& progress, int budget) const {
    if (!progress.wanted) return true;
    Particle& p = progress.particle;
    Step& step = progress.step;
    Stepper stepper(flow, rules, distribution.others, p, step);
    for (; !p.has_ended(); --budget) {
      const bool is_between_steps =
          step.task == Task::locate || (step.task == Task::plan && step.is_fresh);
      if (step.destination != distribution.others.own_piece) {
        p.status = kAway;
        break;
      }
      if (step.task == Task::plan && p.elapsed >= rules.horizon) break;
      if (is_between_steps && log.room(i) == 0) break;
      if (is_between_steps && progress.taken >= least_steps && suits_cursor(p)) {
        if (handed_back != nullptr && atomic_load(handed_back) == 0) atomic_max(handed_back, 1);
        break;
      }
      if (budget == 0) return false;
      const Id steps = p.steps;
      if (stepper.act() && log.vertices != nullptr) {
        const std::size_t slot = log.next_slot(i);
        log.vertices[slot] = {p.position, rules.time(p.elapsed)};
        if (log.hits != nullptr) log.hits[slot] = step.hit;
        ++log.counts[i];
      }
      progress.taken += p.steps - steps;
    }

    particles.store_with_watch(i, p, rules);
    if (!distribution.steps.empty()) {
      if (p.status == kMoving) step.task = Task::locate;
      distribution.steps[i] = step;
    }
    return true;
  }
};

struct ForgetCells {
  static constexpr Id kGrain = 4096;

  Span<Particle> particles;

  VTKM_LITE_HD void operator()(Id i) const { particles[i].cell = -1; }
};

struct FindGoing {
  static constexpr Id kGrain = 4096;

  Span<const Particle> particles;
  std::uint32_t* found;

  VTKM_LITE_HD void operator()(Id i) const {
    if (!particles[i].has_ended() && atomic_load(found) == 0) atomic_max(found, 1);
  }
};

struct WriteEnds {
  static constexpr Id kGrain = 4096;

  StepRules rules;
  Span<const Particle> particles;
  Span<ParticleEnd> ends;

  VTKM_LITE_HD void operator()(Id i) const { store_whole(ends[i], rules.end_of(particles[i])); }
};

FlowLayer layer_of(const FlowStep& step, double elapsed) {
  return {step.locator().view(), step.velocity(), elapsed, step.domain()->dimension()};
}

}  // namespace

Tracer::Tracer(const FlowStep& flow, const StepRules& rules)
    : steps_{flow},
      rules_(rules),
      flow_{layer_of(flow, 0), layer_of(flow, 0), rules.direction, flow.domain()->has_baffles()} {
  choose_cursor();
}

Tracer::Tracer(const FlowStep& earlier, const FlowStep& later, const StepRules& rules)
    : steps_{earlier, later},
      rules_(rules),
      flow_{layer_of(earlier, (earlier.time() - rules.start) * rules.direction),
            layer_of(later, (later.time() - rules.start) * rules.direction), rules.direction,
            earlier.domain()->has_baffles()} {
  rules_.horizon = flow_.later.elapsed;
  rules_.min_speed = -1;
  rules_.unlimited = false;
  choose_cursor();
}

void Tracer::choose_cursor() {
  const std::shared_ptr<FlowDomain>& domain = steps_.front().domain();
  if (domain != steps_.back().domain()) return;
  const bool has_straight_steps = rules_.is_steady() && !rules_.adapts();
  if ((flow_.earlier.velocity.on_cells || flow_.later.velocity.on_cells) && !has_straight_steps)
    return;
  cursor_ = domain->cursor();
  links_ = domain->links();
}

void Tracer::run(const Particles& particles, const VertexLog& log,
                 const Distribution& distribution) const {
  take_turns({}, particles, log, distribution, false);
}

void Tracer::take_turns(Span<const Point> seeds, const Particles& particles, const VertexLog& log,
                        const Distribution& distribution, bool queued) const {
  // A particle takes at least one step in each turn. A grid's cursor gives up only by a wall, so
  // there it takes a longer path to repay another turn's launches.
  const Id queued_turns = clamped(rules_.steps / (cursor_ == CursorKind::grid ? 32 : 1), 1, 4);
  const auto step_anywhere = [&](Id least_steps, std::uint32_t* handed_back) {
    launch_resumable(device(), "advect particles", particles.size(),
                     StepAnywhere{flow_, rules_, particles, log, distribution, cursor_, least_steps,
                                  handed_back});
  };
  // Packed particles have no room for an adaptive step.
  const bool on_cursors =
      cursor_ != CursorKind::none && (particles.packed.empty() || !rules_.adapts());
  // With no time to run, a cursor would end a particle without judging its velocity.
  const bool located = !seeds.empty() && on_cursors && rules_.duration > 0 &&
                       locate_seeds(steps_.front().locator(), rules_, seeds, particles);
  if (!seeds.empty() && !located) place_seeds(device(), rules_, seeds, particles);
  if (!on_cursors) return step_anywhere(kEveryStep, nullptr);

  steps_.front().domain()->follow_baffles();
  const CursorBatch batch{
      {flow_.earlier.cells, links_, {flow_.earlier.velocity.values, flow_.later.velocity.values}},
      flow_.earlier.elapsed,
      rules_.is_steady() ? 0 : 1 / (flow_.later.elapsed - flow_.earlier.elapsed),
      rules_,
      particles,
      log};
  Buffer<std::uint32_t> handed_back;
  if (!queued) handed_back = Buffer<std::uint32_t>(device(), 1);
  if (!located) step_anywhere(0, nullptr);
  for (Id turn = 1;; ++turn) {
    if (flow_.earlier.velocity.on_cells) {
      step_straight(device(), cursor_, batch);
    } else {
      step_on_cursors(steps_.front().locator(), cursor_, batch);
    }
    if (queued && turn == queued_turns) return step_anywhere(kEveryStep, nullptr);
    if (!queued) fill_bytes(device(), handed_back.span(), 0);
    // Each turn waits for its slowest particle. So one that keeps coming back is kept for longer,
    // and the turns of a path grow only as the cube root of its steps.
    step_anywhere(1 + turn * turn / 32, handed_back.data());
    if (!queued && read_back(device(), handed_back.data()) == 0) return;
  }
}

void Tracer::run_to_ends(Span<const Point> seeds, Span<ParticleEnd> ends, bool queued) const {
  const bool is_recording = device().is_recording();
  const bool packed = !rules_.adapts() || is_recording;
  Buffer<Particle> whole;
  if (!packed) whole = Buffer<Particle>(device(), seeds.size());
  const Particles particles{whole.span(), packed ? ends : Span<ParticleEnd>()};
  take_turns(seeds, particles, {}, {},
             is_recording || (queued && device().kind() == DeviceKind::cuda));
  if (!packed) write_ends(device(), rules_, whole.span(), ends);
}

void forget_cells(const Device& device, Span<Particle> particles) {
  launch(device, "forget cells", static_cast<Id>(particles.size()), ForgetCells{particles});
}

bool have_all_ended(const Device& device, Span<const Particle> particles) {
  auto found = filled<std::uint32_t>(device, 1, 0);
  launch(device, "find moving particles", static_cast<Id>(particles.size()),
         FindGoing{particles, found.data()});
  return read_back(device, found.data()) == 0;
}

void write_ends(const Device& device, const StepRules& rules, Span<const Particle> particles,
                Span<ParticleEnd> ends) {
  launch(device, "write ends", static_cast<Id>(particles.size()),
         WriteEnds{rules, particles, ends});
}

}  // namespace vtkm_lite::detail
