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

/// The meshes of the last time step, and their parts. Most solvers write the same mesh into every
/// step, or at least the same cells, and comparing their bytes is far quicker than decoding them.
/// Many threads may use one cache.
class MeshCache {
 public:
  using Part = std::shared_ptr<const void>;

  /// What a mesh or its cells are made from.
  struct Source {
    std::vector<std::string_view> bytes{};
    std::vector<Mesh> pieces{};
    std::vector<Part> parts{};  ///< From this cache, and so equal only to themselves.
  };

  /// That of an equal source in this step or the last, or else the result of `make`.
  [[nodiscard]] Mesh mesh_of(const Source& source, const std::function<Mesh()>& make);
  [[nodiscard]] std::shared_ptr<const Cells> cells_of(const Source& source,
                                                      const std::function<Cells()>& make);

  /// For a part whose end shows only as it is decoded: the one of this `kind` that was kept for the
  /// bytes that `text` starts with, or null.
  [[nodiscard]] Part find_start(std::string_view kind, std::string_view text);
  void keep_start(std::string_view kind, std::string_view text, std::size_t length, Part part);

  /// Forgets the meshes that the step did not use.
  void end_step();

 private:
  struct Entry {
    std::string kind;
    std::vector<std::string> bytes;
    std::vector<Mesh> pieces;
    std::vector<Part> parts;
    Part made;
    bool used = true;
  };

  [[nodiscard]] Part made_of(std::string_view kind, const Source& source,
                             const std::function<Part()>& make);
  [[nodiscard]] Part find(std::size_t hash, const std::function<bool(const Entry&)>& matches);
  void keep(std::size_t hash, Entry entry);

  std::mutex mutex_;
  std::multimap<std::size_t, std::shared_ptr<Entry>> entries_;
};

}  // namespace vtkm_lite::detail
