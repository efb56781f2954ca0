// `Advector`, streamlines and pathlines: the host code that drives a `Tracer`.

#include "vtkm_lite/filters/advect.hpp"

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"
#include "vtkm_lite/filters/detail/flow/seeds.hpp"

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
    return tracer.run_to_ends(seeds, ends, true);
  }
  const Buffer<Point> resident_seeds(device, seeds);
  Buffer<ParticleEnd> resident_ends(device, ends.size());
  tracer.run_to_ends(resident_seeds.span(), resident_ends.span(), false);
  copy<ParticleEnd>(device, resident_ends, ends);
  device.synchronize();
}

void append_ends(const Device& device, const StepRules& rules, Span<const Particle> particles,
                 std::vector<ParticleEnd>& ends) {
  Buffer<ParticleEnd> resident(device, particles.size());
  write_ends(device, rules, particles, resident.span());
  const std::vector<ParticleEnd> more = resident.to_host();
  ends.insert(ends.end(), more.begin(), more.end());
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

/// Throws unless a time step has fields like those of the step before.
void require_alike(const std::vector<Field>& earlier, const std::vector<Field>& later) {
  for (std::size_t k = 0; k < earlier.size(); ++k) {
    if (later.size() != earlier.size() || later[k].components != earlier[k].components) {
      fail("field '{}' has other components than at the time before", earlier[k].name);
    }
  }
}

/// Appends the ends of pathlines to `ends` and, if they are wanted, their vertices to `parts`.
void trace_series(const Device& device, const TimeSteps& series, const std::string& velocity,
                  Span<const Point> seeds, const StepRules& rules, const TraceOptions& trace,
                  std::vector<ParticleEnd>& ends, std::vector<LinePart>& parts) {
  Buffer<Particle> particles = particles_at(device, rules, seeds);
  LineRequest request{particles.span(), {}, {}, static_cast<Id>(ends.size())};
  TimeWindow window(device, velocity, trace.locator);
  for (const std::size_t step : steps_ahead(series.times, rules)) {
    window.drop_earlier();
    if (request.fields.size() > 1) request.fields.erase(request.fields.begin());
    window.push(series.read(step), series.times[step]);
    const auto& steps = window.steps();
    const auto read_fields = [&] {
      request.fields.push_back(fields_along_lines(device, steps.back().data, trace.fields, true));
      require_alike(request.fields.front(), request.fields.back());
      if (parts.empty()) parts.push_back(empty_part(request.fields.front()));
    };
    if (trace.lines)
      naming([&] { return fmt::format("at time {}", series.times[step]); }, read_fields);
    if (steps.size() < 2) continue;
    const Tracer tracer(steps[0].flow, steps[1].flow, rules);
    if (trace.lines) {
      trace_lines(tracer, request, seeds.size(), parts);
    } else {
      tracer.run({particles.span()});
    }
    if (!window.has_one_mesh()) forget_cells(device, particles.span());
    if (have_all_ended(device, particles.span())) break;
  }
  append_ends(device, rules, particles.span(), ends);
}

/// The same for streamlines, whose vertices are always wanted.
void trace_steady(const Tracer& tracer, Span<const Point> seeds, const std::vector<Field>& fields,
                  std::vector<ParticleEnd>& ends, std::vector<LinePart>& parts) {
  Buffer<Particle> particles = particles_at(tracer.device(), tracer.rules(), seeds);
  trace_lines(tracer, {particles.span(), {fields}, {}, static_cast<Id>(ends.size())},
              ends.size() + seeds.size(), parts);
  append_ends(tracer.device(), tracer.rules(), particles.span(), ends);
}

template <class T>
Values interleaved(const std::vector<const Field*>& scalars) {
  std::vector<T> tuples(scalars.size() * size(scalars.front()->values));
  for (std::size_t k = 0; k < scalars.size(); ++k) {
    const std::vector<double> values = to_doubles(scalars[k]->values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      tuples[i * scalars.size() + k] = static_cast<T>(values[i]);
    }
  }
  return Array<T>(std::move(tuples));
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

Field velocity_field(const DataSet& data, const std::string& names) {
  const std::vector<const Field*> fields = data.select({names});
  if (fields.size() == 1) return *fields.front();
  if (fields.size() > 3)
    detail::fail("a velocity has at most 3 components, but '{}' names {}", names, fields.size());
  bool floats = true;
  for (const Field* field : fields) {
    if (field->components != 1) {
      detail::fail("the fields of the velocity '{}' must be scalars, but '{}' has {} components",
                   names, field->name, field->components);
    }
    if (field->association != fields.front()->association) {
      detail::fail("the fields of the velocity '{}' must all be on points, or all on cells", names);
    }
    floats = floats && std::holds_alternative<Array<float>>(field->values);
  }
  return {names, fields.front()->association,
          floats ? detail::interleaved<float>(fields) : detail::interleaved<double>(fields),
          static_cast<int>(fields.size())};
}

Advector::Advector(const CellLocator& locator, const Field& velocity, const AdvectOptions& options)
    : tracer_(std::make_unique<detail::Tracer>(
          detail::FlowStep(std::make_shared<detail::FlowDomain>(locator), velocity),
          detail::rules_of(options))) {}
Advector::Advector(std::unique_ptr<detail::Tracer> tracer) : tracer_(std::move(tracer)) {}
Advector::Advector(Advector&&) noexcept = default;
Advector& Advector::operator=(Advector&&) noexcept = default;
Advector::~Advector() = default;

Advector Advector::with(const Field& velocity, const AdvectOptions& options) const {
  return Advector(std::make_unique<detail::Tracer>(
      detail::FlowStep(tracer_->steps().front().domain(), velocity), detail::rules_of(options)));
}

void Advector::advect(Span<const Vec3<double>> seeds, Span<ParticleEnd> ends) const {
  detail::run_anywhere(*tracer_, seeds, ends);
}

DataSet Advector::lines(Span<const Vec3<double>> seeds, const std::vector<Field>& fields) const {
  const Device& device = tracer_->device();
  DataSet data(tracer_->steps().front().locator().mesh());
  std::vector<std::string> names;
  for (const Field& field : fields) {
    data.add(field);
    names.push_back(std::string(to_string(field.association)) + ':' + field.name);
  }
  const std::vector<Field> sampled = detail::fields_along_lines(device, data, names);
  Buffer<detail::Particle> particles = detail::particles_at(device, tracer_->rules(), seeds);
  std::vector parts{detail::empty_part(sampled)};
  detail::trace_lines(*tracer_, {particles.span(), {sampled}}, seeds.size(), parts);
  Buffer<ParticleEnd> ends(device, seeds.size());
  detail::write_ends(device, tracer_->rules(), particles.span(), ends.span());
  return detail::join_lines(device, ends.span(), seeds.size(), std::move(parts));
}

Traces streamlines(const Device& device, const DataSet& data, const std::string& velocity,
                   Span<const Vec3<double>> seeds, const AdvectOptions& options,
                   const TraceOptions& trace) {
  const std::vector<detail::StepRules> directions = detail::directions_of(options, trace);
  const Field field = velocity_field(data, velocity);
  const std::vector<Field> fields = detail::fields_along_lines(device, data, trace.fields);
  const detail::FlowStep flow(
      std::make_shared<detail::FlowDomain>(CellLocator(device, data.mesh(), trace.locator)), field);
  Traces result;
  std::vector parts{detail::empty_part(fields)};
  for (const detail::StepRules& rules : directions) {
    const detail::Tracer tracer(flow, rules);
    if (trace.lines) {
      detail::trace_steady(tracer, seeds, fields, result.ends, parts);
      continue;
    }
    const std::size_t first = result.ends.size();
    result.ends.resize(first + seeds.size());
    detail::run_anywhere(tracer, seeds, {result.ends.data() + first, seeds.size()});
    device.synchronize();
  }
  if (trace.lines) {
    result.lines = detail::join_lines(device, result.ends, seeds.size(), std::move(parts))
                       .on(internal::host_of(device));
  }
  return result;
}

Traces pathlines(const Device& device, const TimeSteps& series, const std::string& velocity,
                 Span<const Vec3<double>> seeds, const AdvectOptions& options,
                 const TraceOptions& trace) {
  const detail::StepRules rules = detail::rules_over(series.times, options);
  Traces result;
  std::vector<detail::LinePart> parts;
  detail::trace_series(device, series, velocity, seeds, rules, trace, result.ends, parts);
  if (trace.both_directions) {
    AdvectOptions reversed = options;
    reversed.step = -options.step;
    reversed.start = rules.start;
    detail::trace_series(device, series, velocity, seeds,
                         detail::rules_over(series.times, reversed), trace, result.ends, parts);
  }
  if (trace.lines) {
    result.lines = detail::join_lines(device, result.ends, seeds.size(), std::move(parts))
                       .on(internal::host_of(device));
  }
  return result;
}

}  // namespace vtkm_lite
