#include "virtuals/gpu_memory.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/python/bindings.hpp"

namespace vtkm_lite::python {
namespace {

unsigned long main_thread = 0;  // NOLINT(*-runtime-int): Python's own type.

void translate(const std::exception_ptr& thrown, void* error_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const internal::Interrupted&) {
    // The signal's handler has set its exception.
    if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const OutOfMemory& error) {
    PyErr_SetString(PyExc_MemoryError, detail::printable(error.what()).c_str());
  } catch (const Error& error) {
    PyErr_SetString(static_cast<PyObject*>(error_type), detail::printable(error.what()).c_str());
  }
}

void bind_errors(nb::module_& module) {
  PyObject* error_type = PyErr_NewExceptionWithDoc(
      "vtkm_lite.Error", "A file, a mesh or a device is at fault.", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(translate, error_type);
}

void bind_devices(nb::module_& module) {
  nb::class_<Device>(module, "Device").def("__str__", &Device::description);
  module.def("cpu", &Device::cpu);
  module.def(
      "cuda", [] { return Device::cuda(); }, Unlocked());
  module.def("cuda_available", &Device::cuda_available, Unlocked());
  module.def("cuda_has_started", internal::cuda_has_started);
  module.def("release_threads", internal::release_host_threads);
  module.def("set_main_thread", [](decltype(main_thread) thread) { main_thread = thread; });
}

}  // namespace

HandleSignals::HandleSignals() {
  if (PyThread_get_thread_ident() != main_thread) return;
  interruptible_.emplace([] {
    const nb::gil_scoped_acquire locked;
    return PyErr_CheckSignals() != 0;
  });
}

}  // namespace vtkm_lite::python

NB_MODULE(_core, module) {
  namespace python = vtkm_lite::python;
  // Other libraries keep arrays that were lent to them beyond the interpreter's end.
  nanobind::set_leak_warnings(false);
  python::bind_errors(module);
  python::bind_devices(module);
  python::bind_tensor(module);
  python::bind_data_sets(module);
  python::bind_metadata(module);
  python::bind_locators(module);
  python::bind_filters(module);
  python::bind_rendering(module);
}
