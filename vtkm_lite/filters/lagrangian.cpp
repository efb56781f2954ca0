#include "vtkm_lite/filters/lagrangian.hpp"

#include "locators/mesh_view.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/filters/detail/flow/flow_maps.hpp"
#include "vtkm_lite/filters/detail/flow/tracer.hpp"

namespace vtkm_lite {

struct LagrangianFilter::State {
  Device device;
  Mesh lattice;
  Id interval;
  detail::StepRules rules;
  detail::TimeWindow window;
  Buffer<detail::Particle> particles;
  double start = 0;
  Id feeds = 0;   ///< The number of steps fed since `start`.
  Mesh fed{};     ///< The last mesh fed. The caller may since have moved its points in place.
  Mesh as_fed{};  ///< The same, with a copy of its points.
};

LagrangianFilter::LagrangianFilter(const Device& device, const Mesh& lattice,
                                   const LagrangianOptions& options) {
  if (lattice.kind() != MeshKind::image) detail::fail("the lattice of seeds must be an image");
  if (options.interval < 1)
    detail::fail("the interval must be 1 or more, not {}", options.interval);
  const detail::StepRules rules =
      detail::rules_of({.step = options.step, .duration = 0, .integrator = options.integrator});
  state_ = std::make_unique<State>(
      State{device,
            lattice,
            options.interval,
            rules,
            {device, options.velocity, options.locator},
            Buffer<detail::Particle>(device, static_cast<std::size_t>(lattice.point_count()))});
}

LagrangianFilter::LagrangianFilter(LagrangianFilter&&) noexcept = default;
LagrangianFilter& LagrangianFilter::operator=(LagrangianFilter&&) noexcept = default;
LagrangianFilter::~LagrangianFilter() = default;

std::optional<BasisFlow> LagrangianFilter::feed(const DataSet& step, double time) {
  State& state = *state_;
  auto& steps = state.window.steps();
  detail::StepRules rules = state.rules;
  if (!std::isfinite(time)) detail::fail("the time of a step is not finite");
  state.device.synchronize();
  if (!steps.empty()) {
    rules.start = steps.back().flow.time();
    rules.duration = (time - rules.start) * rules.direction;
    if (!(rules.duration > 0)) {
      detail::fail("the time steps are out of order: {} comes after {}", time, rules.start);
    }
  }
  const bool is_copy = !steps.empty() && internal::are_copies(step.mesh(), state.fed);
  const bool has_moved = is_copy && !internal::has_points_of(step.mesh(), state.as_fed);
  if (!is_copy || has_moved) {
    state.as_fed = internal::with_own_points(step.mesh());
    state.fed = step.mesh();
  }
  DataSet kept(state.as_fed);
  for (const Field& field : step.fields()) kept.add(field);
  state.window.push(kept, time, has_moved);
  steps.back().flow.copy_velocity();
  if (steps.size() < 2) return std::nullopt;

  if (state.feeds++ == 0) {
    state.start = rules.start;
    detail::reset_to_lattice(state.device, state.lattice, rules, state.particles.span());
  } else {
    detail::restart_particles(state.device, rules, state.particles.span());
  }
  detail::Tracer(steps[0].flow, steps[1].flow, rules).run({state.particles.span()});
  if (!state.window.has_one_mesh()) detail::forget_cells(state.device, state.particles.span());
  state.device.synchronize();
  state.window.drop_earlier();
  return state.feeds == state.interval ? flush() : std::nullopt;
}

std::optional<BasisFlow> LagrangianFilter::flush() {
  State& state = *state_;
  if (std::exchange(state.feeds, 0) == 0) return std::nullopt;
  return BasisFlow{state.start, state.window.steps().back().flow.time(),
                   detail::flow_map(state.device, state.lattice, state.particles.span())};
}

Field lyapunov_exponents(const Device& device, const BasisFlow& flow) {
  const double duration = std::abs(flow.end - flow.start);
  if (!(duration > 0)) detail::fail("a flow map from {} to {} spans no time", flow.start, flow.end);
  const DataSet map = flow.map.on(device);
  const Field& displacement = map.field("point:displacement");
  const Field& valid = map.field("point:valid");
  if (map.mesh().kind() != MeshKind::image || displacement.components != 3 ||
      valid.components != 1) {
    detail::fail("a flow map is an image with a displacement of 3 components, and a validity of 1");
  }
  return {"ftle", Association::point,
          Array<double>(detail::compute_ftle(device, map.mesh(), displacement.as<double>(),
                                             valid.as<std::uint8_t>(), duration))};
}

}  // namespace vtkm_lite
