#pragma once

// The positions and the vectors at a cell's corners, read once and kept in registers.

#include "locators/cell_locator_view.hpp"
#include "locators/vector_field.hpp"

namespace vtkm_lite::locators_detail {

/// What a cursor moves through, and the point fields that it reads.
struct CursorMesh {
  CellLocatorView<> cells;
  /// The cell behind each face of each cell, in the order of `face_of`. It is negative where a
  /// cursor must not pass. A grid needs none.
  const Id* links;
  VectorField fields[2];
};

template <int kCount>
VTKM_LITE_HD VTKM_LITE_INLINE void read_triples(const VectorField& field, const Id (&ids)[kCount],
                                                Vec3<double> (&values)[kCount]) {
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
                                               Vec3<double> (&points)[kCount]) {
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

  VTKM_LITE_HD VTKM_LITE_INLINE void read(const VectorField& field, const Id (&ids)[8]) {
    Vec3<double> v[8];
    read_triples(field, ids, v);
    set(v);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void set(const Vec3<double> (&v)[8]) {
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

}  // namespace vtkm_lite::locators_detail
