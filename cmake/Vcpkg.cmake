# On Windows, `pip install` takes its libraries from the vcpkg that VCPKG_ROOT names. They are static,
# so that the wheel needs none of their DLLs. This must come before project().
if(SKBUILD_PROJECT_NAME STREQUAL "vtkm_lite" AND CMAKE_HOST_WIN32 AND DEFINED ENV{VCPKG_ROOT}
   AND NOT DEFINED CMAKE_TOOLCHAIN_FILE AND NOT DEFINED ENV{CMAKE_TOOLCHAIN_FILE})
  file(TO_CMAKE_PATH "$ENV{VCPKG_ROOT}" vcpkg_root)
  set(CMAKE_TOOLCHAIN_FILE "${vcpkg_root}/scripts/buildsystems/vcpkg.cmake" CACHE FILEPATH "vcpkg's")
  set(VCPKG_TARGET_TRIPLET x64-windows-static-md CACHE STRING "Static libraries, on the shared runtime")
endif()
