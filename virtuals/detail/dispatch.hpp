#pragma once

// The precompiled half of a launch, which keeps OpenMP and the CUDA runtime out of the headers.

#include <cstddef>
#include <cstdint>

#include "virtuals/device.hpp"
#include "virtuals/label.hpp"

namespace vtkm_lite::virtuals_detail {

struct HostLoop {
  void (*run)(const void* functor, Id begin, Id end);
  const void* functor;
  Id count;
  Id grain;  ///< The fewest indices worth handing to another thread.
};

/// The first argument of every kernel. Its own layout is the same under any compiler.
struct KernelHeader {
  std::uint64_t fingerprint;  ///< The functor's layout, as the host compiler sees it.
  const char* signature;      ///< Names the functor's type.
  ErrorState* errors;
  Id first;
  Id end;
};

struct Kernel {
  const void* function;  ///< Takes a `KernelHeader` and the functor. Null without nvcc.
  const char* signature;
  std::uint64_t fingerprint;
  std::size_t functor_size;
  bool lambda;
};

/// Every kernel of a program joins this list before `main`, so that all can be checked at once.
struct KnownKernel {
  explicit KnownKernel(const Kernel& known) noexcept;
  static const KnownKernel* first;

  Kernel kernel;
  const KnownKernel* next;
};

struct KernelCall {
  Kernel kernel;
  const void* functor;
  Id count;
  int block_size;
  bool divisible;  ///< Whether it may be split into several launches. A `Grid` may not.
  /// Never read. It refers to the list's entry, which a linker might otherwise drop.
  const KnownKernel* known;
};

/// The threads of a grid, or an `Error` if no GPU could start it.
[[nodiscard]] Id count_threads(const Label& label, Id blocks, Id threads, int largest_block);
void run_on_host(const Device& device, const Label& label, const HostLoop& loop);
void run_on_cuda(const Device& device, const Label& label, const KernelCall& call);

}  // namespace vtkm_lite::virtuals_detail
