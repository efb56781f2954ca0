#include "vtkm_lite/cli/invocation.hpp"

#include <algorithm>
#include <iostream>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/xml_writer.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"

namespace vtkm_lite::cli {
namespace {

/// In the order of `kDeviceChoices`.
enum class DeviceChoice : std::uint8_t { automatic, cpu, cuda, debug };

}  // namespace

Invocation::Invocation(Given given, std::ostream& out, Progress& progress, Team& team)
    : Arguments(std::move(given)), out_(out), progress_(progress), team_(team) {
  constexpr Id kMostThreads = 4096;
  if (has("--threads")) io_.threads = count("--threads", 0, kMostThreads);
  locator_.kind = static_cast<LocatorKind>(choice("--locator", kLocatorChoices));
  if (has("--tolerance")) locator_.tolerance = distance("--tolerance");
  switch (static_cast<DeviceChoice>(choice("--device", kDeviceChoices))) {
    case DeviceChoice::automatic: break;
    case DeviceChoice::cpu: device_ = Device::cpu(io_.threads); break;
    case DeviceChoice::cuda:
      team_.choose_gpu();
      device_ = Device::cuda();
      break;
    case DeviceChoice::debug: device_ = Device::debug(); break;
  }
}

std::filesystem::path Invocation::path(std::string_view option, std::size_t index) const {
  if (text(option, index).empty()) refuse(option, "the name of a file", index);
  return detail::to_path(text(option, index));
}

const Device& Invocation::device() {
  if (device_) return *device_;
  try {
    team_.choose_gpu();
    device_ = Device::cuda();
  } catch (const GpuUnusable& unusable) {
    progress_.clear();
    if (leads()) std::cerr << "vtkm-lite: using the CPU, as there is " << unusable.what() << '\n';
    device_ = Device::cpu(io_.threads);
  } catch (const Error&) {
    device_ = Device::cpu(io_.threads);
  }
  return *device_;
}

DataSet Invocation::read_input(std::size_t index) {
  progress_.stage("reading " + text("INPUT", index));
  return read(path("INPUT", index), io_);
}

DataSet Invocation::read_points(std::string_view option) {
  if (!leads()) return {};
  progress_.stage("reading " + text(option));
  return vtkm_lite::read_points(path(option), io_);
}

std::string Invocation::output_format(std::string_view absent) const {
  return has("--output") ? detail::extension_of(path("--output")) : std::string(absent);
}

void Invocation::require_output(std::string_view formats) const {
  const std::vector<std::string_view> known = detail::split(formats, '|');
  if (std::find(known.begin(), known.end(), output_format(known.front())) == known.end()) {
    refuse("--output", fmt::format("a name that ends in {}", formats));
  }
}

void Invocation::require_output(MeshKind kind) const {
  if (output_format() == ".csv" || !leads()) return;
  try {
    detail::check_xml_format(output_format(), kind);
  } catch (const Error& error) {
    throw UsageError(fmt::format("{}: {}", text("--output"), error.what()));
  }
}

void Invocation::write(const Table& table) {
  if (has("--output")) {
    progress_.stage("writing " + text("--output"));
    return vtkm_lite::write(table, path("--output"), io_);
  }
  progress_.clear();
  vtkm_lite::write(table, out_, io_);
}

void Invocation::write(const DataSet& data) {
  progress_.stage("writing " + text("--output"));
  vtkm_lite::write(data, path("--output"), io_);
}

void Invocation::write(std::string_view bytes) {
  progress_.clear();
  if (has("--output")) {
    detail::write_atomically(path("--output"), [&](const detail::Sink& sink) { sink(bytes); });
  } else if (!(out_ << bytes).flush()) {
    detail::fail("standard output cannot be written");
  }
}

}  // namespace vtkm_lite::cli
