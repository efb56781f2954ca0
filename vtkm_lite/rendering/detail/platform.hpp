#pragma once

// The intrinsics that only rendering needs, each beside its MSVC counterpart.

#include "virtuals/config.hpp"

namespace vtkm_lite::detail {

/// A product rounded to float, which no compiler may fuse into a following addition.
VTKM_LITE_HD VTKM_LITE_INLINE float rounded_product(float a, float b) {
#if defined(__CUDA_ARCH__)
  return __fmul_rn(a, b);
#elif VTKM_LITE_MSVC || (defined(__x86_64__) && !defined(__FMA__) && !defined(__FMA4__))
  return a * b;  // Nothing fuses here, and the compiler stays free to vectorise.
#else
  return static_cast<float>(unfused_multiply(a, b));
#endif
}

}  // namespace vtkm_lite::detail
