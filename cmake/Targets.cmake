# Every target of the project is made by one of the three public functions below. In each, a .cu
# file is compiled by nvcc when CUDA is on, and as plain C++ when it is off.

# Replaces a target's files of one extension by a file for each subfolder that includes them all.
# CMake's UNITY_BUILD has no CUDA before 3.31, and writes absolute paths, which would keep ccache from
# sharing the objects.
function(_vtkm_lite_unite target extension)
  get_target_property(sources ${target} SOURCES)
  set(groups "")
  foreach(source IN LISTS sources)
    get_source_file_property(options ${source} COMPILE_OPTIONS)
    get_source_file_property(definitions ${source} COMPILE_DEFINITIONS)
    if(source MATCHES "\\.${extension}$" AND NOT (options OR definitions))
      set(group ${target})
      if(source MATCHES "^([a-z]+)/" AND NOT CMAKE_MATCH_1 STREQUAL "detail")
        string(APPEND group _${CMAKE_MATCH_1})
      endif()
      list(APPEND groups ${group})
      list(APPEND in_${group} ${source})
    endif()
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(LENGTH in_${group} count)
    if(count EQUAL 1)
      continue()
    endif()
    set(text "")
    foreach(source IN LISTS in_${group})
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(APPEND text "#include \"${source}\"\n")
    endforeach()
    # This path is the same where the project is part of another.
    set(unity ${CMAKE_BINARY_DIR}/vtkm_lite_unity/${group}.${extension})
    file(CONFIGURE OUTPUT ${unity} CONTENT "${text}")
    list(REMOVE_ITEM sources ${in_${group}})
    list(PREPEND sources ${unity})
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES ${sources})
endfunction()

function(_vtkm_lite_finish_sources target)
  if(VTKM_LITE_UNITY_BUILD)
    _vtkm_lite_unite(${target} cpp)
    _vtkm_lite_unite(${target} cu)
  endif()
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  if(sources AND VTKM_LITE_CUDA)
    _vtkm_lite_share_ptx(${target})
  elseif(sources)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

function(_vtkm_lite_configure target)
  # At the end of the folder, when its files have all their properties.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _vtkm_lite_finish_sources ${target})")

  if(MSVC)
    set(host_flags /W3)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${VTKM_LITE_NVCC_WINDOWS_PRIVATE_FLAGS}>")
  else()
    # Nothing reads errno after a square root, and keeping it costs a branch on each.
    set(host_flags -Wall -Wextra -fno-math-errno)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
      list(APPEND host_flags -fno-semantic-interposition)  # Or -fPIC would stop inlining.
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND VTKM_LITE_UNITY_BUILD)
      list(APPEND host_flags -Wno-subobject-linkage)  # It takes each included file for a header.
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
      list(APPEND host_flags -Wno-restrict)  # GCC bug 105329: it fires on "text" + std::string.
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      list(APPEND host_flags -Wno-deprecated-declarations)  # It fires in GCC 12's std::stable_sort.
    endif()
  endif()
  list(JOIN host_flags "," nvcc_host_flags)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${nvcc_host_flags}>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CONFIG:Debug>>:-G;-O0>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${VTKM_LITE_WERROR})
endfunction()

# vtkm_lite_add_library(NAME sources...) makes vtkm_lite_NAME and its alias vtkm_lite::NAME.
function(vtkm_lite_add_library name)
  add_library(vtkm_lite_${name} STATIC ${ARGN})
  add_library(vtkm_lite::${name} ALIAS vtkm_lite_${name})
  target_include_directories(vtkm_lite_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # So that it can join a plug-in or a Python module.
  set_target_properties(vtkm_lite_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # So that Debug can be installed beside Release.
  if(NOT DEFINED CMAKE_DEBUG_POSTFIX)
    set_target_properties(vtkm_lite_${name} PROPERTIES DEBUG_POSTFIX d)
  endif()
  _vtkm_lite_configure(vtkm_lite_${name})
endfunction()

# vtkm_lite_add_executable(NAME SOURCES ... LIBRARIES ...)
function(vtkm_lite_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  _vtkm_lite_configure(${name})
endfunction()

# vtkm_lite_add_test(NAME SOURCES ... LIBRARIES ...) makes a GoogleTest program.
function(vtkm_lite_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  vtkm_lite_add_executable(${name}
    SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES} vtkm_lite_test_support)
  if(CMAKE_CROSSCOMPILING)
    # An emulator starts slowly, so it runs all of a program's tests at once.
    add_test(NAME ${name} COMMAND ${name})
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  endif()
endfunction()
