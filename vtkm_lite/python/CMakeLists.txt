# pyproject.toml turns this on, and brings nanobind.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN vtkm_lite
  data_sets.cpp filters.cpp hits.cpp locators.cpp metadata.cpp module.cpp rendering.cpp tensor.cpp)
target_link_libraries(_core PRIVATE vtkm_lite::vtkm_lite fmt::fmt)
_vtkm_lite_configure(_core)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Our CUDA runtime must not stand in for that of PyTorch or CuPy, nor theirs for ours.
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _core LIBRARY DESTINATION vtkm_lite)
install(TARGETS vtkm-lite DESTINATION ${SKBUILD_SCRIPTS_DIR})
