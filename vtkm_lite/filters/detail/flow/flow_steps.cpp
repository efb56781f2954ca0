#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"

#include <utility>

#include "locators/mesh_view.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/detail/flow/cell_exit.hpp"
#include "vtkm_lite/filters/detail/flow/cell_links.hpp"

namespace vtkm_lite::detail {
namespace {

bool has_surface_cells(const Mesh& mesh) {
  for (int number = 0; number <= (std::numeric_limits<std::uint8_t>::max)(); ++number) {
    const auto type = static_cast<CellType>(number);
    if (shape_of(type).dimension == 2 && mesh.cell_count(type) > 0) return true;
  }
  return false;
}

double limit_of(const std::optional<double>& limit, const char* name) {
  if (limit && !(*limit >= 0)) fail("the {} must be 0 or more, not {}", name, *limit);
  return limit.value_or(kInfinity);
}

}  // namespace

StepRules rules_of(const AdvectOptions& options) {
  constexpr Id kUnlimitedSteps = 1000000;
  if (options.step == 0 || !std::isfinite(options.step)) {
    fail("the step must be finite and not zero, but it is {}", options.step);
  }
  if (options.steps.value_or(0) < 0) fail("the steps must be 0 or more, not {}", *options.steps);
  if (!std::isfinite(options.start.value_or(0))) fail("the start time is not finite");
  if (!(options.error > 0)) fail("the error must be more than 0, not {}", options.error);
  if (options.integrator > Integrator::rk45) fail("there is no such integrator");
  StepRules rules{};
  rules.start = options.start.value_or(0);
  rules.direction = options.step < 0 ? -1 : 1;
  rules.step = absolute(options.step);
  rules.duration = limit_of(options.duration, "duration");
  rules.length = limit_of(options.length, "length");
  rules.horizon = kInfinity;
  rules.error = options.error;
  rules.min_speed = limit_of(options.min_speed, "least speed");
  const bool limited = lesser(rules.duration, rules.length) < kInfinity;
  rules.steps =
      options.steps.value_or(limited ? (std::numeric_limits<Id>::max)() - 1 : kUnlimitedSteps);
  rules.integrator = options.integrator;
  rules.unlimited = !limited && !options.steps;
  return rules;
}

std::vector<StepRules> directions_of(const AdvectOptions& options, const TraceOptions& trace) {
  std::vector<StepRules> directions(trace.both_directions ? 2 : 1, rules_of(options));
  if (trace.both_directions) directions.back().direction *= -1;
  return directions;
}

FlowDomain::FlowDomain(const CellLocator& locator, const std::optional<WholeMesh>& whole)
    : locator_(locator.share()),
      whole_(whole),
      dimension_(whole ? whole->dimension : detail::dimension(locator.mesh())),
      has_baffles_(dimension_ == 3 && has_surface_cells(locator.mesh())),
      cursor_(dimension_ < 2 ? CursorKind::none : cursor_kind(locator, dimension_)) {}

bool FlowDomain::lies_in_xy_plane() const {
  if (dimension_ != 2) return false;
  const Box box = whole_ ? whole_->bounds : locator_->mesh().on(Device::cpu(1)).bounds();
  return box.high.z - box.low.z <=
         kSixDigitGap * greater(absolute(box.low.z), largest(box.high - box.low));
}

const Id* FlowDomain::links() {
  const std::lock_guard lock(mutex_);
  if (!links_) {
    revision_ = revision_of(*locator_);
    links_ = link_cells(*locator_, cursor_, has_baffles_);
  }
  return links_->data();
}

void FlowDomain::follow_baffles() {
  if (!has_baffles_) return;
  const std::lock_guard lock(mutex_);
  const std::uint64_t now = revision_of(*locator_);
  if (locator_->device().is_recording() || std::exchange(revision_, now) != now) {
    cut_at_baffles(*locator_, cursor_, links_->span());
  }
}

FlowStep::FlowStep(std::shared_ptr<FlowDomain> domain, const Field& velocity, double time)
    : domain_(std::move(domain)), field_(velocity), time_(time) {
  if (velocity.components != 3 && !(velocity.components == 2 && domain_->lies_in_xy_plane())) {
    fail("a velocity needs 3 components, or 2 on a mesh in an xy plane, but '{}' has {}",
         velocity.name, velocity.components);
  }
  DataSet(locator().mesh()).add(velocity);  // Checks its size.
  if (!is_floating(velocity.values)) field_.values = Array<double>(to_doubles(velocity.values));
  field_.values = values_on(locator().device(), field_.values);
}

void FlowStep::copy_velocity() {
  const Device& device = locator().device();
  const std::string_view bytes = bytes_of(field_.values);
  const NewValues copied = allocate_like(device, field_.values, size(field_.values));
  copy<char>(device, {bytes.data(), bytes.size()}, {copied.bytes, bytes.size()});
  device.synchronize();
  field_.values = copied.values;
}

Velocity FlowStep::velocity() const {
  return {{bytes_of(field_.values).data(), field_.components, element_size(field_.values) == 8},
          field_.association == Association::cell};
}

void TimeWindow::drop_earlier() {
  if (steps_.size() > 1) steps_.erase(steps_.begin());
}

void TimeWindow::push(const DataSet& data, double time, bool has_moved) {
  drop_earlier();
  const auto is_same = [&](const Mesh& before) {
    const Device host = host_of(device_);
    return are_copies(before, data.mesh()) || same_mesh(before.on(host), data.mesh().on(host));
  };
  const auto add = [&] {
    const Field velocity = velocity_field(data, velocity_);
    const bool reused = !steps_.empty() && !has_moved && is_same(steps_.back().data.mesh());
    const auto domain =
        reused ? steps_.back().flow.domain()
               : std::make_shared<FlowDomain>(CellLocator(device_, data.mesh(), options_));
    steps_.push_back({data, FlowStep(domain, velocity, time)});
  };
  naming([&] { return fmt::format("at time {}", time); }, add);
}

}  // namespace vtkm_lite::detail
