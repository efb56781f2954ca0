#include "virtuals/vector_width.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "virtuals/error.hpp"
#include "virtuals/lanes.hpp"

namespace vtkm_lite::internal {

namespace {

int choose_vector_bits() {
  int bits = 0;
#if VTKM_LITE_HAS_LANES
  const auto available = xsimd::available_architectures();
  bits =
      available.avx512bw != 0 && available.avx512dq != 0 ? 512 : (available.avx2 != 0 ? 256 : 128);
#endif
  const char* const setting = std::getenv("VTKM_LITE_VECTOR_BITS");
  if (setting == nullptr || *setting == '\0') return bits;
  for (const int most : {128, 256, 512}) {
    if (setting == std::to_string(most)) return (std::min)(bits, most);
  }
  throw Error(std::string("VTKM_LITE_VECTOR_BITS must be 128, 256 or 512, not '") + setting + "'");
}

}  // namespace

int vector_bits() {
  static const int kBits = choose_vector_bits();
  return kBits;
}

}  // namespace vtkm_lite::internal
