#pragma once

// A hit's cell leads to its point ids, and those to its values. That chain is too long for a CPU to
// begin the next hits' loads by itself, so it is told to, each link a few hits before the next.

#include "locators/detail/batches/any_arrays.hpp"

namespace vtkm_lite::locators_detail {

/// `field` is a point field, and may be empty. This does nothing on a GPU.
VTKM_LITE_HD VTKM_LITE_INLINE void prefetch_later_hits(const MeshView& mesh, const AnyHits& hits,
                                                       Id index, const Numbers& field,
                                                       int components) {
  constexpr Id kCellsThatStayCached = 1 << 18;
  constexpr Id kNearbyCells = 256;
  constexpr Id kMostNodes = 32;
  const bool is_large = mesh.cell_count > kCellsThatStayCached;
  const bool has_offsets = mesh.offsets != nullptr && mesh.cell_count > 0;
  if (in_lockstep() || !(is_large || has_offsets)) return;
  const auto cell_after = [&](std::size_t ahead) {
    const auto later = static_cast<Id>(lesser(index + ahead, hits.size - 1));
    return greater(0, hit_at<float>(mesh, hits, later).cell);
  };
  const Id sooner = cell_after(6);
  const Id later = cell_after(12);
  if (has_offsets) {
    // These pay in any mesh, as a CPU cannot see past the branches on a cell's type.
    const Id latest = cell_after(20);
    prefetch(mesh.offsets + latest);
    if (mesh.types != nullptr) prefetch(mesh.types + latest);
    prefetch(mesh.connectivity + mesh.offsets[later]);
    prefetch(mesh.connectivity + mesh.offsets[later + 1]);
  }
  if (!is_large || (later - sooner < kNearbyCells && sooner - later < kNearbyCells)) return;

  const std::size_t stride = static_cast<std::size_t>(components) * field.bytes;
  const auto prefetch_values = [&](Id point) {
    prefetch(static_cast<const std::byte*>(field.data) + point * stride);
  };
  if (mesh.kind != MeshKind::unstructured) {
    // One point of each row serves, as the other is beside it. A flat grid has fewer rows.
    const Id first = mesh.first_point(later);
    const Id row = mesh.dimensions.y > 1 ? mesh.dimensions.x : 0;
    const Id layer = mesh.dimensions.z > 1 ? mesh.dimensions.x * mesh.dimensions.y : 0;
    prefetch_values(first);
    prefetch_values(first + row);
    prefetch_values(first + layer);
    prefetch_values(first + layer + row);
    return;
  }
  const Id nodes = has_offsets ? 0 : shape_of(mesh.only_type).nodes;
  if (!has_offsets) {
    const Id* const ids = mesh.connectivity + later * nodes;
    prefetch(ids);
    prefetch(ids + greater(0, nodes - 1));
  }
  const Id begin = has_offsets ? mesh.offsets[sooner] : sooner * nodes;
  const Id count = lesser(kMostNodes, has_offsets ? mesh.offsets[sooner + 1] - begin : nodes);
  for (Id k = 0; k < count; ++k) prefetch_values(mesh.connectivity[begin + k]);
}

}  // namespace vtkm_lite::locators_detail
