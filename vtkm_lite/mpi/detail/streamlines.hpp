#pragma once

// Streamlines through a distributed mesh. Each rank runs the kernels of a single process on the
// particles in its piece, and passes on those that need another.

#include "vtkm_lite/filters/detail/flow/lines.hpp"
#include "vtkm_lite/mpi/detail/router.hpp"

namespace vtkm_lite::detail {

/// Traces this rank's seeds with each of the rules in turn. Without `fields` there are no lines.
[[nodiscard]] Traces trace_across_ranks(Communicator& ranks, const Router& router,
                                        const FlowStep& flow,
                                        const std::vector<StepRules>& directions,
                                        Span<const Point> seeds, const std::vector<Field>* fields);

}  // namespace vtkm_lite::detail
