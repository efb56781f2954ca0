#pragma once

// The cursor of a mesh of one shape, which finds its cells through bins. locators/cell_cursor.hpp
// describes its calls.

#include "locators/cell_locator_view.hpp"
#include "locators/detail/cursors/cell_maps.hpp"

namespace vtkm_lite::locators_detail {

template <class Map>
class BinsCursor {
 public:
  static constexpr int kMinBlocks = Map::kMinBlocks;

  VTKM_LITE_HD explicit BinsCursor(CellLocatorView<> cells) : state_(LocatorState::of(cells)) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const Vec3<double>& point, const VectorField& field) {
    return may_hit(state_, point) && enter_among(state_.structure.unsafe_get<Bins>(), point, field);
  }

  /// `candidates` is the `Bins`, or a list already read from them for this point. The current cell
  /// is skipped, as the point is taken to have left it.
  template <class Candidates>
  VTKM_LITE_HD VTKM_LITE_INLINE bool enter_among(const Candidates& candidates,
                                                 const Vec3<double>& point,
                                                 const VectorField& field) {
    Id ids[kCorners];
    Id best = -1;
    bool found = false;
    // A point on a face belongs to the lowest id, which is known only after all candidates have
    // overwritten `map_`. A second pass then reloads that cell.
    for (Id chosen = -1; !found; chosen = best) {
      candidates.for_each_at(point, [&](Id cell) {
        if (found || cell == cell_ || (best >= 0 && cell > best) || cell < chosen) return;
        Vec3<double> corners[kCorners];
        Map::Reader::corner_ids(state_.mesh, cell, ids);
        read_points(state_.mesh, ids, corners);
        map_.set_shape(corners);
        const double depth = map_.depth(point);
        if (!(depth >= -kCursorSlack)) return;
        best = cell;
        found = depth > kCursorSlack || cell == chosen;
      });
      if (best < 0) return false;
    }
    cell_ = best;
    map_.read(field, ids);
    return true;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Vec3<double>& point) {
    return map_.depth(point) >= -kCursorSlack;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> value() const { return map_.value(); }

  [[nodiscard]] Id id() const { return cell_; }
  [[nodiscard]] Map& map() { return map_; }

 private:
  static constexpr int kCorners = Map::Reader::kCorners;

  const LocatorState& state_;
  Id cell_ = -1;
  Map map_{};
};

}  // namespace vtkm_lite::locators_detail
