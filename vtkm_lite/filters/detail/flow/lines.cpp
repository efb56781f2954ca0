#include "vtkm_lite/filters/detail/flow/lines.hpp"

#include <algorithm>
#include <numeric>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kBatch = std::size_t{1} << 16;
/// A line's length is not known beforehand, so each launch gives every particle a quota of
/// vertices. The quota doubles for those that use it up, as far as this total allows.
constexpr std::size_t kLogSize = std::size_t{1} << 22;
constexpr std::size_t kFirstQuota = 32;

/// Launches the tracer once. Returns which particles stopped only because they used up their quota.
std::vector<bool> run_round(const Tracer& tracer, std::vector<Particle>& batch, std::size_t quota,
                            std::vector<Vertex>* vertices, const OtherPieces& others) {
  const Device& device = tracer.device();
  Buffer<Particle> resident(device, Span<const Particle>(batch));
  Buffer<Vertex> log(device, vertices != nullptr ? batch.size() * quota : 0);
  Buffer<Id> counts(device, vertices != nullptr ? batch.size() : 0);
  tracer.run(resident.span(), {log.data(), counts.data(), static_cast<Id>(quota)}, others);
  copy(device, resident, batch);
  device.synchronize();

  std::vector<bool> unfinished(batch.size());
  if (vertices == nullptr) return unfinished;
  const std::vector<Id> written = counts.to_host();
  const Array<Vertex> logged = Array<Vertex>(log).on(host_of(device));
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Vertex* first = logged.data() + i * quota;
    vertices->insert(vertices->end(), first, first + written[i]);
    unfinished[i] = written[i] == static_cast<Id>(quota) && batch[i].phase != Phase::ended;
  }
  return unfinished;
}

}  // namespace

std::vector<Particle> particles_at(Span<const Point> seeds, int home) {
  std::vector<Point> on_host(static_cast<std::size_t>(checked_id(seeds.size(), "seeds")));
  copy(Device::cpu(1), seeds, on_host);
  std::vector<Particle> particles;
  particles.reserve(seeds.size());
  for (const Point& seed : on_host) {
    particles.push_back(Particle::at(seed, static_cast<Id>(particles.size()), home));
  }
  return particles;
}

void trace(const Tracer& tracer, std::vector<Particle>& particles, std::vector<Vertex>* vertices,
           const OtherPieces& others) {
  for (std::size_t next = 0; next < particles.size();) {
    std::vector<std::size_t> active;
    for (; next < particles.size() && active.size() < kBatch; ++next) {
      if (particles[next].phase != Phase::ended) active.push_back(next);
    }
    for (std::size_t quota = kFirstQuota; !active.empty(); quota *= 2) {
      quota = (std::min)(quota, kLogSize / active.size());
      std::vector<Particle> batch;
      batch.reserve(active.size());
      for (const std::size_t i : active) batch.push_back(particles[i]);
      const std::vector<bool> unfinished = run_round(tracer, batch, quota, vertices, others);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < batch.size(); ++i) {
        particles[active[i]] = batch[i];
        if (unfinished[i]) active[kept++] = active[i];
      }
      active.resize(kept);
    }
    if (vertices != nullptr) checked_id(vertices->size(), "points on the lines");
  }
}

DataSet join_lines(const Device& host, Span<const ParticleEnd> ends, Span<const Vertex> vertices,
                   std::vector<Field> samples) {
  checked_id(vertices.size() + ends.size(), "points on the lines");
  std::vector<Id> firsts{0};
  std::vector<Id> connectivity;
  std::vector<Id> offsets{0};
  std::vector<Id> steps;
  std::vector<std::uint8_t> statuses;
  connectivity.reserve(vertices.size() + ends.size());
  for (const ParticleEnd& end : ends) {
    for (Id k = 0; k <= end.steps; ++k) connectivity.push_back(firsts.back() + k);
    // VTK refuses a line of one point.
    if (end.steps == 0) connectivity.push_back(firsts.back());
    offsets.push_back(static_cast<Id>(connectivity.size()));
    firsts.push_back(firsts.back() + end.steps + 1);
    steps.push_back(end.steps);
    statuses.push_back(static_cast<std::uint8_t>(end.status));
  }

  std::vector<double> triples(3 * vertices.size());
  std::vector<double> times(vertices.size());
  std::vector<Id> sources(vertices.size());
  for_each_range(host, vertices.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Vertex& vertex = vertices[i];
      const std::size_t at = static_cast<std::size_t>(firsts[vertex.seed]) + vertex.number;
      for (int axis = 0; axis < 3; ++axis) triples[3 * at + axis] = vertex.position[axis];
      times[at] = vertex.time;
      sources[at] = static_cast<Id>(i);
    }
  });

  std::vector<std::uint8_t> types(ends.size(), static_cast<std::uint8_t>(CellType::poly_line));
  DataSet lines(Mesh::unstructured(
      {std::move(triples)}, {std::move(connectivity), std::move(offsets), std::move(types)}));
  lines.add({"time", Association::point, std::move(times)});
  for (Field& sample : samples) {
    if (sample.name == "time") sample.name = "point:time";
    sample.values = gather(host, sample.values, sample.components, sources);
    lines.add(std::move(sample));
  }
  lines.add({"seed", Association::cell, sequence(host, ends.size())});
  lines.add({"steps", Association::cell, std::move(steps)});
  lines.add({"status", Association::cell, std::move(statuses)});
  return lines;
}

Mesh vertex_mesh(Span<const Vertex> vertices) {
  std::vector<double> triples;
  triples.reserve(3 * vertices.size());
  for (const Vertex& vertex : vertices) {
    triples.insert(triples.end(), {vertex.position.x, vertex.position.y, vertex.position.z});
  }
  return Mesh::unstructured({std::move(triples)}, {});
}

std::vector<Field> samples_of(const DataSet& probed) {
  std::vector<Field> samples = probed.fields();
  std::erase_if(samples, [](const Field& field) {
    return field.name == kCellIdField || field.name == kValidField;
  });
  return samples;
}

}  // namespace vtkm_lite::detail
