#include "vtkm_lite/mpi/distributed.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "locators/pieces.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"
#include "vtkm_lite/filters/detail/flow/lines.hpp"
#include "vtkm_lite/filters/nearest.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/mpi/detail/common_schema.hpp"
#include "vtkm_lite/mpi/detail/router.hpp"

namespace vtkm_lite::detail {
namespace {

/// A particle's end, on its way back to the rank of its seed.
struct FinishedParticle {
  ParticleEnd end;
  Id seed;
  int home;
};

/// The default tolerance depends on the size of the coordinates, so it must be the whole mesh's.
LocatorOptions for_piece(const Router& router, LocatorOptions options) {
  const Mesh& piece = router.piece_on_host();
  options.coordinate_size = greater(options.coordinate_size, largest_coordinate(router.bounds()));
  if (piece.cell_count() == 0) options.kind = LocatorKind::automatic;
  return options;
}

/// This rank's side of a distributed data set. Call it only within `Communicator::together`.
class LocalRank {
 public:
  LocalRank(Communicator& ranks, const Device& device, const DataSet& piece,
            const LocatorOptions& options)
      : ranks_(ranks),
        host_(host_of(device)),
        piece_(with_common_schema(ranks, host_, piece)),
        router_(ranks, host_, piece_.mesh(), options),
        locator_(device, piece_.mesh(), for_piece(router_, options)) {}

  [[nodiscard]] const Router& router() const { return router_; }

  [[nodiscard]] DataSet probe(const Mesh& target, const ProbeOptions& options) const {
    if (options.cell_to_point &&
        std::ranges::count(ranks_.gather_all(std::vector{int{piece_.mesh().cell_count() > 0}}), 1) >
            1)
      throw Error(
          "cell_to_point cannot average across ranks; give pieces ghost cells, and apply the "
          "filter to each");
    DataSet result(target.on(host_));
    RealArray points = explicit_points(host_, result.mesh());
    if (ranks_.any(target.point_count() > 0 && std::holds_alternative<Array<double>>(points))) {
      points = convert<double>(host_, to_values(points));
    } else if (target.point_count() == 0) {
      points = Array<float>();
    }
    const Dispatch dispatch = router_.send(points);
    const DataSet local =
        vtkm_lite::probe(locator_, piece_, Mesh::unstructured({dispatch.arrived}, {}), options);
    Owners owners =
        router_.decide(points, dispatch, local.find(kCellIdField, Association::point)->as<Id>());

    std::vector<std::int8_t> valid(owners.slots.size());
    for (std::size_t i = 0; i < valid.size(); ++i) valid[i] = owners.slots.data()[i] >= 0 ? 1 : 0;
    result.add({kCellIdField, Association::point, Array<std::int64_t>(std::move(owners.cells))});
    const std::vector<Field> samples = samples_of(local);
    require_agreement(samples);
    for (Field sample : samples) {
      const auto width = static_cast<std::size_t>(sample.components);
      const NewValues replies = allocate_like(host_, sample.values, dispatch.slot_count * width);
      ranks_.exchange(dispatch.routes.reversed(), bytes_of(sample.values).data(), replies.bytes,
                      width * element_size(sample.values));
      sample.values = gather(host_, replies.values, sample.components, owners.slots.span());
      result.add(std::move(sample));
    }
    result.add({kValidField, Association::point, std::move(valid)});
    result.metadata() = local.metadata();
    return result;
  }

  [[nodiscard]] std::vector<double> distances(const std::vector<Point>& points,
                                              double radius) const {
    const std::vector<std::size_t> counts = ranks_.gather_all(std::vector{points.size()});
    const std::vector<Point> all = ranks_.gather_all(points);
    // A minimum over the ranks, by way of the integer maximum: doubles that are not negative sort
    // as their bit patterns do.
    std::vector<std::int64_t> negated;
    for (const double distance : distances_to_cells(locator_, all, radius))
      negated.push_back(-std::bit_cast<std::int64_t>(std::fabs(distance)));
    negated = ranks_.greatest(std::move(negated));
    const std::size_t first = std::reduce(counts.begin(), counts.begin() + ranks_.rank());
    std::vector<double> own;
    for (std::size_t i = 0; i < points.size(); ++i)
      own.push_back(std::bit_cast<double>(-negated[first + i]));
    return own;
  }

  [[nodiscard]] Traces streamlines(const std::string& velocity, Span<const Point> seeds,
                                   const AdvectOptions& options, const TraceOptions& kept) const {
    const Plane flat = plane();
    const Tracer tracer({locator_, piece_.field(velocity), flat}, rules_of(options));
    const bool sampled = !piece_.select(kept.fields).empty();
    require_same(std::int64_t{kept.lines} + 2 * std::int64_t{sampled});
    const Buffer<PieceNode> tree(tracer.device(), router_.tree());
    std::vector<Particle> particles = particles_at(seeds, ranks_.rank());
    std::vector<Vertex> vertices;
    std::vector<FinishedParticle> finished_particles;
    while (ranks_.any(!particles.empty())) {
      particles = sent_to_owners(std::move(particles));
      trace(tracer, particles, kept.lines ? &vertices : nullptr,
            {tree.span(), ranks_.rank(), router_.dimension()});
      for (const Particle& p : particles) {
        if (p.phase == Phase::ended)
          finished_particles.push_back({tracer.rules().end_of(p), p.seed, p.home});
      }
      std::erase_if(particles, [](const Particle& p) { return p.phase == Phase::ended; });
    }

    Traces result{std::vector<ParticleEnd>(seeds.size()), {}};
    for (const FinishedParticle& particle : ranks_.scatter(
             finished_particles, [&](std::size_t i) { return finished_particles[i].home; })) {
      result.ends[particle.seed] = particle.end;
    }
    if (!kept.lines) return result;
    vertices = ranks_.scatter(vertices, [&](std::size_t i) { return vertices[i].home; });
    std::vector<Field> samples;
    if (sampled) samples = samples_of(probe(vertex_mesh(vertices), {kept.fields}));
    result.lines = join_lines(host_, result.ends, vertices, std::move(samples));
    return result;
  }

