#pragma once

// The library's cell locator as a VTK class. docs/vtk.md is the guide.

#include <vtkAbstractCellLocator.h>
#include <vtkVersionMacros.h>

#include <memory>

namespace vtkm_lite {
class CellLocator;
}

/// A `vtkm_lite::CellLocator` on the CPU, for any VTK filter that takes a cell locator. Once it is
/// built, any number of threads may call the queries that take a `vtkGenericCell`.
class vtkmLiteCellLocator : public vtkAbstractCellLocator {
 public:
  static vtkmLiteCellLocator* New();
  vtkTypeMacro(vtkmLiteCellLocator, vtkAbstractCellLocator);

  using Superclass::FindCell;
  using Superclass::FindClosestPointWithinRadius;
  using Superclass::IntersectWithLine;

  /// An unsupported mesh raises a VTK error, after which every query misses.
  void BuildLocator() override;
  void ForceBuildLocator() override;
  void FreeSearchStructure() override;
  void ShallowCopy(vtkAbstractCellLocator* other) override;
  /// The bounding box, at any level.
  void GenerateRepresentation(int level, vtkPolyData* output) override;

  /// The cell that owns `x`; or else the nearest, if its squared distance is within `tol2`.
  vtkIdType FindCell(double x[3], double tol2, vtkGenericCell* cell, int& sub_id, double pcoords[3],
                     double* weights) override;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  vtkIdType FindCell(double x[3], vtkCell* hinted, vtkGenericCell* cell, vtkIdType hint,
                     double tol2, int& sub_id, double pcoords[3], double* weights) override;
#endif
  vtkIdType FindClosestPointWithinRadius(double x[3], double radius, double closest[3],
                                         vtkGenericCell* cell, vtkIdType& id, int& sub_id,
                                         double& dist2, int& inside) override;
  /// No segment slips between two cells, so these two ignore `tol`.
  int IntersectWithLine(const double from[3], const double to[3], double tol, double& t,
                        double x[3], double pcoords[3], int& sub_id, vtkIdType& id,
                        vtkGenericCell* cell) override;
  int IntersectWithLine(const double from[3], const double to[3], double tol, vtkPoints* points,
                        vtkIdList* ids, vtkGenericCell* cell) override;
  void FindCellsWithinBounds(double* bounds, vtkIdList* ids) override;

 protected:
  vtkmLiteCellLocator();
  ~vtkmLiteCellLocator() override;

 private:
  /// The locator, which is built at the first query, as VTK's own are.
  const vtkm_lite::CellLocator& Built();
  vtkIdType Find(const double x[3], vtkIdType hint, double tol2, vtkGenericCell* cell, int& sub_id,
                 double pcoords[3], double* weights);

  std::shared_ptr<const vtkm_lite::CellLocator> locator_;
};
