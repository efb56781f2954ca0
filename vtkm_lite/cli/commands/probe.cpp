#include "vtkm_lite/filters/probe.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/nearest.hpp"

namespace vtkm_lite::cli {
namespace {

Mesh line_of(const Invocation& call) {
  const Vec3<double> from = call.point("--line", 0);
  const Vec3<double> to = call.point("--line", 1);
  const Id count = call.count("--line", 2);
  std::vector<double> triples;
  triples.reserve(3 * static_cast<std::size_t>(count));
  for (Id i = 0; i < count; ++i) {
    const double share = count == 1 ? 0 : static_cast<double>(i) / (count - 1);
    for (int axis = 0; axis < 3; ++axis) triples.push_back(std::lerp(from[axis], to[axis], share));
  }
  const CellType type = count == 1 ? CellType::vertex : CellType::poly_line;
  return Mesh::unstructured(
      {std::move(triples)},
      {detail::sequence(Device::cpu(1), static_cast<std::size_t>(count)), std::vector<Id>{0, count},
       std::vector<std::uint8_t>{static_cast<std::uint8_t>(type)}});
}

Table table_of(const Device& host, const DataSet& probed) {
  Table table = {
      {{"x", "y", "z"}, detail::to_values(detail::explicit_points(host, probed.mesh()))}};
  const auto valid = detail::convert<std::uint8_t>(host, probed.field(kValidField).values);
  for (const Field& field : probed.fields()) {
    if (field.association != Association::point || field.name == kValidField) continue;
    table.push_back(columns(field.name, field.values, field.components));
    if (field.name != kCellIdField) table.back().valid = valid;
  }
  return table;
}

void write(Invocation& call, DataSet target, const DataSet& probed) {
  if (call.output_format() == ".csv")
    return call.write(table_of(Device::cpu(call.io().threads), probed));
  Metadata& metadata = target.metadata();
  for (const Field& field : probed.fields()) {
    if (field.association != Association::point) continue;
    const bool sample = field.name != kCellIdField && field.name != kValidField;
    if (sample && target.find(field.name, Association::point) != nullptr)
      metadata.left_out.insert("the points' own field " + detail::excerpt(field.name) +
                               ", which a sample replaces");
    target.add(field);
  }
  for (const auto& [role, name] : probed.metadata().active) {
    if (role.second == Attribute::scalars || target.active(role.second, role.first) == nullptr)
      metadata.active[role] = name;
  }
  for (const FieldData& array : probed.metadata().field_data) {
    if (metadata.find(array.name) == nullptr) metadata.field_data.push_back(array);
  }
  call.write(target);
}

Misses misses_of(const DataSet& probed) {
  const Span<const std::int8_t> valid = probed.field(kValidField).as<std::int8_t>();
  return {probed.mesh().point_count(), [&](Id point) { return valid[point] == 0; },
          [&](Id point) { return probed.mesh().point(point); }};
}

/// The one or two steps that `time` is taken from, or the nearest if it is outside them.
std::vector<std::size_t> steps_around(const TimeSeries& series, double time) {
  const std::vector<double>& times = series.times();
  const auto later =
      static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
  if (later == times.size()) return {later - 1};
  if (later == 0 || times[later] == time) return {later};
  return {later - 1, later};
}

/// The distance of each sampled miss from the mesh at `time`. Between two steps a point must lie in
/// both meshes, so the larger distance counts.
Distances distances_at(Invocation& call, const TimeSeries& series, double time,
                       const Misses& misses) {
  Distances distances(misses.sample().size());
  for (const std::size_t step : steps_around(series, time)) {
    if (std::ranges::none_of(distances, [](double d) { return std::isfinite(d); })) break;
    const Mesh mesh = series.read(step).mesh();
    const Distances own = distances_to_cells(CellLocator(call.device(), mesh, call.locator()),
                                             misses.sample(), close_distance(mesh.bounds()));
    std::ranges::transform(distances, own, distances.begin(),
                           [](double a, double b) { return (std::max)(a, b); });
  }
  return distances;
}

void run_probe(Invocation& call) {
  if (int{call.has("--points")} + int{call.has("--line")} + int{call.has("--grid")} != 1) {
    throw UsageError("probe needs exactly one of --points, --line and --grid");
  }
  const bool timed = call.has("--time");
  const double time = timed ? call.number("--time") : 0;
  const ProbeOptions options{call.texts("--fields"), call.texts("--categorical"), call.locator()};
  const bool on_grid = call.has("--grid");
  const Vec3<Id> counts = on_grid ? call.counts("--grid") : Vec3<Id>{};
  DataSet target;
  if (!on_grid) target = call.has("--line") ? DataSet(line_of(call)) : call.read_points("--points");
  call.require_output(on_grid ? MeshKind::image : target.mesh().kind());

  // A grid spans the bounding box, so misses are expected there and no tolerance is suggested.
  DataSet probed;
  Misses misses;
  Distances distances;
  if (timed) {
    if (!call.leads()) return;
    const TimeSeries series(call.path("INPUT"), call.io());
    if (on_grid) {
      const Box bounds = series.read(steps_around(series, time).front()).mesh().bounds();
      target = DataSet(detail::grid_over(bounds, counts));
    }
    call.progress().stage("probing");
    probed = probe(call.device(), series, time, target.mesh(), options);
    call.note_ignored(call.text("INPUT"), probed);
    misses = misses_of(probed);
    if (!on_grid) distances = distances_at(call, series, time, misses);
  } else {
    const std::unique_ptr<Source> source = call.open_input();
    if (on_grid) target = DataSet(detail::grid_over(source->bounds(), counts));
    call.progress().stage("probing");
    probed = source->probe(target.mesh(), options);
    misses = misses_of(probed);
    if (!on_grid) distances = source->distances(misses.sample());
  }
  if (!call.leads()) return;
  if (misses.any()) call.note(misses.describe("points", distances));
  write(call, target, probed);
}

}  // namespace

Command probe_command() {
  return {.name = "probe",
          .summary = "Find the cell of each point, and sample the fields there",
          .run = run_probe,
          .options = {{"--points", "FILE", "A CSV of points, or any VTK data set"},
                      {"--line", "X,Y,Z X,Y,Z N", "N points from one end to the other"},
                      {"--grid", "NX,NY,NZ", "A lattice of points over the input's bounds"},
                      {"--fields", "A,B", "The fields to sample; the default is all"},
                      {"--categorical", "A,B",
                       "Fields of labels, which take the nearest value and are never mixed"},
                      {"--time", "T", "The time in a .pvd; the default is its first"}},
          .locates_cells = true};
}

}  // namespace vtkm_lite::cli
