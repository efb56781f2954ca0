#pragma once

// A particle spends several stages in one cell, so these keep that cell's shape and velocities in
// registers. `enter` searches for a point's cell, and `holds` tries the cell that is held. After
// either succeeds, `velocity` is that at the point. Both may fail where the locator would not.

#include "locators/detail/queries/find.hpp"
#include "vtkm_lite/filters/detail/flow/velocity.hpp"

namespace vtkm_lite::detail {

/// Whether a point is in a cell allows for this much rounding, in parametric coordinates.
inline constexpr double kHeldSlack = 0x1p-46;

template <int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE void read_triples(const Velocity& field, const Id (&ids)[kCount],
                                                Point (&values)[kCount]) {
  if (field.doubles) {
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) values[k] = field.triple<double>(ids[k]);
  } else {
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) values[k] = field.triple<float>(ids[k]);
  }
}

template <int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE void read_points(const MeshView& mesh, const Id (&ids)[kCount],
                                               Point (&points)[kCount]) {
  if (mesh.doubles) {
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) points[k] = mesh.stored_point<double>(ids[k]);
  } else {
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) points[k] = vec_cast<double>(mesh.stored_point<float>(ids[k]));
  }
}

/// Values at a hexahedron's corners, as a polynomial on [0, 1]^3.
template <class T>
struct TrilinearField {
  Vec3<T> one, r, s, t, rs, rt, st, rst;

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const Velocity& field, const Id (&ids)[8]) {
    Point v[8];
    read_triples(field, ids, v);
    one = v[0];
    r = v[1] - v[0];
    s = v[3] - v[0];
    t = v[4] - v[0];
    rs = (v[2] - v[3]) - r;
    rt = (v[5] - v[4]) - r;
    st = (v[7] - v[4]) - s;
    rst = ((v[6] - v[7]) - (v[5] - v[4])) - rs;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> at(const Vec3<T>& p) const {
    return (one + r * p.x + (s + rs * p.x) * p.y) + (t + rt * p.x + (st + rst * p.x) * p.y) * p.z;
  }
};

template <class T>
struct Voxel {
  Vec3<T> corner;  ///< In steps of the grid.
  Vec3<T> at;      ///< From the corner.
  TrilinearField<T> values;
};

/// Of an image whose axes are the world's.
template <class T>
struct VoxelFrame {
  Vec3<T> origin;
  Vec3<T> scale;

