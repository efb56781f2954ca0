#pragma once

// Every compiler extension and intrinsic of the project is in a file of this name,
// each beside its MSVC counterpart.
//
// Internal: this serves the layers above, and is not promised to users.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(_MSC_VER) && !defined(__GNUC__)
#define VTKM_LITE_MSVC 1
#include <intrin.h>
#else
#define VTKM_LITE_MSVC 0
#endif

#if !defined(__CUDA_ARCH__) && (defined(__x86_64__) || defined(_M_X64))
#define VTKM_LITE_SSE2 1
#include <emmintrin.h>
#else
#define VTKM_LITE_SSE2 0
#endif

// VTKM_LITE_COMPILER names the inline namespace of whatever differs between nvcc and a plain
// compiler, so that the linker cannot take one's body for the other's.
#ifdef __CUDACC__
#define VTKM_LITE_HD __host__ __device__
#define VTKM_LITE_COMPILER with_nvcc
#else
#define VTKM_LITE_HD
#define VTKM_LITE_COMPILER without_nvcc
#endif

#if VTKM_LITE_MSVC
#define VTKM_LITE_INLINE __forceinline
#define VTKM_LITE_NOINLINE __declspec(noinline)
// Once any template has used the builtin, as Boost's do, nvcc makes __FUNCSIG__ its own name.
#if _MSC_VER >= 1935
#define VTKM_LITE_SIGNATURE __builtin_FUNCSIG()
#else
#define VTKM_LITE_SIGNATURE __FUNCSIG__
#endif
#else
#define VTKM_LITE_INLINE inline __attribute__((always_inline))
#ifdef __CUDACC__
#define VTKM_LITE_NOINLINE __attribute__((noinline))
#else
#define VTKM_LITE_NOINLINE __attribute__((__noinline__))
#endif
#define VTKM_LITE_SIGNATURE __PRETTY_FUNCTION__
#endif

// Inlines all that a function calls.
#if !VTKM_LITE_MSVC
#define VTKM_LITE_FLATTEN __attribute__((flatten))
#elif _MSC_VER >= 1937
#define VTKM_LITE_FLATTEN [[msvc::flatten]]
#else
#define VTKM_LITE_FLATTEN
#endif

// Whether the compiler inlines, which it does not in a debug build.
#if defined(__OPTIMIZE__) || (VTKM_LITE_MSVC && defined(NDEBUG))
#define VTKM_LITE_OPTIMISED 1
#else
#define VTKM_LITE_OPTIMISED 0
#endif

#if defined(__CUDA_ARCH__)
#define VTKM_LITE_UNROLL _Pragma("unroll")
#define VTKM_LITE_NO_UNROLL _Pragma("unroll 1")
#elif defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#ifdef __CUDACC__
// nvcc hands the pragma on to GCC, but would warn that it does not know it.
#define VTKM_LITE_UNROLL                                                                  \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 16") \
      _Pragma("nv_diagnostic pop")
#else
#define VTKM_LITE_UNROLL _Pragma("GCC unroll 16")
#endif
#define VTKM_LITE_NO_UNROLL
#else
#define VTKM_LITE_UNROLL
#define VTKM_LITE_NO_UNROLL
#endif

// As default arguments these give the caller's place. All the supported compilers have them, which
// is not so for std::source_location.
#define VTKM_LITE_CALLER_FILE __builtin_FILE()
#define VTKM_LITE_CALLER_LINE __builtin_LINE()

// Each layer keeps its private code in a namespace of its own, which sees `internal` and no other
// layer's. So the compiler, and not only a convention, holds the layers apart.
// NOLINTBEGIN(google-build-using-namespace)
namespace vtkm_lite {
namespace internal {}
namespace virtuals_detail {
using namespace internal;
}
namespace locators_detail {
using namespace internal;
}
namespace detail {
using namespace internal;
}
}  // namespace vtkm_lite
// NOLINTEND(google-build-using-namespace)

namespace vtkm_lite::internal {

/// The nearest float. When it vectorises, GCC 12 otherwise drops the rounding from a double that is
/// made a float and then a double again.
VTKM_LITE_HD VTKM_LITE_INLINE float narrowed(double value) {
  auto result = static_cast<float>(value);
#if !defined(__CUDA_ARCH__) && defined(__GNUC__) && !defined(__clang__)
#if defined(__x86_64__)
  __asm__("" : "+x"(result));
#elif defined(__aarch64__)
  __asm__("" : "+w"(result));
#endif
#endif
  return result;
}

/// A rounded product, which no compiler may fuse into a following addition.
VTKM_LITE_HD VTKM_LITE_INLINE double unfused_multiply(double a, double b) {
#if defined(__CUDA_ARCH__)
  return __dmul_rn(a, b);
#elif VTKM_LITE_MSVC
  return a * b;  // Visual Studio 2022 fuses only under /fp:contract or /fp:fast.
#else
  double product = a * b;
#if defined(__x86_64__)
  __asm__("" : "+x"(product));
#elif defined(__aarch64__)
  __asm__("" : "+w"(product));
#else
  __asm__("" : "+m"(product));
#endif
  return product;
#endif
}

/// Both return `a` if `b` is NaN. A GPU has an instruction for floats, but its `fmin` of doubles
/// takes seven, where comparing takes three.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T float_min(T a, T b) {
#ifdef __CUDA_ARCH__
  if (sizeof(T) == sizeof(float)) return fmin(a, b);
#endif
  return b < a ? b : a;
}

