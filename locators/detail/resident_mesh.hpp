#pragma once

// A locator's handle on its mesh, which `rebuild` updates.

#include <memory>

#include "locators/mesh.hpp"

namespace vtkm_lite::locators_detail {

/// A mesh in memory that a device can read, whose points and ghost flags may be replaced.
///
/// Once an array has had to be copied, all its replacements are copied into the same buffer. So
/// nothing is allocated or freed again, and the kernels of a recorded graph read the current
/// values.
class ResidentMesh {
 public:
  ResidentMesh(Device device, const Mesh& source);

  [[nodiscard]] const Mesh& get() const { return mesh_; }

  /// Takes the points and ghost flags of `moved`. Throws, having changed nothing, if anything else
  /// differs.
  void move_to(const Mesh& moved);

 private:
  using Storage = std::shared_ptr<Buffer<std::byte>>;

  [[nodiscard]] Coordinates resident(Coordinates points);
  [[nodiscard]] Array<std::uint8_t> resident(const Array<std::uint8_t>& ghosts);

  Device device_;
  Mesh mesh_;
  Storage points_;
  Storage ghosts_;
  const std::uint8_t* copied_ghosts_ = nullptr;  ///< Where those in `ghosts_` came from.
};

}  // namespace vtkm_lite::locators_detail
