#pragma once

// Probing and advection on a mesh that is spread over MPI ranks; docs/mpi.md is the guide. Every
// call but an accessor is collective, and an error on one rank is thrown on all.

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::mpi {

/// This rank's share of a file's blocks, of the pieces of a `.pvtu`, or of the partitions of a
/// VTKHDF file, joined. It may be empty. Rank 0 gets the whole of any other file.
[[nodiscard]] DataSet read_share(MPI_Comm communicator, const std::filesystem::path& path,
                                 const IoOptions& options = {});

/// The ranks of one machine take its GPUs in turn. Without any, they share its cores.
[[nodiscard]] Device best_device(MPI_Comm communicator);

/// What this rank has sent to others, besides small collective operations.
struct Traffic {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

/// A data set of which each rank holds one piece. Cells are numbered through the pieces in the
/// order of their ranks.
class DistributedDataSet {
 public:
  /// Works on a duplicate of `communicator`. A field that a piece lacks is NaN there.
  DistributedDataSet(MPI_Comm communicator, const Device& device, const DataSet& piece,
                     const LocatorOptions& options = {});
  DistributedDataSet(DistributedDataSet&&) noexcept;
  DistributedDataSet& operator=(DistributedDataSet&&) noexcept;
  ~DistributedDataSet();

  /// The global id of a rank's first cell. Given the number of ranks, it returns the total of
  /// cells.
  [[nodiscard]] std::int64_t first_cell(int rank) const;
  [[nodiscard]] const Box& bounds() const;
  [[nodiscard]] Traffic traffic() const;

  /// As `vtkm_lite::probe`, at this rank's own points. `kCellIdField` is Int64.
  [[nodiscard]] DataSet probe(const Mesh& target, const ProbeOptions& options = {}) const;

  /// As `vtkm_lite::distances_to_cells`. Every rank measures all ranks' points, so they should be
  /// few.
  [[nodiscard]] std::vector<double> distances_to_cells(const std::vector<Vec3<double>>& points,
                                                       double radius = kUnlimited) const;

  /// As `vtkm_lite::streamlines`. Each rank passes its own seeds, and gets their whole lines back.
  [[nodiscard]] Traces streamlines(const std::string& velocity, Span<const Vec3<double>> seeds,
                                   const AdvectOptions& options,
                                   const TraceOptions& trace = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vtkm_lite::mpi
