#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"

#include "vtkm_lite/filters/detail/topology/match_sides.hpp"

namespace vtkm_lite::detail {
namespace {

struct PairGridFaces {
  MeshView mesh;
  FaceNeighborsView numbering;
  SideId* partners;

  VTKM_LITE_HD void operator()(Id cell) const {
    if (!mesh.is_present_solid(cell)) return;
    for (int index = 0; index < 6; ++index) {
      const Id other =
          grid_neighbor(mesh, MeshView::unflatten(cell, mesh.cell_dimensions()), index);
      if (other >= 0 && !mesh.is_ghost(other)) {
        partners[numbering.place(cell, index)] = {other, index ^ 1};
      }
    }
  }
};

struct PairFaces {
  MeshView mesh;
  FaceNeighborsView numbering;
  SideId* partners;

  [[nodiscard]] VTKM_LITE_HD bool includes(Id cell) const { return mesh.is_present_solid(cell); }
  VTKM_LITE_HD static bool can_match(Id, Id) { return true; }
  VTKM_LITE_HD static std::uint64_t hash(Id) { return 0; }

  VTKM_LITE_HD void on_match(const SideId& side, const SideId& first) const {
    if (side.cell == first.cell && side.index == first.index) return;
    partners[numbering.place(side.cell, side.index)] = first;
    // Where three or more cells share the face, only one of them becomes the first's neighbour.
    SideId& back = partners[numbering.place(first.cell, first.index)];
    if (atomic_compare_exchange(&back.cell, -1, side.cell) == -1) back.index = side.index;
  }
};

}  // namespace

FaceNeighbors::FaceNeighbors(const Device& device, const Mesh& mesh) {
  if (mesh.kind() != MeshKind::unstructured) {
    partners_ = filled<SideId>(device, 6 * static_cast<std::size_t>(mesh.cell_count()), 0xFF);
    view_ = {partners_.data(), nullptr, 6};
    launch(device, "pair faces", mesh.cell_count(),
           PairGridFaces{view_of(mesh), view_, partners_.data()});
    return;
  }
  const Sides sides = Sides::of(view_of(mesh), Through::faces);
  SideIndex index(device, sides);
  partners_ = filled<SideId>(device, index.side_count(), 0xFF);
  view_ = {partners_.data(), index.first_sides(), sides.listed_faces};
  match_sides(device, "pair faces", sides, PairFaces{sides.mesh, view_, partners_.data()}, &index);
  first_sides_ = index.take_first_sides();
}

}  // namespace vtkm_lite::detail
