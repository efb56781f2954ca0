// VTK's side of the benchmark, with every query loop spread over vtkSMPTools.

#include <vtkCellTreeLocator.h>
#include <vtkConnectivityFilter.h>
#include <vtkGenericCell.h>
#include <vtkGeometryFilter.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkStaticCellLocator.h>
#include <vtkStaticPointLocator.h>

#include <stdexcept>

#include "benchmarks/harness/cases.hpp"
#include "benchmarks/peers/vtk/grids.hpp"
#include "benchmarks/peers/vtk/probe.hpp"

namespace {

using harness::Found;
using harness::Place;
using harness::Point;
using harness::Timer;
using harness::Values;
using peer::to_grid;

/// "tree", or "static-N" with about N cells a bin.
vtkSmartPointer<vtkAbstractCellLocator> build_locator(const std::string& name, vtkDataSet* data) {
  vtkSmartPointer<vtkAbstractCellLocator> locator;
  if (name == "tree") {
    locator = vtkSmartPointer<vtkCellTreeLocator>::New();
  } else if (name.rfind("static-", 0) == 0) {
    locator = vtkSmartPointer<vtkStaticCellLocator>::New();
    locator->SetNumberOfCellsPerNode(harness::positive_number(name.substr(7)));
  } else {
    throw std::runtime_error("the locator is static-N or tree, not '" + name + "'");
  }
  locator->SetDataSet(data);
  locator->CacheCellBoundsOn();
  locator->BuildLocator();
  return locator;
}

vtkGenericCell* this_threads_cell() {
  thread_local vtkNew<vtkGenericCell> cell;
  return cell;
}

/// One thread's search, which remembers its last cell. An image needs no locator.
struct Cursor {
  Cursor(vtkDataSet* searched, vtkAbstractCellLocator* with) : data(searched), locator(with) {}

  vtkIdType find(Place x, bool hinted) {
    int part = 0;
    double distance = 0;
    if (locator == nullptr) {
      const vtkIdType found =
          data->FindCell(x.data(), nullptr, cell, -1, 0, part, parametric.data(), weights);
      if (found >= 0 && found != id) data->GetCellPoints(found, cell->PointIds);
      return id = found;
    }
    if (hinted && id >= 0 &&
        cell->EvaluatePosition(x.data(), nullptr, part, parametric.data(), distance, weights) ==
            1) {
      return id;
    }
    return id = locator->FindCell(x.data(), 0, cell, part, parametric.data(), weights);
  }

  vtkDataSet* data;
  vtkAbstractCellLocator* locator;
  vtkGenericCell* cell = this_threads_cell();
  vtkIdType id = -1;
  Place parametric{};
  double weights[8]{};
};

class Cells : public harness::CellSearch {
 public:
  Cells(const harness::Mesh& mesh, std::string name)
      : grid_(to_grid(mesh)), name_(std::move(name)) {}

  void build(Timer& time) override {
    time([&] { locator_ = build_locator(name_, grid_); }, [&] { locator_ = nullptr; });
  }

  void find(const Values<Point>& queries, Timer& time, Values<Found>& answers) override {
    time([&] { search(queries, false, answers); });
  }

  void find_as(harness::Form form, const Values<Point>& queries, Timer& time,
               Values<Found>& answers) override {
    if (form == harness::Form::hinted) time([&] { search(queries, true, answers); });
  }

 private:
  void search(const Values<Point>& queries, bool hinted, Values<Found>& answers) {
    vtkSMPTools::For(0, static_cast<vtkIdType>(queries.size()), [&](vtkIdType i, vtkIdType end) {
      for (Cursor cursor(grid_, locator_); i < end; ++i) {
        const auto cell =
            static_cast<std::int32_t>(cursor.find(harness::widen(queries[i]), hinted));
        answers[i] = {cell, harness::narrow(cursor.parametric)};
      }
    });
  }

  vtkSmartPointer<vtkUnstructuredGrid> grid_;
  std::string name_;
  vtkSmartPointer<vtkAbstractCellLocator> locator_;
};

class Neighbors : public harness::PointSearch {
 public:
  explicit Neighbors(const Values<Point>& points) : cloud_(to_grid(points)) {}

  void build(Timer& time) override {
    const auto work = [&] {
      locator_->SetDataSet(cloud_);
      locator_->BuildLocator();
    };
    time(work, [&] { locator_ = vtkSmartPointer<vtkStaticPointLocator>::New(); });
  }

  void nearest(const Values<Point>& queries, Timer& time, Values<std::int32_t>& answers) override {
    const auto search = [&](vtkIdType i, vtkIdType end) {
      for (; i < end; ++i) {
        const Place query = harness::widen(queries[i]);
        answers[i] = static_cast<std::int32_t>(locator_->FindClosestPoint(query.data()));
      }
    };
    time([&] { vtkSMPTools::For(0, static_cast<vtkIdType>(queries.size()), search); });
  }

