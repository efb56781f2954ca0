#pragma once

// The intrinsics that only searches need. The boxes of a tree's node are tested four at once;
// compilers do not vectorise the least and the greatest of floats, and nvcc compiles this, so xsimd
// cannot serve.

#include <cstdint>

#include "virtuals/config.hpp"

namespace vtkm_lite::internal {

/// A quotient that need not be rounded well. A GPU has it in two instructions.
VTKM_LITE_HD VTKM_LITE_INLINE float rough_quotient(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
  return __fdividef(dividend, divisor);
#else
  return dividend / divisor;
#endif
}

template <class T>
struct alignas(16) Foursome {
  T of[4];
};

/// Narrows four ranges to between `front * scale + to_front` and `back * scale + to_back`.
VTKM_LITE_HD VTKM_LITE_INLINE void clip_ranges(Foursome<float>& lows, Foursome<float>& highs,
                                               Foursome<float> front, Foursome<float> back,
                                               float scale, float to_front, float to_back) {
#if VTKM_LITE_SSE2
  const __m128 fronts = _mm_mul_ps(_mm_load_ps(front.of), _mm_set1_ps(scale));
  const __m128 backs = _mm_mul_ps(_mm_load_ps(back.of), _mm_set1_ps(scale));
  _mm_store_ps(lows.of,
               _mm_max_ps(_mm_add_ps(fronts, _mm_set1_ps(to_front)), _mm_load_ps(lows.of)));
  _mm_store_ps(highs.of,
               _mm_min_ps(_mm_add_ps(backs, _mm_set1_ps(to_back)), _mm_load_ps(highs.of)));
#else
  for (int k = 0; k < 4; ++k) {
    lows.of[k] = float_max(lows.of[k], front.of[k] * scale + to_front);
    highs.of[k] = float_min(highs.of[k], back.of[k] * scale + to_back);
  }
#endif
}

/// Adds to each sum the square of the gap between one of four ranges and the range `low` to `high`.
VTKM_LITE_HD VTKM_LITE_INLINE void add_squared_gaps(Foursome<float>& sums, Foursome<float> lows,
                                                    Foursome<float> highs, float low, float high) {
#if VTKM_LITE_SSE2
  const __m128 below = _mm_sub_ps(_mm_load_ps(lows.of), _mm_set1_ps(high));
  const __m128 above = _mm_sub_ps(_mm_set1_ps(low), _mm_load_ps(highs.of));
  const __m128 gaps = _mm_max_ps(_mm_max_ps(below, above), _mm_setzero_ps());
  _mm_store_ps(sums.of, _mm_add_ps(_mm_load_ps(sums.of), _mm_mul_ps(gaps, gaps)));
#else
  for (int k = 0; k < 4; ++k) {
    const float gap = float_max(0.0F, float_max(lows.of[k] - high, low - highs.of[k]));
    sums.of[k] += gap * gap;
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

}  // namespace vtkm_lite::internal
