#include "vtkm_lite/filters/detail/flow/lines.hpp"

#include <algorithm>

#include "virtuals/algorithms.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr Id kLineGrain = 1 << 13;

/// Marks the particles that can go on in this piece and this window of time.
struct MarkGoing {
  static constexpr Id kGrain = kLineGrain;

  Span<const Particle> particles;
  Distribution distribution;
  double horizon;
  Span<std::uint32_t> marks;

  VTKM_LITE_HD void operator()(Id i) const {
    const Particle& p = particles[i];
    const bool is_here =
        p.status != kAway || distribution.steps[i].destination == distribution.others.own_piece;
    marks[i] = !p.has_ended() && is_here && (p.status == kSeed || p.elapsed < horizon) ? 1 : 0;
  }
};

struct ListRowOwners {
  static constexpr Id kGrain = kLineGrain;

  Span<const std::uint32_t> rows;
  Span<Id> owners;

  VTKM_LITE_HD void operator()(Id i) const {
    if (rows[i + 1] > rows[i]) owners[rows[i]] = i;
  }
};

/// Packs the used slots of a log together. Its counts have become offsets.
struct PackLog {
  static constexpr Id kGrain = kLineGrain;

  VertexLog log;
  Span<const Id> owners;
  Span<const Particle> particles;
  Span<const Id> lines;
  Id first_line;
  VertexKey* keys;
  double* triples;
  double* times;
  Hit<double>* hits;

  VTKM_LITE_HD void operator()(Id slot) const {
    const Id i = owners[slot / log.quota];
    const std::size_t at = log.counts[i] + static_cast<std::size_t>(slot % log.quota);
    if (at >= log.counts[i + 1]) return;
    const auto later_vertices = static_cast<Id>(log.counts[i + 1] - at) - 1;
    keys[at] = {lines.empty() ? first_line + i : lines[i], particles[i].steps - later_vertices};
    const Vertex vertex = log.vertices[slot];
    for (int axis = 0; axis < 3; ++axis) triples[3 * at + axis] = vertex.position[axis];
    times[at] = vertex.time;
    if (hits != nullptr) store_whole(hits[at], log.hits[slot]);
  }
};

struct BlendSamples {
  static constexpr Id kGrain = kLineGrain;

  Span<const double> earlier;
  Span<const double> later;
  Span<const double> times;
  double begin;
  double span;
  std::size_t width;
  Span<double> values;

  VTKM_LITE_HD void operator()(Id i) const {
    for (std::size_t at = i * width; at < (i + 1) * width; ++at) {
      values[at] = blended(earlier[at], later[at], (times[i] - begin) / span);
    }
  }
};

Values sample_along(const CellLocator& locator, const Field& field, Span<const Hit<double>> hits) {
  const Device& device = locator.device();
  if (field.association == Association::cell) {
    return gather(device, field.values, field.components, cells_of<double>(device, hits).span());
  }
  Buffer<double> values(device, hits.size() * static_cast<std::size_t>(field.components));
  std::visit(
      [&](const auto& array) {
        locator.interpolate(hits, array.span(), field.components, values.span());
      },
      field.values);
  return Array<double>(std::move(values));
}

/// Fills the columns of the fields, from the hits that the kernels wrote.
void sample_fields(const Tracer& tracer, const LineRequest& request, Buffer<Hit<double>>& hits,
                   LinePart& part) {
  const FlowStep& earlier = tracer.steps().front();
  const FlowStep& later = tracer.steps().back();
  const std::size_t count = request.fields.front().size();
  for (std::size_t k = 0; k < count; ++k) {
    part.columns[2 + k].values = sample_along(earlier.locator(), request.fields[0][k], hits.span());
  }
  if (tracer.steps().size() == 1 || count == 0) return;
  if (earlier.domain() != later.domain()) {
    later.locator().find(as_points(std::get<Array<double>>(part.columns[0].values)), hits.span());
  }
  for (std::size_t k = 0; k < count; ++k) {
    Field& column = part.columns[2 + k];
    const Values next = sample_along(later.locator(), request.fields[1][k], hits.span());
    Buffer<double> values(tracer.device(), size(next));
    launch(tracer.device(), "blend samples", static_cast<Id>(hits.size()),
           BlendSamples{column.as<double>(), std::get<Array<double>>(next).span(),
                        part.columns[1].as<double>(), earlier.time(), later.time() - earlier.time(),
                        static_cast<std::size_t>(column.components), values.span()});
    column.values = Array<double>(std::move(values));
  }
}

