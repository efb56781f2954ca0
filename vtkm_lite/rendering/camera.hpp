#pragma once

// Where a picture is seen from.

#include "locators/vec.hpp"

namespace vtkm_lite {

struct Camera {
  Vec3<double> position{0, 0, 1};
  Vec3<double> target{0, 0, 0};  ///< Appears in the middle of the picture.
  Vec3<double> up{0, 1, 0};
  double view_angle = 30;  ///< In degrees, from the bottom of the picture to its top.
  /// Rays are parallel. The plane through the target looks the same as in perspective.
  bool parallel = false;

  /// This camera, moved without turning until `box` just fills a picture whose width is `aspect`
  /// times its height. A share `right_margin` of the width stays free, as for a colour bar.
  [[nodiscard]] Camera fitted(const Box& box, double aspect, double right_margin = 0) const;
};

}  // namespace vtkm_lite
