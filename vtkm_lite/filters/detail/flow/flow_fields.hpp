#pragma once

// Evaluates a steady or unsteady velocity at a particle's query point. The search and the
// interpolation are never inlined, because each copy of a locator's view is slow to compile.

#include "locators/cell_cursor.hpp"
#include "locators/pieces.hpp"
#include "vtkm_lite/filters/detail/flow/particle.hpp"
#include "vtkm_lite/filters/detail/flow/piece_tree.hpp"

namespace vtkm_lite::detail {

/// A velocity field on a mesh at one time, which is `elapsed` after the particles' start.
struct FlowLayer {
  CellLocatorView<> cells;
  Velocity velocity;
  double elapsed;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> find(const Point& point,
                                                                 Id& hint) const {
    const Hit<double> hit = cells.find(point, hint);
    if (hit) hint = hit.cell;
    return hit;
  }

  /// Interpolates the velocity at a hit, or the mesh's coordinates if `position` is set.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE FlowSample sample(const Hit<double>& hit,
                                                                  bool position) const {
    if (!hit) return {false, {}};
    if (velocity.on_cells && !position) return {true, velocity.values[hit.cell]};
    Point sum{};
    cells.for_each_weight(hit, [&](Id point, double weight) {
      const Point value = position ? point_at(point) : velocity.values[point];
      sum = sum + unless_weightless(value, is_negligible<double>(weight)) * weight;
    });
    return {true, sum};
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Point point_at(Id point) const {
    return mesh_of(cells).point(point);
  }
};

struct SteadyFlow {
  FlowLayer layer;

  VTKM_LITE_HD bool sample(Particle& p, const OtherPieces& others, FlowSample& result) const {
    const Hit<double> hit =
        p.owner == Owner::nobody ? no_hit<double>() : layer.find(p.query, p.hints[0]);
    // Near the edge of this piece, another piece may have the better claim to the point.
    if (p.owner == Owner::unknown && !others.tree.empty() &&
        !is_interior(mesh_of(layer.cells), hit, p.query, others.dimension) &&
        others.may_hold(p.query)) {
      return false;
    }
    p.owner = Owner::unknown;
    result = layer.sample(hit, p.phase == Phase::snap);
    return true;
  }
};

/// Linear in time between two layers. A point must be in the mesh of both.
struct UnsteadyFlow {
  FlowLayer earlier;
  FlowLayer later;

  VTKM_LITE_HD bool sample(Particle& p, const OtherPieces&, FlowSample& result) const {
    const bool snapping = p.phase == Phase::snap;
    const bool one_mesh = &mesh_of(earlier.cells) == &mesh_of(later.cells);
    const Hit<double> hit = earlier.find(p.query, p.hints[0]);
    const FlowSample a = earlier.sample(hit, snapping);
    const FlowSample b = later.sample(one_mesh ? hit : later.find(p.query, p.hints[1]), snapping);
    if (snapping) {
      // The particle must end inside both meshes, so take the larger correction.
      result = max_norm(a.velocity - p.query) > max_norm(b.velocity - p.query) ? a : b;
    } else {
      const double share = (p.query_time - earlier.elapsed) / (later.elapsed - earlier.elapsed);
      result.velocity = blended(a.velocity, b.velocity, share);
    }
    result.found = a.found && b.found;
    return true;
  }
};

class AnyFlow {
 public:
  VTKM_LITE_HD explicit AnyFlow(const FlowLayer& layer) : flow_(SteadyFlow{layer}) {}
  VTKM_LITE_HD AnyFlow(const FlowLayer& earlier, const FlowLayer& later)
      : flow_(UnsteadyFlow{earlier, later}) {}

  /// Samples the flow at the particle's query. Returns false, without a sample, if another piece of
  /// a distributed mesh may own that point.
  VTKM_LITE_HD bool sample(Particle& p, const OtherPieces& others, FlowSample& result) const {
    return flow_.visit([&](const auto& flow) { return flow.sample(p, others, result); });
  }

 private:
  VTKM_LITE_MEMBERS(flow_)

  Variant<SteadyFlow, UnsteadyFlow> flow_;
};

}  // namespace vtkm_lite::detail
