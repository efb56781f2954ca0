#include "vtkm_lite/vtk/view.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkIdList.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// A view of a VTK array's memory, which keeps that array alive.
template <class T>
Array<T> shared(vtkDataArray* owner, const void* data, vtkIdType size) {
  return {{static_cast<const T*>(data), static_cast<std::size_t>(size)},
          std::make_shared<const vtkSmartPointer<vtkDataArray>>(owner)};
}

/// An empty array of the type that holds VTK's numbers.
Values type_of(vtkDataArray* array) {
  const int type = array->GetDataType();
  if (type == VTK_FLOAT) return Array<float>();
  if (type == VTK_DOUBLE) return Array<double>();
  const bool is_signed = array->GetDataTypeMin() < 0;
  switch (array->GetDataTypeSize()) {
    case 2: return is_signed ? Values(Array<std::int16_t>()) : Array<std::uint16_t>();
    case 4: return is_signed ? Values(Array<std::int32_t>()) : Array<std::uint32_t>();
    case 8: return is_signed ? Values(Array<std::int64_t>()) : Array<std::uint64_t>();
    default: return is_signed ? Values(Array<std::int8_t>()) : Array<std::uint8_t>();
  }
}

/// Views an array that has the standard layout, and copies any other.
Values values_of(vtkDataArray* array) {
  if (array == nullptr) return Array<float>();
  vtkSmartPointer<vtkDataArray> plain = array;
  const bool bits = array->GetDataType() == VTK_BIT;
  if (bits || !array->HasStandardMemoryLayout()) {
    plain.TakeReference(
        vtkDataArray::CreateDataArray(bits ? VTK_UNSIGNED_CHAR : array->GetDataType()));
    plain->SetNumberOfComponents(array->GetNumberOfComponents());
    plain->SetNumberOfTuples(array->GetNumberOfTuples());
    if (!bits) plain->DeepCopy(array);
    for (vtkIdType i = 0; bits && i < array->GetNumberOfTuples(); ++i) {
      plain->SetTuple(i, array->GetTuple(i));
    }
  }
  return std::visit(
      [&]<class T>(const Array<T>&) {
        return Values(shared<T>(plain, plain->GetVoidPointer(0), plain->GetNumberOfValues()));
      },
      type_of(plain));
}

/// Views points that VTK stores as three arrays of `Real`. Returns false for any other layout.
template <class Real>
bool take_separate(vtkDataArray* array, Coordinates& points) {
  auto* separate = vtkSOADataArrayTemplate<Real>::FastDownCast(array);
  if (separate == nullptr || separate->HasStandardMemoryLayout()) return false;
  const auto axis = [&](int i) {
    return shared<Real>(array, separate->GetComponentArrayPointer(i), array->GetNumberOfTuples());
  };
  if (axis(0).data() == nullptr) return false;
  points = {axis(0), axis(1), axis(2)};
  return true;
}

class Viewer {
 public:
  explicit Viewer(vtkDataSet* data) : data_(data) {
    if (data == nullptr) throw Error("there is no VTK data set to view");
  }

