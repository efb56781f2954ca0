#include "vtkm_lite/filters/probe.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/cli/commands/probe_target.hpp"
#include "vtkm_lite/detail/format.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/nearest.hpp"

namespace vtkm_lite::cli {
namespace {

Misses misses_of(const DataSet& probed) {
  return {probed.field(kValidField).as<std::int8_t>(),
          [&](Id point) { return probed.mesh().point(point); }};
}

Mesh mesh_of_step(const TimeSeries& series, std::size_t step) {
  return StepReader(series, std::vector<std::string>()).read(step).mesh();
}

/// The distance of each sampled miss from the mesh at `time`. Between two steps a point must lie in
/// both meshes, so the larger distance counts.
Distances distances_at(Invocation& call, const TimeSeries& series, double time,
                       const Misses& misses) {
  Distances distances(misses.sample().size());
  const StepPair pair = series.steps_around(time);
  for (std::size_t step = pair.earlier; step <= pair.later; ++step) {
    if (std::ranges::none_of(distances, [](double d) { return std::isfinite(d); })) break;
    const Mesh mesh = mesh_of_step(series, step);
    const Distances own = distances_to_cells(CellLocator(call.device(), mesh, call.locator()),
                                             misses.sample(), close_distance(mesh.bounds()));
    std::ranges::transform(distances, own, distances.begin(),
                           [](double a, double b) { return (std::max)(a, b); });
  }
  return distances;
}

void write_result(Invocation& call, const ProbeTarget& target, const DataSet& probed) {
  if (call.output_format() == ".csv") return call.write(target.table_of(probed));
  call.write(target.with_samples(probed));
}

/// The rows of one time in a history. A column of the same name makes way.
Table with_time(Table table, double time, Id rows) {
  for (Columns& group : table)
    std::ranges::replace(group.names, std::string("time"), std::string("input:time"));
  table.insert(table.begin(),
               columns("time", std::vector<double>(static_cast<std::size_t>(rows), time)));
  return table;
}

/// At one time, or at every step without one.
void probe_series(Invocation& call, ProbeTarget& target, const ProbeOptions& options,
                  std::optional<double> time) {
  const TimeSeries series(call.path("INPUT"), call.io());
  const std::vector<double> times = time ? std::vector{*time} : series.times();
  target.place(
      [&] { return mesh_of_step(series, series.steps_around(times.front()).earlier).bounds(); });

  // The note is about the first time at which points miss.
  Misses misses;
  double missed_at = 0;
  const auto probe_all = [&](const std::function<void(double, const DataSet&)>& write) {
    call.progress().stage("probing");
    probe(call.device(), series, times, target.mesh(), options,
          [&](std::size_t step, const DataSet& probed) {
            call.note_ignored(call.text("INPUT"), probed);
            if (!misses.any()) {
              misses = misses_of(probed);
              missed_at = times[step];
            }
            write(times[step], probed);
            if (step + 1 < times.size())
              call.progress().stage(fmt::format("time step {} of {}", step + 2, times.size()));
          });
  };
  if (time) {
    probe_all([&](double /*time*/, const DataSet& probed) { write_result(call, target, probed); });
  } else {
    call.write_parts([&](const auto& write) {
      probe_all([&](double at, const DataSet& probed) {
        write(with_time(target.table_of(probed), at, target.mesh().point_count()));
      });
    });
  }
  if (!misses.any()) return;
  const Distances distances =
      target.is_lattice() ? Distances() : distances_at(call, series, missed_at, misses);
  call.note((time ? "" : fmt::format("at the time {}, ", missed_at)) +
            misses.describe("points", distances));
}

void run_probe(Invocation& call) {
  const bool history = call.has("--time") && detail::lower_case(call.text("--time")) == "all";
  std::optional<double> time;
  if (call.has("--time") && !history) time = call.number("--time");
  if (history && call.output_format() != ".csv")
    call.refuse("--output", "a name that ends in .csv for --time all");
  const ProbeOptions options{call.texts("--fields"), call.texts("--categorical"), call.locator(),
                             call.has("--cell-to-point")};
  ProbeTarget target(call);
  call.expect({.queries = target.most_points()});
  if (call.has("--time")) {
    if (call.leads()) probe_series(call, target, options, time);
    return;
  }

  const std::unique_ptr<Source> source = call.open_input();
  target.place([&] { return source->bounds(); });
  call.progress().stage("probing");
  const DataSet probed = source->probe(target.mesh(), options);
  const Misses misses = misses_of(probed);
  const Distances distances =
      target.is_lattice() ? Distances() : source->distances(misses.sample());
  if (!call.leads()) return;
  if (misses.any()) call.note(misses.describe("points", distances));
  write_result(call, target, probed);
}

}  // namespace

Command probe_command() {
  return {
      .name = "probe",
      .summary = "Find the cell of each point, and sample the fields there",
      .run = run_probe,
      .options = {{"--points", "FILE", "A CSV of points, or any VTK data set"},
                  {"--line", "X,Y,Z X,Y,Z N", "N points from one end to the other"},
                  {"--grid", "NX,NY,NZ", "A lattice of points over the input's bounds"},
                  {"--plane", "PLANE", "A lattice on a plane: y, y=0.5, or X,Y,Z:NX,NY,NZ"},
                  {"--bounds", "X0,X1,Y0,Y1,Z0,Z1", "What the grid or the plane spans instead"},
                  {"--resolution", "N", "Points along the plane's longer side; the default is 256"},
                  {"--distance", "", "Add the distance along the line, or from point to point"},
                  {"--keep-columns", "", "Keep the other columns of the points, such as names"},
                  {"--fields", "A,B", "The fields to sample; the default is all"},
                  {"--categorical", "A,B",
                   "Fields of labels, which take the nearest value and are never mixed"},
                  cell_to_point_option(),
                  {"--time", "T|all",
                   "The time in a series, or every step; the default is its first"}},
      .locates_cells = true};
}

}  // namespace vtkm_lite::cli
