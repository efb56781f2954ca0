#pragma once

// Makes all ranks agree on the fields and number types of their pieces.

#include "vtkm_lite/mpi/detail/communicator.hpp"

namespace vtkm_lite::detail {

/// The piece with the fields and the types that it would have if all pieces were joined. An empty
/// piece gets those fields too, so that it knows what to expect from the others.
[[nodiscard]] DataSet with_common_schema(Communicator& ranks, const Device& host,
                                         const DataSet& piece);

}  // namespace vtkm_lite::detail
