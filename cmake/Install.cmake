# Each library is a component of the package, so a user of one needs only what that one links.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vtkm_lite)
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/vtkm_lite)

set(components "")
foreach(component virtuals locators vtkm_lite vtk mpi)
  if(TARGET vtkm_lite_${component})
    list(APPEND components ${component})
    set_target_properties(vtkm_lite_${component} PROPERTIES EXPORT_NAME ${component})
    install(TARGETS vtkm_lite_${component} EXPORT ${component} INCLUDES DESTINATION ${include_dir})
    install(EXPORT ${component} NAMESPACE vtkm_lite:: DESTINATION ${package_dir} FILE ${component}-targets.cmake)
  endif()
endforeach()

foreach(layer virtuals locators vtkm_lite)
  if(layer IN_LIST components)
    install(DIRECTORY ${layer} DESTINATION ${include_dir}
      FILES_MATCHING PATTERN *.hpp REGEX "/vtkm_lite/(cli|python|io/detail)$" EXCLUDE)
  endif()
endforeach()

# Where one build has several configurations, the Debug programs must not replace the optimised ones.
set(program_configurations "")
get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(multi_config)
  set(program_configurations ${CMAKE_CONFIGURATION_TYPES})
  list(REMOVE_ITEM program_configurations Debug)
endif()
foreach(program vtkm-lite vtkm-lite-mpi)
  if(TARGET ${program})
    install(TARGETS ${program} CONFIGURATIONS ${program_configurations})
  endif()
endforeach()

# For a user who has a driver but no CUDA Toolkit. NVIDIA's licence allows this library to be shipped.
if(VTKM_LITE_CUDA)
  file(REAL_PATH "${CUDA_cudart_static_LIBRARY}" cudart)
  cmake_path(GET cudart FILENAME cudart_name)
  install(FILES ${cudart} DESTINATION ${CMAKE_INSTALL_LIBDIR}/vtkm_lite)
endif()

configure_file(cmake/vtkm_lite-config.cmake.in vtkm_lite-config.cmake @ONLY)
write_basic_package_version_file(vtkm_lite-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vtkm_lite-config.cmake ${PROJECT_BINARY_DIR}/vtkm_lite-config-version.cmake
  cmake/FindLZ4.cmake cmake/FindLibHDF5.cmake DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/vtkm_lite)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_SOURCE_GENERATOR ${CPACK_GENERATOR})
  set(CPACK_SOURCE_IGNORE_FILES "${PROJECT_SOURCE_DIR}/(build[^/]*|\\.git)/")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
