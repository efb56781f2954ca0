# Prints the flags that the project gives nvcc on Windows, one to a line.
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Flags.cmake)
string(JOIN "\n" lines
  ${VTKM_LITE_NVCC_FLAGS} ${VTKM_LITE_NVCC_WINDOWS_FLAGS} ${VTKM_LITE_NVCC_WINDOWS_PRIVATE_FLAGS})
execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${lines}")
