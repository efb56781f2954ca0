#pragma once

// Parses `Style::field`, for actors and the command line.

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::detail {

/// The field that a `Style::field` names, and its component, or -1 for the magnitude.
struct FieldChoice {
  const Field* field = nullptr;
  int component = -1;
};

/// The result's `field` is null if `data` has none of that name.
[[nodiscard]] FieldChoice find_field(const DataSet& data, const std::string& name);

}  // namespace vtkm_lite::detail
