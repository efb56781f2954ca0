#pragma once

// Follows a ray through any mesh of solids, from face to face. A hierarchy of the boundary's facets
// finds where it enters, and where it re-enters a mesh that is not convex.

#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"
#include "vtkm_lite/rendering/detail/surface/facet_tree.hpp"
#include "vtkm_lite/rendering/detail/volume/medium.hpp"

namespace vtkm_lite::detail {

struct CellVolume {
  MeshView mesh;  ///< Unstructured. Its positions are in `boundary.points`.
  FaceNeighborsView neighbors;
  FacetTree boundary;
  Span<const SideId> entries;      ///< The cell and face of each facet of the boundary.
  Span<const float> cell_scalars;  ///< Empty for a point field.
};

struct CellExit {
  int face;  ///< Negative if there is none.
  float depth;
  float scalar;
};

/// A solid whose `FaceTable` is known at compile time.
template <class Faces>
struct FixedSolid {
  /// The face by which the ray leaves, or none unless it crosses exactly one besides `entry`.
  /// `voxel` is 1 if the nodes are in a voxel's order.
  VTKM_LITE_HD static VTKM_LITE_INLINE CellExit leave(const Ray& ray, Span<const ViewPoint> points,
                                                      const Id* ids, int entry, int voxel = 0) {
    // From node numbers to their places in `ids`, a hexadecimal digit each.
    const auto places_of = [&](std::uint32_t nodes) {
      return nodes ^ (nodes >> 1 & 0x1111 * voxel);
    };
    const auto point = [&](std::uint32_t places) -> const ViewPoint& {
      return unchecked(points, ids[places & 15]);
    };
    Offset offsets[Faces::kNodes];
    VTKM_LITE_UNROLL
    for (int k = 0; k < Faces::kNodes; ++k) offsets[k] = ray.offset(point(places_of(k)));

    std::uint32_t crossed = 0;
    VTKM_LITE_UNROLL
    for (int face = 0; face < Faces::kFaces; ++face) {
      const int corners = face < Faces::kTriangles ? 3 : 4;
      VTKM_LITE_UNROLL
      for (int k = 0; k < corners; ++k) {
        // With its ends sorted, the compiler tests an edge once for both of its faces.
        const int from = Faces::node(face, k);
        const int to = Faces::node(face, (k + 1) % corners);
        crossed ^= crosses_x_axis(offsets[lesser(from, to)], offsets[greater(from, to)]) << face;
      }
    }
    crossed &= ~(1U << entry);
    if (crossed == 0 || (crossed & (crossed - 1)) != 0) return {-1, 0, 0};

    const int face = lowest_bit(crossed);
    const std::uint32_t places = places_of(Faces::nodes(face));
    const ViewPoint& a = point(places);
    const ViewPoint& b = point(places >> 4);
    const ViewPoint& c = point(places >> 8);
    const FaceCrossing crossing = Faces::kTriangles == Faces::kFaces || face < Faces::kTriangles
                                      ? within_triangle(ray, a, b, c)
                                      : PatchInView(ray, a, b, c, point(places >> 12)).within();
    return {face, crossing.depth, crossing.scalar};
  }
};

using FixedTetrahedron = FixedSolid<TetrahedronFaces>;
using FixedWedge = FixedSolid<WedgeFaces>;
using FixedHexahedron = FixedSolid<HexahedronFaces>;

/// The exit from any solid, even one that the ray crosses several times. Sorted by depth, the
/// crossings form pairs, and the ray leaves by the partner of its entry. That makes a walk
/// reversible, so it cannot fall into a cycle.
VTKM_LITE_HD VTKM_LITE_NOINLINE inline CellExit leave_any_solid(const CellVolume& volume, Ray ray,
                                                                SideId entry) {
  const Cell cell = volume.mesh.cell(entry.cell);
  const auto exit_by = [&](int index) {
    const Face face = face_of(volume.mesh, cell, index);
    const FaceCrossing crossing = cross_polygon(
        ray, face.count, [&](int k) { return volume.boundary.points[face.point_id(cell, k)]; });
    return CellExit{index, crossing.depth, crossing.scalar};
  };
  const float entry_depth = exit_by(entry.index).depth;
  CellExit before{-1, -kFar, 0};
  CellExit after{-1, kFar, 0};
  bool entered_earlier = false;
  for (int index = 0, count = face_count(volume.mesh, cell); index < count; ++index) {
    if (index == entry.index) continue;
    const CellExit other = exit_by(index);
    if (other.depth == kFar) continue;
    if (other.depth < entry_depth || (other.depth == entry_depth && index < entry.index)) {
      entered_earlier = !entered_earlier;
      if (other.depth >= before.depth) before = other;
    } else if (other.depth < after.depth) {
      after = other;
    }
  }
  return entered_earlier ? before : after;
}

class CellWalk {
 public:
  using Volume = CellVolume;

