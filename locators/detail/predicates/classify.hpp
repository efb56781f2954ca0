#pragma once

// Reads a cell's corners and applies the filter for its shape.

#include "locators/cell_locator.hpp"
#include "locators/detail/predicates/filter.hpp"
#include "locators/mesh_view.hpp"

namespace vtkm_lite::locators_detail {

/// Whether a mesh has explicit points and only cells of `shape`, which is tetrahedra or hexahedra.
inline bool has_only(const MeshView& mesh, Shapes shape) {
  const bool stored = mesh.kind == MeshKind::unstructured || mesh.kind == MeshKind::curvilinear;
  return stored && mesh.only_type ==
                       (shape == Shapes::tetrahedra ? CellType::tetrahedron : CellType::hexahedron);
}

/// Reads and classifies cells, specialised for the shapes and the coordinate type of a mesh.
/// `Coordinate` is void where it is known only at run time.
template <Shapes kShapes, class Coordinate>
struct CellReader {
  static constexpr bool kOneShape = kShapes == Shapes::tetrahedra || kShapes == Shapes::hexahedra;
  static constexpr bool kCurved = kShapes == Shapes::all;
  static constexpr int kCorners = kShapes == Shapes::tetrahedra ? 4 : 8;

  /// A point relative to the query. It subtracts in the wider type and only then narrows to `Real`,
  /// so the error is relative to the difference, as the filters' bounds assume.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Vec3<Real> relative(const MeshView& mesh, Id point,
                                                           const Vec3<Real>& query) {
    if constexpr (std::is_void_v<Coordinate>) {
      if (!mesh.doubles && mesh.kind != MeshKind::rectilinear) {
        return CellReader<kShapes, float>::relative(mesh, point, query);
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

  /// Orders the cells that contain one point: the highest dimension first, then the lowest id.
  VTKM_LITE_HD static VTKM_LITE_INLINE auto rank(const MeshView& mesh, Id cell) {
    if constexpr (kShapes == Shapes::all) {
      const int dimension = mesh.types == nullptr ? 3 : shape_of(mesh.type(cell)).dimension;
      return static_cast<std::uint64_t>(3 - dimension) << 32 | static_cast<std::uint32_t>(cell);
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
      VTKM_LITE_UNROLL
      for (int k = 0; k < kCorners; ++k) corners[k] = relative(mesh, ids[k], query);
      return classify_shape(corners, reach, parametric).containment();
    } else {
      const Cell any = mesh.cell(cell);
      if (is_curved(any.type)) return Containment::unsure;
      return classify_corners(mesh, any, query, reach, parametric);
    }
  }

  /// Classifies against the linear cell that the corners make, even if the cell is curved.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Containment classify_corners(const MeshView& mesh,
                                                                    const Cell& cell,
                                                                    const Vec3<Real>& query,
                                                                    Real reach,
                                                                    Vec3<Real>& parametric) {
    const Shape shape = shape_of(shape_of(cell.type).linear);
    if (shape.dimension < 2 || shape.varies || is_polyhedral(cell.type)) return Containment::unsure;
    Vec3<Real> p[8] = {};
    VTKM_LITE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < shape.nodes) p[k] = relative(mesh, cell.point_id(k), query);
    }
    if (shape.linear == CellType::tetrahedron) {
      const Vec3<Real> corners[] = {p[0], p[1], p[2], p[3]};
      return classify_tetrahedron(corners, reach, parametric).containment();
    }
    const Embedding embedding = embed(shape, p);
    const Containment containment =
        classify_hexahedron(p, reach, parametric, embedding).containment();
    if (shape.dimension == 2) parametric.z = 0;
    return containment;
  }

 protected:
  /// Extends the corners of a wedge, pyramid, triangle or quad to a hexahedron that contains it, so
  /// that one filter serves them all. A surface is extruded both ways along its normal.
  template <class Real>
  VTKM_LITE_HD static VTKM_LITE_INLINE Embedding embed(const Shape& shape, Vec3<Real> (&p)[8]) {
    Embedding embedding{simplex_axes(shape.linear) == 2, false};
    if (shape.linear == CellType::pyramid) p[5] = p[6] = p[7] = p[4];
    if (embedding.half) {
      p[7] = p[5];
      p[6] = p[4] + (p[5] - p[3]);
      p[5] = p[4];
      p[4] = p[3];
      p[3] = p[2];
      p[2] = p[1] + (p[2] - p[0]);
    }
    if (shape.dimension == 3) return embedding;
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
