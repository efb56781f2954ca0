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

/// For a mesh of stored points whose cells are all tetrahedra or all hexahedra.
struct OneShapeBoxes {
  MeshView mesh;

  static bool suits(const MeshView& mesh) {
    return has_only(mesh, Shapes::tetrahedra) || has_only(mesh, Shapes::hexahedra);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Box operator()(Id cell) const {
    if (mesh.is_ghost(cell)) return empty_box();
    const bool four = mesh.only_type == CellType::tetrahedron;
    if (mesh.doubles) {
      return four ? box<Shapes::tetrahedra, double>(cell) : box<Shapes::hexahedra, double>(cell);
    }
    return four ? box<Shapes::tetrahedra, float>(cell) : box<Shapes::hexahedra, float>(cell);
  }

  template <Shapes kShapes, class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Box box(Id cell) const {
    using Reader = CellReader<kShapes, T>;
    Id ids[Reader::kCorners];
    Reader::corner_ids(mesh, cell, ids);
    const Box tight = around<T>(ids);
    return is_empty(tight) ? empty_box()
                           : widened(tight, kBoxPadding * largest(tight.high - tight.low));
  }

  /// Empty if a point is not finite.
  template <class T, int kCount>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Box around(const Id (&ids)[kCount]) const {
    auto low = mesh.stored_point<T>(ids[0]);
    auto high = low;
    auto check = low * T{0};  // It stays zero, unless a coordinate is not finite.
    VTKM_LITE_UNROLL
    for (int k = 1; k < kCount; ++k) {
      const auto point = mesh.stored_point<T>(ids[k]);
      low = lesser(low, point);
      high = greater(high, point);
      check = {check.x * point.x, check.y * point.y, check.z * point.z};
    }
    if (check[0] + check[1] + check[2] != 0) return empty_box();
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }
};

/// Calls `use` with the quickest reader of the mesh's boxes.
template <class Use>
void with_boxes(const MeshView& mesh, const Use& use) {
  if (OneShapeBoxes::suits(mesh)) {
    use(OneShapeBoxes{mesh});
  } else {
    use(AnyBoxes{mesh});
  }
}

}  // namespace vtkm_lite::locators_detail
