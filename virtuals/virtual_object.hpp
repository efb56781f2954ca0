#pragma once

// Classes with virtual functions on a device. The object never crosses: the device measures,
// constructs and destroys it, and the host holds only its address. docs/migration.md has an
// example.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "virtuals/buffer.hpp"
#include "virtuals/detail/layout/construct.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite {
namespace virtuals_detail {

template <class Derived>
struct MeasureVirtual {
  Span<std::uint64_t> size;

  VTKM_LITE_HD void operator()(Id) const { size[0] = sizeof(Derived); }
};

template <class Base, class Derived, class... Args>
struct ConstructVirtual {
  void* place;
  Span<Base*> base;
  Arguments<Args...> arguments;
  VTKM_LITE_MEMBERS(place, base, arguments)

  // The device converts to `Base*` too, as the base's offset may differ from the host's.
  VTKM_LITE_HD void operator()(Id) const {
    base[0] = ::new (place) Derived(arguments.template make<Derived>());
  }
};

template <class Derived>
struct DestroyVirtual {
  void* place;

  VTKM_LITE_HD void operator()(Id) const { static_cast<Derived*>(place)->Derived::~Derived(); }
};

inline namespace VTKM_LITE_COMPILER {

template <class Derived>
struct VirtualDeleter {
  Device device;
  Buffer<std::byte> storage;

  void operator()(const void*) noexcept {
    try {
      launch(device, "destroy a virtual object", 1, DestroyVirtual<Derived>{storage.data()});
    } catch (const Error&) {
      // Only a device that has already failed refuses, and its next synchronisation says so.
    }
  }
};

}  // namespace VTKM_LITE_COMPILER
}  // namespace virtuals_detail

/// Owns an object of any class derived from `Base`, in a device's memory. Its constructor,
/// destructor and virtual functions are `VTKM_LITE_HD`. Unless the kernels that call it are in the
/// file that makes it, those files need separable compilation.
template <class Base>
class VirtualObject {
 public:
  /// Holds nothing.
  VirtualObject() = default;

  /// Constructs a `Derived` from portable arguments, and synchronises the device.
  template <class Derived, class... Args, class Compiler = virtuals_detail::ThisCompiler>
  VirtualObject(const Device& device, std::in_place_type_t<Derived>, const Args&... args) {
    static_assert(
        std::is_convertible_v<Derived*, Base*>,
        "vtkm_lite: a VirtualObject<Base> holds a class that derives publicly from Base.");
    static_assert(require_portable<Args...>());
    static_assert(alignof(Derived) <= 64, "vtkm_lite: a device aligns to 64 bytes and no more.");
    Buffer<std::uint64_t> size(device, 1);
    launch(device, "measure a virtual object", 1,
           virtuals_detail::MeasureVirtual<Derived>{size.span()});
    Buffer<std::byte> storage(device, size.to_host()[0]);
    Buffer<Base*> base(device, 1);
    launch(device, "construct a virtual object", 1,
           virtuals_detail::ConstructVirtual<Base, Derived, Args...>{
               storage.data(), base.span(), virtuals_detail::Arguments<Args...>{args...}});
    void* const constructed = const_cast<std::remove_const_t<Base>*>(base.to_host()[0]);
    object_ = {constructed, virtuals_detail::VirtualDeleter<Derived>{device, std::move(storage)}};
  }

  VirtualObject(VirtualObject&&) noexcept = default;
  VirtualObject& operator=(VirtualObject&&) noexcept = default;

  /// For the device's kernels to dereference. The object is destroyed in stream order.
  [[nodiscard]] Base* get() const { return static_cast<Base*>(object_.get()); }

 private:
  std::shared_ptr<void> object_;  ///< Never shared. It remembers how to destroy the derived class.
};

/// Owns objects of mixed classes, and a table of their addresses that kernels can index.
template <class Base>
class VirtualArray {
 public:
  VirtualArray() = default;

  /// Takes objects that were made on `device`, and synchronises it.
  VirtualArray(const Device& device, std::vector<VirtualObject<Base>> objects)
      : objects_(std::move(objects)) {
    std::vector<Base*> addresses;
    addresses.reserve(objects_.size());
    for (const VirtualObject<Base>& object : objects_) {
      if (!device.can_access(object.get())) {
        throw Error("an object of a VirtualArray is empty, or was made on another device");
      }
      addresses.push_back(object.get());
    }
    table_ = Buffer<Base*>(device, addresses);
    device.synchronize();
  }

  [[nodiscard]] std::size_t size() const { return objects_.size(); }
  [[nodiscard]] Span<Base* const> span() const { return table_.span(); }

 private:
  std::vector<VirtualObject<Base>> objects_;
  Buffer<Base*> table_;
};

}  // namespace vtkm_lite
