#pragma once

#include <optional>
#include <string>
#include <string_view>

// Says what a file is when it cannot be read, so that its owner knows to convert it.

namespace vtkm_lite::detail {

/// The reason to refuse a file whose first bytes, or else its extension, show a format that is not
/// read.
[[nodiscard]] std::optional<std::string> other_format(std::string_view bytes,
                                                      std::string_view extension);

/// The same from the extension alone.
[[nodiscard]] std::optional<std::string> format_of_extension(std::string_view extension);

/// For the type in a VTK file's header, such as "vtkOverlappingAMR" or "multiblock".
[[noreturn]] void refuse_data_type(std::string_view type);

}  // namespace vtkm_lite::detail
