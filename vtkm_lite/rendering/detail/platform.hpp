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

template <class T>
struct alignas(16) Foursome {
  T of[4];
};

/// Narrows four ranges of depth to between `front * scale + to_front` and `back * scale + to_back`.
/// Compilers do not vectorise the least and the greatest of floats, and nvcc compiles this, so
/// xsimd cannot serve. The intrinsics make a CPU's pictures about a tenth faster.
VTKM_LITE_HD VTKM_LITE_INLINE void clip_ranges(Foursome<float>& lows, Foursome<float>& highs,
                                               Foursome<float> front, Foursome<float> back,
                                               float scale, float to_front, float to_back) {
#if VTKM_LITE_SSE2
  const __m128 fronts = _mm_mul_ps(_mm_load_ps(front.of), _mm_set1_ps(scale));
  const __m128 backs = _mm_mul_ps(_mm_load_ps(back.of), _mm_set1_ps(scale));
  lows = copy_bits<Foursome<float>>(
      _mm_max_ps(_mm_add_ps(fronts, _mm_set1_ps(to_front)), _mm_load_ps(lows.of)));
  highs = copy_bits<Foursome<float>>(
      _mm_min_ps(_mm_add_ps(backs, _mm_set1_ps(to_back)), _mm_load_ps(highs.of)));
#else
  for (int k = 0; k < 4; ++k) {
    lows.of[k] = float_max(lows.of[k], front.of[k] * scale + to_front);
    highs.of[k] = float_min(highs.of[k], back.of[k] * scale + to_back);
  }
#endif
}

/// A bit for each of four ranges that is not empty.
VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t remaining_ranges(const Foursome<float>& lows,
                                                             const Foursome<float>& highs) {
#if VTKM_LITE_SSE2
  return static_cast<std::uint32_t>(
      _mm_movemask_ps(_mm_cmple_ps(_mm_load_ps(lows.of), _mm_load_ps(highs.of))));
#else
  std::uint32_t bits = 0;
  for (int k = 0; k < 4; ++k) bits |= std::uint32_t{lows.of[k] <= highs.of[k]} << k;
  return bits;
#endif
}

}  // namespace vtkm_lite::detail
