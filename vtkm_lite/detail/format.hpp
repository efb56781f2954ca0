#pragma once

// Declares `fmt::format`. It left <fmt/core.h> in fmt 11, but before that <fmt/format.h> would add
// half a second to each file.

#include <fmt/core.h>

#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif
