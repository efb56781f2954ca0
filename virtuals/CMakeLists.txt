find_package(Boost 1.81 REQUIRED CONFIG GLOBAL)
find_package(OpenMP REQUIRED COMPONENTS CXX)

if(VTKM_LITE_CUDA)
  set(cuda_sources
    detail/cuda/cuda_algorithms.cu
    detail/cuda/cuda_backend.cpp
    detail/cuda/cuda_context.cpp
    detail/cuda/cuda_graph.cpp
    detail/cuda/cuda_host_parts.cpp
    detail/cuda/cuda_memory.cpp
    detail/cuda/cuda_probe.cu
    detail/cuda/cuda_transfer.cpp)
else()
  set(cuda_sources detail/cuda/no_cuda.cpp)
endif()

vtkm_lite_add_library(virtuals
  device.cpp
  graph.cpp
  host_loop.cpp
  interrupt.cpp
  staging.cpp
  vector_width.cpp
  algorithms.cpp
  detail/backend.cpp
  detail/graph/graph_plan.cpp
  detail/graph/graph_run.cpp
  detail/host/host_backend.cpp
  detail/host/host_pool.cpp
  detail/layout/layout.cpp
  detail/host/platform.cpp
  detail/cuda/time_slices.cpp
  ${cuda_sources})

target_link_libraries(vtkm_lite_virtuals PUBLIC Boost::headers PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
# For the sources that include lanes.hpp. Users of the libraries do not need xsimd.
find_package(xsimd CONFIG QUIET)
add_library(vtkm_lite_lanes INTERFACE)
target_compile_definitions(vtkm_lite_lanes INTERFACE VTKM_LITE_HAS_XSIMD=$<BOOL:${xsimd_FOUND}>)
if(xsimd_FOUND)
  # Not its target, which on Debian 12 names a library that does not exist.
  target_include_directories(vtkm_lite_lanes SYSTEM INTERFACE ${xsimd_INCLUDE_DIRS})
elseif(NOT CMAKE_DISABLE_FIND_PACKAGE_xsimd)
  message(WARNING "xsimd was not found, so finding cells and advecting will be slower on the CPU")
endif()
target_link_libraries(vtkm_lite_virtuals PRIVATE $<BUILD_INTERFACE:vtkm_lite_lanes>)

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
