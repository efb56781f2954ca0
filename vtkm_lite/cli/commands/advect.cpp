#include "vtkm_lite/cli/commands/flow_options.hpp"
#include "vtkm_lite/cli/commands/seeds.hpp"

namespace vtkm_lite::cli {
namespace {

AdvectOptions options_of(const Invocation& call) {
  AdvectOptions options{.step = step_of(call), .integrator = integrator_of(call)};
  if (call.has("--steps")) options.steps = call.text("--steps") == "0" ? 0 : call.count("--steps");
  if (call.has("--time")) options.duration = call.distance("--time");
  if (call.has("--length")) options.length = call.distance("--length");
  if (call.has("--start")) options.start = call.number("--start");
  if (call.has("--min-speed")) options.min_speed = call.distance("--min-speed");
  if (call.has("--error")) {
    if (options.integrator != Integrator::rk45) throw UsageError("--error needs --integrator rk45");
    options.error = call.number("--error");
    if (options.error <= 0) call.refuse("--error", "a number above 0");
  }
  return options;
}

Table table_of(const std::vector<ParticleEnd>& ends) {
  std::vector<double> places;
  std::vector<Id> steps;
  std::vector<std::uint8_t> statuses;
  for (const ParticleEnd& end : ends) {
    places.insert(places.end(), {end.position.x, end.position.y, end.position.z, end.time});
    steps.push_back(end.steps);
    statuses.push_back(static_cast<std::uint8_t>(end.status));
  }
  Table table = {{{"x", "y", "z", "time"}, std::move(places)},
                 columns("steps", std::move(steps)),
                 columns("status", std::move(statuses))};
  for (int status = 0; status <= static_cast<int>(ParticleStatus::bad_velocity); ++status) {
    table.back().words.emplace_back(to_string(static_cast<ParticleStatus>(status)));
  }
  return table;
}

void run_advect(Invocation& call) {
  const AdvectOptions options = options_of(call);
  call.require_output(".csv|.vtp|.vtu");
  const TraceOptions trace{call.output_format() != ".csv", call.texts("--fields"), call.locator(),
                           call.has("--both-directions")};
  if (!trace.lines && call.has("--fields")) {
    throw UsageError("--fields go along lines, so they need an --output that ends in .vtp or .vtu");
  }
  Seeds given(call);
  call.expect(
      detail::Workload::of_advecting(given.count() * (trace.both_directions ? 2 : 1), options));
  Span<const Vec3<double>> seeds;
  const std::string& velocity = call.text("--field");

  Traces traces;
  std::unique_ptr<Source> source;
  if (const std::optional<TimeSeries> series = series_of(call)) {
    if (!call.leads()) return;
    const auto read = [&](std::size_t step) { return read_step(call, *series, step); };
    seeds = given.points([&] { return read(0).mesh().bounds(); });
    traces = pathlines(call.device(), {series->times(), read}, velocity, seeds, options, trace);
  } else {
    source = call.open_input();
    seeds = given.points([&] { return source->bounds(); });
    call.progress().stage("advecting");
    traces = source->streamlines(velocity, seeds, options, trace);
  }
  std::vector<std::int8_t> inside(seeds.size());
  for (std::size_t seed = 0; seed < seeds.size(); ++seed)
    inside[seed] = traces.ends[seed].status == ParticleStatus::started_outside ? 0 : 1;
  const Misses misses(inside, [&](Id seed) { return seeds[seed]; });
  const Distances distances = source ? source->distances(misses.sample()) : Distances();
  if (!call.leads()) return;
  if (misses.any()) call.note(misses.describe("seeds", distances));
  if (trace.lines) return call.write(traces.lines);
  call.write(table_of(traces.ends));
}

}  // namespace

Command advect_command() {
  return {
      .name = "advect",
      .summary = "Move particles through a flow, to their ends or as lines",
      .run = run_advect,
      .options = {{"--field", "V", "The velocity, or its components as in u,v,w", true},
                  {"--seeds", "FILE", "A CSV of points, or any VTK data set"},
                  {"--line", "X,Y,Z X,Y,Z N", "N seeds from one end to the other"},
                  {"--grid", "NX,NY,NZ", "A lattice of seeds over the input's bounds"},
                  {"--sphere", "X,Y,Z R N", "N seeds on the sphere with this centre and radius"},
                  {"--step", "DT", "The time step; negative to go backwards", true},
                  {"--both-directions", "", "Trace every seed again, in the other direction"},
                  {"--steps", "N", "The most steps"},
                  {"--time", "T", "The longest duration"},
                  {"--length", "L", "The longest path"},
                  {"--start", "T", "The time at which particles start"},
                  {"--integrator", kIntegratorChoices, "rk45 adapts its step"},
                  {"--error", "E", "The error of rk45 for each unit of path; the default is 1e-6"},
                  {"--min-speed", "S", "The speed at which a particle is stagnant"},
                  {"--fields", "A,B", "The fields to sample along lines"},
                  {"--at", "T", "Streamlines of a series' flow at this time, instead of pathlines"},
                  cell_to_point_option()},
      .locates_cells = true};
}

}  // namespace vtkm_lite::cli
