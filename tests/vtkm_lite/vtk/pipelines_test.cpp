#include <gtest/gtest.h>
#include <vtkBitArray.h>
#include <vtkCallbackCommand.h>
#include <vtkCellData.h>
#include <vtkCellTypeSource.h>
#include <vtkDoubleArray.h>
#include <vtkGenericCell.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkProbeFilter.h>
#include <vtkRectilinearGrid.h>
#include <vtkSMPTools.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStreamTracer.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>
#include <vtkWeakPointer.h>
#include <vtkXMLUnstructuredGridReader.h>
#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 7, 0)
#include <vtkCellLocatorStrategy.h>
#include <vtkCompositeInterpolatedVelocityField.h>
#endif

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numbers>
#include <random>

#include "vtkm_lite/vtk/cell_locator.hpp"
#include "vtkm_lite/vtk/probe_filter.hpp"
#include "vtkm_lite/vtk/view.hpp"

namespace {

using Point = std::array<double, 3>;

double linear(const double* x) { return x[0] + 2 * x[1] + 3 * x[2]; }

/// Adds the linear field `f`, and `v`, which turns about the line x = y = 2.
void add_fields(vtkDataSet* data) {
  vtkNew<vtkDoubleArray> f;
  vtkNew<vtkDoubleArray> v;
  f->SetName("f");
  v->SetName("v");
  v->SetNumberOfComponents(3);
  for (vtkIdType i = 0; i < data->GetNumberOfPoints(); ++i) {
    const double* x = data->GetPoint(i);
    f->InsertNextValue(linear(x));
    v->InsertNextTuple3(2 - x[1], x[0] - 2, 0);
  }
  data->GetPointData()->SetScalars(f);
  data->GetPointData()->SetVectors(v);
}

/// Cells of one type that fill [0, 4] along each of their dimensions.
vtkSmartPointer<vtkUnstructuredGrid> block_of(int type) {
  vtkNew<vtkCellTypeSource> source;
  source->SetCellType(type);
  source->SetBlocksDimensions(4, 4, 4);
  source->SetOutputPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  source->Update();
  add_fields(source->GetOutput());
  return source->GetOutput();
}

vtkSmartPointer<vtkPolyData> cloud_of(const std::vector<Point>& points) {
  auto cloud = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkPoints> list;
  list->SetDataTypeToDouble();
  for (const Point& point : points) list->InsertNextPoint(point.data());
  cloud->SetPoints(list);
  return cloud;
}

std::vector<Point> random_points(int count, int dimension = 3) {
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> along(0, 4);
  std::vector<Point> points(count);
  for (Point& point : points)
    std::generate_n(point.begin(), dimension, [&] { return along(engine); });
  return points;
}

void expect_linear(vtkDataSet* probed) {
  vtkPointData* fields = probed->GetPointData();
  ASSERT_GT(probed->GetNumberOfPoints(), 0);
  for (vtkIdType i = 0; i < probed->GetNumberOfPoints(); ++i) {
    ASSERT_EQ(fields->GetArray("vtkValidPointMask")->GetTuple1(i), 1) << i;
    ASSERT_NEAR(fields->GetScalars()->GetTuple1(i), linear(probed->GetPoint(i)), 1e-8) << i;
  }
}

/// Counts its searches, so that a test knows that VTK used it.
class CountingLocator : public vtkmLiteCellLocator {
 public:
  static CountingLocator* New() { VTK_STANDARD_NEW_BODY(CountingLocator); }
  vtkTypeMacro(CountingLocator, vtkmLiteCellLocator);
  using Superclass::FindCell;

