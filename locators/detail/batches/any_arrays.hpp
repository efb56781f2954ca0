#pragma once

// Reads arrays whose type is known only at run time, so that one kernel serves them all.

#include "locators/cell_locator.hpp"
#include "locators/mesh_view.hpp"
#include "locators/weighting.hpp"

namespace vtkm_lite::locators_detail {

template <class Signed>
VTKM_LITE_HD double integer_at(const Numbers& field, std::size_t index) {
  if (field.is_signed) return static_cast<double>(static_cast<const Signed*>(field.data)[index]);
  return static_cast<double>(static_cast<const std::make_unsigned_t<Signed>*>(field.data)[index]);
}

VTKM_LITE_HD VTKM_LITE_NOINLINE inline double number_at(const Numbers& field, std::size_t index) {
  if (field.is_float) {
    return field.bytes == 4 ? static_cast<const float*>(field.data)[index]
                            : static_cast<const double*>(field.data)[index];
  }
  switch (field.bytes) {
    case 1: return integer_at<std::int8_t>(field, index);
    case 2: return integer_at<std::int16_t>(field, index);
    case 4: return integer_at<std::int32_t>(field, index);
    default: return integer_at<std::int64_t>(field, index);
  }
}

inline Span<const std::byte> bytes_in(const Numbers& numbers) {
  return {static_cast<const std::byte*>(numbers.data), numbers.size * numbers.bytes};
}

inline Span<const std::byte> bytes_in(const AnyHits& hits) {
  return {hits.data, hits.size * hits.stride};
}

/// Other hits of the same type.
inline AnyHits hits_like(AnyHits hits, Span<const std::byte> bytes) {
  hits.data = bytes.data();
  hits.size = bytes.size() / hits.stride;
  return hits;
}

/// A cell that the mesh does not have counts as a miss.
template <class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> hit_at(const MeshView& mesh, const AnyHits& hits,
                                               Id index) {
  const std::byte* const record = hits.data + static_cast<std::size_t>(index) * hits.stride;
  const std::byte* const place = record + hits.parametric_offset;
  const Hit<Real> hit{*reinterpret_cast<const Id*>(record),
                      hits.doubles ? vec_cast<Real>(*reinterpret_cast<const Vec3<double>*>(place))
                                   : vec_cast<Real>(*reinterpret_cast<const Vec3<float>*>(place))};
  return hit.cell < mesh.cell_count ? hit : no_hit<Real>();
}

/// Whether a weight is within the rounding of these hits.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE bool is_weightless(const AnyHits& hits, T weight) {
  return absolute(weight) <= T(hits.doubles ? kNegligible<double> : kNegligible<float>);
}

}  // namespace vtkm_lite::locators_detail
