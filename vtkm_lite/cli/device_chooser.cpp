#include "vtkm_lite/cli/device_chooser.hpp"

#include <algorithm>

namespace vtkm_lite::cli {

DeviceChooser::DeviceChooser(DeviceChoice choice, int threads, const Team& team)
    : choice_(choice), host_(Device::cpu(threads)), team_(team) {
  if (choice == DeviceChoice::cpu) device_ = host_;
  if (choice == DeviceChoice::debug) device_ = Device::debug();
  // Of several ranks, only the leader knows how large the job is.
  if (choice == DeviceChoice::cuda || !team.is_alone()) prefer_gpu();
}

void DeviceChooser::expect(const detail::Workload& work) {
  using detail::Workload;
  for (double Workload::*kind : {&Workload::cells, &Workload::queries, &Workload::steps,
                                 &Workload::surface_rays, &Workload::volume_rays}) {
    work_.*kind = (std::max)(work_.*kind, work.*kind);
  }
  if (work_.repays_gpu(host_.threads())) prefer_gpu();
}

void DeviceChooser::prefer_gpu() {
  if (device_ || starting_.valid()) return;
  const bool in_background = team_.is_alone() && !internal::cuda_has_started();
  if (in_background) until_started_.emplace();
  starting_ = std::async(in_background ? std::launch::async : std::launch::deferred, [this] {
    team_.choose_gpu();
    return Device::cuda();
  });
}

const Device& DeviceChooser::get() {
  if (device_) return *device_;
  try {
    device_ = starting_.valid() ? starting_.get() : host_;
  } catch (const Error& error) {
    if (requires_gpu()) throw;
    if (dynamic_cast<const GpuUnusable*>(&error) != nullptr) complaint_ = error.what();
    device_ = host_;
  }
  until_started_.reset();
  return *device_;
}

}  // namespace vtkm_lite::cli
