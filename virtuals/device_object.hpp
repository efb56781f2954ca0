#pragma once

// Single objects that are constructed in a device's memory.

#include <new>

#include "virtuals/buffer.hpp"
#include "virtuals/detail/layout/construct.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

template <class T, class... Args>
struct ConstructAt {
  Span<T> place;
  Arguments<Args...> arguments;
  VTKM_LITE_MEMBERS(place, arguments)

  VTKM_LITE_HD void operator()(Id) const {
    ::new (static_cast<void*>(place.data())) T(arguments.template make<T>());
  }
};

}  // namespace virtuals_detail

/// Owns one portable object, which a kernel constructs in the device's memory from portable
/// arguments. For a class with virtual functions, see `VirtualObject`.
template <class T>
class DeviceObject {
 public:
  /// Holds nothing, and may only be assigned to.
  DeviceObject() = default;

  template <class... Args, class Compiler = virtuals_detail::ThisCompiler>
  explicit DeviceObject(const Device& device, const Args&... args)
      : device_(device), storage_(device, 1) {
    emplace(args...);
  }

  /// Constructs again at the same address, in stream order. Neither allocates nor synchronises.
  template <class... Args, class Compiler = virtuals_detail::ThisCompiler>
  void emplace(const Args&... args) {
    static_assert(require_portable<Args...>());
    if (storage_.empty()) throw Error("emplace on a DeviceObject that holds nothing");
    launch(*device_, "construct a device object", 1,
           virtuals_detail::ConstructAt<T, Args...>{storage_.span(),
                                                    virtuals_detail::Arguments<Args...>{args...}});
  }

  /// For the device's kernels to dereference.
  [[nodiscard]] const T* get() const { return storage_.data(); }

 private:
  std::optional<Device> device_;
  Buffer<T> storage_;
};

}  // namespace vtkm_lite
