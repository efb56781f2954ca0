#include "vtkm_lite/filters/lagrangian.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/cli/commands/flow_options.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::cli {
namespace {

Table table_of(const Device& host, const std::vector<BasisFlow>& flows) {
  const auto joined = [&](const std::function<Values(const BasisFlow&)>& values_of) {
    std::vector<Values> parts;
    for (const BasisFlow& flow : flows) parts.push_back(values_of(flow));
    return detail::concatenate(host, std::move(parts));
  };
  const Mesh& lattice = flows.front().map.mesh();
  const Values seeds = detail::to_values(detail::explicit_points(host, lattice));
  const auto repeated = [&](double time) {
    return Array<double>(
        std::vector<double>(static_cast<std::size_t>(lattice.point_count()), time));
  };
  Table table = {{{"x", "y", "z"}, joined([&](const BasisFlow&) { return seeds; })},
                 columns("start", joined([&](const BasisFlow& f) { return repeated(f.start); })),
                 columns("end", joined([&](const BasisFlow& f) { return repeated(f.end); }))};
  for (const Field& field : flows.front().map.fields()) {
    const Values values =
        joined([&](const BasisFlow& f) { return f.map.field(field.name).values; });
    table.push_back(columns(field.name, values, field.components));
  }
  return table;
}

std::filesystem::path flow_file(const Invocation& call, std::size_t flow) {
  const std::filesystem::path path = call.path("--output");
  return path.parent_path() /
         detail::to_path(fmt::format("{}_{}.vti", detail::to_utf8(path.stem()), flow));
}

/// The collection comes last, so that it never lists a file that is missing.
void write_collection(Invocation& call, std::vector<BasisFlow> flows) {
  if (flows.front().start > flows.back().start) std::reverse(flows.begin(), flows.end());
  std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\">\n  <Collection>\n";
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const std::string name = detail::to_utf8(flow_file(call, i).filename());
    call.progress().stage("writing " + name);
    write(flows[i].map, flow_file(call, i), call.io());
    text += fmt::format("    <DataSet timestep=\"{}\" file={}/>\n", flows[i].start,
                        detail::xml_quoted(name));
  }
  call.write(text + "  </Collection>\n</VTKFile>\n");
}

void run_lagrangian(Invocation& call) {
  LagrangianOptions options{call.text("--field"), step_of(call), call.count("--interval"),
                            integrator_of(call), call.locator()};
  const Vec3<Id> counts = call.counts("--grid");
  call.require_output(".csv|.pvd|.vti|.vts|.vtu|.vtp");
  const std::string format = call.output_format();
  const std::optional<TimeSeries> series = series_of(call);
  // A steady flow is the same at both ends of its one interval.
  std::vector<double> times = {0, options.step * options.interval};
  if (series) times = series->times();
  const double steps = std::abs((times.back() - times.front()) / options.step);
  call.expect({.steps = steps * counts.x * counts.y * counts.z});
  if (!series) options.interval = 1;
  if (times.size() - 1 > static_cast<std::size_t>(options.interval) && format != ".csv" &&
      format != ".pvd") {
    call.refuse("--output", "a name that ends in .pvd or .csv, as there are several intervals");
  }

  if (format == ".pvd") {
    std::vector<std::filesystem::path> files;
    for (std::size_t start = 0; start + 1 < times.size();
         start += static_cast<std::size_t>(options.interval))
      files.push_back(flow_file(call, files.size()));
    call.protect_inputs(files);
  }

  const Device host = Device::cpu(call.io().threads);
  std::vector<BasisFlow> flows;
  const auto keep = [&](std::optional<BasisFlow> flow) {
    if (!flow) return;
    flow->map.add(lyapunov_exponents(call.device(), *flow));
    flows.push_back({flow->start, flow->end, flow->map.on(host)});
  };
  const DataSet steady = series ? DataSet() : call.read_input();
  if (!series) call.progress().stage("advecting");
  std::optional<LagrangianFilter> filter;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::size_t step = series && options.step < 0 ? times.size() - 1 - i : i;
    const DataSet data = series ? read_step(call, *series, step) : steady;
    if (!filter) {
      filter.emplace(call.device(), detail::grid_over(data.mesh().bounds(), counts), options);
    }
    keep(filter->feed(data, times[step]));
  }
  keep(filter->flush());

  if (format == ".csv") return call.write(table_of(host, flows));
  if (format == ".pvd") return write_collection(call, std::move(flows));
  call.write(flows.front().map);
}

}  // namespace

Command lagrangian_command() {
  return {.name = "lagrangian",
          .summary = "Compute basis flows from a lattice of seeds, and their Lyapunov exponents",
          .run = run_lagrangian,
          .options = {{"--field", "V", "The velocity, or its components as in u,v,w", true},
                      {"--grid", "NX,NY,NZ", "The lattice of seeds over the input's bounds", true},
                      {"--step", "DT", "The integrator's step; negative to go backwards", true},
                      {"--interval", "K",
                       "The time steps of a series in each flow, or else the steps of DT", true},
                      {"--integrator", kIntegratorChoices, "rk45 adapts its step"}},
          .locates_cells = true};
}

}  // namespace vtkm_lite::cli
