#pragma once

#include <vector>

#include "virtuals/array.hpp"
#include "vtkm_lite/rendering/detail/surface/facet_tree.hpp"

namespace vtkm_lite::detail {

/// Facets and their tree, in a device's memory.
struct FacetBvh {
  LocalFrame frame{};  ///< Of the tree's boxes.
  Array<TreeNode> nodes;
  Array<Facet> facets;
  Array<Id> polygon_ids;
};

/// Collects facets on the host.
class FacetBvhBuilder {
 public:
  explicit FacetBvhBuilder(Span<const Vec3<double>> points) : points_(points) {}

  /// Adds a face of three corners or more, unless one is not finite. Returns whether it did.
  bool add(Span<const Id> corners);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// In units of `length` squared.
  [[nodiscard]] double area(double length) const;
  [[nodiscard]] FacetBvh build(const Device& device) &&;

 private:
  template <class Visit>
  void for_each_corner(const Facet& facet, const Visit& visit) const;

  Span<const Vec3<double>> points_;
  std::vector<Facet> facets_;
  std::vector<Id> polygon_ids_;
  Box bounds_ = empty_box();
};

}  // namespace vtkm_lite::detail
