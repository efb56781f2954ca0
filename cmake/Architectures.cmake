# Enables CUDA, for every GPU from Turing on unless the user has named architectures.
#
# CMake would run nvcc's front end and optimiser again for each architecture. For the default list
# they run once, for the oldest, and only the assembler runs for each.

set(oldest 75)
set(choose_architectures OFF)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(choose_architectures ON)
  set(CMAKE_CUDA_ARCHITECTURES ${oldest})  # Until the compiler's version is known.
endif()

enable_language(CUDA)

if(choose_architectures)
  # The code for 80 also runs on 86 and 89. The driver compiles the PTX for any other GPU.
  set(architectures ${oldest} 80-real 90-real)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 120-real)
  endif()
  unset(CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
  set(VTKM_LITE_DEFAULT_ARCHITECTURES "${architectures}" CACHE INTERNAL "To tell ours from a user's")
endif()

# Where the list is the default, makes a target's cubins from the PTX of the oldest architecture.
function(_vtkm_lite_share_ptx target)
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  # The device link of separable code takes its architectures from the property alone.
  get_target_property(separable ${target} CUDA_SEPARABLE_COMPILATION)
  if(separable OR NOT architectures STREQUAL "${VTKM_LITE_DEFAULT_ARCHITECTURES}")
    return()
  endif()
  list(POP_FRONT architectures oldest)
  list(TRANSFORM architectures REPLACE "(.+)-real" "--generate-code=arch=compute_${oldest},code=sm_\\1")
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES ${oldest})
  # A build on many cores waits for its largest files, which spend most of their time in the assembler.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${architectures};--threads=2>")
endfunction()
