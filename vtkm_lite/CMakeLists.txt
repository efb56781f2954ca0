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
  detail/json.cpp
  detail/meshes.cpp
  detail/numbers.cpp
  detail/seams.cpp
  detail/text.cpp
  filters/advect.cpp
  filters/cell_to_point.cu
  filters/external_faces.cu
  filters/history.cpp
  filters/lagrangian.cpp
  filters/nearest.cpp
  filters/probe.cpp
  filters/regions.cu
  filters/detail/flow/cell_links.cu
  filters/detail/flow/cursor_kernels.cu
  filters/slice.cpp
  filters/detail/sampling/sampler.cpp
  filters/detail/topology/side_buckets.cpp
  filters/detail/topology/face_neighbors.cu
  filters/detail/flow/cursor_packets.cpp
  filters/detail/flow/flow_maps.cu
  filters/detail/flow/flow_steps.cpp
  filters/detail/flow/join_lines.cu
  filters/detail/flow/lines.cu
  filters/detail/flow/seeds.cu
  filters/detail/flow/straight_paths.cu
  filters/detail/topology/side_table.cu
  filters/detail/flow/tracer.cu
  io/read.cpp
  io/write.cpp
  io/detail/assemble.cpp
  io/detail/xml/appended_data.cpp
  io/detail/xml/base64.cpp
  io/detail/cell_lists.cpp
  io/detail/lagrange_cells.cpp
  io/detail/blocks.cpp
  io/detail/xml/compression.cpp
  io/detail/csv/csv_columns.cpp
  io/detail/csv/csv_layout.cpp
  io/detail/csv/csv_names.cpp
  io/detail/csv/csv_reader.cpp
  io/detail/csv/csv_rows.cpp
  io/detail/csv/csv_writer.cpp
  io/detail/input_file.cpp
  io/detail/join.cpp
  io/detail/joined_fields.cpp
  io/detail/legacy/legacy_reader.cpp
  io/detail/legacy/legacy_scanner.cpp
  io/detail/mesh_cache.cpp
  io/detail/other_formats.cpp
  io/detail/output_file.cpp
  io/detail/piece.cpp
  io/detail/reading.cpp
  io/detail/series/series_reader.cpp
  io/detail/time_step.cpp
  io/detail/xml/xml_arrays.cpp
  io/detail/xml/xml_document.cpp
  io/detail/xml/xml_fields.cpp
  io/detail/xml/xml_format.cpp
  io/detail/xml/xml_lists.cpp
  io/detail/xml/xml_reader.cpp
  io/detail/xml/xml_writer.cpp
  rendering/actor.cpp
  rendering/camera.cpp
  rendering/canvas.cu
  rendering/color_bar.cpp
  rendering/color_map.cu
  rendering/color_table.cpp
  rendering/image.cpp
  rendering/detail/projection.cpp
  rendering/detail/annotation/lettering.cpp
  rendering/detail/volume/boundary_faces.cu
  rendering/detail/color/paraview_preset.cpp
  rendering/detail/surface/prepare_surface.cpp
  rendering/detail/volume/prepare_volume.cpp
  rendering/detail/surface/facet_bvh.cpp
  rendering/detail/surface/trace_tiles.cpp)

# These files are parsed at once, and the JSON library is slow to optimise.
set_source_files_properties(
  detail/json.cpp io/detail/series/series_reader.cpp rendering/detail/color/paraview_preset.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0> SKIP_PRECOMPILE_HEADERS ON)

target_link_libraries(vtkm_lite_vtkm_lite
  PUBLIC vtkm_lite::locators
  PRIVATE $<BUILD_INTERFACE:vtkm_lite_lanes> EXPAT::EXPAT ZLIB::ZLIB PNG::PNG LZ4::lz4 fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(vtkm_lite_vtkm_lite PUBLIC VTKM_LITE_HAS_LZMA=$<BOOL:${LIBLZMA_FOUND}>)
set(VTKM_LITE_HAS_LZMA ${LIBLZMA_FOUND} PARENT_SCOPE)
if(LIBLZMA_FOUND)
  target_link_libraries(vtkm_lite_vtkm_lite PRIVATE LibLZMA::LibLZMA)
endif()

target_compile_definitions(vtkm_lite_vtkm_lite PUBLIC VTKM_LITE_HAS_HDF5=$<BOOL:${VTKM_LITE_HDF5}>)
if(VTKM_LITE_HDF5)
  target_sources(vtkm_lite_vtkm_lite PRIVATE
    io/detail/hdf/hdf_cells.cpp
    io/detail/hdf/hdf_file.cpp
    io/detail/hdf/hdf_format.cpp
    io/detail/hdf/hdf_grids.cpp
    io/detail/hdf/hdf_step.cpp)
  target_link_libraries(vtkm_lite_vtkm_lite PRIVATE LibHDF5::hdf5)
else()
  target_sources(vtkm_lite_vtkm_lite PRIVATE io/detail/hdf/no_hdf.cpp)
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
