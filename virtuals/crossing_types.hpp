#pragma once

// The types whose layout is compared between host and device.
//
// Internal: this serves the layers above, and is not promised to users.

#include <boost/mp11/list.hpp>
#include <cstdint>

#include "virtuals/detail/cuda/time_slices.hpp"
#include "virtuals/grid.hpp"
#include "virtuals/layout_checks.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::internal {

/// This layer's types that cross to a device, with one instance of each template.
using VirtualsCrossingTypes = boost::mp11::mp_list<
    virtuals_detail::KernelHeader, virtuals_detail::ErrorState, ErrorSink, Span<const double>, Grid,
    GridThread, Variant<std::int8_t, double, Span<float>>,
    virtuals_detail::Arguments<std::int8_t, double, float>, virtuals_detail::Layout,
    virtuals_detail::SliceCounters, virtuals_detail::TimeSlice>;

}  // namespace vtkm_lite::internal
