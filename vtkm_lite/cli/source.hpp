#pragma once

#include <memory>

#include "vtkm_lite/cli/misses.hpp"
#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::cli {

class Invocation;

/// The input of a command that can be shared among processes.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual Box bounds() = 0;
  [[nodiscard]] virtual DataSet probe(const Mesh& target, const ProbeOptions& options) = 0;
  [[nodiscard]] virtual Traces streamlines(const std::string& velocity,
                                           Span<const Vec3<double>> seeds,
                                           const AdvectOptions& options,
                                           const TraceOptions& trace) = 0;
  /// How far the points are from the cells. Only the leader passes points.
  [[nodiscard]] virtual Distances distances(const std::vector<Vec3<double>>& points) = 0;
};

/// The processes that run one command together. This base class is a single process; mpi_main.cpp
/// has the MPI version.
class Team {
 public:
  virtual ~Team() = default;

  [[nodiscard]] virtual bool is_alone() const { return true; }
  /// The leader reads the queries and writes the output.
  [[nodiscard]] virtual bool leads() const { return true; }
  /// Comes before the first use of CUDA.
  virtual void choose_gpu() const {}
  /// Reads the command's input.
  [[nodiscard]] virtual std::unique_ptr<Source> open(Invocation& call);
};

}  // namespace vtkm_lite::cli
