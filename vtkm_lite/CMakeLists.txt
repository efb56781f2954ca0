find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(LibLZMA)
find_package(fmt 8 REQUIRED CONFIG GLOBAL)
set(VTKM_LITE_FMT_MAJOR ${fmt_VERSION_MAJOR} PARENT_SCOPE)
find_package(LZ4 REQUIRED MODULE)

vtkm_lite_add_library(vtkm_lite
  data_set.cpp
  field.cpp
  table.cpp
  detail/arrays.cpp
  detail/gather.cu
  detail/meshes.cpp
  detail/numbers.cpp
  detail/seams.cpp
  detail/text.cpp
  filters/advect.cpp
  filters/external_faces.cu
  filters/lagrangian.cpp
  filters/nearest.cpp
  filters/probe.cpp
  filters/regions.cu
  filters/detail/cruise.cu
  filters/detail/device_arrays.cu
  filters/detail/side_buckets.cpp
  filters/detail/face_neighbors.cu
  filters/detail/cruise_in_lanes.cpp
  filters/detail/fleet.cpp
  filters/detail/flow_maps.cu
  filters/detail/flow_steps.cpp
  filters/detail/lines.cpp
  filters/detail/side_table.cu
  filters/detail/tracer.cu
  io/read.cpp
  io/write.cpp
  io/detail/assemble.cpp
  io/detail/base64.cpp
  io/detail/cell_lists.cpp
  io/detail/collection.cpp
  io/detail/compression.cpp
  io/detail/csv_columns.cpp
  io/detail/csv_layout.cpp
  io/detail/csv_names.cpp
  io/detail/csv_reader.cpp
  io/detail/csv_rows.cpp
  io/detail/csv_writer.cpp
  io/detail/formats.cpp
  io/detail/input_file.cpp
  io/detail/join.cpp
  io/detail/joined_fields.cpp
  io/detail/legacy_reader.cpp
  io/detail/legacy_scanner.cpp
  io/detail/listed_files.cpp
  io/detail/output_file.cpp
  io/detail/piece.cpp
  io/detail/time_step.cpp
  io/detail/xml_arrays.cpp
  io/detail/xml_document.cpp
  io/detail/xml_fields.cpp
  io/detail/xml_reader.cpp
  io/detail/xml_writer.cpp
  rendering/actor.cpp
  rendering/camera.cpp
  rendering/canvas.cu
  rendering/color_bar.cpp
  rendering/color_map.cu
  rendering/color_table.cpp
  rendering/image.cpp
  rendering/detail/lens.cpp
  rendering/detail/lettering.cpp
  rendering/detail/open_faces.cu
  rendering/detail/paraview_preset.cpp
  rendering/detail/prepare_surface.cpp
  rendering/detail/prepare_volume.cpp
  rendering/detail/shell.cpp
  rendering/detail/trace_tiles.cpp)

# A preset is parsed at once, and the JSON library is slow to optimise.
set_source_files_properties(rendering/detail/paraview_preset.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0> SKIP_PRECOMPILE_HEADERS ON)

target_link_libraries(vtkm_lite_vtkm_lite
  PUBLIC vtkm_lite::locators
  PRIVATE EXPAT::EXPAT ZLIB::ZLIB PNG::PNG LZ4::lz4 fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(vtkm_lite_vtkm_lite PUBLIC VTKM_LITE_HAS_LZMA=$<BOOL:${LIBLZMA_FOUND}>)
set(VTKM_LITE_HAS_LZMA ${LIBLZMA_FOUND} PARENT_SCOPE)
if(LIBLZMA_FOUND)
  target_link_libraries(vtkm_lite_vtkm_lite PRIVATE LibLZMA::LibLZMA)
endif()

if(VTKM_LITE_MPI)
  add_subdirectory(mpi)
endif()
if(VTKM_LITE_PROGRAM OR VTKM_LITE_TESTS)
  add_subdirectory(cli)
endif()
if(VTKM_LITE_VTK)
  add_subdirectory(vtk)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL "vtkm_lite" AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(python)
endif()