  vtkIdType FindCell(double x[3], double tol2, vtkGenericCell* cell, int& sub_id, double pcoords[3],
                     double* weights) override {
    ++searches;
    return Superclass::FindCell(x, tol2, cell, sub_id, pcoords, weights);
  }
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  vtkIdType FindCell(double x[3], vtkCell* hinted, vtkGenericCell* cell, vtkIdType hint,
                     double tol2, int& sub_id, double pcoords[3], double* weights) override {
    ++searches;
    return Superclass::FindCell(x, hinted, cell, hint, tol2, sub_id, pcoords, weights);
  }
#endif

  static inline std::atomic<int> searches = 0;
};

class VtkThreads : public testing::Test {
 protected:
  void SetUp() override {
    vtkSMPTools::SetBackend("STDThread");
    vtkSMPTools::Initialize(4);
    CountingLocator::searches = 0;
  }

  vtkNew<CountingLocator> locator_;
};

TEST_F(VtkThreads, TheLocatorServesVtkProbeFilter) {
  vtkNew<vtkProbeFilter> probe;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  probe->SetCellLocator(locator_);
#else
  probe->SetCellLocatorPrototype(locator_);
#endif
  probe->SetInputData(cloud_of(random_points(5000)));
  for (const int type : {VTK_TETRA, VTK_HEXAHEDRON, VTK_PYRAMID}) {
    probe->SetSourceData(block_of(type));
    probe->Update();
    expect_linear(probe->GetOutput());
  }
  EXPECT_GT(CountingLocator::searches, 10000);
}

TEST_F(VtkThreads, TheLocatorServesVtkStreamTracer) {
  std::vector<Point> seeds;
  for (int i = 0; i < 64; ++i) seeds.push_back({3, 2, 0.1 + i * 0.05});
  vtkNew<vtkStreamTracer> tracer;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  tracer->SetCellLocator(locator_);
#else
  vtkNew<vtkCellLocatorStrategy> strategy;
  vtkNew<vtkCompositeInterpolatedVelocityField> field;
  strategy->SetCellLocator(locator_);
  field->SetFindCellStrategy(strategy);
  tracer->SetInterpolatorPrototype(field);
#endif
  tracer->SetInputData(block_of(VTK_TETRA));
  tracer->SetSourceData(cloud_of(seeds));
  tracer->SetIntegratorTypeToRungeKutta4();
  tracer->SetIntegrationStepUnit(vtkStreamTracer::LENGTH_UNIT);
  tracer->SetInitialIntegrationStep(0.02);
  tracer->SetMaximumPropagation(std::numbers::pi);
  tracer->Update();

  vtkPolyData* lines = tracer->GetOutput();
  ASSERT_EQ(lines->GetNumberOfLines(), 64);
  for (vtkIdType line = 0; line < 64; ++line) {
    vtkPoints* path = lines->GetCell(line)->GetPoints();
    const double* end = path->GetPoint(path->GetNumberOfPoints() - 1);
    EXPECT_LT(std::hypot(end[0] - 1, end[1] - 2), 1e-3);
  }
  EXPECT_GT(CountingLocator::searches, 64);
}

TEST(VtkLocator, GivesWeightsAndCoordinatesThatVtkUnderstands) {
  for (const int type : {VTK_LINE,
                         VTK_QUADRATIC_EDGE,
                         VTK_TRIANGLE,
                         VTK_QUAD,
                         VTK_POLYGON,
                         VTK_QUADRATIC_TRIANGLE,
                         VTK_QUADRATIC_QUAD,
                         VTK_BIQUADRATIC_QUAD,
                         VTK_TETRA,
                         VTK_HEXAHEDRON,
                         VTK_WEDGE,
                         VTK_PYRAMID,
                         VTK_PENTAGONAL_PRISM,
                         VTK_HEXAGONAL_PRISM,
                         VTK_QUADRATIC_TETRA,
                         VTK_QUADRATIC_HEXAHEDRON,
                         VTK_TRIQUADRATIC_HEXAHEDRON,
                         VTK_QUADRATIC_WEDGE,
                         VTK_QUADRATIC_PYRAMID,
                         VTK_LAGRANGE_TRIANGLE,
                         VTK_LAGRANGE_TETRAHEDRON,
                         VTK_LAGRANGE_HEXAHEDRON,
                         VTK_POLYHEDRON}) {
    SCOPED_TRACE(type);
    const auto block = block_of(type);
    vtkNew<vtkmLiteCellLocator> locator;
    locator->SetDataSet(block);
    vtkNew<vtkGenericCell> cell;
    // Prisms of five and six sides leave gaps, and VTK inverts them only roughly.
    const bool prism = type == VTK_PENTAGONAL_PRISM || type == VTK_HEXAGONAL_PRISM;
    const double precision = prism ? 5e-3 : 1e-5;
    int found = 0;
    for (Point point : random_points(40, block->GetCell(0)->GetCellDimension())) {
      int sub_id = -1;
      Point pcoords{};
      std::array<double, 64> weights{};
      if (locator->FindCell(point.data(), 0, cell, sub_id, pcoords.data(), weights.data()) < 0)
        continue;
      ++found;
      double sample = 0;
      for (int i = 0; i < cell->GetNumberOfPoints(); ++i) {
        sample += weights.at(i) * linear(cell->GetPoints()->GetPoint(i));
      }
      Point place{};
      cell->EvaluateLocation(sub_id, pcoords.data(), place.data(), weights.data());
      EXPECT_NEAR(sample, linear(point.data()), precision);
      EXPECT_NEAR(linear(place.data()), linear(point.data()), precision);
    }
    EXPECT_GE(found, prism ? 10 : 40);
  }
}

TEST(VtkLocator, AnswersTheOtherQueriesAndFollowsItsDataSet) {
  const auto block = block_of(VTK_HEXAHEDRON);
  vtkNew<vtkmLiteCellLocator> locator;
  locator->SetDataSet(block);
  double outside[3] = {-1, 0.5, 0.5};
  const double beyond[3] = {7, 0.5, 0.5};
  double x[3];
  double pcoords[3];
  double number = 0;
  int sub_id = 0;
  vtkIdType id = -1;
  EXPECT_EQ(locator->FindCell(outside), -1);
  locator->FindClosestPoint(outside, x, id, sub_id, number);
  EXPECT_EQ(std::tuple(id, number, x[0]), std::tuple(0, 1.0, 0.0));
  EXPECT_EQ(locator->FindClosestPointWithinRadius(outside, 0.9, x, id, sub_id, number), 0);
  ASSERT_EQ(locator->IntersectWithLine(outside, beyond, 0, number, x, pcoords, sub_id, id), 1);
  EXPECT_EQ(std::tuple(id, number), std::tuple(0, 0.125));

  vtkNew<vtkIdList> ids;
  const auto listed = [&] { return std::vector<vtkIdType>(ids->begin(), ids->end()); };
  locator->FindCellsAlongLine(outside, beyond, 0, ids);
  EXPECT_EQ(listed(), (std::vector<vtkIdType>{0, 1, 2, 3}));
  double box[6] = {0.5, 0.6, 0.5, 1.5, 0.5, 0.6};
  locator->FindCellsWithinBounds(box, ids);
  EXPECT_EQ(listed(), (std::vector<vtkIdType>{0, 4}));
  vtkNew<vtkPolyData> outline;
  locator->GenerateRepresentation(0, outline);
  EXPECT_EQ(std::tuple(outline->GetNumberOfLines(), outline->GetBounds()[5]), std::tuple(12, 4.0));

  for (vtkIdType i = 0; i < block->GetNumberOfPoints(); ++i) {
    block->GetPoint(i, x);
    block->GetPoints()->SetPoint(i, x[0] - 2.5, x[1], x[2]);
  }
  block->GetPoints()->Modified();
  locator->Update();
  vtkNew<vtkmLiteCellLocator> copy;
  copy->ShallowCopy(locator);
  EXPECT_EQ(copy->FindCell(outside), 1);
}

TEST(VtkLocator, NamesACellThatItCannotTake) {
  std::string message;
  vtkNew<vtkCallbackCommand> listener;
  listener->SetClientData(&message);
  listener->SetCallback([](vtkObject*, unsigned long, void* to, void* text) {
    *static_cast<std::string*>(to) = static_cast<const char*>(text);
  });
  vtkNew<vtkmLiteCellLocator> locator;
  locator->AddObserver(vtkCommand::ErrorEvent, listener);
  locator->SetDataSet(block_of(VTK_BEZIER_HEXAHEDRON));
  double inside[3] = {1.5, 1.5, 1.5};
  EXPECT_EQ(locator->FindCell(inside), -1);
  EXPECT_NE(message.find("Bezier"), std::string::npos) << message;
}

TEST(VtkView, SharesArraysAndKeepsThemAlive) {
  auto block = block_of(VTK_WEDGE);
  block->GetCells()->ConvertTo32BitStorage();
  vtkNew<vtkBitArray> bits;
  bits->SetName("bits");
  for (vtkIdType i = 0; i < block->GetNumberOfCells(); ++i) bits->InsertNextValue(i == 9 ? 1 : 0);
  block->GetCellData()->AddArray(bits);
  const vtkm_lite::DataSet data = vtkm_lite::view_data_set(block);
  const auto address = [](const auto& variant) {
    return std::visit([](const auto& array) -> const void* { return array.data(); }, variant);
  };
  EXPECT_EQ(address(data.mesh().coordinates().x), block->GetPoints()->GetData()->GetVoidPointer(0));
  EXPECT_EQ(address(data.mesh().cells().connectivity),
            block->GetCells()->GetConnectivityArray()->GetVoidPointer(0));
  EXPECT_EQ(address(data.field("v").values),
            block->GetPointData()->GetVectors()->GetVoidPointer(0));
  EXPECT_EQ(data.field("bits").as<std::uint8_t>()[9], 1);

  std::array<std::vector<float>, 3> axes{{{0, 1}, {2, 3}, {4, 5}}};
  vtkNew<vtkSOADataArrayTemplate<float>> separate;
  separate->SetNumberOfComponents(3);
  for (int i = 0; i < 3; ++i) separate->SetArray(i, axes.at(i).data(), 2, true, true);
  const auto cloud = cloud_of({});
  cloud->GetPoints()->SetData(separate);
  EXPECT_EQ(address(vtkm_lite::view_mesh(cloud).coordinates().y), axes[1].data());

  const vtkWeakPointer<vtkDataArray> points = block->GetPoints()->GetData();
  block = nullptr;
  EXPECT_NE(points, nullptr);
}

TEST(VtkView, NumbersCellsAsTheDataSetDoes) {
  const auto poly = cloud_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {5, 5, 5}});
  const vtkIdType ids[] = {0, 1, 2, 3};
  poly->AllocateEstimate(2, 3);
  poly->InsertNextCell(VTK_TRIANGLE, 3, ids);
  poly->InsertNextCell(VTK_VERTEX, 1, ids + 3);
  EXPECT_EQ(vtkm_lite::view_mesh(poly).cell_type(1), vtkm_lite::CellType::vertex);
}

