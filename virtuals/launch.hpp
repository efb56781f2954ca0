#pragma once

// `launch`, the parallel loop that runs a functor on any device.

#include <type_traits>

#include "virtuals/detail/dispatch.hpp"
#include "virtuals/detail/layout/fingerprint.hpp"
#include "virtuals/detail/layout/lambda.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

inline constexpr int kDefaultBlockSize = 256;

template <class F, int Default = kDefaultBlockSize>
VTKM_LITE_HD constexpr int block_size_of() {
  if constexpr (requires { F::kBlockSize; }) {
    return F::kBlockSize;
  } else {
    return Default;
  }
}

/// A kernel gets the registers of its largest callee, however rarely that runs. A member with such
/// a callee declares `kResidentThreads`, for which each multiprocessor should have room.
template <class Member>
VTKM_LITE_HD constexpr int resident_threads_of() {
  if constexpr (requires { Member::kResidentThreads; }) {
    return Member::kResidentThreads;
  } else {
    return 0;
  }
}

template <class... Members>
VTKM_LITE_HD constexpr int most_resident_threads(Types<Members...>) {
  int most = 0;
  ((most = most < resident_threads_of<Members>() ? resident_threads_of<Members>() : most), ...);
  return most;
}

template <class F>
concept HasKnownMembers = (ListsMembers<F> || std::is_aggregate_v<F>)&&!std::is_empty_v<F> &&
                          kVerdict<F> == Verdict::portable;

/// Zero leaves the number of registers to the compiler.
template <class F>
VTKM_LITE_HD constexpr int min_blocks_of() {
  if constexpr (requires { F::kMinBlocks; }) {
    return F::kMinBlocks;
  } else if constexpr (HasKnownMembers<F>) {
    constexpr int kMostBlocks = 16;  // On the smallest GPUs.
    constexpr int kBlocks = most_resident_threads(MemberTypes<F>{}) / block_size_of<F>();
    return kBlocks < kMostBlocks ? kBlocks : kMostBlocks;
  } else {
    return 0;
  }
}

template <class F>
constexpr Id grain_of() {
  if constexpr (requires { F::kGrain; }) {
    return F::kGrain;
  } else {
    return 64;
  }
}

inline namespace VTKM_LITE_COMPILER {

template <class F>
void run_range(const void* erased, Id begin, Id end) {
  // The kernel's stores cannot alias a local copy, so its members stay in registers.
  using Local = std::conditional_t<std::is_trivially_copyable_v<F>, const F, const F&>;
  Local functor = *static_cast<const F*>(erased);
  for (Id i = begin; i < end; ++i) functor(i);
}

#ifdef __CUDACC__
template <class F, bool Lambda>
VTKM_LITE_HD std::uint64_t argument_fingerprint() {
  if constexpr (Lambda) {
    return hash_shape<F>();
  } else {
    return fingerprint<F>();
  }
}

template <class F, bool Lambda>
__global__ void __launch_bounds__(block_size_of<F>(), min_blocks_of<F>())
    for_each_index(const KernelHeader header, const __grid_constant__ F functor) {
  if (header.fingerprint != argument_fingerprint<F, Lambda>()) {
    if (!header.errors->claim()) return;
    header.errors->mismatched_type = header.signature;
    header.errors->publish();
    return;
  }
  const unsigned index = header.first + blockIdx.x * blockDim.x + threadIdx.x;
  if (index < static_cast<unsigned>(header.end)) functor(static_cast<Id>(index));
}

template <class F, bool Lambda>
Kernel kernel_for() {
  return {reinterpret_cast<const void*>(&for_each_index<F, Lambda>), signature_of<F>(),
          argument_fingerprint<F, Lambda>(), sizeof(F), Lambda};
}

template <class F, bool Lambda>
inline const KnownKernel kKnownKernel(kernel_for<F, Lambda>());
#endif

template <class F>
void launch_blocks(const Device& device, const Label& label, Id count, int block_size,
                   bool divisible, const F& functor) {
  using Callable = typename Innermost<F>::type;
  constexpr bool kLambda = is_lambda<Callable>();
  if constexpr (kLambda) {
    static_assert(require_portable_captures<Callable>());
  } else {
    static_assert(require_portable<F>());
  }
  static_assert(alignof(F) <= 16,
                "vtkm_lite: on Windows a kernel argument cannot be aligned to more than 16 bytes. "
                "Put it in a Buffer and pass a Span.");

  if (device.kind() != DeviceKind::cuda) {
    run_on_host(device, label, {&run_range<F>, &functor, count, grain_of<F>()});
    return;
  }
  KernelCall call{{}, &functor, count, block_size, divisible, nullptr};
#ifdef __CUDACC__
  call.kernel = kernel_for<F, kLambda>();
  call.known = &kKnownKernel<F, kLambda>;
#endif
  run_on_cuda(device, label, call);
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace virtuals_detail

inline namespace VTKM_LITE_COMPILER {

/// Calls `functor(i)` for each i in [0, count), in any order and in parallel. On a CUDA device it
/// returns at once, and needs a file that nvcc compiles.
///
/// The functor is a portable type, or a `VTKM_LITE_HD` lambda that captures by value. It may tune
/// the launch with `static constexpr int` members: `kBlockSize` and `kMinBlocks` are its CUDA
/// launch bounds, and `kGrain` is the fewest indices worth giving to a CPU thread.
template <class F>
void launch(const Device& device, const Label& label, Id count, const F& functor) {
  virtuals_detail::launch_blocks(device, label, count, virtuals_detail::block_size_of<F>(), true,
                                 functor);
}

}  // namespace VTKM_LITE_COMPILER
}  // namespace vtkm_lite
