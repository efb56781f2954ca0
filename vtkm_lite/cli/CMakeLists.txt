find_package(CLI11 2 REQUIRED CONFIG)
find_package(Threads REQUIRED)

# A library, so that tests and bindings run commands in their own process.
vtkm_lite_add_library(cli
  arguments.cpp
  commands.cpp
  device_chooser.cpp
  invocation.cpp
  misses.cpp
  plane_argument.cpp
  progress.cpp
  run.cpp
  source.cpp
  commands/advect.cpp
  commands/doctor.cu
  commands/info.cpp
  commands/lagrangian.cpp
  commands/render.cpp
  commands/regions.cpp
  commands/surface.cpp
  commands/nearest.cpp
  commands/probe.cpp
  commands/probe_target.cpp
)

target_link_libraries(vtkm_lite_cli
  PUBLIC vtkm_lite::vtkm_lite Threads::Threads
  PRIVATE CLI11::CLI11 fmt::fmt)
# Parsing arguments takes no time to run, and most of the build's time to optimise.
set_source_files_properties(run.cpp PROPERTIES
  COMPILE_DEFINITIONS VTKM_LITE_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

set(cuda_compiler none)
if(VTKM_LITE_CUDA)
  set(cuda_compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
  string(REPLACE ";" " " cuda_compiler "${cuda_compiler}")
endif()
set_property(SOURCE commands/doctor.cu PROPERTY COMPILE_DEFINITIONS
  VTKM_LITE_CXX_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  VTKM_LITE_CUDA_COMPILER="${cuda_compiler}")

vtkm_lite_add_executable(vtkm-lite SOURCES main.cpp platform.cpp LIBRARIES vtkm_lite::cli)

if(VTKM_LITE_MPI)
  vtkm_lite_add_executable(vtkm-lite-mpi SOURCES mpi_main.cpp platform.cpp
    LIBRARIES vtkm_lite::cli vtkm_lite::mpi OpenMP::OpenMP_CXX)
  add_dependencies(vtkm-lite vtkm-lite-mpi)
endif()
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS VTKM_LITE_HAS_MPI=$<BOOL:${VTKM_LITE_MPI}>)