  VTKM_LITE_HD static VTKM_LITE_INLINE VoxelFrame of(const UniformGrid& grid) {
    return {vec_cast<T>(grid.origin), {grid.rows.x.x, grid.rows.y.y, grid.rows.z.z}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> steps_to(const Vec3<T>& point) const {
    const Vec3<T> offset = point - origin;
    return {offset.x * scale.x, offset.y * scale.y, offset.z * scale.z};
  }
};

/// A cell of a solid image whose axes are the world's.
class HeldVoxel {
 public:
  static constexpr int kMinBlocks = 4;

  VTKM_LITE_HD explicit HeldVoxel(const LocatorState& state)
      : state_(state), grid_(state.structure.unsafe_get<UniformGrid>()) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const Point& point, const Velocity& field) {
    const Point steps = VoxelFrame<double>::of(grid_).steps_to(point);
    if (!grid_.aligned || !overlap({{0, 0, 0}, grid_.cells}, {steps, steps})) return false;
    const Vec3<Id> size = state_.mesh.dimensions;
    const Vec3<Id> index = lesser(vec_cast<Id>(steps), size - splat<Id>(2));
    voxel_.corner = vec_cast<double>(index);
    voxel_.at = steps - voxel_.corner;
    const Id low = MeshView::flatten(index, size);
    const Id high = low + size.x * size.y;
    const Id ids[] = {low,  low + 1,  low + size.x + 1,  low + size.x,
                      high, high + 1, high + size.x + 1, high + size.x};
    voxel_.values.read(field, ids);
    return !state_.mesh.is_ghost(MeshView::flatten(index, size - splat<Id>(1)));
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Point& point) {
    const Point at = voxel_.at = VoxelFrame<double>::of(grid_).steps_to(point) - voxel_.corner;
    // As unsigned numbers, the bits of what is negative or NaN are large.
    return greater(greater(to_bits(at.x), to_bits(at.y)), to_bits(at.z)) <= to_bits(1.0);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point velocity() const {
    return voxel_.values.at(voxel_.at);
  }

  [[nodiscard]] const Voxel<double>& voxel() const { return voxel_; }

 private:
  const LocatorState& state_;
  const UniformGrid& grid_;
  Voxel<double> voxel_{};
};

/// The inverse of a matrix with these columns.
struct InverseFrame {
  Vec3<Point> rows;

  VTKM_LITE_HD static VTKM_LITE_INLINE InverseFrame of(const Point& a, const Point& b,
                                                       const Point& c) {
    const Point normal = cross(b, c);
    const double scale = 1 / dot(a, normal);
    return {{normal * scale, cross(c, a) * scale, cross(a, b) * scale}};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point operator()(const Point& v) const {
    return {dot(rows.x, v), dot(rows.y, v), dot(rows.z, v)};
  }
};

// In these two, `depth` is how far inside a point is, in parametric coordinates; negative or NaN
// outside.

struct TetrahedronMap {
  using Reader = CellReader<Shapes::tetrahedra, void>;
  static constexpr int kMinBlocks = 4;

  Point origin;
  InverseFrame inverse;
  Point at;
  Point values[4];

  VTKM_LITE_HD VTKM_LITE_INLINE void set_shape(const Point (&p)[4]) {
    origin = p[0];
    inverse = InverseFrame::of(p[1] - p[0], p[2] - p[0], p[3] - p[0]);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE double depth(const Point& point) {
    at = inverse(point - origin);
    const double rest = 1 - at.x - at.y - at.z;
    return lesser(lesser(at.x, at.y), lesser(at.z, rest)) + 0 * rest;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const Velocity& field, const Id (&ids)[4]) {
    read_triples(field, ids, values);
    VTKM_LITE_UNROLL
    for (int k = 1; k < 4; ++k) values[k] = values[k] - values[0];
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point velocity() const {
    return (values[0] + values[1] * at.x) + (values[2] * at.y + values[3] * at.z);
  }
};

struct HexahedronMap {
  using Reader = CellReader<Shapes::hexahedra, void>;
  static constexpr int kMinBlocks = 2;
  static constexpr double kMildBend = 0.125;  ///< Below it, `Trilinear::step` converges quickly.
  static constexpr int kNewtonSteps = 8;
  static constexpr double kSettled = 0x1p-50;

  Point origin;
  InverseFrame inverse;
  Point centre;
  Trilinear<double> map;
  double bend;  ///< How far the map is from an affine one.
  Point at;
  TrilinearField<double> values;

  VTKM_LITE_HD VTKM_LITE_INLINE void set_shape(const Point (&p)[8]) {
    origin = p[0];
    const Point rise[] = {p[1] - p[0], p[2] - p[3], p[5] - p[4], p[6] - p[7]};
    const Point sum[] = {rise[0], (p[3] - origin) * 2.0 + rise[1], (p[4] - origin) * 2.0 + rise[2],
                         (p[7] - origin) * 2.0 + rise[3]};
    inverse = InverseFrame::of((rise[1] + rise[0]) + (rise[3] + rise[2]),
                               (sum[1] - sum[0]) + (sum[3] - sum[2]),
                               (sum[3] + sum[2]) - (sum[1] + sum[0]));
    centre = inverse((sum[1] + sum[0]) + (sum[3] + sum[2]));
    map.rs = inverse((rise[0] - rise[1]) + (rise[2] - rise[3]));
    map.rt = inverse((rise[1] + rise[0]) - (rise[3] + rise[2]));
    map.st = inverse((sum[1] - sum[0]) - (sum[3] - sum[2]));
    map.rst = inverse((rise[1] - rise[0]) - (rise[3] - rise[2]));
    bend = largest(absolute(map.rs) + absolute(map.rt) + absolute(map.st) + absolute(map.rst));
  }

  VTKM_LITE_HD VTKM_LITE_INLINE double depth(const Point& point) {
    at = map.centre = inverse(point - origin) * 8.0 - centre;
    if (!(max_norm(at) <= 1 + bend + kHeldSlack)) return -1;
    if (bend < kMildBend) at = map.step(map.step(at));
    VTKM_LITE_NO_UNROLL
    for (int step = 0; step < kNewtonSteps; ++step) {
      const Point move = map.newton_move(at);
      at = at + move;
      if (bend * dot(move, move) < kSettled) return (1 - max_norm(at)) / 2;
    }
    return -1;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const Velocity& field, const Id (&ids)[8]) {
    values.read(field, ids);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point velocity() const {
    return values.at(at * 0.5 + splat(0.5));
  }
};

/// A cell of a mesh of one shape, which is searched through bins.
template <class Map>
class HeldCell {
 public:
  static constexpr int kMinBlocks = Map::kMinBlocks;

  VTKM_LITE_HD explicit HeldCell(const LocatorState& state) : state_(state) {}

  VTKM_LITE_HD VTKM_LITE_INLINE bool enter(const Point& point, const Velocity& field) {
    return may_hit(state_, point) && enter_among(state_.structure.unsafe_get<Bins>(), point, field);
  }

  /// `candidates` are the bins, or what they gave for this point.
  template <class Candidates>
  VTKM_LITE_HD VTKM_LITE_INLINE bool enter_among(const Candidates& candidates, const Point& point,
                                                 const Velocity& field) {
    Id ids[kCorners];
    Id best = -1;
    bool held = false;
    // On a face the lowest id wins, and a second pass takes that cell up again.
    for (Id chosen = -1; !held; chosen = best) {
      candidates.for_each_at(point, [&](Id cell) {
        if (held || cell == cell_ || (best >= 0 && cell > best) || cell < chosen) return;
        Point corners[kCorners];
        Map::Reader::corner_ids(state_.mesh, cell, ids);
        read_points(state_.mesh, ids, corners);
        map_.set_shape(corners);
        const double depth = map_.depth(point);
        if (!(depth >= -kHeldSlack)) return;
        best = cell;
        held = depth > kHeldSlack || cell == chosen;
      });
      if (best < 0) return false;
    }
    cell_ = best;
    map_.read(field, ids);
    return true;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool holds(const Point& point) {
    return map_.depth(point) >= -kHeldSlack;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point velocity() const { return map_.velocity(); }

  [[nodiscard]] Id id() const { return cell_; }
  [[nodiscard]] Map& map() { return map_; }

 private:
  static constexpr int kCorners = Map::Reader::kCorners;

  const LocatorState& state_;
  Id cell_ = -1;
  Map map_{};
};

}  // namespace vtkm_lite::detail
