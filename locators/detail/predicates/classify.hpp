#pragma once

// Reads a cell's corners and applies the filter for its shape.

#include "locators/cell_locator.hpp"
#include "locators/detail/elements/inversion.hpp"
#include "locators/detail/predicates/curved_filter.hpp"
#include "locators/detail/predicates/polyhedron_filter.hpp"
#include "locators/mesh_view.hpp"

namespace vtkm_lite::locators_detail {

/// Whether a mesh has explicit points and only cells of `shape`, which is tetrahedra or hexahedra.
inline bool has_only(const MeshView& mesh, Shapes shape) {
  const bool stored = mesh.kind == MeshKind::unstructured || mesh.kind == MeshKind::curvilinear;
  return stored && mesh.only_type ==
                       (shape == Shapes::tetrahedra ? CellType::tetrahedron : CellType::hexahedron);
}

VTKM_LITE_HD VTKM_LITE_INLINE bool has_stored_floats(const MeshView& mesh) {
  return !mesh.doubles && mesh.kind != MeshKind::rectilinear;
}

/// Orders the cells that contain one point: the highest dimension first, then the lowest id.
VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t rank_of(const MeshView& mesh, Id cell) {
  const int dimension = mesh.types == nullptr ? 3 : shape_of(mesh.type(cell)).dimension;
  return static_cast<std::uint64_t>(3 - dimension) << 32 | static_cast<std::uint32_t>(cell);
}

/// The reader of a mesh whose cells are all curved. It needs only their records.
struct CurvedCells {
  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint64_t rank(const MeshView& mesh, Id cell) {
    return rank_of(mesh, cell);
  }

  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE bool is_clearly_outside(const MeshView& mesh, Id cell,
                                                               const Vec3<Real>& query,
                                                               Real reach) {
    return with_curved_filter(mesh.record<CurvedRecord>(cell), vec_cast<double>(query), reach,
                              IsClearlyOutside{});
  }

  /// For a cell that is not clearly outside.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Containment classify(const MeshView& mesh, Id cell,
                                                            const Vec3<Real>& query, Real reach,
                                                            Vec3<Real>& parametric) {
    Vec3<float> found{};
    const Containment containment = with_curved_filter(
        mesh.record<CurvedRecord>(cell), vec_cast<double>(query), reach, Iterate{found});
    if (containment != Containment::inside) return containment;
    parametric = vec_cast<Real>(found);
    if constexpr (std::is_same_v<Real, double>)
      parametric = refined_in_curved(mesh, cell, query, parametric);
    return containment;
  }
};

/// The hexahedron that stands for a cell in the filter, with corners relative to the query.
template <class Real>
struct StandIn {
  Vec3<Real> corners[8];
  Real reach;
  Embedding embedding;
  bool of_surface;
  bool of_pyramid;
  Real stretch;  ///< See `CellReader::extrude_towards_apex`.

  /// Takes the hexahedron's parametric coordinates to the cell's.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Real> in_cell(Vec3<Real> at) const {
    if (of_surface) at.z = 0;
    if (of_pyramid) at.z = at.z * stretch / (1 + at.z * stretch);
    return at;
  }
};

/// Reads and classifies cells, specialised for the shapes and the coordinate type of a mesh.
/// `Coordinate` is void where it is known only at run time. Without `kWithRecords`, it has no code
/// for curved and polyhedral cells.
template <Shapes kShapes, class Coordinate, bool kWithRecords = kShapes == Shapes::all>
struct CellReader {
  static constexpr bool kRecorded = kWithRecords;
  static constexpr bool kOneShape = kShapes == Shapes::tetrahedra || kShapes == Shapes::hexahedra;
  static constexpr bool kCurved = kShapes == Shapes::all;
  static constexpr int kCorners = kShapes == Shapes::tetrahedra ? 4 : 8;

