#include "vtkm_lite/vtk/cell_locator.hpp"

#include <vtkCellArray.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkObjectFactory.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolygon.h>

#include <cmath>
#include <utility>

#include "locators/cell_locator_view.hpp"
#include "vtkm_lite/vtk/view.hpp"

using vtkm_lite::Id;
using Point = vtkm_lite::Vec3<double>;

namespace {

Point point_at(const double* xyz) { return {xyz[0], xyz[1], xyz[2]}; }

void store(const Point& point, double* xyz) {
  for (int axis = 0; axis < 3; ++axis) xyz[axis] = point[axis];
}

template <class T>
vtkm_lite::Span<T> one(T& value) {
  return {&value, 1};
}

/// Whether VTK's parametric coordinates in this type of cell are ours.
bool shares_coordinates(int type) {
  switch (type) {
    case VTK_POLY_VERTEX:
    case VTK_POLY_LINE:
    case VTK_TRIANGLE_STRIP:
    case VTK_POLYGON:
    case VTK_PENTAGONAL_PRISM:
    case VTK_HEXAGONAL_PRISM:
    case VTK_POLYHEDRON: return false;
    default: return true;
  }
}

/// Gives VTK's sub-id, parametric coordinates and weights for a point. `weights` may be null.
void describe(vtkGenericCell* cell, const Point& place, const Point& parametric, int& sub_id,
              double* pcoords, double* weights) {
  sub_id = 0;
  store(parametric, pcoords);
  if (shares_coordinates(cell->GetCellType())) {
    if (weights != nullptr) cell->InterpolateFunctions(pcoords, weights);
    return;
  }
  std::vector<double> unwanted(weights == nullptr ? cell->GetNumberOfPoints() : 0);
  const double x[3] = {place.x, place.y, place.z};
  double closest[3];
  double dist2 = 0;
  // A polygon's default weights, by inverse distance, do not reproduce a linear field.
  auto* polygon = vtkPolygon::SafeDownCast(cell->GetRepresentativeCell());
  const bool had_mean_values = polygon != nullptr && polygon->GetUseMVCInterpolation();
  if (polygon != nullptr) polygon->SetUseMVCInterpolation(true);
  cell->EvaluatePosition(x, closest, sub_id, pcoords, dist2,
                         weights == nullptr ? unwanted.data() : weights);
  if (polygon != nullptr) polygon->SetUseMVCInterpolation(had_mean_values);
}

}  // namespace

vtkStandardNewMacro(vtkmLiteCellLocator);

vtkmLiteCellLocator::vtkmLiteCellLocator() { CacheCellBounds = 0; }

vtkmLiteCellLocator::~vtkmLiteCellLocator() = default;

void vtkmLiteCellLocator::BuildLocator() {
  const bool current = BuildTime > MTime && (DataSet == nullptr || BuildTime > DataSet->GetMTime());
  if (locator_ == nullptr || !(current || UseExistingSearchStructure != 0)) ForceBuildLocator();
}

void vtkmLiteCellLocator::ForceBuildLocator() {
  const auto device = vtkm_lite::Device::cpu();
  try {
    locator_ = std::make_shared<vtkm_lite::CellLocator>(device, vtkm_lite::view_mesh(DataSet));
    if (DataSet->GetNumberOfCells() > 0) {
      // A data set's methods are safe in threads only after one call from a single thread.
      double bounds[6];
      DataSet->GetBounds(bounds);
      DataSet->GetCell(0, GenericCell);
      DataSet->GetCellBounds(0, bounds);
    }
  } catch (const std::exception& error) {
    vtkErrorMacro(<< error.what());
    locator_ = std::make_shared<vtkm_lite::CellLocator>(device, vtkm_lite::Mesh());
  }
  BuildTime.Modified();
}

void vtkmLiteCellLocator::FreeSearchStructure() { locator_.reset(); }

void vtkmLiteCellLocator::ShallowCopy(vtkAbstractCellLocator* other) {
  const vtkmLiteCellLocator* same = SafeDownCast(other);
  if (same == nullptr) {
    vtkErrorMacro(<< "only another vtkmLiteCellLocator can be copied");
    return;
  }
  if (DataSet == nullptr) SetDataSet(same->DataSet);
  locator_ = same->locator_;
  BuildTime.Modified();
}

