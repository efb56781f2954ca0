vtkm_lite_add_library(locators
  cell_locator.cpp
  cell_type.cpp
  mesh.cpp
  point_locator.cu
  detail/mesh_checks.cu
  detail/mesh_snapshot.cu
  detail/resident_mesh.cpp
  detail/batches/evaluate.cu
  detail/batches/exact.cu
  detail/batches/find.cu
  detail/batches/find_in_lanes.cpp
  detail/batches/query_order.cu
  detail/search/bih_builder.cu
  detail/search/bins_builder.cu
  detail/search/box_tree_builder.cu
  detail/search/grids_builder.cu
  detail/search/point_search_builder.cu)

target_link_libraries(vtkm_lite_locators PUBLIC vtkm_lite::virtuals)
