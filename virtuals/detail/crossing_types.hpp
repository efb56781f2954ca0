#pragma once

#include <boost/mp11/list.hpp>
#include <cstdint>

#include "virtuals/detail/cuda/time_slices.hpp"
#include "virtuals/detail/layout/layout.hpp"
#include "virtuals/grid.hpp"
#include "virtuals/variant.hpp"

namespace vtkm_lite::detail {

/// This layer's types that cross to a device, with one instance of each template.
using VirtualsCrossingTypes =
    boost::mp11::mp_list<KernelHeader, ErrorState, ErrorSink, Span<const double>, Grid, GridThread,
                         Variant<std::int8_t, double, Span<float>>,
                         Arguments<std::int8_t, double, float>, Layout, SliceCounters, TimeSlice>;

}  // namespace vtkm_lite::detail
