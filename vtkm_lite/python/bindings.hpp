#pragma once

// vtkm_lite._core, which only the Python package calls. The package checks shapes and types.

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <optional>
#include <string>

#include "locators/vec.hpp"
#include "virtuals/interrupt.hpp"

namespace nanobind::detail {

/// In place of nanobind's own, because a name in a file need not be valid UTF-8.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const auto encoded =
        steal<bytes>(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(encoded.c_str(), encoded.size());
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                "surrogateescape");
  }
};

}  // namespace nanobind::detail

namespace vtkm_lite::python {

namespace nb = nanobind;

/// Lets Ctrl-C end a call of the main thread, which alone runs Python's signal handlers.
class HandleSignals {
 public:
  HandleSignals();

 private:
  std::optional<internal::Interruptible> interruptible_;
};

/// Lets other Python threads run during a call, and signals end it.
using Unlocked = nb::call_guard<HandleSignals, nb::gil_scoped_release>;

template <class T>
using Triple = std::array<T, 3>;

template <class T>
Vec3<T> to_vec(const Triple<T>& triple) {
  return {triple[0], triple[1], triple[2]};
}

template <class T>
Triple<T> to_triple(const Vec3<T>& vec) {
  return {vec.x, vec.y, vec.z};
}

void bind_tensor(nb::module_& module);
void bind_data_sets(nb::module_& module);
void bind_metadata(nb::module_& module);
void bind_locators(nb::module_& module);
void bind_filters(nb::module_& module);
void bind_rendering(nb::module_& module);

}  // namespace vtkm_lite::python
