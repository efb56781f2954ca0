#pragma once

#include <utility>

#include "virtuals/error.hpp"
#include "vtkm_lite/detail/format.hpp"

namespace vtkm_lite::detail {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, and puts the text that `place()` gives in front of any error that it throws.
template <class Place, class Work>
auto naming(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(fmt::format("{}: {}", place(), error.what()));
  } catch (const Error& error) {
    fail("{}: {}", place(), error.what());
  }
}

}  // namespace vtkm_lite::detail
