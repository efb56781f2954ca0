#pragma once

// The point locator and its batch queries. docs/locators.md has the contract.

#include <memory>

#include "locators/mesh.hpp"
#include "locators/results.hpp"

namespace vtkm_lite {

/// Defined in locators/point_locator_view.hpp.
class PointLocatorView;

namespace locators_detail {
class PointLocatorStorage;
}

/// Finds the points of a mesh that are nearest to others: exactly, with ties to the lowest id.
/// Points that are not finite are never found. Batches behave as those of `CellLocator` do.
class PointLocator {
 public:
  PointLocator(const Device& device, const Mesh& mesh);
  PointLocator(PointLocator&&) noexcept;
  PointLocator& operator=(PointLocator&&) noexcept;
  ~PointLocator();

  /// The device memory that it holds, beside the mesh.
  [[nodiscard]] std::size_t size_bytes() const;

  /// Takes the points of `moved`, which has as many, into the existing storage. Views stay valid.
  void rebuild(const Mesh& moved);

  /// The `k` nearest points within `radius` of each query, nearest first, then misses.
  void nearest(Span<const Vec3<float>> points, Span<Neighbor> neighbors, int k = 1,
               double radius = kUnlimited) const;
  void nearest(Span<const Vec3<double>> points, Span<Neighbor> neighbors, int k = 1,
               double radius = kUnlimited) const;
  /// All the points within `radius` of each query, nearest first.
  [[nodiscard]] Matches<Neighbor> within(Span<const Vec3<float>> points, double radius) const;
  [[nodiscard]] Matches<Neighbor> within(Span<const Vec3<double>> points, double radius) const;
  void within(Span<const Vec3<float>> points, double radius,
              DeviceMatches<Neighbor>& matches) const;
  void within(Span<const Vec3<double>> points, double radius,
              DeviceMatches<Neighbor>& matches) const;

  /// For a kernel; include locators/point_locator_view.hpp.
  [[nodiscard]] PointLocatorView view() const;

 private:
  std::unique_ptr<locators_detail::PointLocatorStorage> storage_;
};

}  // namespace vtkm_lite
