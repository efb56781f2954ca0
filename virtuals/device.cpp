// `Device` forwards to its back end.

#include "virtuals/device.hpp"

#include <utility>

#include "virtuals/detail/backend.hpp"

namespace vtkm_lite {

const char* to_string(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::cpu: return "cpu";
    case DeviceKind::cuda: return "cuda";
    case DeviceKind::debug: return "debug";
  }
  return "unknown";
}

Device::Device(std::shared_ptr<virtuals_detail::Backend> backend) : backend_(std::move(backend)) {}

Device Device::cpu(int threads) { return Device(virtuals_detail::make_cpu_backend(threads)); }

Device Device::cuda(CudaStream stream) {
  return Device(virtuals_detail::make_cuda_backend(stream));
}

Device Device::debug(DebugOrder order) {
  return Device(virtuals_detail::make_debug_backend(order));
}

Device Device::best() {
  try {
    return cuda();
  } catch (const Error&) {
    return cpu();
  }
}

bool Device::cuda_available() { return best().kind() == DeviceKind::cuda; }

DeviceKind Device::kind() const { return backend_->kind(); }

int Device::threads() const { return backend_->threads(); }

CudaStream Device::stream() const { return backend_->stream(); }

std::string Device::description() const { return backend_->description(); }

void Device::synchronize() const { backend_->synchronize(); }

bool Device::can_access(const void* pointer) const { return backend_->can_access(pointer); }

ErrorSink Device::errors() const { return ErrorSink(&backend_->error_state()); }

void Device::set_checked(bool checked) const { backend_->set_checked(checked); }

bool Device::checked() const { return backend_->checked(); }

bool Device::is_recording() const { return backend_->is_recording(); }

}  // namespace vtkm_lite
