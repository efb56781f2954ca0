#include "locators/detail/batches/find_in_lanes.hpp"

namespace vtkm_lite::locators_detail {

template <class Real>
typename FindRuns<Real>::Kernel avx512_kernel([[maybe_unused]] const MeshView& mesh) {
#if VTKM_LITE_HAS_LANES && XSIMD_WITH_AVX512BW && VTKM_LITE_OPTIMISED
  return kernel_of<xsimd::avx512bw, Real>(mesh);
#else
  return nullptr;
#endif
}

template FindRuns<float>::Kernel avx512_kernel<float>(const MeshView&);
template FindRuns<double>::Kernel avx512_kernel<double>(const MeshView&);

}  // namespace vtkm_lite::locators_detail
