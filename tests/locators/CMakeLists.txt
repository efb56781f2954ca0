vtkm_lite_add_test(locators_test
  SOURCES
    batch_order_test.cpp
    brute_force_test.cpp
    contract_test.cpp
    far_queries_test.cpp
    graph_test.cpp
    meshes.cpp
    missing_values_test.cpp
    off_surface_test.cpp
    rebuild_test.cpp
    shapes_test.cpp
    storage_test.cpp
    views_test.cu
  LIBRARIES vtkm_lite::locators)
