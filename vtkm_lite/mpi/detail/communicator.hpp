#pragma once

// The only code that calls MPI, apart from starting it. Each operation begins with a collective
// check for failures. A rank that throws joins that check from its handler, so the others stop too
// instead of deadlocking.

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "vtkm_lite/mpi/distributed.hpp"

namespace vtkm_lite::detail {

struct Failure {
  int code;
  std::string message;
};

/// How many items go to each rank, and come from each.
struct Routes {
  std::vector<std::uint64_t> out;
  std::vector<std::uint64_t> in;

  [[nodiscard]] Routes reversed() const { return {in, out}; }
  [[nodiscard]] std::size_t arriving() const;
};

class Communicator {
 public:
  explicit Communicator(MPI_Comm original);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const mpi::Traffic& traffic() const { return traffic_; }

  /// Runs `work`. If it throws on any rank, every rank throws the lowest one's message.
  void together(const std::function<void()>& work);
  /// The failure of the lowest rank that has one.
  [[nodiscard]] std::optional<Failure> first_failure(const std::optional<Failure>& own);

  // The collective operations below must be called within `together`.

  /// The maximum of each element over all ranks.
  [[nodiscard]] std::vector<std::int64_t> greatest(std::vector<std::int64_t> values);
  [[nodiscard]] bool any(bool value) { return greatest({value ? 1 : 0}).front() != 0; }
  /// Given how many items this rank sends to each other, learns how many it receives.
  [[nodiscard]] Routes routes(std::vector<std::uint64_t> out);

  /// An all-to-all of items of `width` bytes, which are grouped by rank in both arrays.
  void exchange(const Routes& routes, const void* from, void* to, std::size_t width);

  template <class T>
  [[nodiscard]] std::vector<T> exchange(const Routes& routes, const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> arrived(routes.arriving());
    exchange(routes, items.data(), arrived.data(), sizeof(T));
    return arrived;
  }

  /// Sends item `i` to the rank `destination(i)`, and returns the items that arrive.
  template <class T, class Destination>
  [[nodiscard]] std::vector<T> scatter(const std::vector<T>& items,
                                       const Destination& destination) {
    std::vector<std::uint64_t> counts(static_cast<std::size_t>(size_));
    for (std::size_t i = 0; i < items.size(); ++i) ++counts[destination(i)];
    std::vector<std::uint64_t> next = starts_of(counts);
    std::vector<T> grouped(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) grouped[next[destination(i)]++] = items[i];
    return exchange(routes(std::move(counts)), grouped);
  }

  /// Every rank's items, in the order of the ranks. Meant for small amounts.
  template <class T>
  [[nodiscard]] std::vector<T> gather_all(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::vector<int> bytes = gather_sizes(items.size() * sizeof(T));
    std::size_t total = 0;
    for (const int some : bytes) total += static_cast<std::size_t>(some);
    std::vector<T> all(total / sizeof(T));
    gather_bytes(items.data(), bytes, all.data());
    return all;
  }

  [[nodiscard]] static std::vector<std::uint64_t> starts_of(std::vector<std::uint64_t> counts);

 private:
  void check_others();
  [[nodiscard]] std::vector<int> gather_sizes(std::size_t bytes);
  void gather_bytes(const void* own, const std::vector<int>& bytes, void* all);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  mpi::Traffic traffic_;
};

/// A rank's place among those on its machine.
struct Machine {
  static Machine of(MPI_Comm communicator);

  /// Makes this rank's GPU the current one, if there are any.
  void choose_gpu() const;
  /// This rank's share of the cores, unless `OMP_NUM_THREADS` says otherwise.
  [[nodiscard]] int threads() const;

  int rank;
  int ranks;
};

}  // namespace vtkm_lite::detail
