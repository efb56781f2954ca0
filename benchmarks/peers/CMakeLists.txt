# A project of its own, built with the peers' compilers, so that vtkm_lite never depends on them.
# It makes the programs of each peer that it finds.
cmake_minimum_required(VERSION 3.25)
project(vtkm_lite_peers LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_subdirectory(../harness harness)

find_package(VTK 9.7 QUIET COMPONENTS CommonDataModel FiltersCore FiltersGeometry IOLegacy IOXML)
if(VTK_FOUND)
  add_executable(vtk_cpu vtk/main.cpp)
  add_executable(whole_command vtk/whole_command.cpp)
  foreach(program vtk_cpu whole_command)
    target_link_libraries(${program} PRIVATE benchmark_harness ${VTK_LIBRARIES})
  endforeach()
endif()

find_package(Viskores QUIET)
if(Viskores_FOUND)
  set(kernels viskores/queries.cu viskores/advection.cu)
  set(libraries benchmark_harness viskores::filter_entity_extraction viskores::rendering)
  if(Viskores_ENABLE_CUDA)
    set(CMAKE_CUDA_ARCHITECTURES 90-real CACHE STRING "CUDA architectures")
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(program viskores_cuda)
    set(device Cuda)
    list(APPEND libraries CUDA::cudart_static)
    set_source_files_properties(viskores/main.cpp viskores/rendering.cpp PROPERTIES
      COMPILE_DEFINITIONS VISKORES_NO_ERROR_ON_MIXED_CUDA_CXX_TAG)

    add_library(one_query OBJECT EXCLUDE_FROM_ALL viskores/one_query.cu)
    target_link_libraries(one_query PRIVATE viskores::cont)
  else()
    set(program viskores_cpu)
    set(device OpenMP)
    list(APPEND libraries viskores::filter_connected_components)
    set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
  endif()
  # Viskores otherwise compiles every kernel for each of its devices, which takes minutes more.
  set_source_files_properties(${kernels} PROPERTIES COMPILE_DEFINITIONS
    "VISKORES_DEFAULT_DEVICE_ADAPTER_LIST=viskores::List<viskores::cont::DeviceAdapterTag${device}>")
  add_executable(${program} viskores/main.cpp viskores/rendering.cpp ${kernels})
  target_link_libraries(${program} PRIVATE ${libraries})
endif()

# Debian's libembree-dev and libnanoflann-dev.
find_package(embree 3 QUIET)
find_package(nanoflann 1.4...<1.5 QUIET)
if(embree_FOUND AND nanoflann_FOUND)
  add_executable(embree_nanoflann embree_nanoflann.cpp)
  target_link_libraries(embree_nanoflann PRIVATE benchmark_harness embree nanoflann::nanoflann)
endif()

if(NOT VTK_FOUND AND NOT Viskores_FOUND AND NOT TARGET embree_nanoflann)
  message(FATAL_ERROR "CMAKE_PREFIX_PATH leads to none of VTK 9.7, Viskores, or Embree 3 with nanoflann 1.4")
endif()
