#pragma once

// The facets that rays are traced through, and their box tree.

#include "locators/box_tree.hpp"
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

/// Orders a ray's crossings by depth and then by facet, so that the order of a search never shows.
VTKM_LITE_HD VTKM_LITE_INLINE bool comes_before(float depth, Id facet, float other_depth,
                                                Id other) {
  return depth < other_depth || (depth == other_depth && facet < other);
}

struct FacetTree {
  Span<const BoxNode> nodes;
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
    const auto probe =
        RayProbe<true>::along(from_view.point({ray.x, ray.y, 0}), from_view.vector(ray.direction()),
                              splat(padding), nearest);
    TreeStack stack;
    TreeWalk walk{};
    walk.start(stack);
    for (Id facet = 0; (facet = walk.next(nodes.data(), stack, probe, farthest)) >= 0;)
      visit(facet);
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