std::vector<vtkSmartPointer<vtkDataSet>> sources() {
  vtkNew<vtkImageData> image;
  image->SetExtent(2, 6, -4, 0, 0, 2);
  image->SetOrigin(0, -2, 0);
  image->SetSpacing(1, 1, 2);
  image->SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1);
  vtkNew<vtkDoubleArray> axis;
  for (const double x : {0.0, 1.0, 4.0}) axis->InsertNextValue(x);
  vtkNew<vtkRectilinearGrid> rectilinear;
  rectilinear->SetDimensions(3, 3, 3);
  rectilinear->SetXCoordinates(axis);
  rectilinear->SetYCoordinates(axis);
  rectilinear->SetZCoordinates(axis);
  vtkNew<vtkStructuredGrid> curvilinear;
  curvilinear->SetDimensions(3, 3, 3);
  curvilinear->SetPoints(rectilinear->GetPoints());
  std::vector<vtkSmartPointer<vtkDataSet>> all{image, rectilinear, curvilinear};
  for (vtkDataSet* data : all) add_fields(data);
  all.emplace_back(block_of(VTK_POLYHEDRON));
  return all;
}

class VtkProbe : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam() && !vtkm_lite::Device::cuda_available()) GTEST_SKIP() << "no CUDA device";
    probe_->SetDevice(GetParam() ? vtkm_lite::Device::cuda() : vtkm_lite::Device::cpu());
  }

  vtkNew<vtkmLiteProbeFilter> probe_;
};

