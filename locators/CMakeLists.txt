vtkm_lite_add_library(locators
  box_tree_builder.cu
  cell_locator.cpp
  cell_records.cu
  cell_type.cpp
  mesh.cpp
  point_locator.cu
  detail/cell_locator_storage.cpp
  detail/closed_surface.cu
  detail/mesh_checks.cu
  detail/mesh_snapshot.cu
  detail/resident_mesh.cpp
  detail/batches/decide.cu
  detail/batches/deposit.cu
  detail/batches/evaluate.cu
  detail/batches/find.cu
  detail/batches/find_avx2.cpp
  detail/batches/find_avx512.cpp
  detail/batches/find_in_lanes.cpp
  detail/batches/neighbourhood.cu
  detail/batches/query_order.cu
  detail/batches/signed_distance.cu
  detail/batches/triangles.cu
  detail/batches/weight_matrix.cu
  detail/search/bins_builder.cu
  detail/search/cell_tree_builder.cu
  detail/search/grids_builder.cu
  detail/search/kd_tree_builder.cu
  detail/search/point_search_builder.cu)

target_link_libraries(vtkm_lite_locators PUBLIC vtkm_lite::virtuals PRIVATE $<BUILD_INTERFACE:vtkm_lite_lanes>)

# The kernels for wider vectors, one of which is chosen at run time. None fuses a product into a sum, so
# all give the same bits. GCC cannot align such vectors on Windows' stack (its bug 54412).
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT MINGW)
  if(MSVC)
    set(avx2 /arch:AVX2)
    set(avx512 /arch:AVX512)
  else()
    set(avx2 -mavx2 -ffp-contract=off)
    set(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -ffp-contract=off)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      list(APPEND avx512 -Wno-maybe-uninitialized -Wno-uninitialized)  # Bug 105593, in its own headers.
    endif()
  endif()
  foreach(width avx2 avx512)
    set_property(SOURCE detail/batches/find_${width}.cpp PROPERTY COMPILE_OPTIONS ${${width}})
  endforeach()
endif()
