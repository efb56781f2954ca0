#pragma once

// A steady or unsteady velocity on any mesh. The search and the interpolation are never inlined,
// because each copy of a locator's view is slow to compile.

#include "locators/cell_cursor.hpp"
#include "locators/weighting.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// A velocity field on a mesh at one time, which is `elapsed` after the particles' start.
struct FlowLayer {
  CellLocatorView<> cells;
  Velocity velocity;
  double elapsed;
  int dimension;  ///< Particles move in cells of the mesh's highest dimension alone.

  [[nodiscard]] VTKM_LITE_HD const MeshView& mesh() const { return mesh_of(cells); }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> find(const Point& point,
                                                                 Id hint) const {
    const Hit<double> hit = cells.find(point, hint);
    return hit && shape_of(mesh().type(hit.cell)).dimension == dimension ? hit : no_hit<double>();
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Point point_at(Id point) const {
    return mesh().point(point);
  }

  [[nodiscard]] VTKM_LITE_HD Point velocity_at(const Hit<double>& hit) const {
    return velocity.on_cells ? velocity.values[hit.cell] : interpolate(hit, nullptr);
  }

  /// The place of a hit, relative to a point near it.
  [[nodiscard]] VTKM_LITE_HD Point offset_of(const Hit<double>& hit, const Point& origin) const {
    return interpolate(hit, &origin);
  }

  /// The greatest speed at a point of the cell.
  [[nodiscard]] VTKM_LITE_HD double top_speed(Id id) const {
    if (velocity.on_cells) return norm(velocity.values[id]);
    const Cell cell = mesh().cell(id);
    double top = 0;
    for (int k = 0; k < cell.count; ++k)
      top = greater(top, norm(velocity.values[cell.point_id(k)]));
    return top;
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Point interpolate(const Hit<double>& hit,
                                                                  const Point* origin) const {
    Point sum{};
    cells.for_each_weight(hit, [&](Id point, double weight) {
      const Point value = origin != nullptr ? point_at(point) - *origin : velocity.values[point];
      sum = sum + unless_weightless(value, is_negligible<double>(weight)) * weight;
    });
    return sum;
  }
};

/// Linear in time between two layers, which in a steady flow are the same. Particles walk through
/// the earlier mesh, and must be in the later one too.
struct Flow {
  FlowLayer earlier;
  FlowLayer later;
  double direction;
  bool has_baffles;  ///< Whether there are surface cells among solids.

  [[nodiscard]] VTKM_LITE_HD bool has_one_mesh() const { return &earlier.mesh() == &later.mesh(); }

  /// The rate at which a particle's position changes with the elapsed time, at a point whose hit in
  /// the earlier mesh is known. Returns false if the point is not in the later mesh.
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool slope_at(const Hit<double>& hit, const Point& point,
                                                double time, Point& slope) const {
    slope = earlier.velocity_at(hit) * direction;
    if (later.elapsed == earlier.elapsed) return true;
    const Hit<double> later_hit = has_one_mesh() ? hit : later.find(point, hit.cell);
    if (!later_hit) return false;
    slope = blended(slope, later.velocity_at(later_hit) * direction,
                    (time - earlier.elapsed) / (later.elapsed - earlier.elapsed));
    return true;
  }
};

}  // namespace vtkm_lite::detail
