#pragma once

#include "vtkm_lite/mpi/detail/communicator.hpp"
#include "vtkm_lite/mpi/detail/piece_map.hpp"

namespace vtkm_lite::detail {

/// A point has a slot for each rank that may hold it. Slots are numbered through the ranks.
struct Slot {
  Id point;
  Id number;
  int rank;
};

/// Points on their way to the ranks that may hold them.
struct Dispatch {
  Routes routes;
  std::size_t slot_count = 0;
  // Each point's first slot, and that slot's rank, or -1 for both. Few points have further ones.
  Buffer<Id> slots;
  Buffer<int> ranks;
  std::vector<Slot> further;
  RealArray arrived;  ///< The triples that have come to this rank.
};

/// For each point, the slot, the rank and the global cell that own it, or -1 for all three.
struct Owners {
  Buffer<Id> slots;
  Buffer<int> ranks;
  Buffer<std::int64_t> cells;
};

/// Takes points to the pieces of a distributed mesh, and decides between their answers.
class Router {
 public:
  Router(Communicator& ranks, const Device& host, const Mesh& piece, const LocatorOptions& options);

  [[nodiscard]] const Mesh& piece_on_host() const { return piece_; }
  [[nodiscard]] const std::vector<PieceNode>& tree() const { return pieces_.tree(); }
  [[nodiscard]] const std::vector<std::int64_t>& first_cells() const { return first_cells_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] int dimension() const { return dimension_; }

  /// Every rank gives triples of one type.
  [[nodiscard]] Dispatch send(const RealArray& triples) const;
  /// `found` is this piece's cell, or -1, for each point that arrived.
  [[nodiscard]] Owners decide(const RealArray& triples, const Dispatch& dispatch,
                              Span<const Id> found) const;

 private:
  struct Candidate;
  void choose_owners(const RealArray& triples, const std::vector<Candidate>& candidates,
                     Owners& owners) const;

  Communicator& ranks_;
  Device host_;
  Mesh piece_;
  PieceMap pieces_;
  std::vector<std::int64_t> first_cells_{0};
  Box bounds_ = empty_box();
  int dimension_ = -1;
};

}  // namespace vtkm_lite::detail