template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T float_max(T a, T b) {
#ifdef __CUDA_ARCH__
  if (sizeof(T) == sizeof(float)) return fmax(a, b);
#endif
  return a < b ? b : a;
}

/// The position of the lowest set bit. `bits` must not be zero.
VTKM_LITE_HD VTKM_LITE_INLINE int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

VTKM_LITE_HD VTKM_LITE_INLINE int lowest_bit64(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

VTKM_LITE_HD VTKM_LITE_INLINE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// How many bits `value` needs: 0 for 0, 1 for 1, 2 for 2 and 3.
VTKM_LITE_HD VTKM_LITE_INLINE int bit_width(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(static_cast<int>(value));
#else
  return 32 - std::countl_zero(value);
#endif
}

/// Whether threads run in warps, where a branch that saves little work costs more than it saves.
VTKM_LITE_HD VTKM_LITE_INLINE bool in_lockstep() {
#ifdef __CUDA_ARCH__
  return true;
#else
  return false;
#endif
}

inline constexpr int kWarpSize = 32;

#ifdef __CUDA_ARCH__
/// A clock that all of a GPU's threads share.
__device__ VTKM_LITE_INLINE std::uint64_t gpu_nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}
#endif

/// The value in the thread `distance` later in a warp, all of which must call this. For a GPU only.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T from_later_lane(T value, [[maybe_unused]] int distance) {
#ifdef __CUDA_ARCH__
  static_assert(sizeof(T) % sizeof(unsigned) == 0);
  unsigned words[sizeof(T) / sizeof(unsigned)];
  memcpy(words, &value, sizeof(T));
  VTKM_LITE_UNROLL
  for (unsigned& word : words) word = __shfl_down_sync(~0U, word, distance);
  memcpy(&value, words, sizeof(T));
#endif
  return value;
}

/// Sets bit `first + k` of `mask`, which is clear, where `lanes[k]` is zero.
VTKM_LITE_HD VTKM_LITE_INLINE void mark_zero_lanes(const std::uint32_t (&lanes)[4],
                                                   std::uint32_t first, std::uint32_t& mask) {
#if VTKM_LITE_SSE2
  const __m128i values = _mm_loadu_si128(reinterpret_cast<const __m128i*>(lanes));
  const __m128i zero = _mm_cmpeq_epi32(values, _mm_setzero_si128());
  mask |= static_cast<std::uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(zero))) << first;
#else
  VTKM_LITE_UNROLL
  for (std::uint32_t k = 0; k < 4; ++k) {
#ifdef __CUDA_ARCH__
    // A predicated addition. The compiler would select and then add, on the GPU's busiest unit.
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p add.u32 %0, %0, %2; }"
        : "+r"(mask)
        : "r"(lanes[k]), "r"(1U << (first + k)));
#else
    if (lanes[k] == 0) mask |= 1U << (first + k);
#endif
  }
#endif
}

VTKM_LITE_HD VTKM_LITE_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
#elif !VTKM_LITE_MSVC
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one without effect, and drops the calls to it.
  __asm__ volatile("");
#elif defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

template <class To, class From>
VTKM_LITE_HD VTKM_LITE_INLINE To copy_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t to_bits(double value) {
  return copy_bits<std::uint64_t>(value);
}

VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t to_bits(float value) {
  return copy_bits<std::uint32_t>(value);
}

VTKM_LITE_HD VTKM_LITE_INLINE double double_from_bits(std::uint64_t bits) {
  return copy_bits<double>(bits);
}

/// Reads a `T` in the fewest loads. The address is aligned to 16 bytes, or to 8 if that is the
/// size, and is in global memory that the running kernel does not write.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T load_aligned(const void* address) {
  static_assert(sizeof(T) == 8 || sizeof(T) % 16 == 0);
#ifdef __CUDA_ARCH__
  using Vector = std::conditional_t<sizeof(T) == 8, uint2, uint4>;
  struct {
    Vector parts[sizeof(T) / sizeof(Vector)];
  } bits;
  VTKM_LITE_UNROLL
  for (std::size_t k = 0; k < sizeof(T) / sizeof(Vector); ++k) {
    bits.parts[k] = __ldg(static_cast<const Vector*>(address) + k);
  }
  return copy_bits<T>(bits);
#else
  T value;
  std::memcpy(static_cast<void*>(&value), address, sizeof(T));
  return value;
#endif
}

/// `to = value`, in the fewest stores. Each store of a GPU thread goes to the second-level cache on
/// its own, and the compiler stores a member at a time unless the type is aligned to 16 bytes.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE void store_whole(T& to, const T& value) {
  static_assert(sizeof(T) % 16 == 0);
#ifdef __CUDA_ARCH__
  if (reinterpret_cast<std::uintptr_t>(&to) % 16 == 0) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
    VTKM_LITE_UNROLL
    for (std::size_t k = 0; k < sizeof(T) / 4; k += 4) {
      asm volatile("st.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(reinterpret_cast<unsigned*>(&to) + k),
                   "r"(words[k]), "r"(words[k + 1]), "r"(words[k + 2]), "r"(words[k + 3])
                   : "memory");
    }
    return;
  }
#endif
  to = value;
}

}  // namespace vtkm_lite::internal
