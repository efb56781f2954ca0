find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibLZMA)

vtkm_lite_add_test(vtkm_lite_tests
  SOURCES
    blocks_test.cpp
    boundary_points.cpp
    cell_to_point_test.cpp
    support.cpp
    collections_test.cpp
    commands_test.cpp
    advect_command_test.cpp
    advect_test.cpp
    color_test.cpp
    csv_test.cpp
    data_set_test.cpp
    doctor_test.cpp
    flow_surfaces_test.cpp
    flow_walls_test.cpp
    history_test.cpp
    interrupts_test.cpp
    lattices.cpp
    lagrange_test.cpp
    legacy_test.cpp
    odd_files_test.cpp
    outputs_test.cpp
    render_command_test.cpp
    seams_test.cpp
    slices_test.cpp
    solver_formats_test.cpp
    surface_rendering_test.cpp
    text_test.cpp
    topology_test.cpp
    reference_test.cpp
    unsteady_test.cpp
    volume_rendering_test.cpp
    write_test.cpp
    xml_encodings_test.cpp
    xml_test.cpp
  LIBRARIES vtkm_lite::cli PNG::PNG ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:LibLZMA::LibLZMA>)

if(VTKM_LITE_HDF5)
  target_sources(vtkm_lite_tests PRIVATE hdf_test.cpp hdf_text.cpp)
  target_link_libraries(vtkm_lite_tests PRIVATE LibHDF5::hdf5)
endif()

target_include_directories(vtkm_lite_tests SYSTEM PRIVATE ${LZ4_INCLUDE_DIR})
# The time goes in the library, so optimising the tests would only slow the build.
target_compile_options(vtkm_lite_tests PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Program.SurvivesAFullDiskAndAnInterrupt
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/faults.sh $<TARGET_FILE:vtkm-lite>)
  set_tests_properties(Program.SurvivesAFullDiskAndAnInterrupt PROPERTIES TIMEOUT 120)
endif()

if(VTKM_LITE_SHARED_DIR AND NOT CMAKE_CROSSCOMPILING)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  foreach(group points outputs files flat curved flow)
    foreach(device cpu cuda)
      add_test(NAME Cases.${group}/${device}
               COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py
                       $<TARGET_FILE:vtkm-lite> ${VTKM_LITE_SHARED_DIR}/faults/cases.toml ${group} ${device})
      set_tests_properties(Cases.${group}/${device} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
endif()

include(msvc_regressions.cmake)
add_subdirectory(fuzz)

if(VTKM_LITE_MPI)
  add_subdirectory(mpi)
endif()
