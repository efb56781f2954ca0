// Snapshots of a mesh's points, to detect that a simulation has moved them in place.

#include "locators/detail/mesh_data.hpp"
#include "locators/mesh_view.hpp"
#include "virtuals/gpu_memory.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

template <class T>
struct FindDifference {
  static constexpr int kGrain = 1 << 14;

  Span<const T> values;
  Span<const T> copied;
  std::uint32_t* found;

  /// Each index compares three numbers, so that the launch's count fits an `Id` for any mesh.
  VTKM_LITE_HD void operator()(Id index) const {
    const std::size_t first = 3 * static_cast<std::size_t>(index);
    for (std::size_t i = first; i < lesser(first + 3, values.size()); ++i) {
      if (to_bits(values[i]) != to_bits(copied[i]) && atomic_load(found) == 0) atomic_max(found, 1);
    }
  }
};

template <class T>
bool are_equal(const Array<T>& values, const RealArray& copied) {
  const Device device = device_holding(values.data());
  Buffer<std::uint32_t> found(device, 1);
  fill_bytes(device, found.span(), 0);
  launch(device, "compare points", static_cast<Id>((values.size() + 2) / 3),
         FindDifference<T>{values.span(), std::get<Array<T>>(copied).span(), found.data()});
  return found.to_host().front() == 0;
}

}  // namespace
}  // namespace locators_detail

Mesh internal::with_own_points(const Mesh& mesh) {
  auto data = locators_detail::MeshData::of(mesh);
  const auto own = []<class T>(Array<T>& values) {
    const Device device = internal::device_holding(values.data());
    values = Buffer<T>(device, values.span());
    device.synchronize();
  };
  auto& [x, y, z] = data.coordinates;
  for (RealArray* array : {&x, &y, &z}) std::visit(own, *array);
  return data.to_mesh();
}

bool internal::has_points_of(const Mesh& mesh, const Mesh& copy) {
  const auto equal = [](const RealArray& array, const RealArray& copied) {
    return std::visit(
        [&](const auto& values) { return locators_detail::are_equal(values, copied); }, array);
  };
  const Coordinates& now = mesh.coordinates();
  const Coordinates& then = copy.coordinates();
  return equal(now.x, then.x) && equal(now.y, then.y) && equal(now.z, then.z);
}

}  // namespace vtkm_lite
