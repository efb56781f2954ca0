#include "vtkm_lite/mpi/detail/streamlines.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {
namespace {

/// A particle on its way to another rank. Lines are numbered through the ranks in order.
struct MovingParticle {
  Particle particle;
  Step step;
  Id line;
};

/// A particle's end, on its way back to the rank of its seed.
struct FinishedParticle {
  ParticleEnd end;
  Id line;
};

class DistributedTracer {
 public:
  DistributedTracer(Communicator& ranks, const Router& router, const FlowStep& flow,
                    std::size_t lines, const std::vector<Field>* fields)
      : ranks_(ranks),
        router_(router),
        flow_(flow),
        device_(flow.locator().device()),
        fields_(fields),
        tree_(device_, router.tree()) {
    for (const std::size_t count : ranks.gather_all(std::vector{lines})) {
      first_lines_.push_back(
          checked_id(static_cast<std::size_t>(first_lines_.back()) + count, "seeds"));
    }
    next_line_ = first_lines_[ranks.rank()];
    if (fields != nullptr) parts_.push_back(empty_part(*fields));
  }

  void trace(const StepRules& rules, Span<const Point> seeds) {
    const Tracer tracer(flow_, rules);
    std::vector<MovingParticle> moving = seeded(rules, seeds);
    while (ranks_.any(!moving.empty())) {
      moving = run_round(tracer, ranks_.scatter(moving, [&](std::size_t i) {
        return moving[i].step.destination;
      }));
    }
  }

  [[nodiscard]] Traces collect(std::size_t seeds) {
    const Id first = first_lines_[ranks_.rank()];
    Traces result{std::vector<ParticleEnd>(static_cast<std::size_t>(next_line_ - first)), {}};
    for (const FinishedParticle& particle :
         ranks_.scatter(finished_, [&](std::size_t i) { return home_of(finished_[i].line); })) {
      result.ends[particle.line - first] = particle.end;
    }
    if (fields_ != nullptr) {
      result.lines =
          join_lines(host_of(device_), result.ends, seeds, {empty_part(*fields_), own_vertices()});
    }
    return result;
  }

 private:
  [[nodiscard]] int home_of(Id line) const {
    return static_cast<int>(std::ranges::upper_bound(first_lines_, line) - first_lines_.begin()) -
           1;
  }

  /// New particles, each bound for the rank that owns its seed. If none does, it stays here.
  [[nodiscard]] std::vector<MovingParticle> seeded(const StepRules& rules,
                                                   Span<const Point> seeds) {
    const Array<Point> on_host = Array<Point>(seeds).on(host_of(device_));
    std::vector<double> triples;
    for (const Point& seed : on_host) triples.insert(triples.end(), {seed.x, seed.y, seed.z});
    const RealArray points = Array<double>(std::move(triples));
    const Dispatch dispatch = router_.send(points);
    std::vector<Hit<double>> hits(dispatch.routes.arriving());
    flow_.locator().find(as_points(std::get<Array<double>>(dispatch.arrived)), Span(hits));
    device_.synchronize();
    std::vector<Id> cells;
    cells.reserve(hits.size());
    for (const Hit<double>& hit : hits) cells.push_back(hit.cell);
    const Owners owners = router_.decide(points, dispatch, cells);
    std::vector<MovingParticle> moving;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const int owner = owners.ranks.data()[i];
      moving.push_back({rules.particle_at(on_host[i]), {}, next_line_++});
      moving.back().step.destination = owner < 0 ? ranks_.rank() : owner;
    }
    return moving;
  }

  /// Runs particles until they end or need another piece, and returns those that do.
  [[nodiscard]] std::vector<MovingParticle> run_round(const Tracer& tracer,
                                                      const std::vector<MovingParticle>& arrived) {
    if (arrived.empty()) return {};
    std::vector<Particle> particles;
    std::vector<Step> steps;
    std::vector<Id> lines;
    for (const MovingParticle& one : arrived) {
      particles.push_back(one.particle);
      steps.push_back(one.step);
      lines.push_back(one.line);
    }
    Buffer<Particle> resident(device_, particles);
    Buffer<Step> resident_steps(device_, steps);
    const Distribution distribution{{tree_.span(), ranks_.rank()}, resident_steps.span()};
    if (fields_ != nullptr) {
      const Buffer<Id> resident_lines(device_, lines);
      trace_lines(tracer, {resident.span(), {*fields_}, resident_lines.span(), 0, distribution},
                  static_cast<std::size_t>(first_lines_.back()), parts_);
    } else {
      tracer.run({resident.span()}, {}, distribution);
    }
    particles = resident.to_host();
    steps = resident_steps.to_host();
    std::vector<MovingParticle> leaving;
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (particles[i].has_ended()) {
        finished_.push_back({tracer.rules().end_of(particles[i]), lines[i]});
      } else {
        leaving.push_back({particles[i], steps[i], lines[i]});
      }
    }
    return leaving;
  }

  /// Sends each vertex to the rank of its seed, and returns those that arrive, in host memory.
  [[nodiscard]] LinePart own_vertices() {
    const Device host = host_of(device_);
    std::vector<VertexKey> keys;
    for (const LinePart& part : parts_) {
      const Array<VertexKey> some = part.keys.on(host);
      keys.insert(keys.end(), some.begin(), some.end());
    }
    std::vector<std::uint64_t> counts(static_cast<std::size_t>(ranks_.size()));
    for (const VertexKey& key : keys) ++counts[home_of(key.line)];
    std::vector<std::uint64_t> next = Communicator::starts_of(counts);
    std::vector<Id> order(keys.size());
    std::vector<VertexKey> grouped(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const int home = home_of(keys[i].line);
      order[next[home]] = static_cast<Id>(i);
      grouped[next[home]++] = {keys[i].line - first_lines_[home], keys[i].number};
    }

    const Routes routes = ranks_.routes(std::move(counts));
    LinePart own{ranks_.exchange(routes, grouped), parts_.front().columns};
    for (std::size_t k = 0; k < own.columns.size(); ++k) {
      Field& column = own.columns[k];
      std::vector<Values> pieces;
      for (LinePart& part : parts_)
        pieces.push_back(values_on(host, std::exchange(part.columns[k].values, {})));
      const Values sent =
          gather(host, concatenate(host, std::move(pieces)), column.components, order);
      const auto width = static_cast<std::size_t>(column.components);
      const NewValues received = allocate_like(host, column.values, routes.arriving() * width);
      ranks_.exchange(routes, bytes_of(sent).data(), received.bytes, width * element_size(sent));
      column.values = received.values;
    }
    return own;
  }

  Communicator& ranks_;
  const Router& router_;
  const FlowStep& flow_;
  Device device_;
  const std::vector<Field>* fields_;
  Buffer<PieceNode> tree_;
  std::vector<Id> first_lines_{0};
  Id next_line_ = 0;
  std::vector<FinishedParticle> finished_;
  std::vector<LinePart> parts_;
};

}  // namespace

Traces trace_across_ranks(Communicator& ranks, const Router& router, const FlowStep& flow,
                          const std::vector<StepRules>& directions, Span<const Point> seeds,
                          const std::vector<Field>* fields) {
  DistributedTracer tracer(ranks, router, flow, seeds.size() * directions.size(), fields);
  for (const StepRules& rules : directions) tracer.trace(rules, seeds);
  return tracer.collect(seeds.size());
}

}  // namespace vtkm_lite::detail
