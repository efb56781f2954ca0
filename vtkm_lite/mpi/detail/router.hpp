#pragma once

// Sends query points to the ranks that may hold them, and picks one owner for each.

#include "locators/cell_records.hpp"
#include "vtkm_lite/mpi/detail/communicator.hpp"
#include "vtkm_lite/mpi/detail/piece_map.hpp"

namespace vtkm_lite::detail {

/// A point is sent once to each rank that may hold it. A slot is the position of one such copy in
/// the send buffer, which is grouped by rank, and of its answer in the reply.
struct Slot {
  Id point;
  Id number;
  int rank;
};

/// The record of one `Router::send`, by which the answers are matched to their points.
struct Dispatch {
  Routes routes;
  std::size_t slot_count = 0;
  // Each point's first slot, and that slot's rank, or -1 for both. Few points have further ones.
  Buffer<Id> slots;
  Buffer<int> ranks;
  std::vector<Slot> further;
  RealArray arrived;  ///< The points that this rank has received, as xyz triples.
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

  /// All ranks must pass the same floating-point type.
  [[nodiscard]] Dispatch send(const RealArray& triples) const;
  /// Returns the answers to the senders, and picks each point's owner. `found` has this piece's
  /// cell, or -1, for each point that arrived.
  [[nodiscard]] Owners decide(const RealArray& triples, const Dispatch& dispatch,
                              Span<const Id> found) const;

 private:
  struct Candidate;
  void choose_owners(const RealArray& triples, const std::vector<Candidate>& candidates,
                     Owners& owners) const;

  Communicator& ranks_;
  Device host_;
  Mesh piece_;
  CellRecords records_;
  PieceMap pieces_;
  std::vector<std::int64_t> first_cells_{0};
  Box bounds_ = empty_box();
  int dimension_ = -1;
};

}  // namespace vtkm_lite::detail
