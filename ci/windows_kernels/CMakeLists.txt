# For ci/gpu. The runtime has loaded PTX files since CUDA 12.8.
if(VTKM_LITE_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8 AND NOT WIN32)
  vtkm_lite_add_executable(run_windows_kernels SOURCES run.cpp LIBRARIES vtkm_lite::vtkm_lite)
endif()