TEST_P(VtkProbe, SamplesEachKindOfSourceAtEachKindOfInput) {
  for (vtkDataSet* source : sources()) {
    probe_->SetSourceData(source);
    auto inputs = sources();
    inputs.emplace_back(cloud_of(random_points(100)));
    inputs.emplace_back(block_of(VTK_BEZIER_HEXAHEDRON));
    for (vtkDataSet* input : inputs) {
      SCOPED_TRACE(std::string(source->GetClassName()) + " at " + input->GetClassName());
      input->GetPointData()->Initialize();
      probe_->SetInputData(input);
      probe_->Update();
      EXPECT_EQ(probe_->GetOutput()->GetNumberOfCells(), input->GetNumberOfCells());
      expect_linear(probe_->GetOutput());
    }
  }
}

TEST_P(VtkProbe, SeesAChangeInTheSource) {
  const auto block = block_of(VTK_TETRA);
  probe_->SetSourceData(block);
  probe_->SetInputData(cloud_of({{1, 1, 1}}));
  probe_->Update();
  block->GetPointData()->GetScalars()->Fill(7);
  block->GetPointData()->GetScalars()->Modified();
  probe_->Update();
  EXPECT_NEAR(probe_->GetOutput()->GetPointData()->GetScalars()->GetTuple1(0), 7, 1e-12);
}

