// Copies to a device those arrays of a mesh that it cannot read.

#include "locators/detail/resident_mesh.hpp"

#include "locators/detail/mesh_data.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// Copies `values` to `storage`, after its first `offset` elements.
template <class T>
Array<T> stored_in(const Device& device, const std::shared_ptr<Buffer<std::byte>>& storage,
                   std::size_t offset, const Array<T>& values) {
  const Span<T> place(reinterpret_cast<T*>(storage->data()) + offset, values.size());
  copy<T>(device, values.span(), place);
  return {place, storage};
}

}  // namespace

ResidentMesh::ResidentMesh(Device device, const Mesh& source) : device_(std::move(device)) {
  MeshData data = MeshData::of(source);
  data.coordinates = resident(source.coordinates());
  data.ghosts = resident(source.ghosts());
  mesh_ = data.to_mesh().on(device_);
  if (points_ || ghosts_) device_.synchronize();
}

void ResidentMesh::move_to(const Mesh& moved) {
  if (moved.kind() != mesh_.kind() || moved.point_count() != mesh_.point_count() ||
      moved.cell_count() != mesh_.cell_count() || moved.dimensions() != mesh_.dimensions() ||
      moved.coordinates().x.index() != mesh_.coordinates().x.index()) {
    throw Error("a rebuild needs a mesh of the same kind, size and coordinate type");
  }
  MeshData data = MeshData::of(mesh_);
  if (MeshData::of(moved).cells_hash != data.cells_hash) {
    throw Error("a rebuild needs the same cells, but this mesh has others: make a new locator");
  }
  data.frame = moved.frame();
  data.coordinates = resident(moved.coordinates());
  // A graph cannot copy from ordinary host memory, so while one is recorded, flags that were
  // already copied from the same address are kept.
  const bool same_ghosts = moved.ghosts().data() == copied_ghosts_ && !data.ghosts.empty();
  if (moved.ghosts().empty() || !same_ghosts || !device_.is_recording()) {
    data.ghosts = resident(moved.ghosts());
  }
  mesh_ = data.to_mesh();
}

Coordinates ResidentMesh::resident(Coordinates points) {
  RealArray* const arrays[] = {&points.x, &points.y, &points.z};
  std::size_t bytes = 0;
  bool readable = true;
  for (const RealArray* array : arrays) {
    bytes += std::visit([](const auto& values) { return values.span().size_bytes(); }, *array);
    readable = readable && (size_of(*array) == 0 || device_.can_access(data_of(*array)));
  }
  if (readable && !points_) return points;
  if (!points_) points_ = std::make_shared<Buffer<std::byte>>(device_, bytes);
  std::size_t used = 0;
  for (RealArray* array : arrays) {
    if (size_of(*array) == 0) continue;
    std::visit([&](auto& values) { values = stored_in(device_, points_, used, values); }, *array);
    used += size_of(*array);
  }
  return points;
}

Array<std::uint8_t> ResidentMesh::resident(const Array<std::uint8_t>& ghosts) {
  if (ghosts.empty() || (!ghosts_ && device_.can_access(ghosts.data()))) return ghosts;
  if (!ghosts_) ghosts_ = std::make_shared<Buffer<std::byte>>(device_, ghosts.size());
  copied_ghosts_ = ghosts.data();
  return stored_in(device_, ghosts_, 0, ghosts);
}

}  // namespace vtkm_lite::locators_detail
