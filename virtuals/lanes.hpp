#pragma once

// Several floats or doubles that an x86-64 processor treats at once, rounding each as it would
// alone. SSE2 is in all of them, so nothing is chosen at run time.
//
// Internal: this serves the layers above, and is not promised to users.

#include "virtuals/platform.hpp"

#if VTKM_LITE_SSE2

namespace vtkm_lite::internal {

/// What a comparison gives: all the bits of a lane are set where it holds.
template <class T>
struct LaneTruth {
  __m128 bits;

  /// A bit for each lane.
  [[nodiscard]] std::uint32_t lanes() const {
    return static_cast<std::uint32_t>(sizeof(T) == 4 ? _mm_movemask_ps(bits)
                                                     : _mm_movemask_pd(_mm_castps_pd(bits)));
  }

  friend bool any(LaneTruth a) { return _mm_movemask_ps(a.bits) != 0; }
  friend LaneTruth operator&&(LaneTruth a, LaneTruth b) { return {_mm_and_ps(a.bits, b.bits)}; }
  friend LaneTruth operator||(LaneTruth a, LaneTruth b) { return {_mm_or_ps(a.bits, b.bits)}; }
  friend LaneTruth operator!(LaneTruth a) {
    return {_mm_xor_ps(a.bits, _mm_castsi128_ps(_mm_set1_epi32(-1)))};
  }
};

template <class T>
struct Lanes {
  static constexpr int kCount = 16 / sizeof(T);

  __m128 bits;

  Lanes() = default;
  explicit Lanes(__m128 all) : bits(all) {}
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix lanes with plain numbers.
  Lanes(T value) : Lanes(of([value](int) { return value; })) {}

  template <class ValueOfLane>
  static VTKM_LITE_INLINE Lanes of(const ValueOfLane& value) {
    if constexpr (kCount == 4) {
      return Lanes(_mm_setr_ps(value(0), value(1), value(2), value(3)));
    } else {
      return Lanes(_mm_castpd_ps(_mm_setr_pd(value(0), value(1))));
    }
  }

  T operator[](int lane) const {
    T values[kCount];
    std::memcpy(values, &bits, sizeof(values));
    return values[lane];
  }

#define VTKM_LITE_IN_LANES(Result, function, operation, first, second)                            \
  friend VTKM_LITE_INLINE Result function(Lanes a, Lanes b) {                                     \
    return Result{kCount == 4 ? _mm_##operation##_ps((first).bits, (second).bits)                 \
                              : _mm_castpd_ps(_mm_##operation##_pd(                               \
                                    _mm_castps_pd((first).bits), _mm_castps_pd((second).bits)))}; \
  }
  VTKM_LITE_IN_LANES(Lanes, operator+, add, a, b)
  VTKM_LITE_IN_LANES(Lanes, operator-, sub, a, b)
  VTKM_LITE_IN_LANES(Lanes, operator*, mul, a, b)
  VTKM_LITE_IN_LANES(Lanes, operator/, div, a, b)
  VTKM_LITE_IN_LANES(LaneTruth<T>, operator<, cmplt, a, b)
  VTKM_LITE_IN_LANES(LaneTruth<T>, operator>, cmplt, b, a)
  // In this order they treat NaN as float_min and float_max do.
  VTKM_LITE_IN_LANES(Lanes, lesser, min, b, a)
  VTKM_LITE_IN_LANES(Lanes, greater, max, b, a)
#undef VTKM_LITE_IN_LANES

  friend Lanes operator-(Lanes a) { return Lanes(_mm_xor_ps(Lanes(-T{0}).bits, a.bits)); }
  friend Lanes absolute(Lanes a) { return Lanes(_mm_andnot_ps(Lanes(-T{0}).bits, a.bits)); }
  friend Lanes sqrt(Lanes a) {
    return Lanes(kCount == 4 ? _mm_sqrt_ps(a.bits)
                             : _mm_castpd_ps(_mm_sqrt_pd(_mm_castps_pd(a.bits))));
  }
  friend Lanes choose(LaneTruth<T> first, Lanes a, Lanes b) {
    return Lanes(_mm_or_ps(_mm_and_ps(first.bits, a.bits), _mm_andnot_ps(first.bits, b.bits)));
  }
};

// A `Record` is a struct of nothing but numbers of its parameter's type, such as a `Vec3`.

template <template <class> class Record, class T>
VTKM_LITE_INLINE void set_lane(Record<Lanes<T>>& all, int lane, const Record<T>& one) {
  static_assert(sizeof(all) == Lanes<T>::kCount * sizeof(one));
  auto* to = reinterpret_cast<std::byte*>(&all) + lane * sizeof(T);
  const auto* from = reinterpret_cast<const std::byte*>(&one);
  for (std::size_t at = 0; at < sizeof(one); at += sizeof(T)) {
    std::memcpy(to + Lanes<T>::kCount * at, from + at, sizeof(T));
  }
}

template <template <class> class Record, class T>
VTKM_LITE_INLINE Record<T> lane_of(const Record<Lanes<T>>& all, int lane) {
  Record<T> one;
  const auto* from = reinterpret_cast<const std::byte*>(&all) + lane * sizeof(T);
  auto* to = reinterpret_cast<std::byte*>(&one);
  for (std::size_t at = 0; at < sizeof(one); at += sizeof(T)) {
    std::memcpy(to + at, from + Lanes<T>::kCount * at, sizeof(T));
  }
  return one;
}

}  // namespace vtkm_lite::internal

#endif
