#include "vtkm_lite/rendering/detail/volume/open_faces.hpp"

#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::detail {
namespace {

/// Without `open` it counts each cell's faces into `offsets`. With it, it lists them there.
struct ListOpenFaces {
  static constexpr Id kGrain = 4096;

  MeshView mesh;
  FaceNeighborsView neighbors;
  Span<std::uint64_t> offsets;
  Span<SideName> open;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (!open.empty() && offsets[cell] == offsets[cell + 1]) return;
    const std::size_t sides = neighbors.place(cell + 1, 0) - neighbors.place(cell, 0);
    std::uint64_t count = 0;
    for (int face = 0; face < static_cast<int>(sides); ++face) {
      if (neighbors.behind(cell, face).cell >= 0 || !is_drawn_solid(mesh, cell)) continue;
      if (!open.empty()) open[offsets[cell] + count] = {cell, face};
      ++count;
    }
    if (open.empty()) offsets[cell] = count;
  }
};

}  // namespace

std::vector<SideName> open_faces(const Device& device, const MeshView& mesh,
                                 const FaceNeighborsView& neighbors) {
  Buffer<std::uint64_t> offsets(device, static_cast<std::size_t>(mesh.cell_count) + 1);
  launch(device, "count open faces", mesh.cell_count,
         ListOpenFaces{mesh, neighbors, offsets.span(), {}});
  Buffer<SideName> open(device, counts_to_offsets(device, offsets));
  if (open.empty()) return {};
  launch(device, "list open faces", mesh.cell_count,
         ListOpenFaces{mesh, neighbors, offsets.span(), open.span()});
  return open.to_host();
}

}  // namespace vtkm_lite::detail
