#include "vtkm_lite/mpi/detail/communicator.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>
#include <thread>

#include "virtuals/gpu_memory.hpp"

namespace vtkm_lite::detail {
namespace {

/// MPI counts in `int`, so more than this goes in several messages.
constexpr std::size_t kLargestMessage = std::size_t{1} << 30;
constexpr int kOutOfMemory = 1;

/// Thrown on a rank that has learnt of another's failure. `together` catches it, and does not
/// announce that failure a second time.
struct Stopped {
  Failure failure;
};

/// MPI aborts on errors by default, so this throws only if the caller chose `MPI_ERRORS_RETURN`.
void check(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  throw Error(std::string("MPI failed: ") + text);
}

void require_running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started == 0 || finished != 0) throw Error("MPI is not running: call MPI_Init first");
}

}  // namespace

std::size_t Routes::arriving() const {
  return std::accumulate(in.begin(), in.end(), std::size_t{0});
}

Communicator::Communicator(MPI_Comm original) {
  require_running();
  check(MPI_Comm_dup(original, &communicator_));
  // Ranks cannot agree on anything once the transport has failed.
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
}

Communicator::~Communicator() {
  int finished = 0;
  MPI_Finalized(&finished);
  if (finished == 0) MPI_Comm_free(&communicator_);
}

std::optional<Failure> Communicator::first_failure(const std::optional<Failure>& own) {
  int first = own ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator_);
  if (first == size_) return std::nullopt;
  Failure failure = own.value_or(Failure{});
  int header[] = {failure.code, static_cast<int>(failure.message.size())};
  MPI_Bcast(header, 2, MPI_INT, first, communicator_);
  failure.code = header[0];
  failure.message.resize(static_cast<std::size_t>(header[1]));
  MPI_Bcast(failure.message.data(), header[1], MPI_CHAR, first, communicator_);
  return failure;
}

void Communicator::check_others() {
  if (auto failure = first_failure(std::nullopt)) throw Stopped{std::move(*failure)};
}

void Communicator::together(const std::function<void()>& work) {
  std::optional<Failure> failure;
  try {
    work();
    check_others();
    return;
  } catch (const Stopped& stopped) {
    failure = stopped.failure;
  } catch (const OutOfMemory& error) {
    failure = first_failure(Failure{kOutOfMemory, error.what()});
  } catch (const std::bad_alloc&) {
    failure = first_failure(Failure{kOutOfMemory, "out of memory"});
  } catch (const std::exception& error) {
    failure = first_failure(Failure{0, error.what()});
  }
  if (failure->code == kOutOfMemory) throw OutOfMemory(failure->message);
  throw Error(failure->message);
}

std::vector<std::int64_t> Communicator::greatest(std::vector<std::int64_t> values) {
  check_others();
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_MAX,
                communicator_);
  return values;
}

Routes Communicator::routes(std::vector<std::uint64_t> out) {
  Routes routes{std::move(out), std::vector<std::uint64_t>(static_cast<std::size_t>(size_))};
  check_others();
  MPI_Alltoall(routes.out.data(), 1, MPI_UINT64_T, routes.in.data(), 1, MPI_UINT64_T,
               communicator_);
  return routes;
}

std::vector<std::uint64_t> Communicator::starts_of(std::vector<std::uint64_t> counts) {
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), std::uint64_t{0});
  return counts;
}

void Communicator::exchange(const Routes& routes, const void* from, void* to, std::size_t width) {
  const std::vector<std::uint64_t> sources = starts_of(routes.out);
  const std::vector<std::uint64_t> targets = starts_of(routes.in);
  const auto source = [&](int peer) {
    return static_cast<const char*>(from) + sources[peer] * width;
  };
  const auto target = [&](int peer) { return static_cast<char*>(to) + targets[peer] * width; };
  std::vector<MPI_Request> requests;
  requests.reserve(2 * static_cast<std::size_t>(size_) +
                   (routes.arriving() + routes.reversed().arriving()) * width / kLargestMessage);
  check_others();

  const auto in_messages = [](std::size_t bytes, const auto& post) {
    for (std::size_t at = 0; at < bytes; at += kLargestMessage) {
      post(at, static_cast<int>((std::min)(kLargestMessage, bytes - at)));
    }
  };
  // Each rank starts with its neighbour, so that they do not all send to rank 0 at once.
  for (int shift = 1; shift < size_; ++shift) {
    const int peer = (rank_ + size_ - shift) % size_;
    in_messages(routes.in[peer] * width, [&](std::size_t at, int bytes) {
      MPI_Irecv(target(peer) + at, bytes, MPI_BYTE, peer, 0, communicator_,
                &requests.emplace_back());
    });
  }
  for (int shift = 1; shift < size_; ++shift) {
    const int peer = (rank_ + shift) % size_;
    in_messages(routes.out[peer] * width, [&](std::size_t at, int bytes) {
      MPI_Isend(source(peer) + at, bytes, MPI_BYTE, peer, 0, communicator_,
                &requests.emplace_back());
      ++traffic_.messages;
      traffic_.bytes += static_cast<std::uint64_t>(bytes);
    });
  }
  if (routes.out[rank_] > 0) std::memcpy(target(rank_), source(rank_), routes.out[rank_] * width);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

std::vector<int> Communicator::gather_sizes(std::size_t bytes) {
  if (bytes > static_cast<std::size_t>((std::numeric_limits<int>::max)() / size_)) {
    throw Error("a piece's description is too large to share among this many ranks");
  }
  const auto own = static_cast<int>(bytes);
  std::vector<int> all(static_cast<std::size_t>(size_));
  check_others();
  MPI_Allgather(&own, 1, MPI_INT, all.data(), 1, MPI_INT, communicator_);
  return all;
}

void Communicator::gather_bytes(const void* own, const std::vector<int>& bytes, void* all) {
  std::vector<int> starts(bytes.size());
  std::exclusive_scan(bytes.begin(), bytes.end(), starts.begin(), 0);
  check_others();
  MPI_Allgatherv(own, bytes[rank_], MPI_BYTE, all, bytes.data(), starts.data(), MPI_BYTE,
                 communicator_);
}

Machine Machine::of(MPI_Comm communicator) {
  require_running();
  MPI_Comm shared = MPI_COMM_NULL;
  check(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared));
  Machine machine{};
  MPI_Comm_rank(shared, &machine.rank);
  MPI_Comm_size(shared, &machine.ranks);
  MPI_Comm_free(&shared);
  return machine;
}

void Machine::choose_gpu() const { select_gpu(rank); }

int Machine::threads() const {
  const int allowed = Device::cpu().threads();
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return allowed;
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / ranks, 1, allowed);
}

}  // namespace vtkm_lite::detail
