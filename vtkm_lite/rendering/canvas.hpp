#pragma once

// Draws actors, as a camera sees them, into a picture.

#include <memory>
#include <vector>

#include "vtkm_lite/rendering/actor.hpp"
#include "vtkm_lite/rendering/camera.hpp"
#include "vtkm_lite/rendering/image.hpp"

namespace vtkm_lite {

struct CanvasOptions {
  /// Rays for each pixel, from 1 to 64. More than one antialiases.
  int samples = 1;
  Color background{1, 1, 1};
};

/// A picture in a device's memory.
class Canvas {
 public:
  /// Each side has at most 16384 pixels.
  Canvas(const Device& device, Id width, Id height, const CanvasOptions& options = {});
  Canvas(Canvas&&) noexcept;
  Canvas& operator=(Canvas&&) noexcept;
  ~Canvas();

  /// Replaces the picture, in the device's stream order. The actors are of this device, and are
  /// composed by depth, whatever their order. At most 16 are volumes.
  void draw(const Camera& camera, const std::vector<Actor>& actors);

  /// A copy in host memory.
  [[nodiscard]] Image image() const;
  /// For each pixel, how far the nearest opaque thing is from the camera along its line of sight,
  /// or infinity. With several samples it is that of one of them.
  [[nodiscard]] std::vector<double> depths() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vtkm_lite
