#pragma once

#include <memory>

#include "locators/mesh.hpp"

namespace vtkm_lite::locators_detail {

/// A mesh where a device can read it, whose points and ghost flags may be replaced.
///
/// What it once had to copy it always copies, to the same place. So it neither allocates nor frees
/// again, and the kernels that a graph has recorded go on reading the current values.
class ResidentMesh {
 public:
  ResidentMesh(Device device, const Mesh& source);

  [[nodiscard]] const Mesh& get() const { return mesh_; }

  /// Throws, having changed nothing, if `moved` differs in anything else.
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
