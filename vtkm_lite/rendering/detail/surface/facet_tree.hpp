#pragma once

// The hierarchy that rays are traced through. Unlike the locators' it is in float, four wide, and
// split by surface area, because a frame asks it millions of questions for one build.

#include "virtuals/span.hpp"
#include "vtkm_lite/rendering/detail/surface/face_crossing.hpp"

namespace vtkm_lite::detail {

/// The point ids of a quad, or of a triangle and `kTriangle`. A larger polygon has where its ids
/// start in a list, how many they are, and `kPolygon` last.
struct alignas(16) Facet {
  static constexpr Id kTriangle = -1;
  static constexpr Id kPolygon = -2;

  Id a;
  Id b;
  Id c;
  Id d;
};

/// A node of a BVH, which has up to four children.
struct TreeNode {
  /// The low ends along x, y and z, and then the high ends. A missing child has an empty box.
  Foursome<float> ends[6];
  Foursome<Id> children;  ///< A node, or the complement of a facet.
};

inline constexpr int kDeepestTree = 28;

struct FacetTree {
  Span<const TreeNode> nodes;
  Span<const Facet> facets;
  Span<const Id> polygon_ids;
  Span<const ViewPoint> points;
  Affine<float> from_view;  ///< To the frame of the boxes.
  float padding;            ///< More than the rounding of that.

  /// Calls `visit(facet)`, near ones first, for each whose box the ray meets between two depths.
  /// `farthest` may fall meanwhile.
  template <class Visit>
  VTKM_LITE_HD VTKM_LITE_INLINE void search(const Ray& ray, float nearest, const float& farthest,
                                            Visit& visit) const {
    if (nodes.empty()) return;
    const Slabs slabs(*this, ray);
    Pending stack[3 * kDeepestTree + 1];
    int size = 0;
    for (Id child = 0;;) {
      std::uint32_t met = 0;
      Foursome<float> depths;
      const TreeNode* node = nodes.data() + greater(child, 0);
      if (child < 0) {
        visit(~child);
      } else {
        met = slabs.meet(*node, nearest, farthest, depths);
      }
      if (met != 0 && (met & (met - 1)) == 0) {
        child = node->children.of[lowest_bit(met)];
        continue;
      }
      for (const int first = size; met != 0; met &= met - 1) {
        const int lane = lowest_bit(met);
        int at = size++;
        for (; at > first && stack[at - 1].depth < depths.of[lane]; --at) stack[at] = stack[at - 1];
        stack[at] = {depths.of[lane], node->children.of[lane]};
      }
      do {
        if (size == 0) return;
      } while (stack[--size].depth > farthest);
      child = stack[size].child;
    }
  }

  /// The crossing of a facet that surrounds the ray, which is how a cell's faces are tested.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing cross_outline(const Ray& ray,
                                                                         Id index) const {
    const Facet facet = facets[index];
    if (facet.d < 0) return cross_other(ray, facet);
    const PatchInView patch(ray, points[facet.a], points[facet.b], points[facet.c],
                            points[facet.d]);
    return patch.surrounds_ray() ? patch.within() : no_crossing();
  }

  /// The first crossing beyond `nearest`, if there is one.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing cross_first(const Ray& ray, Id index,
                                                                       bool patches,
                                                                       float nearest) const {
    const Facet facet = facets[index];
    if (facet.d < 0) return cross_other(ray, facet);
    const ViewPoint a = points[facet.a];
    const ViewPoint b = points[facet.b];
    const ViewPoint c = points[facet.c];
    const ViewPoint d = points[facet.d];
    return patches ? PatchInView(ray, a, b, c, d).first(nearest)
                   : cross_halves(ray, a, b, c, d, nearest);
  }

 private:
  struct alignas(8) Pending {
    float depth;
    Id child;
  };

  /// A ray, prepared for testing boxes.
  class Slabs {
   public:
    VTKM_LITE_HD VTKM_LITE_INLINE Slabs(const FacetTree& tree, const Ray& ray) {
      const Vec3<float> origin = tree.from_view.point({ray.x, ray.y, 0});
      const Vec3<float> direction = tree.from_view.vector(ray.direction());
      VTKM_LITE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const float step = absolute(direction[axis]) < 1e-25F ? 1e-25F : direction[axis];
        const float padding = std::copysign(tree.padding, step);
        inverse_[axis] = 1 / step;
        to_front_[axis] = -(origin[axis] + padding) * inverse_[axis];
        to_back_[axis] = -(origin[axis] - padding) * inverse_[axis];
        front_[axis] = step > 0 ? axis : axis + 3;
      }
    }

    /// A bit for each child that it meets, and the depth at which it does.
    VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t meet(const TreeNode& node, float nearest,
                                                     float farthest,
                                                     Foursome<float>& entries) const {
      Foursome<float> exits{{farthest, farthest, farthest, farthest}};
      entries = {{nearest, nearest, nearest, nearest}};
      VTKM_LITE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        clip_ranges(entries, exits, node.ends[front_[axis]], node.ends[2 * axis + 3 - front_[axis]],
                    inverse_[axis], to_front_[axis], to_back_[axis]);
      }
      return remaining_ranges(entries, exits);
    }

   private:
    float inverse_[3];
    float to_front_[3];
    float to_back_[3];
    int front_[3];
  };

  struct Listed {
    const ViewPoint* points;
    const Id* ids;

    VTKM_LITE_HD ViewPoint operator()(int k) const { return points[ids[k]]; }
  };

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FaceCrossing cross_other(const Ray& ray,
                                                                       const Facet& facet) const {
    if (facet.d == Facet::kTriangle)
      return cross_triangle(ray, points[facet.a], points[facet.b], points[facet.c]);
    return cross_polygon(ray, facet.b, Listed{points.data(), polygon_ids.data() + facet.a});
  }
};

}  // namespace vtkm_lite::detail
