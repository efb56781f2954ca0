#include <boost/version.hpp>
#include <string>

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/crossing_types.hpp"

namespace vtkm_lite::cli {
namespace {

std::string describe_build() {
  return "build:\n  C++: " VTKM_LITE_CXX_COMPILER "\n  CUDA: " VTKM_LITE_CUDA_COMPILER
         "\n  Boost: " +
         std::to_string(BOOST_VERSION / 100000) + '.' + std::to_string(BOOST_VERSION / 100 % 1000) +
         '\n';
}

std::string describe_devices() {
  const std::string text = "devices:\n  " + Device::cpu().description() + "\n  ";
  try {
    return text + Device::cuda().description() + '\n';
  } catch (const Error& absent) {
    return text + absent.what() + '\n';
  }
}

void run_doctor(Invocation& call) {
  call.require_output(".txt");
  call.prefer_gpu();
  const Device& device = call.device();
  const bool on_gpu = device.kind() == DeviceKind::cuda;
  std::string text = describe_build() + describe_devices();
  text += on_gpu ? "layouts, on the host and on the GPU:\n"
                 : "layouts, on the host alone (no GPU is in use):\n";

  std::size_t mismatches = 0;
  for (const internal::LayoutPair& pair :
       internal::compare_layouts(device, detail::CrossingTypes{})) {
    text +=
        (pair.agrees() ? "  ok        " : "  MISMATCH  ") + pair.type + ": " + describe(pair.host);
    if (!pair.agrees()) {
      text += "; on the device " + describe(pair.device);
      ++mismatches;
    }
    text += '\n';
  }
  if (on_gpu) {
    const internal::KernelChecks kernels = internal::check_known_kernels(device);
    if (kernels.checked == 0) {
      throw Error(
          "no kernel has registered itself, so none can be checked: the linker has dropped their "
          "list");
    }
    text += "arguments of " + std::to_string(kernels.checked) + " kernels:\n";
    for (const std::string& type : kernels.mismatched) text += "  MISMATCH  " + type + '\n';
    if (kernels.mismatched.empty()) text += "  ok\n";
    mismatches += kernels.mismatched.size();
  }
  call.write(text);
  if (mismatches > 0) {
    throw Error("the host and the device lay out " + std::to_string(mismatches) +
                " types differently, so this build cannot use the GPU");
  }
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Show the compilers and devices, and check every type that crosses to a device",
          run_doctor,
          {},
          Inputs::none};
}

}  // namespace vtkm_lite::cli
