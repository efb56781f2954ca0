#pragma once

// What a point locator owns, as the host sees it. Kernels see a `PointSearch`.

#include <optional>

#include "locators/detail/resident_mesh.hpp"
#include "locators/detail/search/kd_tree_builder.hpp"
#include "locators/detail/search/point_search.hpp"
#include "locators/mesh_view.hpp"

namespace vtkm_lite::locators_detail {

/// Builds the grid, or the tree if the points would crowd the grid's bins.
class PointLocatorStorage {
 public:
  PointLocatorStorage(Device device, const Mesh& mesh);

  void rebuild(const Mesh& moved);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const PointSearch* search() const { return search_.data(); }
  [[nodiscard]] bool is_tree() const { return tree_.has_value(); }
  [[nodiscard]] Id leaf_count() const {
    return tree_ ? tree_->leaf_count() : size_.x * size_.y * size_.z;
  }
  [[nodiscard]] std::size_t size_bytes() const;

 private:
  void measure(const MeshView& points);
  void count(const MeshView& points);
  void scatter(const MeshView& points);
  void fit_tree(const MeshView& points, KdTreeStorage& tree);

  Device device_;
  ResidentMesh mesh_;
  Buffer<PointSearch> search_;
  Buffer<StoredPoint> stored_points_;
  std::optional<KdTreeStorage> tree_;
  Buffer<ClipPlanes> clip_planes_;
  Buffer<Id> lowest_ids_;

  Vec3<Id> size_{};
  Buffer<Box> bounds_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::byte> scan_scratch_;
};

}  // namespace vtkm_lite::locators_detail