  /// Moves to the next crossing of the boundary, even one behind the camera. Faces need no
  /// orientation: a walk that starts at an exit runs backwards, and `step` abandons it.
  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const CellVolume& volume, const Ray& ray, float,
                                           float farthest) {
    NextEntry next{volume, ray, *this, farthest, -1, 0};
    volume.boundary.search(ray, entry_depth_, next.depth, next);
    if (next.facet < 0 || ++entries_ > static_cast<Id>(volume.entries.size())) return false;
    entry_facet_ = next.facet;
    at_ = volume.entries[next.facet];
    entry_depth_ = depth_ = next.depth;
    scalar_ = next.scalar;
    steps_left_ = 2 * static_cast<std::uint32_t>(volume.mesh.cell_count) + 64;
    return true;
  }

  /// Gives the ray's segment in the current cell, and moves on. False once it has left the mesh.
  VTKM_LITE_HD VTKM_LITE_INLINE bool step(const CellVolume& volume, const Ray& ray,
                                          RaySegment& segment) {
    if (at_.cell < 0) return false;
    const CellExit exit = leave(volume, ray);
    constexpr float kRounding = 2;
    if (exit.face < 0 || exit.depth < entry_depth_ - kRounding || steps_left_-- == 0) {
      at_.cell = -1;
      return false;
    }
    segment = {depth_, exit.depth, scalar_, exit.scalar};
    if (!volume.cell_scalars.empty())
      segment.start_scalar = segment.end_scalar = volume.cell_scalars[at_.cell];
    depth_ = greater(depth_, exit.depth);
    scalar_ = exit.scalar;
    const SideId left{at_.cell, exit.face};
    at_ = volume.neighbors.behind(left.cell, left.index);
    if (at_.cell < 0) left_ = left;
    return true;
  }

 private:
  /// Finds the first facet after the last entry.
  struct NextEntry {
    const CellVolume& volume;
    const Ray& ray;
    const CellWalk& walk;
    float depth;
    Id facet;
    float scalar;

    VTKM_LITE_HD VTKM_LITE_INLINE void operator()(Id other) {
      if (other == walk.entry_facet_) return;
      const FaceCrossing crossing = volume.boundary.cross_outline(ray, other);
      const float at = crossing.depth;
      if (!comes_before(at, other, depth, facet)) return;
      if (comes_before(at, other, walk.entry_depth_, walk.entry_facet_)) return;
      const SideId face = volume.entries[other];
      if (face.cell == walk.left_.cell && face.index == walk.left_.index) return;
      depth = at;
      facet = other;
      scalar = crossing.scalar;
    }
  };

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE CellExit leave(const CellVolume& volume,
                                                             const Ray& ray) const {
    const MeshView& mesh = volume.mesh;
    const Span<const ViewPoint> points = volume.boundary.points;
    const CellType type = mesh.type(at_.cell);
    const auto ids = [&](int nodes) {
      return mesh.connectivity +
             (mesh.offsets != nullptr ? mesh.offsets[at_.cell] : at_.cell * nodes);
    };
    CellExit exit{-1, 0, 0};
    if (type == CellType::tetrahedron) {
      exit = FixedTetrahedron::leave(ray, points, ids(4), at_.index);
    } else if (type == CellType::hexahedron || type == CellType::voxel) {
      exit = FixedHexahedron::leave(ray, points, ids(8), at_.index, int{type == CellType::voxel});
    } else if (type == CellType::wedge) {
      exit = FixedWedge::leave(ray, points, ids(6), at_.index);
    }
    return exit.face >= 0 ? exit : leave_any_solid(volume, ray, at_);
  }

  SideId at_{-1, 0};    ///< The cell that the ray is in, and the face that it came by.
  SideId left_{-1, 0};  ///< Where it last left the mesh.
  float depth_ = 0;
  float scalar_ = 0;
  float entry_depth_ = -kFar;
  Id entry_facet_ = -1;
  // These two bound the walk in a mesh whose faces are inconsistent.
  Id entries_ = 0;
  std::uint32_t steps_left_ = 0;
};

}  // namespace vtkm_lite::detail
