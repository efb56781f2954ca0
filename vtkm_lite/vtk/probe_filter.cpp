#include "vtkm_lite/vtk/probe_filter.hpp"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

#include "vtkm_lite/detail/workload.hpp"
#include "vtkm_lite/vtk/view.hpp"

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

vtkSmartPointer<vtkDataArray> array_of(const vtkm_lite::Field& field) {
  return std::visit(
      [&]<class T>(const vtkm_lite::Array<T>& values) {
        // VTK's filters expect the mask to be a vtkCharArray.
        const int type =
            field.name == vtkm_lite::kValidField ? VTK_CHAR : vtkTypeTraits<T>::VTK_TYPE_ID;
        auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
        array->SetName(field.name.c_str());
        array->SetNumberOfComponents(field.components);
        if (!array->SetNumberOfValues(static_cast<vtkIdType>(values.size())))
          throw std::bad_alloc();
        vtkm_lite::copy<T>(vtkm_lite::Device::cpu(), values.span(),
                           {static_cast<T*>(array->GetVoidPointer(0)), values.size()});
        return array;
      },
      field.values);
}

/// Makes the samples of the source's active scalars, vectors and so on active in the output.
void activate(vtkPointData* source, vtkPointData* output) {
  for (const int role : {vtkDataSetAttributes::SCALARS, vtkDataSetAttributes::VECTORS,
                         vtkDataSetAttributes::NORMALS, vtkDataSetAttributes::TENSORS}) {
    vtkDataArray* active = source->GetAttribute(role);
    if (active != nullptr && output->HasArray(active->GetName()) != 0) {
      output->SetActiveAttribute(active->GetName(), role);
    }
  }
}

}  // namespace

struct vtkmLiteProbeFilter::Prepared {
  vtkMTimeType source_time;
  const vtkDataSet* source;
  vtkm_lite::DataSet data;
  vtkm_lite::CellLocator locator;
};

vtkStandardNewMacro(vtkmLiteProbeFilter);

vtkmLiteProbeFilter::vtkmLiteProbeFilter() { SetNumberOfInputPorts(2); }

vtkmLiteProbeFilter::~vtkmLiteProbeFilter() = default;

void vtkmLiteProbeFilter::SetDevice(const vtkm_lite::Device& device) {
  device_ = device;
  prepared_.reset();
  Modified();
}

void vtkmLiteProbeFilter::SetOptions(const vtkm_lite::ProbeOptions& options) {
  options_ = options;
  prepared_.reset();
  Modified();
}

int vtkmLiteProbeFilter::RequestInformation(vtkInformation* /*request*/,
                                            vtkInformationVector** inputs,
                                            vtkInformationVector* outputs) {
  vtkInformation* source = inputs[1]->GetInformationObject(0);
  if (source->Has(Pipeline::TIME_RANGE()) != 0 || source->Has(Pipeline::TIME_STEPS()) != 0) {
    outputs->GetInformationObject(0)->CopyEntry(source, Pipeline::TIME_STEPS());
    outputs->GetInformationObject(0)->CopyEntry(source, Pipeline::TIME_RANGE());
  }
  return 1;
}

int vtkmLiteProbeFilter::RequestUpdateExtent(vtkInformation* /*request*/,
                                             vtkInformationVector** inputs,
                                             vtkInformationVector* /*outputs*/) {
  // Any piece of the input may lie anywhere in the source.
  vtkInformation* source = inputs[1]->GetInformationObject(0);
  source->Set(Pipeline::UPDATE_PIECE_NUMBER(), 0);
  source->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), 1);
  source->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  if (source->Has(Pipeline::WHOLE_EXTENT()) != 0) {
    source->Set(Pipeline::UPDATE_EXTENT(), source->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  return 1;
}

const vtkmLiteProbeFilter::Prepared& vtkmLiteProbeFilter::Prepare(vtkDataSet* source,
                                                                  vtkIdType points) {
  const vtkm_lite::Device host = vtkm_lite::Device::cpu();
  const vtkm_lite::detail::Workload work{static_cast<double>(source->GetNumberOfCells()),
                                         static_cast<double>(points)};
  if (!device_ && work.suits_gpu(host.threads())) {
    device_ = vtkm_lite::Device::best();
    if (device_->kind() != host.kind()) prepared_.reset();
  }
  const vtkMTimeType time = (std::max)(source->GetMTime(), source->GetMeshMTime());
  if (prepared_ != nullptr && prepared_->source == source && prepared_->source_time == time) {
    return *prepared_;
  }
  prepared_.reset();
  const vtkm_lite::Device device = device_.value_or(host);
  const vtkm_lite::DataSet data = vtkm_lite::view_data_set(source).on(device);
  prepared_ = std::make_unique<const Prepared>(
      Prepared{time, source, data, {device, data.mesh(), options_.locator}});
  return *prepared_;
}

int vtkmLiteProbeFilter::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                     vtkInformationVector* outputs) {
  vtkDataSet* input = vtkDataSet::GetData(inputs[0]);
  vtkDataSet* source = vtkDataSet::GetData(inputs[1]);
  vtkDataSet* output = vtkDataSet::GetData(outputs);
  try {
    const Prepared& prepared = Prepare(source, input->GetNumberOfPoints());
    const vtkm_lite::DataSet samples =
        vtkm_lite::probe(prepared.locator, prepared.data, vtkm_lite::view_points(input), options_);
    output->ShallowCopy(input);
    for (const vtkm_lite::Field& field : samples.fields()) {
      if (field.association == vtkm_lite::Association::point) {
        output->GetPointData()->AddArray(array_of(field));
      }
    }
    activate(source->GetPointData(), output->GetPointData());
    const vtkm_lite::Field* scalars =
        samples.active(vtkm_lite::Attribute::scalars, vtkm_lite::Association::point);
    if (output->GetPointData()->GetScalars() == nullptr && scalars != nullptr) {
      output->GetPointData()->SetActiveScalars(scalars->name.c_str());
    }
    return 1;
  } catch (const std::exception& error) {
    vtkErrorMacro(<< error.what());
    output->Initialize();
    return 0;
  }
}
