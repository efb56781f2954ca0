find_package(Boost 1.81 REQUIRED CONFIG GLOBAL)
find_package(OpenMP REQUIRED COMPONENTS CXX)

if(VTKM_LITE_CUDA)
  set(cuda_sources
    detail/cuda_algorithms.cu
    detail/cuda_backend.cpp
    detail/cuda_context.cpp
    detail/cuda_graph.cpp
    detail/cuda_host_parts.cpp
    detail/cuda_memory.cpp
    detail/cuda_probe.cu)
else()
  set(cuda_sources detail/no_cuda.cpp)
endif()

vtkm_lite_add_library(virtuals
  device.cpp
  graph.cpp
  host_loop.cpp
  interrupt.cpp
  detail/algorithms.cpp
  detail/backend.cpp
  detail/graph_plan.cpp
  detail/graph_run.cpp
  detail/host_backend.cpp
  detail/host_pool.cpp
  detail/layout.cpp
  detail/platform.cpp
  detail/time_slices.cpp
  ${cuda_sources})

target_link_libraries(vtkm_lite_virtuals PUBLIC Boost::headers PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_compile_features(vtkm_lite_virtuals PUBLIC cxx_std_20)
target_compile_definitions(vtkm_lite_virtuals PUBLIC
  VTKM_LITE_HAS_CUDA=$<BOOL:${VTKM_LITE_CUDA}>
  VTKM_LITE_BOOST_MINOR=${Boost_VERSION_MINOR})

if(VTKM_LITE_CUDA)
  target_link_libraries(vtkm_lite_virtuals PUBLIC CUDA::cudart_static)
  target_compile_options(vtkm_lite_virtuals PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${VTKM_LITE_NVCC_FLAGS}>")
endif()

if(MSVC)
  target_compile_options(vtkm_lite_virtuals PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:${VTKM_LITE_MSVC_FLAGS}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${VTKM_LITE_NVCC_WINDOWS_FLAGS}>")
endif()
