// `Advector`, streamlines and pathlines: the host code that drives a `Tracer`.

#include "vtkm_lite/filters/advect.hpp"

#include <algorithm>

#include "locators/weighting.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// `Tracer::run_to_ends`, with a copy through device memory if the device cannot reach the spans.
void run_anywhere(const Tracer& tracer, Span<const Point> seeds, Span<ParticleEnd> ends) {
  if (seeds.size() != ends.size()) {
    fail("there are {} seeds, but room for {} ends", seeds.size(), ends.size());
  }
  if (checked_id(seeds.size(), "seeds") == 0) return;
  const Device& device = tracer.device();
  if (device.can_access(seeds.data()) && device.can_access(ends.data())) {
    return tracer.run_to_ends(seeds, ends);
  }
  const Buffer<Point> resident_seeds(device, seeds);
  Buffer<ParticleEnd> resident_ends(device, ends.size());
  tracer.run_to_ends(resident_seeds.span(), resident_ends.span());
  copy<ParticleEnd>(device, resident_ends, ends);
  device.synchronize();
}

std::vector<ParticleEnd> ends_of(const StepRules& rules, const std::vector<Particle>& particles) {
  std::vector<ParticleEnd> ends;
  ends.reserve(particles.size());
  for (const Particle& particle : particles) ends.push_back(rules.end_of(particle));
  return ends;
}

/// The indices of the time steps that particles pass through, in the order of travel. The first is
/// the one at or just before the start time.
std::vector<std::size_t> steps_ahead(const std::vector<double>& times, const StepRules& rules) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::size_t step = rules.direction > 0 ? i : times.size() - 1 - i;
    const bool is_last = i + 1 == times.size();
    if ((times[step] - rules.start) * rules.direction <= 0 && !is_last) order.clear();
    order.push_back(step);
  }
  return order;
}

/// Checks the times, and fits the start and the duration into them.
StepRules rules_over(const std::vector<double>& times, AdvectOptions options) {
  if (times.size() < 2) fail("pathlines need two time steps or more, not {}", times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i])) fail("the time of step {} is not finite", i);
    if (i > 0 && times[i] <= times[i - 1]) {
      fail("the time steps are out of order: {} comes after {}", times[i], times[i - 1]);
    }
  }
  const bool forwards = options.step > 0;
  const double start = options.start.value_or(forwards ? times.front() : times.back());
  options.start = start;
  if (!options.duration) options.duration = times.back() - times.front();
  StepRules rules = rules_of(options);
  if (start < times.front() || start > times.back()) {
    fail("the start time {} is outside the time steps, which run from {} to {}", start,
         times.front(), times.back());
  }
  rules.duration = lesser(rules.duration, forwards ? times.back() - start : start - times.front());
  return rules;
}

/// Samples the fields at each vertex, interpolating linearly between the window's two time steps.
std::vector<Field> sample_between(const Device& host, const std::vector<TimeWindow::Step>& steps,
                                  Span<const Vertex> vertices, const ProbeOptions& options) {
  const Mesh places = vertex_mesh(vertices);
  const auto at = [&](const TimeWindow::Step& step) {
    return naming([&] { return fmt::format("at time {}", step.flow.time()); },
                  [&] { return samples_of(probe(*step.locator, step.data, places, options)); });
  };
  std::vector<Field> fields = at(steps[0]);
  const std::vector<Field> later = at(steps[1]);
  const double begin = steps[0].flow.time();
  const double span = steps[1].flow.time() - begin;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (later.size() != fields.size() || later[k].components != fields[k].components) {
      fail("field '{}' has other components at time {}", fields[k].name, steps[1].flow.time());
    }
    std::vector<double> values = to_doubles(fields[k].values);
    const Array<double> next = convert<double>(host, later[k].values);
    const auto width = static_cast<std::size_t>(fields[k].components);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = blended(values[i], next[i], (vertices[i / width].time - begin) / span);
    }
    fields[k].values = Array<double>(std::move(values));
  }
  return fields;
}

