add_library(xsimd INTERFACE IMPORTED)
target_include_directories(xsimd INTERFACE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
