#include "vtkm_lite/filters/detail/flow/tracer.hpp"

#include "virtuals/device_object.hpp"
#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/flow_fields.hpp"

namespace vtkm_lite::detail {
namespace {

/// Where the kernel gets a particle from. A `stored` one is written back to `particles`, and any
/// other's result goes to `ends`.
enum class Source : std::uint8_t { stored, seed, unfinished_end, end_at_limit };

/// The general advection kernel. It is slow to compile, so this one serves every use.
struct Trace {
  static constexpr int kBlockSize = 64;
  static constexpr Id kGrain = 1;
  static constexpr int kBudget = 16;

  struct Progress {
    Particle particle;
    Id written;
    bool wanted;
  };

  const AnyFlow* flow;
  const Stepper* stepper;
  Source source;
  Span<const Point> seeds{};
  Span<ParticleEnd> ends{};
  Span<Particle> particles{};
  VertexLog log{};
  OtherPieces others{};

  VTKM_LITE_HD void start(Id i, Progress& progress) const {
    progress.wanted =
        (source != Source::unfinished_end || ends[i].status == kUnfinished) &&
        (source != Source::end_at_limit || ends[i].status == ParticleStatus::limit_reached);
    if (!progress.wanted) return;
    progress.written = 0;
    Particle& p = progress.particle;
    p = source == Source::stored
            ? particles[i]
            : Particle::at(source == Source::seed ? seeds[i] : ends[i].position, i);
    if (source == Source::unfinished_end) {
      p.steps = ends[i].steps;
      p.elapsed = p.steps * stepper->rules().step;
      p.length = ends[i].length;
    }
  }

  VTKM_LITE_HD bool advance(Id i, Progress& progress, int budget) const {
    if (!progress.wanted) return true;
    const StepRules& rules = stepper->rules();
    Particle& p = progress.particle;
    for (; log.vertices == nullptr || progress.written < log.quota; --budget) {
      if (budget == 0) return false;
      if (p.phase == Phase::paused) stepper->resume(p);
      FlowSample sample{};
      if (p.phase >= Phase::paused || !flow->sample(p, others, sample)) break;
      if (stepper->take(p, sample) && log.vertices != nullptr) {
        log.vertices[static_cast<std::size_t>(i) * log.quota + progress.written++] = {
            p.position, rules.time(p.elapsed), p.seed, p.steps, p.home};
      }
    }

    if (log.vertices != nullptr) log.counts[i] = progress.written;
    if (source == Source::stored) {
      particles[i] = p;
    } else {
      ends[i] = rules.end_of(p);
    }
    return true;
  }
};

}  // namespace

struct Tracer::Objects {
  DeviceObject<AnyFlow> flow;
  DeviceObject<Stepper> stepper;

  [[nodiscard]] Trace kernel(Source source) const { return {flow.get(), stepper.get(), source}; }
};

Tracer::Tracer(const FlowStep& flow, const StepRules& rules)
    : steps_{flow}, rules_(rules), objects_(std::make_unique<Objects>()) {
  rules_.plane = flow.plane();
  objects_->flow =
      DeviceObject<AnyFlow>(device(), FlowLayer{flow.locator().view(), flow.velocity(), 0});
  objects_->stepper = DeviceObject<Stepper>(device(), rules_);
}

Tracer::Tracer(const FlowStep& earlier, const FlowStep& later, const StepRules& rules)
    : steps_{earlier, later}, rules_(rules), objects_(std::make_unique<Objects>()) {
  const auto layer = [&](const FlowStep& step) {
    return FlowLayer{step.locator().view(), step.velocity(),
                     (step.time() - rules.start) * rules.direction};
  };
  rules_.plane = earlier.plane();
  rules_.horizon = layer(later).elapsed;
  rules_.min_speed = -1;
  objects_->flow = DeviceObject<AnyFlow>(device(), layer(earlier), layer(later));
  objects_->stepper = DeviceObject<Stepper>(device(), rules_);
}

Tracer::~Tracer() = default;

void Tracer::run_to_ends(Span<const Point> seeds, Span<ParticleEnd> ends) const {
  const bool begun = steps_.size() == 1 && advect_rk4_ends(steps_.front(), rules_, seeds, ends);
  Trace trace = objects_->kernel(begun ? Source::unfinished_end : Source::seed);
  trace.seeds = seeds;
  trace.ends = ends;
  launch_resumable(device(), "advect particles", static_cast<Id>(ends.size()), trace);
}

void Tracer::extend(Span<ParticleEnd> ends) const {
  Trace trace = objects_->kernel(Source::end_at_limit);
  trace.ends = ends;
  launch_resumable(device(), "advect basis flows", static_cast<Id>(ends.size()), trace);
}

void Tracer::run(Span<Particle> particles, const VertexLog& log, const OtherPieces& others) const {
  Trace trace = objects_->kernel(Source::stored);
  trace.particles = particles;
  trace.log = log;
  trace.others = others;
  launch_resumable(device(), "trace particles", static_cast<Id>(particles.size()), trace);
}

}  // namespace vtkm_lite::detail