void vtkmLiteCellLocator::GenerateRepresentation(int /*level*/, vtkPolyData* output) {
  output->Initialize();
  if (Built().mesh().point_count() == 0) return;
  const auto [low, high] = Built().mesh().bounds();
  vtkNew<vtkPoints> corners;
  corners->SetDataTypeToDouble();
  vtkNew<vtkCellArray> edges;
  for (vtkIdType corner = 0; corner < 8; ++corner) {
    const auto end = [&, low = low, high = high](int axis) {
      return (corner >> axis & 1) != 0 ? high[axis] : low[axis];
    };
    corners->InsertNextPoint(end(0), end(1), end(2));
    for (const vtkIdType step : {1, 2, 4}) {
      if ((corner & step) == 0) edges->InsertNextCell({corner, corner + step});
    }
  }
  output->SetPoints(corners);
  output->SetLines(edges);
}

const vtkm_lite::CellLocator& vtkmLiteCellLocator::Built() {
  if (locator_ == nullptr || BuildTime < MTime) BuildLocator();
  return *locator_;
}

vtkIdType vtkmLiteCellLocator::Find(const double x[3], vtkIdType hint, double tol2,
                                    vtkGenericCell* cell, int& sub_id, double pcoords[3],
                                    double* weights) {
  const Point point = point_at(x);
  const auto hit = Built().view().find(point, std::in_range<Id>(hint) ? static_cast<Id>(hint) : -1);
  vtkm_lite::ClosestCell found{hit.cell, 0, point, hit.parametric};
  if (!hit && tol2 > 0) Built().closest(one(point), one(found), 1, std::sqrt(tol2));
  if (!found) return -1;
  DataSet->GetCell(found.cell, cell);
  describe(cell, found.point, found.parametric, sub_id, pcoords, weights);
  return found.cell;
}

vtkIdType vtkmLiteCellLocator::FindCell(double x[3], double tol2, vtkGenericCell* cell, int& sub_id,
                                        double pcoords[3], double* weights) {
  return Find(x, -1, tol2, cell, sub_id, pcoords, weights);
}

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
vtkIdType vtkmLiteCellLocator::FindCell(double x[3], vtkCell* /*hinted*/, vtkGenericCell* cell,
                                        vtkIdType hint, double tol2, int& sub_id, double pcoords[3],
                                        double* weights) {
  return Find(x, hint, tol2, cell, sub_id, pcoords, weights);
}
#endif

vtkIdType vtkmLiteCellLocator::FindClosestPointWithinRadius(double x[3], double radius,
                                                            double closest[3], vtkGenericCell* cell,
                                                            vtkIdType& id, int& sub_id,
                                                            double& dist2, int& inside) {
  const Point point = point_at(x);
  vtkm_lite::ClosestCell found{};
  id = -1;
  if (!(radius >= 0)) return 0;
  Built().closest(one(point), one(found), 1, radius);
  if (!found) return 0;
  id = found.cell;
  store(found.point, closest);
  dist2 = found.distance * found.distance;
  inside = found.distance == 0 ? 1 : 0;
  DataSet->GetCell(id, cell);
  double pcoords[3];
  describe(cell, found.point, found.parametric, sub_id, pcoords, nullptr);
  return 1;
}

int vtkmLiteCellLocator::IntersectWithLine(const double from[3], const double to[3], double /*tol*/,
                                           double& t, double x[3], double pcoords[3], int& sub_id,
                                           vtkIdType& id, vtkGenericCell* cell) {
  const vtkm_lite::Segment segment{point_at(from), point_at(to)};
  vtkm_lite::Crossing crossing{};
  Built().first_crossing(one(segment), one(crossing));
  id = crossing.cell;
  if (!crossing) return 0;
  t = crossing.fraction;
  store(crossing.point, x);
  DataSet->GetCell(id, cell);
  describe(cell, crossing.point, crossing.parametric, sub_id, pcoords, nullptr);
  return 1;
}

int vtkmLiteCellLocator::IntersectWithLine(const double from[3], const double to[3], double /*tol*/,
                                           vtkPoints* points, vtkIdList* ids,
                                           vtkGenericCell* /*cell*/) {
  const vtkm_lite::Segment segment{point_at(from), point_at(to)};
  const auto crossings = Built().crossings(one(segment)).items;
  if (points != nullptr) points->Reset();
  if (ids != nullptr) ids->Reset();
  for (const vtkm_lite::Crossing& crossing : crossings) {
    const Point& at = crossing.point;
    if (points != nullptr) points->InsertNextPoint(at.x, at.y, at.z);
    if (ids != nullptr) ids->InsertNextId(crossing.cell);
  }
  return crossings.empty() ? 0 : 1;
}

void vtkmLiteCellLocator::FindCellsWithinBounds(double* bounds, vtkIdList* ids) {
  const vtkm_lite::Box box{{bounds[0], bounds[2], bounds[4]}, {bounds[1], bounds[3], bounds[5]}};
  ids->Reset();
  for (const Id cell : Built().overlapping(one(box)).items) ids->InsertNextId(cell);
}
