#pragma once

// Compares the layouts of types on the host and on a device, and reports them in readable form.
//
// Internal: this serves the layers above, and is not promised to users.

#include "virtuals/detail/layout/layout.hpp"

namespace vtkm_lite::internal {

using virtuals_detail::check_known_kernels;
using virtuals_detail::compare_layouts;
using virtuals_detail::KernelChecks;
using virtuals_detail::LayoutPair;

}  // namespace vtkm_lite::internal