/// Runs the tracer once, with a row of `quota` vertices for each particle that is going.
LinePart trace_rows(const Tracer& tracer, const LineRequest& request,
                    const Buffer<std::uint32_t>& rows, std::size_t going, std::size_t quota) {
  const Device& device = tracer.device();
  const bool sampled = !request.fields.front().empty();
  const Id slots = checked_id(going * quota, "points on the lines");
  Buffer<Vertex> vertices(device, going * quota);
  Buffer<Hit<double>> logged_hits(device, sampled ? going * quota : 0);
  auto counts = filled<std::uint32_t>(device, rows.size(), 0);
  const VertexLog log{vertices.data(), logged_hits.data(), rows.data(), counts.data(),
                      static_cast<Id>(quota)};
  tracer.run({request.particles}, log, request.distribution);

  const std::size_t count = counts_to_offsets(device, counts);
  Buffer<Id> owners(device, going);
  Buffer<VertexKey> keys(device, count);
  Buffer<double> triples(device, 3 * count);
  Buffer<double> times(device, count);
  Buffer<Hit<double>> hits(device, sampled ? count : 0);
  launch(device, "list rows", static_cast<Id>(request.particles.size()),
         ListRowOwners{rows.span(), owners.span()});
  launch(device, "pack vertices", slots,
         PackLog{log, owners.span(), request.particles, request.lines, request.first_line,
                 keys.data(), triples.data(), times.data(), hits.data()});
  LinePart part = empty_part(request.fields.front());
  part.keys = std::move(keys);
  part.columns[0].values = Array<double>(std::move(triples));
  part.columns[1].values = Array<double>(std::move(times));
  sample_fields(tracer, request, hits, part);
  return part;
}

}  // namespace

std::vector<Field> fields_along_lines(const Device& device, const DataSet& data,
                                      const std::vector<std::string>& names, bool as_doubles) {
  std::vector<Field> fields;
  for (const Field* chosen : data.select(names)) {
    Field field = *chosen;
    field.name =
        data.label(*chosen, {"x", "y", "z", "time", kCellIdField, kValidField, kGhostField});
    if (std::ranges::count(fields, field.name, &Field::name) > 0) continue;
    if (as_doubles && !std::holds_alternative<Array<double>>(field.values)) {
      field.values = Array<double>(to_doubles(field.values));
    }
    field.values = values_on(device, field.values);
    fields.push_back(std::move(field));
  }
  return fields;
}

LinePart empty_part(const std::vector<Field>& fields) {
  LinePart part{{},
                {{"position", Association::point, Array<double>(), 3},
                 {"time", Association::point, Array<double>()}}};
  for (const Field& field : fields) {
    const bool on_cells = field.association == Association::cell;
    part.columns.push_back({field.name, Association::point,
                            on_cells ? first_values(field.values, 0) : Array<double>(),
                            field.components, field.component_names});
  }
  return part;
}

void trace_lines(const Tracer& tracer, const LineRequest& request, std::size_t seeds,
                 std::vector<LinePart>& parts) {
  const Device& device = tracer.device();
  const StepRules& rules = tracer.rules();
  const std::size_t most_unlimited = (std::max)(std::size_t{10'000'000}, 500 * seeds);
  // A line's length is not known beforehand. So its quota doubles each time that it is used up, as
  // far as the size of the log and the limits allow.
  const std::size_t log_size = std::size_t{1} << (device.kind() == DeviceKind::cuda ? 25 : 22);
  double most_steps = rules.steps;
  if (!rules.adapts()) {
    const double window = absolute(tracer.steps().back().time() - tracer.steps().front().time());
    most_steps = lesser(most_steps, (rules.is_steady() ? rules.duration : window) / rules.step + 2);
  }
  std::size_t total = 0;
  for (const LinePart& part : parts) total += part.keys.size();
  Buffer<std::uint32_t> rows(device, request.particles.size() + 1);
  for (std::size_t quota = 128;; quota *= 2) {
    launch(device, "mark particles", static_cast<Id>(request.particles.size()),
           MarkGoing{request.particles, request.distribution, rules.horizon, rows.span()});
    const std::size_t going = counts_to_offsets(device, rows);
    if (going == 0) return;
    if (rules.unlimited && total > most_unlimited) {
      throw Error("after " + std::to_string(total) + " points, " + std::to_string(going) +
                  " of the lines have not ended, and may be closed orbits; give a limit on the "
                  "steps, the time or the length");
    }
    quota = (std::min)({quota, (std::max)(std::size_t{4}, log_size / going),
                        static_cast<std::size_t>(most_steps) + 1});
    parts.push_back(trace_rows(tracer, request, rows, going, quota));
    checked_id(total += parts.back().keys.size(), "points on the lines");
  }
}

}  // namespace vtkm_lite::detail