TEST_P(VtkProbe, GivesTheReferenceAnswersOfARealFile) {
  const char* shared = std::getenv("VTKM_LITE_SHARED_DIR");
  if (shared == nullptr) GTEST_SKIP() << "no reference meshes";
  std::ifstream table(std::string(shared) + "/data/expected/disk_out_ref.probe.csv");
  std::vector<Point> points;
  std::vector<std::pair<double, double>> answers;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    char* at = line.data();
    const auto next = [&] { return std::strtod(at + (*at == ',' ? 1 : 0), &at); };
    points.push_back({next(), next(), next()});
    const std::array<double, 5> cell_velocity_temperature{next(), next(), next(), next(), next()};
    answers.emplace_back(cell_velocity_temperature.front(), cell_velocity_temperature.back());
  }
  ASSERT_FALSE(points.empty());

  vtkNew<vtkXMLUnstructuredGridReader> reader;
  reader->SetFileName((std::string(shared) + "/data/disk_out_ref.vtu").c_str());
  probe_->SetSourceConnection(reader->GetOutputPort());
  probe_->SetInputData(cloud_of(points));
  probe_->Update();
  vtkPointData* fields = probe_->GetOutput()->GetPointData();
  for (vtkIdType i = 0; const auto& [cell, temperature] : answers) {
    EXPECT_EQ(fields->GetArray("cell_id")->GetTuple1(i), cell);
    const double sample = fields->GetArray("Temp")->GetTuple1(i++);
    EXPECT_TRUE(cell < 0 ? std::isnan(sample) : std::abs(sample - temperature) < 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(, VtkProbe, testing::Bool(),
                         [](const auto& gpu) { return gpu.param ? "cuda" : "cpu"; });

}  // namespace
