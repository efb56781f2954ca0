#pragma once

#include "vtkm_lite/filters/detail/flow/particle.hpp"

namespace vtkm_lite::detail {

/// A field of two or three floats or doubles, as a kernel reads it.
struct Velocity {
  const void* data;
  int components;
  bool doubles;
  bool on_cells;

  template <class T>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point triple(Id id) const {
    const T* at = static_cast<const T*>(data) + 3 * static_cast<std::size_t>(id);
    return {at[0], at[1], at[2]};
  }

  [[nodiscard]] const void* triple_address(Id id) const {
    return static_cast<const char*>(data) + static_cast<std::size_t>(id) * (doubles ? 24 : 12);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Point operator[](Id id) const {
    if (components == 3) return doubles ? triple<double>(id) : triple<float>(id);
    const std::size_t at = 2 * static_cast<std::size_t>(id);
    const auto pair = [at](const auto* values) { return Point{values[at], values[at + 1], 0}; };
    return doubles ? pair(static_cast<const double*>(data)) : pair(static_cast<const float*>(data));
  }
};

}  // namespace vtkm_lite::detail
