#pragma once

// The padded box of each cell, as the builders read it. It is empty for a cell that owns no point.

#include "locators/detail/elements/local_cell.hpp"
#include "locators/detail/predicates/classify.hpp"
#include "locators/detail/search/search_region.hpp"

namespace vtkm_lite::locators_detail {

/// For any mesh.
struct AnyBoxes {
  MeshView mesh;

  VTKM_LITE_HD Box operator()(Id cell) const {
    return mesh.is_ghost(cell) ? empty_box() : padded(bounding_box(mesh, cell));
  }
};

/// Gathers the box of some points, in their own precision.
template <class T>
class Extremes {
 public:
  VTKM_LITE_HD VTKM_LITE_INLINE explicit Extremes(const Vec3<T>& first)
      : low_(first), high_(first), check_(first * T{0}) {}

  VTKM_LITE_HD VTKM_LITE_INLINE void add(const Vec3<T>& point) {
    low_ = lesser(low_, point);
    high_ = greater(high_, point);
    check_ = {check_.x * point.x, check_.y * point.y, check_.z * point.z};
  }

  /// Empty if a point is not finite.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Box box() const {
    if (check_.x + check_.y + check_.z != 0) return empty_box();
    return {vec_cast<double>(low_), vec_cast<double>(high_)};
  }

 private:
  Vec3<T> low_;
  Vec3<T> high_;
  Vec3<T> check_;  ///< It stays zero, unless a coordinate is not finite.
};

/// For a mesh of stored points whose cells are within the boxes of their listed points.
struct CornerBoxes {
  MeshView mesh;

  static bool suits(const MeshView& mesh) {
    return has_only(mesh, Shapes::hexahedra) ||
           (mesh.kind == MeshKind::unstructured && mesh.records == nullptr);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Box operator()(Id cell) const {
    if (mesh.is_ghost(cell)) return empty_box();
    return padded(mesh.doubles ? box<double>(cell) : box<float>(cell));
  }

  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Box box(Id cell) const {
    if (mesh.only_type == CellType::tetrahedron) return of_shape<Shapes::tetrahedra, T>(cell);
    if (mesh.only_type == CellType::hexahedron) return of_shape<Shapes::hexahedra, T>(cell);
    const CellType type = mesh.type(cell);
    const Id first = mesh.offsets == nullptr ? cell * shape_of(type).nodes : mesh.offsets[cell];
    const Id end = mesh.offsets == nullptr ? first + shape_of(type).nodes : mesh.offsets[cell + 1];
    if (type == CellType::empty || first == end) return empty_box();
    Extremes<T> extremes(mesh.stored_point<T>(mesh.connectivity[first]));
    for (Id at = first + 1; at < end; ++at)
      extremes.add(mesh.stored_point<T>(mesh.connectivity[at]));
    return extremes.box();
  }

  template <Shapes kShapes, class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Box of_shape(Id cell) const {
    using Reader = CellReader<kShapes, T>;
    Id ids[Reader::kCorners];
    Reader::corner_ids(mesh, cell, ids);
    Extremes<T> extremes(mesh.stored_point<T>(ids[0]));
    VTKM_LITE_UNROLL
    for (int k = 1; k < Reader::kCorners; ++k) extremes.add(mesh.stored_point<T>(ids[k]));
    return extremes.box();
  }
};

/// Calls `use` with the quickest reader of the mesh's boxes.
template <class Use>
void with_boxes(const MeshView& mesh, const Use& use) {
  if (CornerBoxes::suits(mesh)) {
    use(CornerBoxes{mesh});
  } else {
    use(AnyBoxes{mesh});
  }
}

}  // namespace vtkm_lite::locators_detail
