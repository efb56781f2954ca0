#pragma once

// VTK's side of the cases that find and interpolate in each shape of cell.

#include <vtkAbstractCellLocator.h>
#include <vtkGenericCell.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>
#include <numeric>

#include "benchmarks/harness/contender.hpp"
#include "benchmarks/peers/vtk/grids.hpp"

namespace peer {

class Probe : public harness::Probe {
 public:
  using Build = std::function<vtkSmartPointer<vtkAbstractCellLocator>(vtkDataSet*)>;

  Probe(const harness::ShapedMesh& mesh, Build build)
      : mesh_(mesh), grid_(to_grid(mesh.points)), build_(std::move(build)) {
    vtkNew<vtkUnsignedCharArray> types;
    for (const std::uint8_t type : mesh.types) types->InsertNextValue(type);
    vtkNew<vtkCellArray> cells;
    cells->SetData(to_ids(mesh.offsets), to_ids(mesh.connectivity));
    if (mesh.faces.empty()) {
      grid_->SetCells(types, cells);
      return;
    }
    std::vector<std::int32_t> used(mesh.faces.size() / 4);
    std::iota(used.begin(), used.end(), 0);
    vtkNew<vtkCellArray> faces, uses;
    faces->SetData(4, to_ids(mesh.faces));
    uses->SetData(6, to_ids(used));
    grid_->SetPolyhedralCells(types, cells, uses, faces);
  }

  void build(harness::Timer& time) override {
    time([&] { locator_ = build_(grid_); }, [&] { locator_ = nullptr; });
  }

  void sample(const harness::Values<harness::Point>& queries, harness::Timer& time,
              harness::Values<float>& values) override {
    const auto search = [&](vtkIdType i, vtkIdType end) {
      vtkNew<vtkGenericCell> cell;
      double parametric[3], weights[125];
      for (int part = 0; i < end; ++i) {
        harness::Place x = harness::widen(queries[i]);
        double sum = locator_->FindCell(x.data(), 0, cell, part, parametric, weights) < 0 ? NAN : 0;
        for (vtkIdType k = 0; !std::isnan(sum) && k < cell->GetNumberOfPoints(); ++k) {
          sum += weights[k] * mesh_.field[cell->GetPointId(static_cast<int>(k))];
        }
        values[i] = static_cast<float>(sum);
      }
    };
    time([&] { vtkSMPTools::For(0, static_cast<vtkIdType>(queries.size()), search); });
  }

 private:
  static vtkSmartPointer<vtkTypeInt32Array> to_ids(const std::vector<std::int32_t>& values) {
    auto array = vtkSmartPointer<vtkTypeInt32Array>::New();
    array->SetNumberOfValues(static_cast<vtkIdType>(values.size()));
    std::copy(values.begin(), values.end(), array->GetPointer(0));
    return array;
  }

  const harness::ShapedMesh& mesh_;
  vtkSmartPointer<vtkUnstructuredGrid> grid_;
  Build build_;
  vtkSmartPointer<vtkAbstractCellLocator> locator_;
};

}  // namespace peer
