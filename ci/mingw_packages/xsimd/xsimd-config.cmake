set(xsimd_INCLUDE_DIRS ${CMAKE_CURRENT_LIST_DIR}/../../../include)
