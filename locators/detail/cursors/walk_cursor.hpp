#pragma once

// The cursor of a mesh of linear cells, which steps through the faces that they share.
// locators/cell_cursor.hpp describes its calls.

#include "locators/detail/cursors/planar_map.hpp"
#include "locators/detail/cursors/solid_map.hpp"

namespace vtkm_lite::locators_detail {

/// The most cells that a cursor passes on one segment, in case rounding leads it in a circle.
inline constexpr int kMostHops = 256;

template <class Map, int kFields>
class WalkCursor {
 public:
  static constexpr int kMinBlocks = Map::kMinBlocks > 2 ? Map::kMinBlocks + 1 - kFields : 2;

  VTKM_LITE_HD explicit WalkCursor(const CursorMesh& source)
      : source_(source), mesh_(LocatorState::of(source.cells).mesh) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(Id cell) {
    Id ids[Map::kCorners];
    Vec3<double> corners[Map::kCorners];
    Map::corner_ids(mesh_, cell, ids);
    if constexpr (Map::kFaces == 4) {
      links_ = load_aligned<Links>(links_of(cell));
    } else {
      VTKM_LITE_UNROLL
      for (int face = 0; face < Map::kFaces; ++face) links_.behind[face] = links_of(cell)[face];
    }
    read_points(mesh_, ids, corners);
    const bool known = map_.set_shape(mesh_, cell, corners);
    VTKM_LITE_UNROLL
    for (int k = 0; k < kFields; ++k) map_.read(source_.fields[k], ids, values_[k]);
    cell_ = cell;
    return known && !mesh_.is_ghost(cell);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) { return map_.holds(point); }

  /// The cell that comes next on the way from `from` to the point that `holds` has just refused, or
  /// a negative number. It is never `previous`.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id next_cell(const Vec3<double>& from,
                                                           Id previous) const {
    double start[Map::kFaces];
    double end[Map::kFaces];
    map_.depths(map_.estimate(from), start);
    map_.depths(map_.coordinates(), end);
    // The segment meets first the face whose depth at the start is least for its depth at the end.
    Id next = -1;
    double before = 1;
    double beyond = 0;
    bool walled = false;
    VTKM_LITE_UNROLL
    for (int face = 0; face < Map::kFaces; ++face) {
      const Id behind = links_.behind[face];
      const bool passed = end[face] < -kCursorSlack && (behind != previous || behind < 0);
      walled = walled || (passed && behind < 0);
      const bool sooner = passed && start[face] * beyond < before * -end[face];
      next = sooner ? behind : next;
      before = sooner ? start[face] : before;
      beyond = sooner ? -end[face] : beyond;
    }
    // Where the map is not affine that order is an estimate, which must not lead around a wall.
    return !Map::kAffine && walled ? -1 : next;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool hop(const Vec3<double>& from, const Vec3<double>&,
                                         Id previous) {
    const Id next = next_cell(from, previous);
    return next >= 0 && enter(next);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value(int field) const {
    return map_.value(values_[field]);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id cell() const { return cell_; }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Hit<double> hit() const {
    return {cell_, map_.parametric()};
  }

  // For a packet.

  [[nodiscard]] Map& map() { return map_; }

  VTKM_LITE_INLINE void prefetch_cell(Id cell) const {
    prefetch(links_of(cell));
    if constexpr (!requires { typename Map::Reader; }) {
      if (mesh_.offsets != nullptr) prefetch(mesh_.offsets + cell);
    } else if (mesh_.connectivity != nullptr) {
      prefetch(mesh_.connectivity + cell * Map::kCorners);
    }
  }

  VTKM_LITE_INLINE void prefetch_corners(Id cell) const {
    const auto* coordinates = static_cast<const char*>(mesh_.coordinates.x);
    Id ids[Map::kCorners];
    Map::corner_ids(mesh_, cell, ids);
    for (const Id id : ids) {
      prefetch(coordinates + std::int64_t{id} * mesh_.stride * (mesh_.doubles ? 8 : 4));
      for (int k = 0; k < kFields; ++k) prefetch(source_.fields[k].triple_address(id));
    }
  }

 private:
  struct Links {
    Id behind[Map::kFaces];
  };

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE const Id* links_of(Id cell) const {
    return source_.links + static_cast<std::size_t>(cell) * Map::kFaces;
  }

  const CursorMesh& source_;
  const MeshView& mesh_;
  Id cell_ = -1;
  Links links_{};
  Map map_{};
  typename Map::Values values_[kFields] = {};
};

}  // namespace vtkm_lite::locators_detail
