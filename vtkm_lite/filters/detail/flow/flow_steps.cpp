#include "vtkm_lite/filters/detail/flow/flow_steps.hpp"

#include "locators/mesh_view.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {
namespace {

/// Four points that span the set: the first finite one, the farthest from it, the farthest from
/// their line, and the farthest from their plane.
std::vector<Point> spanning_points(std::size_t count, const std::function<Point(Id)>& point) {
  std::vector<Point> found;
  std::vector<Point> axes;
  for (int round = 0; round < 4; ++round) {
    double farthest = -1;
    Point best{};
    Point best_offset{};
    for (Id i = 0; i < static_cast<Id>(count); ++i) {
      const Point p = point(i);
      Point offset = p - (round == 0 ? p : found.front());
      for (const Point& axis : axes) offset = offset - axis * dot(axis, offset);
      if (!is_finite(p) || !(dot(offset, offset) > farthest)) continue;
      farthest = dot(offset, offset);
      best = p;
      best_offset = offset;
    }
    if (farthest < 0) return {};
    found.push_back(best);
    if (farthest > 0) axes.push_back(best_offset * (1 / std::sqrt(farthest)));
  }
  return found;
}

double limit_of(const std::optional<double>& limit, const char* name) {
  if (limit && !(*limit >= 0)) fail("the {} must be 0 or more, not {}", name, *limit);
  return limit.value_or(kInfinity);
}

}  // namespace

SpanningPoints spanning_points_of(const Mesh& mesh) {
  const Mesh on_host = mesh.on(Device::cpu(1));
  const MeshView view = view_of(on_host);
  const bool floats = mesh.kind() != MeshKind::image && mesh.point_count() > 0 &&
                      std::holds_alternative<Array<float>>(mesh.coordinates().x);
  return {spanning_points(static_cast<std::size_t>(mesh.point_count()),
                          [&](Id i) { return view.point(i); }),
          floats ? 0x1p-23 : 0x1p-52};
}

Plane plane_of(const SpanningPoints& spanning) {
  const std::vector<Point> p =
      spanning_points(spanning.points.size(), [&](Id i) { return spanning.points[i]; });
  if (p.empty()) return {};
  const Point normal = cross(p[1] - p[0], p[2] - p[0]);
  const double area = norm(normal);
  const double slack = 16 * spanning.rounding * greater(max_norm(p[0]), max_norm(p[1]));
  if (!(area > 0) || absolute(dot(normal, p[3] - p[0])) > slack * area) return {};
  return {p[0], {normal.x / area, normal.y / area, normal.z / area}};
}

Plane plane_of(const Mesh& mesh) {
  return dimension(mesh) == 2 ? plane_of(spanning_points_of(mesh)) : Plane{};
}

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
  return rules;
}

FlowStep::FlowStep(const CellLocator& locator, const Field& velocity, const Plane& plane,
                   double time)
    : locator_(locator.share()), field_(velocity), plane_(plane), time_(time) {
  const bool in_xy_plane = absolute(plane.normal.z) == 1;
  if (velocity.components != 3 && !(velocity.components == 2 && in_xy_plane)) {
    fail("a velocity needs 3 components, or 2 on a mesh in an xy plane, but '{}' has {}",
         velocity.name, velocity.components);
  }
  DataSet(locator.mesh()).add(velocity);  // Checks its size.
  if (!is_floating(velocity.values)) field_.values = Array<double>(to_doubles(velocity.values));
  field_.values = values_on(locator.device(), field_.values);
}

void FlowStep::copy_velocity() {
  const Device& device = locator_->device();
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

void TimeWindow::push(const DataSet& data, double time) {
  drop_earlier();
  const auto is_same = [&](const Mesh& before) {
    const Device host = host_of(device_);
    return are_copies(before, data.mesh()) || same_mesh(before.on(host), data.mesh().on(host));
  };
  const auto add = [&] {
    const Field& velocity = data.field(velocity_);
    const bool reused = !steps_.empty() && is_same(steps_.back().data.mesh());
    const auto locator = reused
                             ? steps_.back().locator
                             : std::make_shared<const CellLocator>(device_, data.mesh(), options_);
    const Plane plane = reused ? steps_.back().flow.plane() : plane_of(data.mesh());
    steps_.push_back({data, locator, FlowStep(*locator, velocity, plane, time)});
  };
  naming([&] { return fmt::format("at time {}", time); }, add);
}

}  // namespace vtkm_lite::detail
