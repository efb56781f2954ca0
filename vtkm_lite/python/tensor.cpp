// DLPack in both directions. Every call works on the legacy default stream, and waits for it.

#include "vtkm_lite/python/tensor.hpp"

#include <nanobind/ndarray.h>

#include "virtuals/gpu_memory.hpp"
#include "virtuals/pointer.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/python/bindings.hpp"

namespace vtkm_lite::python {
namespace {

using Borrowed = nb::ndarray<nb::ro, nb::c_contig>;

template <std::size_t kIndex = 0>
Values view(const Borrowed& array) {
  if constexpr (kIndex == std::variant_size_v<Values>) {
    throw nb::type_error("an array must hold integers, float32 or float64");
  } else {
    using T = typename std::variant_alternative_t<kIndex, Values>::value_type;
    if (array.dtype() != nb::dtype<T>()) return view<kIndex + 1>(array);
    if (array.size() == 0) return Array<T>();
    if (reinterpret_cast<std::uintptr_t>(array.data()) % alignof(T) != 0) {
      throw nb::value_error("an array is not aligned to the size of its numbers");
    }
    return Array<T>({static_cast<const T*>(array.data()), array.size()},
                    std::make_shared<const Borrowed>(array));
  }
}

Tensor borrow(const Borrowed& array, int components) {
  const int place = array.device_type();
  const bool managed = place == nb::device::cuda_managed::value;
  if (array.size() > 0 && (managed || place == nb::device::cuda::value)) {
    const nb::gil_scoped_release unlocked;
    if (internal::gpu_holding(array.data()) < 0)
      throw nb::value_error("an array says that it is on a GPU, but is not");
    // The producer has made the default stream of the array's GPU wait for its work. Another GPU,
    // or for managed memory the host, may be the one that reads it.
    managed ? internal::wait_for_gpu_holding(array.data())
            : internal::device_holding(array.data()).synchronize();
  }
  return {view(array), components};
}

void free_on_host(void* values) noexcept { delete static_cast<Values*>(values); }

/// The consumer may still be reading on a stream that we know nothing of, so this waits as
/// `cudaFree` does.
void free_on_gpu(void* values) noexcept {
  try {
    const nb::gil_scoped_release unlocked;
    internal::wait_for_gpu_holding(detail::bytes_of(*static_cast<Values*>(values)).data());
  } catch (const std::exception&) {  // NOLINT(*-empty-catch): the GPU's next use reports it.
  }
  free_on_host(values);
}

template <class Library>
nb::ndarray<Library> lend(const Tensor& tensor) {
  static double nothing = 0;  // NumPy takes no null pointer, even for an empty array.
  void* data = const_cast<char*>(detail::bytes_of(tensor.values).data());
  const std::size_t shape[] = {tensor.rows(), static_cast<std::size_t>(tensor.components)};
  const std::int64_t strides[] = {tensor.stride, 1};
  const auto type = [&]<class T>(const Array<T>&) { return nb::dtype<T>(); };
  const bool on_gpu = tensor.on_gpu();
  const int gpu = on_gpu ? internal::gpu_holding(data) : 0;
  const nb::capsule owner(new Values(tensor.values), on_gpu ? free_on_gpu : free_on_host);
  return {data != nullptr ? data : &nothing,
          tensor.components == 1 ? 1U : 2U,
          shape,
          owner,
          strides,
          std::visit(type, tensor.values),
          on_gpu ? nb::device::cuda::value : nb::device::cpu::value,
          gpu};
}

}  // namespace

bool Tensor::on_gpu() const {
  return size(values) > 0 && !host_can_access(detail::bytes_of(values).data());
}

Device Tensor::home() const { return internal::device_holding(detail::bytes_of(values).data()); }

template <class T>
Array<T> Tensor::as() const {
  if (const auto* same = std::get_if<Array<T>>(&values)) return *same;
  const Device host = Device::cpu();
  return detail::convert<T>(host, detail::values_on(host, values)).on(home());
}

template Array<Id> Tensor::as() const;
template Array<std::uint8_t> Tensor::as() const;
template Array<double> Tensor::as() const;

RealArray Tensor::reals() const {
  if (const auto* floats = std::get_if<Array<float>>(&values)) return *floats;
  return as<double>();
}

IdArray Tensor::ids() const {
  if (const auto* wide = std::get_if<Array<std::int64_t>>(&values)) return *wide;
  return as<Id>();
}

void bind_tensor(nb::module_& module) {
  const auto on_host = [](const Tensor& tensor) {
    return Tensor{detail::values_on(Device::cpu(), tensor.values), tensor.components,
                  tensor.stride};
  };
  nb::class_<Tensor>(module, "Tensor")
      .def_prop_ro("rows", &Tensor::rows)
      .def_ro("components", &Tensor::components)
      .def_prop_ro("on_gpu", &Tensor::on_gpu)
      .def("on_host", on_host, Unlocked())
      .def("numpy", lend<nb::numpy>)
      .def("dlpack", lend<nb::array_api>);
  module.def("borrow", borrow, nb::arg("array").noconvert(), nb::arg("components"));
}

}  // namespace vtkm_lite::python
