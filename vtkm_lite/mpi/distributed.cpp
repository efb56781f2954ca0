#include "vtkm_lite/mpi/distributed.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "locators/pieces.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/nearest.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/mpi/detail/common_schema.hpp"
#include "vtkm_lite/mpi/detail/router.hpp"
#include "vtkm_lite/mpi/detail/streamlines.hpp"

namespace vtkm_lite::detail {
namespace {

/// The fields that `probe` sampled, without the cell ids and the validity mask that it adds.
std::vector<Field> samples_of(const DataSet& probed) {
  std::vector<Field> samples = probed.fields();
  std::erase_if(samples, [](const Field& field) {
    return field.name == kCellIdField || field.name == kValidField;
  });
  return samples;
}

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
    if (!domain_) {
      domain_ =
          std::make_shared<FlowDomain>(locator_, WholeMesh{router_.dimension(), router_.bounds()});
    }
    const std::vector<StepRules> directions = directions_of(options, kept);
    const FlowStep flow(domain_, velocity_field(piece_, velocity));
    const std::vector<Field> fields = fields_along_lines(locator_.device(), piece_, kept.fields);
    require_same(std::int64_t{kept.lines} + 2 * std::int64_t{kept.both_directions});
    require_agreement(fields);
    return trace_across_ranks(ranks_, router_, flow, directions, seeds,
                              kept.lines ? &fields : nullptr);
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

  Communicator& ranks_;
  Device host_;
  DataSet piece_;
  Router router_;
  CellLocator locator_;
  mutable std::shared_ptr<FlowDomain> domain_;  ///< Made by the first call of `streamlines`.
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
