#pragma once

// The kernels that fit a slab to each cell, and that judge whether slabs are worth their memory.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/search/cell_boxes.hpp"
#include "virtuals/reduce.hpp"

namespace vtkm_lite::locators_detail {

/// For a cell that is within the hull of `count` points, which `point(k)` gives in the frame.
/// A surface's slab stands upright on it, as one that lay in it would rule out none of its
/// neighbours.
template <class Points>
VTKM_LITE_HD VTKM_LITE_INLINE CellSlab slab_around(const Points& point, int count, bool solid) {
  // The plane of three points that are far apart passes close to all the others.
  const Vec3<float> first = point(0);
  Vec3<float> along{};
  for (int k = 1; k < count; ++k) {
    const Vec3<float> edge = point(k) - first;
    if (dot(edge, edge) > dot(along, along)) along = edge;
  }
  along = along * (1 / max_norm(along));
  Vec3<float> across{};
  for (int k = 1; k < count; ++k) {
    const Vec3<float> normal = cross(along, point(k) - first);
    if (dot(normal, normal) > dot(across, across)) across = normal;
  }
  if (!solid) across = cross(across, along);
  const Vec3<float> size = absolute(across);
  across = across * ((across.z < 0 ? -2048.0F : 2048.0F) / (size.x + size.y + size.z));
  if (!is_finite(across)) return CellSlab::everywhere();
  const auto code = [](float value) {
    return static_cast<std::uint32_t>(clamped(value + 2048.5F, 0.0F, 4095.0F));
  };
  CellSlab slab{code(across.x) << 20 | code(across.y) << 8, 0};
  const Vec3<float> normal = slab.normal();
  float low = dot(normal, first);
  float high = low;
  float farthest = max_norm(first);
  for (int k = 1; k < count; ++k) {
    low = lesser(low, dot(normal, point(k)));
    high = greater(high, dot(normal, point(k)));
    farthest = greater(farthest, max_norm(point(k)));
  }
  slab.middle = (low + high) / 2;
  const float half_width = (high - low) / 2 + 0x1p-20F * farthest;
  constexpr std::uint32_t kLeast = CellSlab::kNarrowest;
  slab.shape |=
      clamped((to_bits(half_width) >> CellSlab::kWidthShift) + 1, kLeast, kLeast + 255) - kLeast;
  return slab;
}

VTKM_LITE_HD inline CellSlab slab_of(const LocatorState& state, Id id) {
  const MeshView& mesh = state.mesh;
  Cell cell = mesh.cell(id);
  const int dimension = shape_of(cell.type).dimension;
  // A curved cell may bulge beyond its nodes, and its record has a tighter test anyway.
  if (dimension < 2 || is_curved(cell.type)) return CellSlab::everywhere();
  if (cell.type == CellType::polyhedron) {
    const Id first = mesh.face_offsets[mesh.cell_faces[id]];
    cell.ids = mesh.face_connectivity + first;
    cell.count = mesh.face_offsets[mesh.cell_faces[id + 1]] - first;
  }
  if (cell.count == 0) return CellSlab::everywhere();
  const SlabFrame frame = state.structure.unsafe_get<Bins>().slabs.frame;
  const auto point = [&](int k) { return frame.local(mesh.point(cell.point_id(k))); };
  // The fit reads each point three times, which is most of its cost.
  const auto read_once = [&]<int kCount>(std::integral_constant<int, kCount>) {
    Vec3<float> corners[kCount];
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) corners[k] = point(k);
    return slab_around([&](int k) { return corners[k]; }, kCount, dimension == 3);
  };
  if (cell.count == 4) return read_once(std::integral_constant<int, 4>{});
  if (cell.count == 8) return read_once(std::integral_constant<int, 8>{});
  return slab_around(point, cell.count, dimension == 3);
}

struct FitSlabs {
  static constexpr Id kGrain = 1024;

  const LocatorState* state;
  Span<CellSlab> slabs;

  VTKM_LITE_HD void operator()(Id cell) const { slabs[cell] = slab_of(*state, cell); }
};

/// A cell's looseness is how many times as thick as its slab its box is, along the slab's normal.
/// It is 1 for a cell that fills its box, and up to 3 for a well-shaped tetrahedron.
struct SampleLooseness {
  static constexpr std::uint32_t kOne = 256;  ///< It is counted in fixed point.
  static constexpr Id kMostSamples = 1024;
  /// So that a few slivers do not decide.
  static constexpr float kLoosest = 256;

  const LocatorState* state;

  VTKM_LITE_HD Counts<1> operator()(Id sample) const {
    const std::uint32_t scrambled = static_cast<std::uint32_t>(sample) * 0x9E3779B9U;
    const auto cell = static_cast<Id>(std::uint64_t{scrambled} * state->mesh.cell_count >> 32);
    const Box box = AnyBoxes{state->mesh}(cell);
    if (is_empty(box)) return {{kOne}};
    const CellSlab slab = slab_of(*state, cell);
    const double scale = state->structure.unsafe_get<Bins>().slabs.frame.scale;
    const float thickness =
        dot(absolute(slab.normal()), vec_cast<float>((box.high - box.low) * scale));
    const float looseness = clamped(thickness / (2 * slab.half_width()), 1.0F, +kLoosest);
    return {{static_cast<std::uint32_t>(looseness * kOne)}};
  }
};

}  // namespace vtkm_lite::locators_detail
