#pragma once

// Several floats or doubles that a CPU treats at once, rounding each as it would alone. It adapts
// xsimd to the names that the project's formulas use, so that one formula serves a number and
// `Lanes` of them. Only .cpp files include this: no kernel, ours or a user's, needs xsimd.
//
// Internal: this serves the layers above, and is not promised to users.

#include "virtuals/platform.hpp"

#if VTKM_LITE_HAS_XSIMD
#include <xsimd/xsimd.hpp>
#endif

#if VTKM_LITE_HAS_XSIMD && (XSIMD_WITH_SSE2 || XSIMD_WITH_NEON64)
#define VTKM_LITE_HAS_LANES 1
#else
#define VTKM_LITE_HAS_LANES 0
#endif

#if VTKM_LITE_HAS_LANES

namespace vtkm_lite::internal {

/// The 128-bit instructions that every processor of the platform has.
#if XSIMD_WITH_SSE2
using BaseArch = xsimd::sse2;
#else
using BaseArch = xsimd::neon64;
#endif

/// What a comparison gives.
template <class T, class Arch>
struct LaneTruth {
  xsimd::batch_bool<T, Arch> all;

  /// A bit for each lane. xsimd 8 has no call for this.
  [[nodiscard]] VTKM_LITE_INLINE std::uint32_t lanes() const {
    using Batch = xsimd::batch<T, Arch>;
    using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    Word words[Batch::size];
    for (std::size_t lane = 0; lane < Batch::size; ++lane) words[lane] = Word{1} << lane;
    const Batch kept = xsimd::select(all, copy_bits<Batch>(words), Batch(T{0}));
    std::memcpy(words, &kept, sizeof(words));
    Word bits = 0;
    for (const Word word : words) bits |= word;
    return static_cast<std::uint32_t>(bits);
  }

  friend VTKM_LITE_INLINE bool any(const LaneTruth& a) { return xsimd::any(a.all); }
  friend VTKM_LITE_INLINE LaneTruth operator!(const LaneTruth& a) { return {!a.all}; }
  friend VTKM_LITE_INLINE LaneTruth operator&&(const LaneTruth& a, const LaneTruth& b) {
    return {a.all & b.all};
  }
  friend VTKM_LITE_INLINE LaneTruth operator||(const LaneTruth& a, const LaneTruth& b) {
    return {a.all | b.all};
  }
};

/// The least and the greatest of a number and a NaN may be either, as processors differ.
template <class T, class Arch = BaseArch>
struct Lanes {
  using Batch = xsimd::batch<T, Arch>;
  using Truth = LaneTruth<T, Arch>;
  static constexpr int kCount = Batch::size;

  Batch all;

  Lanes() = default;
  VTKM_LITE_INLINE explicit Lanes(const Batch& values) : all(values) {}
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix lanes with plain numbers.
  VTKM_LITE_INLINE Lanes(T value) : all(value) {}

  static VTKM_LITE_INLINE Lanes load(const T* values) {
    return Lanes(Batch::load_unaligned(values));
  }

  template <class ValueOfLane>
  static VTKM_LITE_INLINE Lanes of(const ValueOfLane& value) {
    T values[kCount];
    VTKM_LITE_UNROLL
    for (int lane = 0; lane < kCount; ++lane) values[lane] = value(lane);
    return load(values);
  }

  VTKM_LITE_INLINE T operator[](int lane) const {
    T values[kCount];
    all.store_unaligned(values);
    return values[lane];
  }

#define VTKM_LITE_IN_LANES(Result, function, expression)                    \
  friend VTKM_LITE_INLINE Result function(const Lanes& a, const Lanes& b) { \
    return Result{expression};                                              \
  }
  VTKM_LITE_IN_LANES(Lanes, operator+, a.all + b.all)
  VTKM_LITE_IN_LANES(Lanes, operator-, a.all - b.all)
  VTKM_LITE_IN_LANES(Lanes, operator*, a.all* b.all)
  VTKM_LITE_IN_LANES(Lanes, operator/, a.all / b.all)
  VTKM_LITE_IN_LANES(Truth, operator<, a.all < b.all)
  VTKM_LITE_IN_LANES(Truth, operator>, b.all < a.all)
  VTKM_LITE_IN_LANES(Lanes, lesser, (xsimd::min)(a.all, b.all))
  VTKM_LITE_IN_LANES(Lanes, greater, (xsimd::max)(a.all, b.all))
#undef VTKM_LITE_IN_LANES

  friend VTKM_LITE_INLINE Lanes operator-(const Lanes& a) { return Lanes(-a.all); }
  friend VTKM_LITE_INLINE Lanes absolute(const Lanes& a) { return Lanes(xsimd::abs(a.all)); }
  friend VTKM_LITE_INLINE Lanes sqrt(const Lanes& a) { return Lanes(xsimd::sqrt(a.all)); }
  friend VTKM_LITE_INLINE Lanes choose(const Truth& first, const Lanes& a, const Lanes& b) {
    return Lanes(xsimd::select(first.all, a.all, b.all));
  }
};

/// Collects the truths of up to 16 pairs of doubles as bits. It stays in a vector until the end,
/// which is quicker than asking each for its `lanes`.
class LaneBits {
 public:
  /// The last pair that is pushed has the lowest bits.
  VTKM_LITE_INLINE void push(const Lanes<double>::Truth& pair) {
    sums_ = sums_ * 4 + choose(pair, Lanes<double>(1), Lanes<double>(0));
  }

  [[nodiscard]] std::uint32_t bits() const {
    return static_cast<std::uint32_t>(sums_[0] + 2 * sums_[1]);
  }

 private:
  Lanes<double> sums_ = 0;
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
