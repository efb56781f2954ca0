// vtkm-lite hands over to this program under mpirun, so that it need not load MPI itself.

#include <omp.h>

#include <iostream>
#include <sstream>

#include "vtkm_lite/cli/invocation.hpp"
#include "vtkm_lite/cli/platform.hpp"
#include "vtkm_lite/cli/run.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/mpi/detail/communicator.hpp"

namespace vtkm_lite::cli {
namespace {

class Ranks final : public Team {
 public:
  Ranks() { omp_set_num_threads(machine_.threads()); }

  [[nodiscard]] bool is_alone() const override { return false; }
  [[nodiscard]] bool leads() const override { return world_.rank() == 0; }
  void choose_gpu() const override { machine_.choose_gpu(); }
  [[nodiscard]] std::unique_ptr<Source> open(Invocation& call) override;
  [[nodiscard]] int count() const { return world_.size(); }

  /// Call before each collective operation. It spreads a failure on one rank to all, so that the
  /// others do not wait for that rank forever.
  void meet() {
    failure_ = world_.first_failure(std::nullopt);
    if (failure_) throw Error(failure_->message);
  }

  /// The first failure of any rank, given this rank's own outcome.
  std::optional<detail::Failure> finish(int status, const std::string& message) {
    if (failure_) return failure_;
    return world_.first_failure(status == 0 ? std::nullopt
                                            : std::optional(detail::Failure{status, message}));
  }

 private:
  detail::Communicator world_{MPI_COMM_WORLD};
  detail::Machine machine_ = detail::Machine::of(MPI_COMM_WORLD);
  std::optional<detail::Failure> failure_;
};

class SharedSource final : public Source {
 public:
  SharedSource(Ranks& ranks, mpi::DistributedDataSet data)
      : ranks_(ranks), data_(std::move(data)) {}

  Box bounds() override { return data_.bounds(); }

  DataSet probe(const Mesh& target, const ProbeOptions& options) override {
    const Mesh own = ranks_.leads() ? target : Mesh();
    ranks_.meet();
    DataSet result = data_.probe(own, options);
    // So that the file is the one that a single process writes.
    if (data_.first_cell(ranks_.count()) <= (std::numeric_limits<Id>::max)()) {
      result.add({kCellIdField, Association::point,
                  detail::convert<Id>(Device::cpu(), result.field(kCellIdField).values)});
    }
    return result;
  }

  Traces streamlines(const std::string& velocity, Span<const Vec3<double>> seeds,
                     const AdvectOptions& options, const TraceOptions& trace) override {
    ranks_.meet();
    return data_.streamlines(velocity, seeds, options, trace);
  }

  Distances distances(const std::vector<Vec3<double>>& points) override {
    ranks_.meet();
    return data_.distances_to_cells(points, close_distance(bounds()));
  }

 private:
  Ranks& ranks_;
  mpi::DistributedDataSet data_;
};

std::unique_ptr<Source> Ranks::open(Invocation& call) {
  const std::filesystem::path path = call.path("INPUT");
  const Device& device = call.device();
  meet();
  DataSet share;
  if (!call.has("--cell-to-point") && !call.has("--at")) {
    share = mpi::read_share(MPI_COMM_WORLD, path, call.io());
  } else {
    // One rank takes all: a mean at a seam needs the cells on both sides, and a time two steps.
    if (leads()) share = call.read_source();
    meet();
  }
  call.note_ignored(call.text("INPUT"), share);
  return std::make_unique<SharedSource>(
      *this, mpi::DistributedDataSet(MPI_COMM_WORLD, device, share, call.locator()));
}

int run_on_ranks(const std::vector<std::string>& arguments) {
  Ranks ranks;
  std::ostringstream unread;
  std::ostringstream errors;
  const int status = run(arguments, ranks.leads() ? std::cout : unread, errors, false, &ranks);
  std::cout.flush();
  const std::optional<detail::Failure> failure = ranks.finish(status, errors.str());
  if (!failure) std::cerr << errors.str() << std::flush;
  if (failure && ranks.leads()) std::cerr << failure->message << std::flush;
  return failure ? failure->code : 0;
}

}  // namespace
}  // namespace vtkm_lite::cli

int main(int argc, char** argv) {
  namespace cli = vtkm_lite::cli;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status =
      cli::run_interruptibly([&] { return cli::run_on_ranks(cli::program_arguments(argc, argv)); });
  // mpirun ends all ranks when one leaves with an error, so none leaves before the message is out.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
