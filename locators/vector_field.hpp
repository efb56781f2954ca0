#pragma once

// An array of vectors, as a kernel reads it.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/vec.hpp"

namespace vtkm_lite::internal {

/// Vectors of two or three components, float or double.
struct VectorField {
  const void* data;
  int components;
  bool doubles;

  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> triple(Id id) const {
    const T* at = static_cast<const T*>(data) + 3 * static_cast<std::size_t>(id);
    return {at[0], at[1], at[2]};
  }

  [[nodiscard]] const void* triple_address(Id id) const {
    return static_cast<const char*>(data) + static_cast<std::size_t>(id) * (doubles ? 24 : 12);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> operator[](Id id) const {
    if (components == 3) return doubles ? triple<double>(id) : triple<float>(id);
    const std::size_t at = 2 * static_cast<std::size_t>(id);
    const auto pair = [at](const auto* values) {
      return Vec3<double>{values[at], values[at + 1], 0};
    };
    return doubles ? pair(static_cast<const double*>(data)) : pair(static_cast<const float*>(data));
  }
};

}  // namespace vtkm_lite::internal
