#include "vtkm_lite/rendering/camera.hpp"

#include <cmath>
#include <numbers>

#include "locators/geometry.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/rendering/detail/camera_axes.hpp"

namespace vtkm_lite {
namespace {

using internal::greater;
using internal::lesser;

double length(const Vec3<double>& v) { return std::hypot(v.x, v.y, v.z); }
Vec3<double> unit(const Vec3<double>& v) { return v * (1 / length(v)); }

/// Two opposite planes of the view frustum. It collects points, and gives the camera's distance and
/// sideways shift that keep them all between the planes.
class FrustumSides {
 public:
  FrustumSides(double low_slope, double high_slope)
      : low_slope_(low_slope), high_slope_(high_slope) {}

  void add(double across, double depth) {
    low_ = lesser(low_, across - low_slope_ * depth);
    high_ = greater(high_, across - high_slope_ * depth);
  }

  [[nodiscard]] double least_distance() const {
    return (high_ - low_) / (high_slope_ - low_slope_);
  }
  /// The sideways shift that leaves equal room on both sides.
  [[nodiscard]] double shift(double distance) const {
    return (low_ + high_ - (low_slope_ + high_slope_) * distance) / 2;
  }

 private:
  double low_slope_;
  double high_slope_;
  double low_ = internal::kInfinity;
  double high_ = -internal::kInfinity;
};

}  // namespace

detail::CameraAxes detail::axes_of(const Camera& camera) {
  if (!(camera.view_angle >= 1e-3 && camera.view_angle <= 179))
    fail("the view angle must be from 0.001 to 179 degrees, not {}", camera.view_angle);
  const Vec3<double> forward = unit(camera.target - camera.position);
  if (!is_finite(forward)) fail("the camera's position and target must be finite, and differ");
  const Vec3<double> side = cross(forward, unit(camera.up));
  if (!(length(side) > 1e-9)) fail("the camera's up must not be zero, or along its line of sight");
  const Vec3<double> right = unit(side);
  return {right, cross(right, forward), forward, length(camera.target - camera.position),
          std::tan(camera.view_angle * std::numbers::pi / 360)};
}

Camera Camera::fitted(const Box& box, double aspect, double right_margin) const {
  if (!(aspect > 0 && std::isfinite(aspect) && right_margin >= 0 && right_margin <= 0.9))
    detail::fail("fitting a camera needs an aspect above 0, and a margin from 0 to 0.9");
  const detail::CameraAxes axes = detail::axes_of(*this);
  if (internal::is_empty(box)) return *this;

  constexpr double kFilled = 0.92;
  const Vec3<double> centre = box.low * 0.5 + box.high * 0.5;
  const Vec3<double> half = box.high * 0.5 - box.low * 0.5;
  const double side = axes.slope * aspect;
  FrustumSides across(-side * kFilled, side * (kFilled * (1 - right_margin) - right_margin));
  FrustumSides along(-axes.slope * kFilled, axes.slope * kFilled);
  double nearest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3<double> offset = half;
    for (int axis = 0; axis < 3; ++axis) offset[axis] *= (corner >> axis & 1) != 0 ? 1 : -1;
    const double depth = dot(offset, axes.forward);
    across.add(dot(offset, axes.right), parallel ? 0 : depth);
    along.add(dot(offset, axes.up), parallel ? 0 : depth);
    nearest = greater(nearest, -depth);
  }
  double distance =
      greater(greater(across.least_distance(), along.least_distance()), 1.1 * nearest);
  // A single point has no size, and the camera must differ from it after rounding.
  distance = greater(distance, 1e-12 * internal::max_norm(centre));
  if (distance == 0) distance = 1;

  Camera camera = *this;
  camera.target = centre + axes.right * across.shift(distance) + axes.up * along.shift(distance);
  camera.position = camera.target - axes.forward * distance;
  return camera;
}

}  // namespace vtkm_lite
