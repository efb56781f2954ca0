#include "vtkm_lite/rendering/detail/surface/facet_bvh.hpp"

#include <algorithm>
#include <memory>

#include "locators/box_tree_builder.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {

template <class Visit>
void FacetBvhBuilder::for_each_corner(const Facet& facet, const Visit& visit) const {
  if (facet.d == Facet::kPolygon) {
    for (Id k = 0; k < facet.b; ++k) visit(points_[polygon_ids_[facet.a + k]]);
    return;
  }
  for (const Id id : {facet.a, facet.b, facet.c, facet.d}) {
    if (id >= 0) visit(points_[id]);
  }
}

bool FacetBvhBuilder::add(Span<const Id> corners) {
  const auto finite = [&](Id id) { return is_finite(points_[id]); };
  if (corners.size() < 3 || !std::all_of(corners.begin(), corners.end(), finite)) return false;
  for (const Id id : corners) bounds_ = merged(bounds_, points_[id]);
  if (corners.size() > 4) {
    facets_.push_back({checked_id(polygon_ids_.size(), "corners of polygons"),
                       static_cast<Id>(corners.size()), 0, Facet::kPolygon});
    polygon_ids_.insert(polygon_ids_.end(), corners.begin(), corners.end());
    return true;
  }
  Facet facet{corners[0], corners[1], corners[2],
              corners.size() == 3 ? Facet::kTriangle : corners[3]};
  if (facet.d >= 0) {
    // Quads are split from `a` to `c`, and a concave one must be split through its reflex corner.
    const Vec3<double> a = points_[facet.a];
    const Vec3<double> cut = points_[facet.c] - a;
    if (dot(cross(cut, points_[facet.b] - a), cross(cut, points_[facet.d] - a)) > 0)
      facet = {facet.b, facet.c, facet.d, facet.a};
  }
  facets_.push_back(facet);
  return true;
}

double FacetBvhBuilder::area(double length) const {
  double sum = 0;
  for (const Facet& facet : facets_) {
    const Vec3<double> origin =
        points_[facet.d == Facet::kPolygon ? polygon_ids_[facet.a] : facet.a];
    Vec3<double> last{};
    Vec3<double> normal{};
    for_each_corner(facet, [&](const Vec3<double>& corner) {
      const Vec3<double> next = (corner - origin) * (1 / length);
      normal = normal + cross(last, next);
      last = next;
    });
    sum += std::sqrt(dot(normal, normal)) / 2;
  }
  return sum;
}

FacetBvh FacetBvhBuilder::build(const Device& device) && {
  checked_id(facets_.size(), "faces to draw");
  if (facets_.empty()) return {};
  const double scale = 1 / greater(1e-300, largest(bounds_.high * 0.5 - bounds_.low * 0.5));
  const LocalFrame frame{bounds_.low * 0.5 + bounds_.high * 0.5,
                         {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
  std::vector<FloatBox> boxes(facets_.size(), FloatBox::empty());
  for_each_range(
      host_of(device), boxes.size(),
      [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          for_each_corner(facets_[i], [&](const Vec3<double>& corner) {
            const Vec3<float> local = vec_cast<float>(frame(corner));
            boxes[i] = {lesser(boxes[i].low, local), greater(boxes[i].high, local)};
          });
        }
      },
      std::size_t{1} << 13);
  const auto tree =
      std::make_shared<const BoxTree>(device, Array<FloatBox>(boxes).on(device).span());
  return {frame, Array<BoxNode>(tree->nodes(), tree), Array<Facet>(std::move(facets_)).on(device),
          Array<Id>(std::move(polygon_ids_)).on(device)};
}

}  // namespace vtkm_lite::detail
