vtkm_lite_add_test(locators_test
  SOURCES
    batch_order_test.cpp
    boundary_layer_test.cpp
    box_tree_test.cpp
    brute_force_test.cpp
    contract_test.cpp
    curved_test.cpp
    far_queries_test.cpp
    graph_test.cpp
    long_lists_test.cpp
    meshes.cpp
    missing_values_test.cpp
    narrowing_test.cpp
    off_surface_test.cpp
    polyhedra_test.cpp
    rebuild_test.cpp
    scattered_hits_test.cpp
    shapes_test.cpp
    storage_test.cpp
    surfaces_test.cpp
    vector_width_test.cpp
    views_test.cu
    weights_test.cpp
  LIBRARIES vtkm_lite::locators)
set_property(SOURCE narrowing_test.cpp PROPERTY COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O3>)

foreach(bits 128 256 512)
  add_test(NAME VectorWidth.${bits} COMMAND locators_test --gtest_filter=VectorWidth.*)
  set_tests_properties(VectorWidth.${bits} PROPERTIES
    ENVIRONMENT VTKM_LITE_VECTOR_BITS=${bits} SKIP_REGULAR_EXPRESSION "no vectors of")
endforeach()
