#pragma once

// A program of two sides. One is compiled with Microsoft's layout, as a host under Visual Studio
// is, and the other with Itanium's, which a GPU's vtables follow. They meet only in these C
// functions.

#include <cstddef>
#include <cstdint>

extern "C" {

void report_layout(const char* signature, bool control, std::uint64_t size, std::uint64_t alignment,
                   std::uint64_t fingerprint);
void microsoft_report_layouts();

void microsoft_make_counter(void* place);

/// These take the bytes of a `CellLocatorView<>` or a `PointLocatorView`, as a kernel does.
std::int32_t microsoft_find_cell(const void* view, const double* xyz);
std::int32_t microsoft_find_point(const void* view, const double* xyz);
/// Constructs a `LocatorState` from the parts of a view's own.
void microsoft_make_state(void* place, const void* view);
}

namespace vtkm_lite::test {

/// Microsoft's layout lists overloaded virtual functions in reverse. A GPU's does not.
struct Source {  // NOLINT(*-virtual-class-destructor)
  virtual std::int32_t name(std::int32_t) const { return 1; }
  virtual std::int32_t name(std::int64_t) const { return 2; }
  std::int32_t id = 0;
};

struct Counter final : Source {
  std::int32_t count = 0;
};

}  // namespace vtkm_lite::test
