#pragma once

#include "vtkm_lite/io/detail/time_step.hpp"

namespace vtkm_lite::detail {

/// The entries in the JSON of a `.series` file that lies in `folder`.
[[nodiscard]] std::vector<StepEntry> series_entries(std::string_view text,
                                                    const std::filesystem::path& folder);

}  // namespace vtkm_lite::detail
