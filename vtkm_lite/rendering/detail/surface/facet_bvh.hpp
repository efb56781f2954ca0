#pragma once

// Builds and owns the bounding volume hierarchy that facet_tree.hpp traverses.

#include <vector>

#include "virtuals/array.hpp"
#include "vtkm_lite/rendering/detail/surface/facet_tree.hpp"

namespace vtkm_lite::detail {

/// Facets and their tree, in a device's memory.
struct FacetBvh {
  LocalFrame frame{};  ///< The frame that the tree's boxes are in.
  Array<BoxNode> nodes;
  Array<Facet> facets;
  Array<Id> polygon_ids;
};

/// Collects facets on the host, and builds their tree on a device.
class FacetBvhBuilder {
 public:
  explicit FacetBvhBuilder(Span<const Vec3<double>> points) : points_(points) {}

  /// Adds a face, and returns true, unless it has fewer than three corners or one is not finite.
  bool add(Span<const Id> corners);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// The facets' total area, in units of `length` squared.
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
