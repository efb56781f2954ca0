#pragma once

// In-situ flow maps, and their Lyapunov exponents. docs/filters.md is the guide.

#include <memory>
#include <optional>
#include <string>

#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite {

struct LagrangianOptions {
  std::string velocity;
  /// The longest step of the integrator. If it is negative, the times that are fed must decrease.
  double step = 0;
  /// How many calls of `feed` one basis flow spans.
  Id interval = 1;
  Integrator integrator = Integrator::rk4;
  LocatorOptions locator{};
};

/// Where the points of a lattice go between two times.
struct BasisFlow {
  double start;
  double end;
  /// The lattice, in the device's memory, with the point fields "displacement" and "valid". A
  /// particle is valid if it stayed in the mesh, and otherwise its displacement is NaN.
  DataSet map;
};

/// Takes a simulation's steps as they come, and gives a basis flow at the end of each interval.
class LagrangianFilter {
 public:
  /// The seeds are the points of `lattice`, an image.
  LagrangianFilter(const Device& device, const Mesh& lattice, const LagrangianOptions& options);
  LagrangianFilter(LagrangianFilter&&) noexcept;
  LagrangianFilter& operator=(LagrangianFilter&&) noexcept;
  ~LagrangianFilter();

  /// Moves the particles from the time that was last fed to `time`. The velocity and the points
  /// are copied, so the caller may overwrite them in place. The cells are viewed until the next
  /// call has returned.
  [[nodiscard]] std::optional<BasisFlow> feed(const DataSet& step, double time);
  /// Ends the interval early. It gives nothing if the particles have not moved since their reset.
  [[nodiscard]] std::optional<BasisFlow> flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The point field "ftle", in the device's memory: the finite-time Lyapunov exponent. It is NaN at
/// a point that is not valid, or that has no valid neighbour along an axis.
[[nodiscard]] Field lyapunov_exponents(const Device& device, const BasisFlow& flow);

}  // namespace vtkm_lite
