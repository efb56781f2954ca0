#pragma once

// The host's side of view space, which view.hpp defines.

#include <utility>

#include "vtkm_lite/rendering/detail/camera_axes.hpp"
#include "vtkm_lite/rendering/detail/view.hpp"

namespace vtkm_lite::detail {

/// Relates the world to view space, for one camera and one size of picture.
class Projection {
 public:
  /// Throws if the camera's direction, up vector or view angle is degenerate.
  Projection(const Camera& camera, Id width, Id height);

  /// The length in the world of one unit of view space.
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] double from_camera(float depth) const { return axes_.distance + depth * unit_; }

  [[nodiscard]] LocalFrame to_view() const;
  [[nodiscard]] Affine<float> from_view(const LocalFrame& to) const;
  /// The rays for one of `samples` antialiasing passes. The samples are spread evenly over a pixel,
  /// and no two share a row or a column.
  [[nodiscard]] View view(int sample, int samples) const;
  /// The pixels in which the box may appear.
  [[nodiscard]] Window window(const Box& box) const;
  /// The least and the greatest depth in the box.
  [[nodiscard]] std::pair<float, float> depths(const Box& box) const;

 private:
  CameraAxes axes_;
  Vec3<double> target_;
  Id width_;
  Id height_;
  double unit_;
  double spread_;
};

}  // namespace vtkm_lite::detail
