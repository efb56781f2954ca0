#pragma once

// Whether a job is large enough to repay starting CUDA.

#include <algorithm>
#include <cmath>

#include "virtuals/gpu_memory.hpp"
#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::detail {

/// What a job does. Zero stands for none, or for not yet known.
struct Workload {
  double cells = 0;    ///< Or points, that are sorted into a structure.
  double queries = 0;  ///< Points that are located, or answers that are searched for.
  double steps = 0;    ///< Of all particles.
  double surface_rays = 0;
  double volume_rays = 0;

  [[nodiscard]] static Workload of_advecting(double seeds, const AdvectOptions& options) {
    constexpr double kStepsWithoutALimit = 1000;
    double steps = options.steps ? *options.steps : kStepsWithoutALimit;
    if (options.duration) {
      const double timed = std::abs(*options.duration / options.step);
      steps = options.steps ? (std::min)(steps, timed) : timed;
    }
    return {.steps = seeds * steps};
  }

  /// A grid needs no structure.
  [[nodiscard]] static Workload of_building(const Mesh& mesh) {
    if (mesh.kind() == MeshKind::image || mesh.kind() == MeshKind::rectilinear) return {};
    return {.cells = static_cast<double>((std::max)(mesh.cell_count(), mesh.point_count()))};
  }

  /// The costs are a CPU thread's seconds, rounded from docs/benchmarks.md.
  [[nodiscard]] bool repays_gpu(int threads) const {
    constexpr double kSecondsToStartCuda = 0.4;
    const double seconds = 0.2e-6 * cells + 0.4e-6 * queries + 0.3e-6 * steps +
                           0.04e-6 * surface_rays + 5e-6 * volume_rays;
    return seconds / threads > kSecondsToStartCuda;
  }

  /// For a library's call, whose process may have paid for CUDA already.
  [[nodiscard]] bool suits_gpu(int threads) const {
    return cuda_has_started() || repays_gpu(threads);
  }
};

}  // namespace vtkm_lite::detail
