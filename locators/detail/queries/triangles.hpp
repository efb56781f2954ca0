#pragma once

// The closest cell and the first crossing in a mesh of only triangles that has a tree. They give
// the answers of the general searches of neighbourhood.hpp, or `kUndecided`, with few enough
// registers to fill a GPU. Each is started, and then advanced until `advance` returns true.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/predicates/triangle.hpp"

namespace vtkm_lite::locators_detail {

/// Whether a cell at `distance` comes before another. Cells that share their closest point tie,
/// although their distances are rounded differently.
VTKM_LITE_HD VTKM_LITE_INLINE bool is_closer(double distance, Id cell, double other_distance,
                                             Id other_cell, double tie) {
  const double gain = other_distance - distance;
  return gain > tie || (gain >= -tie && cell < other_cell);
}

VTKM_LITE_HD VTKM_LITE_INLINE const Vec3<Id>* triangles_of(const MeshView& mesh) {
  return reinterpret_cast<const Vec3<Id>*>(mesh.connectivity);
}

/// Searches in float, and then measures in double the few triangles that may be the closest.
struct ClosestTriangle {
  static constexpr int kMostPending = 16;
  static constexpr int kNodesInARound = 2;

  TreeWalk walk;
  Id cell;
  TrianglePoint best;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(const CellTree& tree, TreeStack& stack,
                                           const Vec3<double>& query, double radius) {
    walk.start(stack);
    cell = -1;
    best = {0, 0, radius};
    if (!is_finite(query) || !(radius >= 0)) {
      walk.size = 0;
    } else if (radius == 0 || tree.is_distant(query)) {
      cell = kUndecided;
      walk.size = 0;
    }
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const MeshView& mesh, const CellTree& tree,
                                             TreeStack& stack, const Vec3<double>& query,
                                             double radius, int budget) {
    const BoxNode* const nodes = tree.nodes;
    const BoxProbe probe{tree.around({query, query})};
    const DistanceFilter filter(query, tree.scale);
    struct {
      Id cell;
      float lower;
    } pending[kMostPending];
    for (bool done = false; !done;) {
      if (budget == 0) return false;
      float reach = filter.reach(best.distance);
      float least_lower = reach;
      int count = 0;
      for (; count < kMostPending && budget > 0; --budget) {
        // A warp descends to its first triangles together, and then drops most of what it put off.
        const bool is_first = cell < 0 && count == 0;
        const int most_nodes = is_first ? 2 * kDeepestTree : kNodesInARound;
        const Id candidate = walk.next(nodes, stack, probe, reach * reach,
                                       in_lockstep() ? most_nodes : 0, triangles_of(mesh));
        done = candidate == TreeWalk::kEnd;
        if (done) break;
        if (candidate < 0) continue;
        const DistanceBounds bounds = filter.bounds<3>(mesh, mesh.connectivity + 3 * candidate);
        if (bounds.lower > reach) continue;
        reach = lesser(reach, bounds.upper * (1 + 0x1p-21F));
        if (is_first && in_lockstep()) walk.prune<BoxProbe>(stack, reach * reach);
        const float lower = greater(0.0F, bounds.lower);
        if (reach < least_lower) count = 0;
        least_lower = count == 0 ? lower : lesser(least_lower, lower);
        pending[count++] = {candidate, lower};
      }
      // The inner loop lets the threads of a warp measure together.
      for (int k = 0;; ++k) {
        while (k < count && pending[k].lower > reach) ++k;
        if (k == count) break;
        measure(mesh, pending[k].cell, query, radius);
      }
    }
    return true;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void measure(const MeshView& mesh, Id candidate,
                                             const Vec3<double>& query, double radius) {
    const auto triangle = LocalTriangle::read(mesh, mesh.connectivity + 3 * candidate, query);
    const TrianglePoint found = closest_point(triangle);
    if (!(found.distance <= radius) || found.distance == kInfinity) return;
    if (cell < 0 ||
        is_closer(found.distance, candidate, best.distance, cell, kSlack * triangle.size())) {
      cell = candidate;
      best = found;
    }
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE ClosestCell result(const MeshView& mesh,
                                                                 const Vec3<double>& query) const {
    if (cell >= 0) {
      const Id* const ids = mesh.connectivity + 3 * cell;
      return closest_cell(cell, LocalTriangle::read(mesh, ids, query), best, query);
    }
    ClosestCell none = no_cell<ClosestCell>();
    none.cell = cell;
    return none;
  }
};

struct FirstTriangle {
  static constexpr int kNodesInARound = 4;

  TreeWalk walk;
  Id cell;
  TriangleCrossing best;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(TreeStack& stack) {
    walk.start(stack);
    cell = -1;
    best = {1, 0, 0};
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(const MeshView& mesh, const CellTree& tree,
                                             TreeStack& stack, const Segment& segment, int budget) {
    const BoxNode* const nodes = tree.nodes;
    const Vec3<double> direction = segment.to - segment.from;
    const SegmentProbe probe = SegmentProbe::along(tree, segment.from, direction, 0);
    if (probe.misses()) return true;
    const SegmentShear shear = SegmentShear::of(direction);
    float limit = probe.limit(best.fraction);
    for (; budget > 0; --budget) {
      const Id candidate = walk.next(nodes, stack, probe.ray, limit,
                                     in_lockstep() ? kNodesInARound : 0, triangles_of(mesh));
      if (candidate == TreeWalk::kEnd) return true;
      if (candidate < 0) continue;
      const TriangleCrossing found =
          shear.cross(LocalTriangle::read(mesh, mesh.connectivity + 3 * candidate, segment.from));
      if (found.fraction == TriangleCrossing::kUnsure) {
        cell = kUndecided;
        return true;
      }
      if (found.fraction > best.fraction || (found.fraction == best.fraction && candidate > cell)) {
        continue;
      }
      cell = candidate;
      best = found;
      limit = probe.limit(best.fraction);
    }
    return false;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Crossing result(const Segment& segment) const {
    if (cell >= 0) return crossing_at(cell, best, segment.from, segment.to - segment.from);
    Crossing none = no_cell<Crossing>();
    none.cell = cell;
    return none;
  }
};

}  // namespace vtkm_lite::locators_detail
