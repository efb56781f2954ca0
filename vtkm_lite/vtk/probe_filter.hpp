#pragma once

// The library's probe as a VTK filter. docs/vtk.md is the guide.

#include <vtkDataSetAlgorithm.h>

#include <memory>

#include "vtkm_lite/filters/probe.hpp"

/// `vtkm_lite::probe` in a VTK pipeline: it samples the source at all of the input's points in one
/// batch. The locator and the source stay on the device until the source changes.
class vtkmLiteProbeFilter : public vtkDataSetAlgorithm {
 public:
  static vtkmLiteProbeFilter* New();
  vtkTypeMacro(vtkmLiteProbeFilter, vtkDataSetAlgorithm);

  void SetSourceData(vtkDataObject* source) { SetInputDataInternal(1, source); }
  void SetSourceConnection(vtkAlgorithmOutput* source) { SetInputConnection(1, source); }

  /// The default is `Device::best()`, once a job is large enough to repay starting CUDA.
  void SetDevice(const vtkm_lite::Device& device);
  void SetOptions(const vtkm_lite::ProbeOptions& options);

 protected:
  vtkmLiteProbeFilter();
  ~vtkmLiteProbeFilter() override;

  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  struct Prepared;

  const Prepared& Prepare(vtkDataSet* source, vtkIdType points);

  std::optional<vtkm_lite::Device> device_;
  vtkm_lite::ProbeOptions options_;
  std::unique_ptr<const Prepared> prepared_;
};
