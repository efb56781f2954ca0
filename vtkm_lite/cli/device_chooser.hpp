#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>

#include "virtuals/gpu_memory.hpp"
#include "vtkm_lite/cli/source.hpp"
#include "vtkm_lite/detail/workload.hpp"

namespace vtkm_lite::cli {

inline constexpr const char* kDeviceChoices = "auto|cpu|cuda|debug";
/// In the order of `kDeviceChoices`.
enum class DeviceChoice : std::uint8_t { automatic, cpu, cuda, debug };

/// Gives a command its device. CUDA starts on another thread as soon as it is known to be needed,
/// so that it overlaps the reading of files.
class DeviceChooser {
 public:
  DeviceChooser(DeviceChoice choice, int threads, const Team& team);

  /// Raises the estimate of each kind of work. It has no effect after `get`.
  void expect(const detail::Workload& work);
  /// Takes any usable GPU, however small the job.
  void prefer_gpu();

  /// Throws if CUDA was asked for by name, and cannot be used.
  [[nodiscard]] const Device& get();
  [[nodiscard]] bool requires_gpu() const { return choice_ == DeviceChoice::cuda; }
  /// Why `get` passed over a GPU that is there, or empty.
  [[nodiscard]] const std::string& complaint() const { return complaint_; }

 private:
  DeviceChoice choice_;
  Device host_;
  const Team& team_;
  detail::Workload work_;
  std::optional<internal::NoGpuMemory> until_started_;
  std::future<Device> starting_;
  std::optional<Device> device_;
  std::string complaint_;
};

}  // namespace vtkm_lite::cli
