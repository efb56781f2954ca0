#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "locators/mesh.hpp"

namespace vtkm_lite::detail {

/// The meshes of the last time step. Most solvers write the same mesh into every step, and
/// comparing its bytes is far quicker than decoding them. Many threads may use one cache.
class MeshCache {
 public:
  /// What a mesh is made from.
  struct Source {
    std::vector<std::string_view> bytes{};
    std::vector<Mesh> pieces{};
  };

  /// The mesh of an equal source in this step or the last, or else the result of `make`.
  [[nodiscard]] Mesh mesh_of(const Source& source, const std::function<Mesh()>& make);

  /// Forgets the meshes that the step did not use.
  void end_step();

 private:
  struct Entry {
    std::vector<std::string> bytes;
    std::vector<Mesh> pieces;
    Mesh mesh;
    bool used = true;
  };

  std::mutex mutex_;
  std::multimap<std::size_t, std::shared_ptr<Entry>> entries_;
};

}  // namespace vtkm_lite::detail
