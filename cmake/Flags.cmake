# The flags that users of the libraries inherit. ci/nvcc_windows reads them from here too.

# A host-only call in device code is otherwise a warning, and the kernel is silently emptied.
set(VTKM_LITE_NVCC_FLAGS -std=c++20 --extended-lambda --expt-relaxed-constexpr
    -Werror=cross-execution-space-call --diag-error=20011,20014)

set(VTKM_LITE_MSVC_FLAGS /utf-8 /bigobj /Zc:__cplusplus /Zc:preprocessor)

# On Windows nvcc also warns in other libraries' headers. Boost.Mp11 compares an unsigned number
# with zero (186) in every variant.
list(JOIN VTKM_LITE_MSVC_FLAGS "," for_host)
set(VTKM_LITE_NVCC_WINDOWS_FLAGS -Xcompiler=${for_host} --diag-suppress=186)

# For the project's own files only: std::visit seems to lack a return (940), and the variable that
# registers a GoogleTest seems unused (177). nvcc on Linux still gives both for our code.
set(VTKM_LITE_NVCC_WINDOWS_PRIVATE_FLAGS --diag-suppress=177,940)
