vtkm_lite_add_library(mpi
  distributed.cpp
  detail/common_schema.cpp
  detail/communicator.cpp
  detail/cover.cpp
  detail/piece_map.cpp
  detail/router.cpp
  detail/streamlines.cpp)

target_link_libraries(vtkm_lite_mpi PUBLIC vtkm_lite::vtkm_lite MPI::MPI_CXX PRIVATE fmt::fmt)