 private:
  /// Throws unless all ranks pass one value. Ranks with different requests would otherwise
  /// deadlock.
  void require_same(std::int64_t value) const {
    const std::vector<std::int64_t> range = ranks_.greatest({value, -value});
    if (range[0] != -range[1])
      throw Error("the ranks must all ask for the same fields and results");
  }

  void require_agreement(const std::vector<Field>& samples) const {
    std::string schema;
    for (const Field& sample : samples) schema += sample.name + ',' + type_name(sample.values);
    std::uint32_t hash = 0;
    for (const char c : schema) hash = hash * 31 + static_cast<unsigned char>(c);
    require_same(hash);
  }

  [[nodiscard]] Plane plane() const {
    if (router_.dimension() != 2) return {};
    const SpanningPoints own = spanning_points_of(router_.piece_on_host());
    const std::vector<double> roundings = ranks_.gather_all(std::vector{own.rounding});
    return plane_of(SpanningPoints{ranks_.gather_all(own.points),
                                   *std::max_element(roundings.begin(), roundings.end())});
  }

  /// Moves each particle to the rank that owns its query point. If no rank does, it stays here and
  /// is marked `Owner::nobody`.
  [[nodiscard]] std::vector<Particle> sent_to_owners(std::vector<Particle> particles) const {
    std::vector<double> triples;
    for (const Particle& p : particles)
      triples.insert(triples.end(), {p.query.x, p.query.y, p.query.z});
    const RealArray points = Array<double>(std::move(triples));
    const Dispatch dispatch = router_.send(points);
    std::vector<Hit<double>> hits(dispatch.routes.arriving());
    locator_.find(as_points(std::get<Array<double>>(dispatch.arrived)), Span(hits));
    locator_.device().synchronize();
    std::vector<Id> cells;
    for (const Hit<double>& hit : hits) cells.push_back(hit.cell);
    const Owners owners = router_.decide(points, dispatch, cells);
    const int* ranks = owners.ranks.data();
    for (std::size_t i = 0; i < particles.size(); ++i) {
      particles[i].owner = ranks[i] < 0 ? Owner::nobody : Owner::this_piece;
      particles[i].hints[0] = -1;
    }
    return ranks_.scatter(particles,
                          [&](std::size_t i) { return ranks[i] < 0 ? ranks_.rank() : ranks[i]; });
  }

  Communicator& ranks_;
  Device host_;
  DataSet piece_;
  Router router_;
  CellLocator locator_;
};

}  // namespace
}  // namespace vtkm_lite::detail

namespace vtkm_lite::mpi {

DataSet read_share(MPI_Comm communicator, const std::filesystem::path& path,
                   const IoOptions& options) {
  detail::Communicator ranks(communicator);
  DataSet share;
  ranks.together([&] { share = detail::read_share(path, ranks.rank(), ranks.size(), options); });
  return share;
}

Device best_device(MPI_Comm communicator) {
  const auto machine = detail::Machine::of(communicator);
  std::optional<Device> device;
  detail::Communicator(communicator).together([&] {
    try {
      machine.choose_gpu();
      device = Device::cuda();
    } catch (const Error&) {
      device = Device::cpu(machine.threads());
    }
  });
  return *device;
}

struct DistributedDataSet::State {
  explicit State(MPI_Comm communicator) : ranks(communicator) {}

  detail::Communicator ranks;
  std::optional<detail::LocalRank> own;
};

DistributedDataSet::DistributedDataSet(MPI_Comm communicator, const Device& device,
                                       const DataSet& piece, const LocatorOptions& options)
    : state_(std::make_unique<State>(communicator)) {
  state_->ranks.together([&] { state_->own.emplace(state_->ranks, device, piece, options); });
}

DistributedDataSet::DistributedDataSet(DistributedDataSet&&) noexcept = default;
DistributedDataSet& DistributedDataSet::operator=(DistributedDataSet&&) noexcept = default;
DistributedDataSet::~DistributedDataSet() = default;

std::int64_t DistributedDataSet::first_cell(int rank) const {
  if (rank < 0 || rank > state_->ranks.size())
    throw Error("there is no rank " + std::to_string(rank));
  return state_->own->router().first_cells()[rank];
}

const Box& DistributedDataSet::bounds() const { return state_->own->router().bounds(); }

Traffic DistributedDataSet::traffic() const { return state_->ranks.traffic(); }

DataSet DistributedDataSet::probe(const Mesh& target, const ProbeOptions& options) const {
  DataSet result;
  state_->ranks.together([&] { result = state_->own->probe(target, options); });
  return result;
}

std::vector<double> DistributedDataSet::distances_to_cells(const std::vector<Vec3<double>>& points,
                                                           double radius) const {
  std::vector<double> result;
  state_->ranks.together([&] { result = state_->own->distances(points, radius); });
  return result;
}

Traces DistributedDataSet::streamlines(const std::string& velocity, Span<const Vec3<double>> seeds,
                                       const AdvectOptions& options,
                                       const TraceOptions& trace) const {
  Traces result;
  state_->ranks.together(
      [&] { result = state_->own->streamlines(velocity, seeds, options, trace); });
  return result;
}

}  // namespace vtkm_lite::mpi