  /// A point relative to the query. It subtracts in the wider type and only then narrows to `Real`,
  /// so the error is relative to the difference, as the filters' bounds assume.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<Real> relative(const MeshView& mesh, Id point,
                                                           const Vec3<Real>& query) {
    if constexpr (std::is_void_v<Coordinate>) {
      if (has_stored_floats(mesh)) {
        return CellReader<kShapes, float, kWithRecords>::relative(mesh, point, query);
      }
      return vec_cast<Real>(mesh.point(point) - vec_cast<double>(query));
    } else {
      using Wide = std::common_type_t<Coordinate, Real>;
      return vec_cast<Real>(vec_cast<Wide>(mesh.stored_point<Coordinate>(point)) -
                            vec_cast<Wide>(query));
    }
  }

  /// For a mesh of one shape.
  VTKM_LITE_HD static VTKM_LITE_INLINE void corner_ids(const MeshView& mesh, Id cell,
                                                       Id (&ids)[kCorners]) {
    struct Four {
      Id id[4];
    };
    const bool structured = kShapes == Shapes::hexahedra && mesh.connectivity == nullptr;
    const Id first = structured ? mesh.first_point(cell) : cell * kCorners;
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCorners; k += 4) {
      Four four{};
      if (structured) {
        const Id row = mesh.dimensions.x;
        const Id low = first + (k / 4) * row * mesh.dimensions.y;
        four = {{low, low + 1, low + row + 1, low + row}};
      } else if (const Id* stored = mesh.connectivity + first + k; mesh.aligned) {
        four = load_aligned<Four>(stored);
      } else {
        four = {{stored[0], stored[1], stored[2], stored[3]}};
      }
      VTKM_LITE_UNROLL
      for (int j = 0; j < 4; ++j) ids[k + j] = four.id[j];
    }
  }

  /// For a mesh of one shape. One branch serves all corners, so that their loads overlap.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE void read_corners(const MeshView& mesh,
                                                         const Id (&ids)[kCorners],
                                                         const Vec3<Real>& query,
                                                         Vec3<Real> (&corners)[kCorners]) {
    if constexpr (!std::is_void_v<Coordinate>) {
      VTKM_LITE_UNROLL
      for (int k = 0; k < kCorners; ++k) corners[k] = relative(mesh, ids[k], query);
    } else if (mesh.doubles) {
      CellReader<kShapes, double>::read_corners(mesh, ids, query, corners);
    } else {
      CellReader<kShapes, float>::read_corners(mesh, ids, query, corners);
    }
  }

  /// As `rank_of`, but narrower where the cells are all solids.
  VTKM_LITE_HD static VTKM_LITE_INLINE auto rank(const MeshView& mesh, Id cell) {
    if constexpr (kShapes == Shapes::all) {
      return rank_of(mesh, cell);
    } else {
      return static_cast<std::uint32_t>(cell);
    }
  }

  /// For a mesh of one shape.
  template <class T>
  VTKM_LITE_HD static VTKM_LITE_INLINE CertainContainment<T> classify_shape(
      const Vec3<T> (&corners)[kCorners], T reach, Vec3<T>& parametric) {
    if constexpr (kShapes == Shapes::tetrahedra) {
      return classify_tetrahedron(corners, reach, parametric);
    } else {
      return classify_hexahedron(corners, reach, parametric);
    }
  }

  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Containment classify(const MeshView& mesh, Id cell,
                                                            const Vec3<Real>& query, Real reach,
                                                            Vec3<Real>& parametric) {
    if constexpr (kOneShape) {
      Id ids[kCorners];
      corner_ids(mesh, cell, ids);
      Vec3<Real> corners[kCorners];
      read_corners(mesh, ids, query, corners);
      return classify_shape(corners, reach, parametric).containment();
    } else {
      const Cell any = mesh.cell(cell);
      if constexpr (kRecorded) {
        if (is_curved(any.type)) {
          return CurvedCells::is_clearly_outside(mesh, cell, query, reach)
                     ? Containment::outside
                     : CurvedCells::classify(mesh, cell, query, reach, parametric);
        }
        if (is_polyhedral(any.type)) {
          const auto corner = [&](Id point) { return relative(mesh, point, query); };
          return classify_polyhedron(mesh, any, query, reach, corner, parametric);
        }
      }
      return classify_corners(mesh, any, query, reach, parametric);
    }
  }

  /// For a cell without a record. See `classify_hexahedron` for `kNearFaces`.
  template <bool kNearFaces = false, class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Containment classify_corners(const MeshView& mesh,
                                                                    const Cell& cell,
                                                                    const Vec3<Real>& query,
                                                                    Real reach,
                                                                    Vec3<Real>& parametric) {
    StandIn<Real> box{{}, reach, {}, false, false, 0};
    Containment containment = Containment::unsure;
    if (!read_stand_in(mesh, cell, query, box, containment, parametric)) return containment;
    containment = classify_hexahedron<kNearFaces>(box.corners, box.reach, parametric, box.embedding)
                      .containment();
    parametric = box.in_cell(parametric);
    return containment;
  }

  /// Completes `box`, which has the reach. For a cell that needs none, such as a tetrahedron, it
  /// returns false and sets the answer instead.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE bool read_stand_in(const MeshView& mesh, const Cell& cell,
                                                          const Vec3<Real>& query,
                                                          StandIn<Real>& box, Containment& answer,
                                                          Vec3<Real>& parametric) {
    const Shape shape = shape_of(cell.type);
    answer = Containment::unsure;
    if (shape.dimension < 2 || shape.varies) return false;
    Vec3<Real>(&p)[8] = box.corners;
    read_nodes(mesh, cell, shape.nodes, query, p);
    if (shape.linear == CellType::tetrahedron) {
      const Vec3<Real> corners[] = {p[0], p[1], p[2], p[3]};
      answer = classify_tetrahedron(corners, box.reach, parametric).containment();
      return false;
    }
    box.of_surface = kShapes == Shapes::all && shape.dimension == 2;
    box.of_pyramid = shape.linear == CellType::pyramid;
    if (box.of_pyramid && is_beside_pyramid(p, box.reach)) {
      answer = Containment::outside;
      return false;
    }
    box.stretch = box.of_pyramid ? extrude_towards_apex(p, box.reach) : 0;
    box.embedding = box.of_pyramid ? Embedding{} : embed(shape, p);
    return true;
  }

 protected:
  /// Where the coordinates are known only at run time, only floats are unrolled, which keeps a
  /// user's kernel quick to compile.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE void read_nodes(const MeshView& mesh, const Cell& cell,
                                                       int count, const Vec3<Real>& query,
                                                       Vec3<Real> (&nodes)[8]) {
    using Unrolled =
        CellReader<kShapes, std::conditional_t<std::is_void_v<Coordinate>, float, Coordinate>,
                   kWithRecords>;
    if (!std::is_void_v<Coordinate> || has_stored_floats(mesh)) {
      VTKM_LITE_UNROLL
      for (int k = 0; k < 8; ++k) {
        if (k < count) nodes[k] = Unrolled::relative(mesh, cell.point_id(k), query);
      }
      return;
    }
    Vec3<Real> read[8] = {};
    VTKM_LITE_NO_UNROLL
    for (int k = 0; k < count; ++k) {
      read[k] = vec_cast<Real>(mesh.point(cell.point_id(k)) - vec_cast<double>(query));
    }
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) nodes[k] = read[k];
  }

  /// Replaces a pyramid with a hexahedron: its base, swept along the direction from the query to
  /// the apex, until it is past any point of the pyramid. The query is in one exactly if it is in
  /// the other, above the same point of the base, and the hexahedron has no collapsed face to upset
  /// the filter. Returns the length of the sweep over the query's distance from the apex.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Real extrude_towards_apex(Vec3<Real> (&p)[8], Real& reach) {
    const Real size = largest(extent_of(p));
    const Real stretch = 2 * size / max_norm(p[4]);
    Vec3<Real> sweep = p[4] * stretch;
    // Moving the query turns the sweep as well. The rounding covers the nudge below.
    constexpr Real kRounding = 8 * LimitsOf<Real>::epsilon();
    reach = (reach + Real(2 * kSlack) * size) * (1 + 2 * stretch) + kRounding * size;
    // A query that is level with the apex would make the hexahedron flat.
    const Vec3<Real> normal = cross(p[2] - p[0], p[3] - p[1]);
    if (dot(normal, sweep) == 0) sweep = sweep + normal * (kRounding / 2 * size / max_norm(normal));
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) p[k + 4] = p[k] + sweep;
    return stretch;
  }

  /// Extends the corners of a wedge, triangle or quad to a hexahedron that contains it, so
  /// that one filter serves them all. A surface is extruded both ways along its normal.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Embedding embed(const Shape& shape, Vec3<Real> (&p)[8]) {
    Embedding embedding{simplex_axes(shape.linear) == 2, false};
    if (embedding.half) {
      p[7] = p[5];
      p[6] = p[4] + (p[5] - p[3]);
      p[5] = p[4];
      p[4] = p[3];
      p[3] = p[2];
      p[2] = p[1] + (p[2] - p[0]);
    }
    if (kShapes != Shapes::all || shape.dimension == 3) return embedding;
    // The query is certainly in the surface's plane only if all corners share one of its
    // coordinates. Otherwise the filter can prove it outside, but never inside.
    const Vec3<Real> extent = extent_of(p);
    embedding.sheet = extent.x != 0 && extent.y != 0 && extent.z != 0;
    const Vec3<Real> normal = cross(p[2] - p[0], p[3] - p[1]);
    const Vec3<Real> lift = normal * (largest(extent) / max_norm(normal));
    VTKM_LITE_UNROLL
    for (int k = 0; k < 4; ++k) {
      p[k + 4] = p[k] + lift;
      p[k] = p[k] - lift;
    }
    return embedding;
  }
};

/// For any mesh whose cells are neither curved nor polyhedral.
template <class Coordinate>
using StraightCell = CellReader<Shapes::all, Coordinate, false>;

/// A reader whose `classify` is not inlined. The filter for mixed shapes is long, and a kernel may
/// call it from several places.
template <Shapes kShapes, class Coordinate>
struct CompactCellReader : CellReader<kShapes, Coordinate> {
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_NOINLINE Containment classify(const MeshView& mesh, Id cell,
                                                              Vec3<Real> query, Real reach,
                                                              Vec3<Real>& parametric) {
    return CellReader<kShapes, Coordinate>::classify(mesh, cell, query, reach, parametric);
  }
};

}  // namespace vtkm_lite::locators_detail
