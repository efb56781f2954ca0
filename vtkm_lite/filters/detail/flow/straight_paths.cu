#include "vtkm_lite/filters/detail/flow/straight_paths.hpp"

#include "virtuals/resumable.hpp"
#include "vtkm_lite/filters/detail/flow/cell_exit.hpp"
#include "vtkm_lite/filters/detail/topology/sides.hpp"

namespace vtkm_lite::detail {
namespace {

/// The part of a path that is in one cell.
struct Leg {
  Id cell;
  Point from;
  double time;    ///< The elapsed time at `from`.
  double length;  ///< Of the path up to there.
  Point entry{};  ///< The unit normal, pointing in, of the face that it came through. Or zero.
  Point plane{};  ///< On a surface, the unit normal of the cell before. Or zero.
  Point slope{};
};

/// The nodes of a linear solid, a triangle or a quadrilateral, read once.
class CellNodes {
 public:
  VTKM_LITE_HD VTKM_LITE_INLINE CellNodes(const MeshView& mesh, Id id)
      : mesh_(mesh), cell_(mesh.cell(id)) {
    for (int k = 0; k < cell_.count; ++k) nodes_[k] = mesh.point(cell_.point_id(k));
    scale_ = CellScale::of(cell_.count, [&](int k) { return nodes_[k]; });
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_solid() const {
    return shape_of(cell_.type).dimension == 3;
  }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE double nudge() const { return scale_.nudge(); }

  /// Takes the leg's slope into this cell's plane. False if the cell is warped, or the path would
  /// have to turn over a fold.
  VTKM_LITE_HD VTKM_LITE_INLINE bool lay_flat(Leg& leg) const {
    const auto plane = CellPlane::along(nodes_[2] - nodes_[0], nodes_[cell_.count - 1] - nodes_[1]);
    const bool is_flat =
        plane.holds(nodes_[1] - nodes_[0], scale_.size) && plane.is_parallel_to(leg.plane);
    leg.plane = plane.normal;
    leg.slope = leg.slope - plane.normal * dot(plane.normal, leg.slope);
    return is_flat;
  }

  /// Where a leg next meets the cell's boundary, with the time to there as the fraction. The normal
  /// is a unit vector outwards.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE SolidExit exit_of(const Leg& leg,
                                                                double after) const {
    SolidExit exit = is_solid() ? through_face(leg, after) : through_edge(leg, after);
    exit.normal = normalized(exit.normal);
    return exit;
  }

 private:
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE SolidExit through_face(const Leg& leg,
                                                                     double after) const {
    const auto corner = [&](const Face& face, int k) { return nodes_[face.node(k)]; };
    SolidExit exit = first_face(mesh_, cell_, corner, leg.from, leg.slope, after);
    // Faces are wound outwards if the volume is positive. The side that the centre is on would not
    // tell, in a thin cell that is twisted.
    double volume = 0;
    for (int index = 0, faces = face_count(mesh_, cell_); index < faces; ++index) {
      const Face face = face_of(mesh_, cell_, index);
      const Point a = corner(face, 0) - scale_.centre;
      const Point b = corner(face, 1) - scale_.centre;
      const Point c = corner(face, 2) - scale_.centre;
      const Point d = corner(face, face.count - 1) - scale_.centre;
      volume += dot(a + b + c + d, cross(c - a, d - b));
    }
    if (volume < 0) exit.normal = exit.normal * -1.0;
    return exit;
  }

  /// Each edge is swept along the cell's normal, and so is crossed as a face is.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE SolidExit through_edge(const Leg& leg,
                                                                     double after) const {
    const Point sweep = leg.plane * scale_.size;
    SolidExit exit{kInfinity, {}, -1};
    for (int edge = 0; edge < cell_.count; ++edge) {
      const Point along = nodes_[(edge + 1) % cell_.count] - nodes_[edge];
      const double known = exit.fraction;
      cross_patch((nodes_[edge] - leg.from) - sweep * 0.5, along, sweep, {}, false, leg.slope,
                  after, exit);
      if (exit.fraction < known) exit.face = edge;
    }
    return exit;
  }

  const MeshView& mesh_;
  Cell cell_;
  Point nodes_[8];
  CellScale scale_;
};

/// The face of a flat grid, as `grid_neighbor` numbers them, that is at an edge of its cells.
VTKM_LITE_HD VTKM_LITE_INLINE int face_at_edge(const Vec3<Id>& dimensions, int edge) {
  const int first_axis = dimensions.x > 1 ? 0 : 1;
  const int second_axis = dimensions.z > 1 ? 2 : 1;
  return 2 * (edge % 2 == 0 ? second_axis : first_axis) + (edge == 1 || edge == 2 ? 1 : 0);
}

struct StepStraight {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks = 4;
  static constexpr Id kGrain = 4;
  static constexpr int kBudget = 1;
  /// The kernel may pause after this many steps or legs, and begins a new leg there even if it goes
  /// on.
  static constexpr Id kStepsAtATime = 1024;
  static constexpr int kLegsAtATime = 64;
  /// A path that meets a face at a smaller angle, or nearer to an edge, leaves the next cell in
  /// doubt.
  static constexpr double kLeastAngle = 0x1p-16;
  static constexpr double kLeastMargin = 0x1p-20;

