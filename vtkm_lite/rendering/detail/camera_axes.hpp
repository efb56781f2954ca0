#pragma once

// A camera's orthonormal frame, which fitting and projection share.

#include "vtkm_lite/rendering/camera.hpp"

namespace vtkm_lite::detail {

struct CameraAxes {
  Vec3<double> right;
  Vec3<double> up;
  Vec3<double> forward;
  double distance;  ///< To the target.
  double slope;     ///< The tangent of half the view angle.
};

/// Throws if the camera's direction, up vector or view angle is degenerate.
[[nodiscard]] CameraAxes axes_of(const Camera& camera);

}  // namespace vtkm_lite::detail
