add_subdirectory(../harness harness EXCLUDE_FROM_ALL)

vtkm_lite_add_executable(locator_benchmark
  SOURCES locators.cu proximity.cu LIBRARIES vtkm_lite::locators benchmark_harness)
set_target_properties(locator_benchmark PROPERTIES EXCLUDE_FROM_ALL ON)

# compare.py times the command that compiles this.
if(VTKM_LITE_CUDA)
  add_library(one_query OBJECT EXCLUDE_FROM_ALL one_query.cu)
  target_link_libraries(one_query PRIVATE vtkm_lite::locators)
endif()