  /// All of its progress is in the particle.
  struct Progress {
    int unused;
  };

  CursorKind kind;
  CursorBatch batch;

  VTKM_LITE_HD static void start(Id, Progress&) {}

  VTKM_LITE_HD bool advance(Id i, Progress&, int /*budget*/) const {
    const StepRules& rules = batch.rules;
    const MeshView& mesh = mesh_of(batch.mesh.cells);
    Particle p = batch.particles.load(i, rules);
    if (p.status != kMoving || p.cell < 0) return true;
    const Id first_step = p.steps;
    const Id last_step = batch.last_step(i, p, kStepsAtATime);
    Leg leg{p.cell, p.position, p.elapsed, p.length};

    int legs = 0;
    bool pauses = false;
    for (int hops = 0; hops < kMostHops && !pauses; ++hops) {
      if (!knows_shape(kind, mesh, leg.cell) || mesh.is_ghost(leg.cell)) break;
      const CellNodes nodes(mesh, leg.cell);
      leg.slope = batch.mesh.fields[0][leg.cell] * rules.direction;
      if (!nodes.is_solid() && !nodes.lay_flat(leg)) break;
      const double speed = norm(leg.slope);
      const double across = legs == 0 ? speed : dot(leg.slope, leg.entry);
      if (!(speed > rules.min_speed * (1 + 1e-9) && across > kLeastAngle * speed)) break;
      const SolidExit exit = nodes.exit_of(leg, nodes.nudge() / across);
      // A path that first meets its cell from outside did not begin in it.
      if (exit.face < 0 || !(dot(leg.slope, exit.normal) > kLeastAngle * speed)) break;

      const Id steps = p.steps;
      const bool goes_on = finish_steps(i, leg, exit.fraction, last_step, p);
      const Id next = behind(leg.cell, exit.face, nodes.is_solid());
      if (!goes_on || exit.margin < kLeastMargin || next < 0) break;
      if (p.steps > steps) hops = 0;
      pauses = ++legs >= kLegsAtATime && p.steps > steps;
      leg.cell = next;
      leg.from = leg.from + leg.slope * exit.fraction;
      leg.time += exit.fraction;
      leg.length += speed * exit.fraction;
      leg.entry = exit.normal;
    }
    if (p.steps == first_step) return true;
    p.status = rules.status_after(p.steps, p.elapsed);
    batch.particles.store(i, p, rules);
    return !pauses && p.steps - first_step < kStepsAtATime;
  }

  /// Finishes the steps that end within a leg that lasts this long. Returns whether to go on.
  VTKM_LITE_HD VTKM_LITE_INLINE bool finish_steps(Id i, const Leg& leg, double duration,
                                                  Id last_step, Particle& p) const {
    const StepRules& rules = batch.rules;
    const VertexLog& log = batch.log;
    while (p.steps < last_step && p.elapsed < rules.duration) {
      const double end = rules.step_end((p.steps + 1.0) * rules.step);
      if (end - leg.time > duration) return true;
      const Point position = leg.from + leg.slope * (end - leg.time);
      const double length = leg.length + norm(leg.slope) * (end - leg.time);
      if (!(length < rules.length * (1 - 1e-9)) ||
          StepRules::is_negligible(norm(position - p.position), length, position)) {
        return false;
      }
      p = {position, end, length, p.step_size, {}, p.steps + 1, leg.cell, kMoving};
      if (log.vertices == nullptr) continue;
      const std::size_t slot = log.next_slot(i);
      store_whole(log.vertices[slot], {position, rules.time(end)});
      if (log.hits != nullptr)
        store_whole(log.hits[slot], hit_in_cell(mesh_of(batch.mesh.cells), leg.cell, position));
      ++log.counts[i];
    }
    return false;
  }

  [[nodiscard]] VTKM_LITE_HD Id behind(Id cell, int face, bool is_solid) const {
    const MeshView& mesh = mesh_of(batch.mesh.cells);
    if (kind != CursorKind::grid) return batch.mesh.links[link_index(kind, cell, face)];
    return grid_neighbor(mesh, MeshView::unflatten(cell, mesh.cell_dimensions()),
                         is_solid ? face : face_at_edge(mesh.dimensions, face));
  }
};

}  // namespace

void step_straight(const Device& device, CursorKind kind, const CursorBatch& batch) {
  launch_resumable(device, "advect from face to face", batch.particles.size(),
                   StepStraight{kind, batch});
}

}  // namespace vtkm_lite::detail
