#include "locators/detail/batches/find_in_lanes.hpp"

#include "virtuals/host_loop.hpp"
#include "virtuals/vector_width.hpp"

namespace vtkm_lite::locators_detail {
namespace {

template <class Real>
typename FindRuns<Real>::Kernel widest_kernel(const MeshView& mesh) {
  const int bits = vector_bits();
  auto kernel = bits >= 512 ? avx512_kernel<Real>(mesh) : nullptr;
  if (kernel == nullptr && bits >= 256) kernel = avx2_kernel<Real>(mesh);
#if VTKM_LITE_HAS_LANES
  if (kernel == nullptr) kernel = kernel_of<BaseArch, Real>(mesh);
#endif
  return kernel;
}

}  // namespace

template <class Real>
bool find_in_lanes(const CellLocatorStorage& storage, const FindBatch<Real>& batch,
                   const QueryOrder& order) {
  const MeshView& mesh = storage.view;
  const bool stored = mesh.kind == MeshKind::unstructured || mesh.kind == MeshKind::curvilinear;
  if (storage.device.kind() != DeviceKind::cpu || storage.kind != LocatorKind::bins || !stored ||
      mesh.records != nullptr) {
    return false;
  }
  const auto kernel = widest_kernel<Real>(mesh);
  if (kernel == nullptr) return false;
  const FindRuns<Real> runs{mesh, batch, order};
  const auto count = static_cast<Id>(divide_up(batch.points.size(), kRunLength));
  for_each_share(storage.device, count, 2, [&](Id begin, Id end) {
    for (Id run = begin; run < end; ++run) {
      if (run % 16 == 0) check_interrupt();
      kernel(runs, run);
    }
  });
  return true;
}

template bool find_in_lanes(const CellLocatorStorage&, const FindBatch<float>&, const QueryOrder&);
template bool find_in_lanes(const CellLocatorStorage&, const FindBatch<double>&, const QueryOrder&);

}  // namespace vtkm_lite::locators_detail
