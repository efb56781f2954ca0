#pragma once

// The library's exceptions.

#include <stdexcept>

namespace vtkm_lite {

/// The base of every exception that the library throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A device could not supply the memory asked of it. The device stays usable.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// There is a GPU, but the library's kernels cannot start on it: the build has no code for it, the
/// driver is too old, or it is busy.
class GpuUnusable : public Error {
 public:
  using Error::Error;
};

}  // namespace vtkm_lite
