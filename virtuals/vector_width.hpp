#pragma once

// Internal: this serves the layers above, and is not promised to users.

namespace vtkm_lite::internal {

/// The widest vectors that this processor has, in bits: 128, 256 for AVX2, or 512 for AVX-512. It
/// is at most `VTKM_LITE_VECTOR_BITS` of the environment, and 0 in a build without xsimd.
[[nodiscard]] int vector_bits();

}  // namespace vtkm_lite::internal
