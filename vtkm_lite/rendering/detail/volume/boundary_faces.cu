#include "vtkm_lite/rendering/detail/volume/boundary_faces.hpp"

#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::detail {
namespace {

/// Runs twice: to count each cell's boundary faces, while `faces` is empty, and then to list them.
struct ListBoundaryFaces {
  static constexpr Id kGrain = 4096;

  MeshView mesh;
  FaceNeighborsView neighbors;
  Span<std::uint64_t> offsets;
  Span<SideId> faces;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (!faces.empty() && offsets[cell] == offsets[cell + 1]) return;
    const std::size_t sides = neighbors.place(cell + 1, 0) - neighbors.place(cell, 0);
    std::uint64_t count = 0;
    for (int face = 0; face < static_cast<int>(sides); ++face) {
      if (neighbors.behind(cell, face).cell >= 0 || !mesh.is_present_solid(cell)) continue;
      if (!faces.empty()) faces[offsets[cell] + count] = {cell, face};
      ++count;
    }
    if (faces.empty()) offsets[cell] = count;
  }
};

}  // namespace

std::vector<SideId> boundary_faces(const Device& device, const MeshView& mesh,
                                   const FaceNeighborsView& neighbors) {
  Buffer<std::uint64_t> offsets(device, static_cast<std::size_t>(mesh.cell_count) + 1);
  launch(device, "count open faces", mesh.cell_count,
         ListBoundaryFaces{mesh, neighbors, offsets.span(), {}});
  Buffer<SideId> faces(device, counts_to_offsets(device, offsets));
  if (faces.empty()) return {};
  launch(device, "list open faces", mesh.cell_count,
         ListBoundaryFaces{mesh, neighbors, offsets.span(), faces.span()});
  return faces.to_host();
}

}  // namespace vtkm_lite::detail