  DataSet view(bool only_ghosts) const {
    std::vector<Field> fields;
    for (const Association association : {Association::point, Association::cell}) {
      vtkDataSetAttributes* arrays = data_->GetPointData();
      if (association == Association::cell) arrays = data_->GetCellData();
      for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
        vtkDataArray* array = arrays->GetArray(i);
        if (array == nullptr || array->GetName() == nullptr) continue;
        if (only_ghosts && std::string_view(array->GetName()) != kGhostField) continue;
        fields.push_back(
            {array->GetName(), association, values_of(array), array->GetNumberOfComponents()});
      }
    }
    return with_fields(host_, mesh(), std::move(fields));
  }

  [[nodiscard]] Mesh only_points() const {
    const bool listed = vtkPointSet::SafeDownCast(data_) != nullptr;
    return listed && data_->GetNumberOfPoints() > 0 ? Mesh::unstructured(points(), {}) : mesh();
  }

 private:
  [[nodiscard]] Mesh mesh() const {
    if (data_->GetNumberOfPoints() == 0) return {};
    if (auto* image = vtkImageData::SafeDownCast(data_)) {
      return image_mesh(extent_of(image->GetExtent()), frame_of(image));
    }
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(data_)) {
      return rectilinear_mesh(extent_of(grid->GetExtent()),
                              {reals(grid->GetXCoordinates()), reals(grid->GetYCoordinates()),
                               reals(grid->GetZCoordinates())});
    }
    if (auto* grid = vtkStructuredGrid::SafeDownCast(data_)) {
      return Mesh::curvilinear(extent_of(grid->GetExtent()).dimensions, points());
    }
    if (auto* poly = vtkPolyData::SafeDownCast(data_))
      return Mesh::unstructured(points(), cells(poly));
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data_)) {
      return Mesh::unstructured(points(), cells(grid));
    }
    return Mesh::unstructured(points(), listed_cells());
  }

  static Extent extent_of(const int* bounds) { return Extent::from_bounds({bounds, bounds + 6}); }

  static ImageFrame frame_of(vtkImageData* image) {
    const auto triple = [](const double* xyz) { return Vec3<double>{xyz[0], xyz[1], xyz[2]}; };
    const double* rows = image->GetDirectionMatrix()->GetData();
    return {triple(image->GetOrigin()),
            triple(image->GetSpacing()),
            {triple(rows), triple(rows + 3), triple(rows + 6)}};
  }

  RealArray reals(vtkDataArray* array) const { return to_reals(host_, values_of(array)); }

  [[nodiscard]] Coordinates points() const {
    vtkDataArray* array = data_->GetPoints()->GetData();
    Coordinates points;
    if (take_separate<float>(array, points) || take_separate<double>(array, points)) return points;
    return {reals(array)};
  }

  IdLists lists(vtkCellArray* cells) const {
    if (cells == nullptr || cells->GetNumberOfCells() == 0) return {};
    return {convert<Id>(host_, values_of(cells->GetConnectivityArray())),
            convert<Id>(host_, values_of(cells->GetOffsetsArray()))};
  }

  Cells cells(vtkUnstructuredGrid* grid) const {
    if (grid->GetNumberOfCells() == 0) return {};
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
    vtkDataArray* types = grid->GetCellTypes();
#else
    vtkDataArray* types = grid->GetCellTypesArray();
#endif
    const IdLists corners = lists(grid->GetCells());
    Cells cells{corners.ids, corners.offsets, convert<std::uint8_t>(host_, values_of(types))};
    vtkDataArray* degrees = grid->GetCellData()->GetHigherOrderDegrees();
    if (degrees != nullptr && may_have_degrees(cells))
      add_degrees(host_, values_of(degrees), cells);
    if (has_polyhedra(cells.types)) {
      add_faces(cells, lists(grid->GetPolyhedronFaces()),
                lists(grid->GetPolyhedronFaceLocations()));
    }
    return cells;
  }

  Cells cells(vtkPolyData* poly) const {
    const PolySections sections{lists(poly->GetVerts()), lists(poly->GetLines()),
                                lists(poly->GetPolys()), lists(poly->GetStrips())};
    Cells cells = from_sections(sections);
    // Cells that were inserted one by one may differ from the four sections in order or type, or be
    // deleted. Then only the generic interface gives VTK's own numbering.
    for (std::size_t id = 0; !poly->NeedToBuildCells() && id < cells.types.size(); ++id) {
      if (poly->GetCellType(static_cast<vtkIdType>(id)) != cells.types[id]) return listed_cells();
    }
    return cells;
  }

  /// Copies the cells one by one, through the generic interface of `vtkDataSet`.
  [[nodiscard]] Cells listed_cells() const {
    IdListsBuilder builder;
    std::vector<std::uint8_t> types;
    vtkNew<vtkIdList> points;
    std::vector<Id> narrow;
    for (vtkIdType cell = 0; cell < data_->GetNumberOfCells(); ++cell) {
      types.push_back(static_cast<std::uint8_t>(data_->GetCellType(cell)));
      data_->GetCellPoints(cell, points);
      narrow.clear();
      for (const vtkIdType point : *points) narrow.push_back(static_cast<Id>(point));
      builder.add(narrow);
    }
    const IdLists corners = std::move(builder).finish();
    return {corners.ids, corners.offsets, std::move(types)};
  }

  Device host_ = Device::cpu();
  vtkDataSet* data_;
};

}  // namespace
}  // namespace detail

Mesh view_mesh(vtkDataSet* data) { return detail::Viewer(data).view(true).mesh(); }

DataSet view_data_set(vtkDataSet* data) { return detail::Viewer(data).view(false); }

Mesh view_points(vtkDataSet* data) { return detail::Viewer(data).only_points(); }

}  // namespace vtkm_lite
