# Both vtkm_lite's build and the peers' include this folder.
find_package(Threads REQUIRED)
add_library(benchmark_harness STATIC
  cases.cpp checks.cpp meshes.cpp proximity.cpp queries.cpp run.cpp shapes.cpp)
target_include_directories(benchmark_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_compile_features(benchmark_harness PUBLIC cxx_std_17)
target_link_libraries(benchmark_harness PUBLIC Threads::Threads)