std::vector<Field> concatenated(const Device& host, const std::vector<std::vector<Field>>& parts) {
  if (parts.empty()) return {};
  std::vector<Field> fields = parts.front();
  for (std::size_t k = 0; k < fields.size(); ++k) {
    std::vector<Values> values;
    for (const std::vector<Field>& part : parts) values.push_back(part[k].values);
    fields[k].values = concatenate(host, std::move(values));
  }
  return fields;
}

}  // namespace
}  // namespace detail

const char* to_string(ParticleStatus status) {
  switch (status) {
    case ParticleStatus::limit_reached: return "limit_reached";
    case ParticleStatus::left_mesh: return "left_mesh";
    case ParticleStatus::stagnant: return "stagnant";
    case ParticleStatus::started_outside: return "started_outside";
    default: return "bad_velocity";
  }
}

Advector::Advector(const CellLocator& locator, const Field& velocity, const AdvectOptions& options)
    : tracer_(std::make_unique<detail::Tracer>(
          detail::FlowStep(locator, velocity, detail::plane_of(locator.mesh())),
          detail::rules_of(options))) {}
Advector::Advector(Advector&&) noexcept = default;
Advector& Advector::operator=(Advector&&) noexcept = default;
Advector::~Advector() = default;

void Advector::advect(Span<const Vec3<double>> seeds, Span<ParticleEnd> ends) const {
  detail::run_anywhere(*tracer_, seeds, ends);
}

Traces streamlines(const Device& device, const DataSet& data, const std::string& velocity,
                   Span<const Vec3<double>> seeds, const AdvectOptions& options,
                   const TraceOptions& trace) {
  const detail::StepRules rules = detail::rules_of(options);
  const Field& field = data.field(velocity);
  const bool sampled = !data.select(trace.fields).empty();
  const CellLocator locator(device, data.mesh(), trace.locator);
  const detail::Tracer tracer({locator, field, detail::plane_of(data.mesh())}, rules);
  Traces result;
  if (!trace.lines) {
    result.ends.resize(seeds.size());
    detail::run_anywhere(tracer, seeds, result.ends);
    device.synchronize();
    return result;
  }
  std::vector<detail::Particle> particles = detail::particles_at(seeds);
  std::vector<detail::Vertex> vertices;
  detail::trace(tracer, particles, &vertices);
  result.ends = detail::ends_of(rules, particles);
  std::vector<Field> samples;
  if (sampled) {
    samples =
        detail::samples_of(probe(locator, data, detail::vertex_mesh(vertices), {trace.fields}));
  }
  result.lines =
      detail::join_lines(internal::host_of(device), result.ends, vertices, std::move(samples));
  return result;
}

Traces pathlines(const Device& device, const TimeSteps& series, const std::string& velocity,
                 Span<const Vec3<double>> seeds, const AdvectOptions& options,
                 const TraceOptions& trace) {
  const detail::StepRules rules = detail::rules_over(series.times, options);
  const Device host = internal::host_of(device);
  std::vector<detail::Particle> particles = detail::particles_at(seeds);
  std::vector<detail::Vertex> vertices;
  std::vector<std::vector<Field>> samples;
  detail::TimeWindow window(device, velocity, trace.locator);
  for (const std::size_t step : detail::steps_ahead(series.times, rules)) {
    window.drop_earlier();
    window.push(series.read(step), series.times[step]);
    const auto& steps = window.steps();
    if (steps.size() < 2) continue;
    const std::size_t known = vertices.size();
    detail::trace({steps[0].flow, steps[1].flow, rules}, particles,
                  trace.lines ? &vertices : nullptr);
    if (trace.lines && !trace.fields.empty()) {
      samples.push_back(detail::sample_between(
          host, steps, {vertices.data() + known, vertices.size() - known}, {trace.fields}));
    }
    const auto ended = [](const detail::Particle& p) { return p.phase == detail::Phase::ended; };
    if (std::all_of(particles.begin(), particles.end(), ended)) break;
  }
  Traces result{detail::ends_of(rules, particles), {}};
  if (trace.lines) {
    result.lines =
        detail::join_lines(host, result.ends, vertices, detail::concatenated(host, samples));
  }
  return result;
}

}  // namespace vtkm_lite