 private:
  vtkSmartPointer<vtkUnstructuredGrid> cloud_;
  vtkSmartPointer<vtkStaticPointLocator> locator_;
};

/// vtkStreamTracer steps by length and keeps every point, so this is RK4 on its way of searching.
Point follow(Cursor& cursor, const harness::Flow& flow, const Point& seed) {
  constexpr double kAhead[4] = {0, 0.5, 0.5, 1}, kWeight[4] = {1. / 6, 1. / 3, 1. / 3, 1. / 6};
  Place position = harness::widen(seed);
  for (int step = 0; step < flow.steps; ++step) {
    Place velocity{}, next = position;
    for (int stage = 0; stage < 4; ++stage) {
      Place x = position;
      for (int a = 0; a < 3; ++a) x[a] += kAhead[stage] * flow.step * velocity[a];
      if (cursor.find(x, true) < 0) return harness::narrow(position);
      velocity = {};
      vtkIdList* nodes = cursor.cell->PointIds;
      for (vtkIdType n = 0; n < nodes->GetNumberOfIds(); ++n) {
        const Point& at_node = flow.velocity[nodes->GetId(n)];
        for (int a = 0; a < 3; ++a) velocity[a] += cursor.weights[n] * at_node[a];
      }
      for (int a = 0; a < 3; ++a) next[a] += kWeight[stage] * flow.step * velocity[a];
    }
    position = next;
  }
  return harness::narrow(position);
}

class Vtk : public harness::Contender {
 public:
  std::string description() const override { return peer::description(); }

  std::vector<std::string> cell_locators(const harness::Mesh& mesh) const override {
    if (mesh.structure != harness::Structure::unstructured) return {};
    if (mesh.name == "graded") return {"tree", "static-10"};
    return {"static-10", "static-2", "tree"};
  }
  std::vector<std::string> point_locators(bool) const override { return {"static"}; }

  std::unique_ptr<harness::CellSearch> cell_search(const harness::Mesh& mesh,
                                                   const std::string& name) override {
    return std::make_unique<Cells>(mesh, name);
  }
  std::unique_ptr<harness::Probe> probe(const harness::ShapedMesh& mesh,
                                        const std::string& name) override {
    return std::make_unique<peer::Probe>(
        mesh, [name](vtkDataSet* data) { return build_locator(name, data); });
  }
  std::unique_ptr<harness::PointSearch> point_search(const Values<Point>& points,
                                                     const std::string&) override {
    return std::make_unique<Neighbors>(points);
  }

  void advect(const harness::Mesh& mesh, const harness::Flow& flow, Timer& time,
              Values<Point>& ends) override {
    vtkSmartPointer<vtkDataSet> data;
    vtkSmartPointer<vtkAbstractCellLocator> locator;
    if (mesh.structure == harness::Structure::uniform) {
      const auto points = static_cast<int>(mesh.axis.size());
      vtkNew<vtkImageData> image;
      image->SetDimensions(points, points, points);
      image->SetSpacing(mesh.axis[1], mesh.axis[1], mesh.axis[1]);
      data = image;
      vtkNew<vtkGenericCell> first;
      data->GetCell(0, first);  // The first call is not thread-safe.
    } else {
      data = to_grid(mesh);
      locator = build_locator("static-2", data);
    }
    const auto move = [&](vtkIdType i, vtkIdType end) {
      for (Cursor cursor(data, locator); i < end; ++i)
        ends[i] = follow(cursor, flow, flow.seeds[i]);
    };
    time([&] { vtkSMPTools::For(0, static_cast<vtkIdType>(ends.size()), move); });
  }

  std::size_t external_faces(const harness::Mesh& mesh, Timer& time) override {
    vtkNew<vtkGeometryFilter> filter;
    filter->MergingOff();
    run(filter, mesh, time);
    return filter->GetOutput()->GetNumberOfCells();
  }

  std::size_t regions(const harness::Mesh& mesh, harness::Through through, Timer& time) override {
    if (through != harness::Through::points) return 0;
    vtkNew<vtkConnectivityFilter> filter;
    filter->SetExtractionModeToAllRegions();
    filter->ColorRegionsOn();
    run(filter, mesh, time);
    return filter->GetNumberOfExtractedRegions();
  }

 private:
  static void run(vtkAlgorithm* filter, const harness::Mesh& mesh, Timer& time) {
    time([&] { filter->Update(); }, [&] { filter->SetInputDataObject(to_grid(mesh)); });
  }
};

std::unique_ptr<harness::Contender> make(const std::string& device, int threads) {
  if (device != "cpu") throw std::runtime_error("VTK is measured on the CPU");
  peer::use_threads(threads);
  return std::make_unique<Vtk>();
}

}  // namespace

int main(int argc, char** argv) {
  return harness::run(argc, argv, make, "cells:tet cells:hex cells:graded");
}
