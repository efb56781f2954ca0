#pragma once

#include "locators/cell_locator.hpp"
#include "locators/mesh_view.hpp"

namespace vtkm_lite::locators_detail {

/// For hits that `device` can read. The result is in its memory and its stream order.
[[nodiscard]] Weights weight_matrix(const Device& device, const MeshView& mesh,
                                    const AnyHits& hits);

}  // namespace vtkm_lite::locators_detail
