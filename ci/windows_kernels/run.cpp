// Usage: run_windows_kernels PTX MESH...
//
// Has the kernels of kernels.cu, as the Windows nvcc compiled them, construct a locator's state on
// the GPU and query it. They must find the cells that this Linux build does.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "locators/cell_locator_view.hpp"
#include "virtuals/buffer.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite {
namespace {

constexpr unsigned kBlockSize = 64;
constexpr int kRandomPoints = 100'000;

int passed = 0;
int failed = 0;

void expect(bool holds, const std::string& claim) {
  std::cout << (holds ? "ok: " : "FAILED: ") << claim << '\n';
  ++(holds ? passed : failed);
}

void check(cudaError_t status, const std::string& call) {
  if (status != cudaSuccess) throw Error(call + ": " + cudaGetErrorString(status));
}

class WindowsKernels {
 public:
  WindowsKernels(Device device, const char* ptx) : device_(std::move(device)) {
    check(cudaLibraryLoadFromFile(&library_, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0), ptx);
    Buffer<std::uint64_t> sizes(device_, 2);
    run("report_sizes", 1, 1, sizes.data());
    const auto reported = sizes.to_host();
    expect(reported[0] == 4, "the kernels were compiled for Windows");
    state_size_ = reported[1];
  }

  /// The cell of each point, in a state that is constructed from the parts of `parts`.
  [[nodiscard]] std::vector<Id> find(const locators_detail::LocatorState& parts,
                                     const std::vector<Vec3<double>>& points) const {
    // Every byte is set, so that a member which the kernel leaves out shows.
    Buffer<std::uint8_t> state(device_, std::vector<std::uint8_t>(state_size_, 0xFF));
    parts.structure.visit([&]<class Structure>(const Structure& structure) {
      run(std::is_same_v<Structure, locators_detail::Bins> ? "construct_with_bins"
                                                           : "construct_with_bih",
          1, 1, state.data(), parts.mesh, parts.bounds, parts.horizon, parts.tolerance,
          parts.surface_tolerance, structure);
    });
    const Buffer<Vec3<double>> queries(device_, points);
    Buffer<Id> cells(device_, points.size());
    run("find_cells", static_cast<unsigned>(points.size() / kBlockSize + 1), kBlockSize,
        internal::copy_bits<CellLocatorView<>>(state.data()), queries.span(), cells.span());
    return cells.to_host();
  }

 private:
  template <class... Arguments>
  void run(const char* name, unsigned blocks, unsigned threads, Arguments... arguments) const {
    cudaKernel_t kernel = nullptr;
    check(cudaLibraryGetKernel(&kernel, library_, name), name);
    void* addresses[] = {static_cast<void*>(&arguments)...};
    check(cudaLaunchKernel(kernel, blocks, threads, addresses, 0, device_.stream()), name);
    check(cudaStreamSynchronize(device_.stream()), name);
  }

  Device device_;
  cudaLibrary_t library_ = nullptr;
  std::size_t state_size_ = 0;
};

locators_detail::LocatorState parts_of(const CellLocator& locator) {
  locator.device().synchronize();
  locators_detail::LocatorState parts{};
  check(cudaMemcpy(&parts, &locators_detail::LocatorState::of(locator.view()), sizeof(parts),
                   cudaMemcpyDeviceToHost),
        "reading a locator");
  return parts;
}

/// Random points in the bounds, and the mesh's own, each of which several cells share.
std::vector<Vec3<double>> queries_for(const Mesh& mesh, const Box& bounds) {
  std::mt19937 random;  // NOLINT(*-random-generator-seed): every run has the same points.
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::vector<Vec3<double>> points(kRandomPoints);
  for (Vec3<double>& point : points) {
    point = {between(bounds.low.x, bounds.high.x), between(bounds.low.y, bounds.high.y),
             between(bounds.low.z, bounds.high.z)};
  }
  for (Id id = 0; id < mesh.point_count(); ++id) points.push_back(mesh.point(id));
  return points;
}

void compare(const WindowsKernels& windows, const Mesh& mesh, const CellLocator& locator,
             const std::string& name) {
  locators_detail::LocatorState parts = parts_of(locator);
  const std::vector<Vec3<double>> points = queries_for(mesh, parts.bounds);
  std::vector<Hit<double>> hits(points.size());
  locator.find(points, hits);
  std::vector<Id> cells(points.size());
  std::ranges::transform(hits, cells.begin(), &Hit<double>::cell);

  const auto inside = std::ranges::count_if(cells, [](Id cell) { return cell >= 0; });
  expect(windows.find(parts, points) == cells, name + ": the same cells for " +
                                                   std::to_string(points.size()) + " points, " +
                                                   std::to_string(inside) + " of them inside");

  parts.bounds.high.x = (parts.bounds.low.x + parts.bounds.high.x) / 2;
  expect(windows.find(parts, points) != cells, name + ": other cells with half of the bounds");
}

void compare_all(const char* ptx, const std::vector<std::string>& files) {
  const Device device = Device::cuda();
  const WindowsKernels windows(device, ptx);
  for (const std::string& file : files) {
    const DataSet data = read(file);
    const Mesh& mesh = data.mesh();
    compare(windows, mesh, CellLocator(device, mesh, {LocatorKind::bins}), file + ", bins");
    compare(windows, mesh, CellLocator(device, mesh, {LocatorKind::bih}), file + ", bih");
  }
  std::cout << passed << " passed, " << failed << " failed\n";
}

}  // namespace
}  // namespace vtkm_lite

int main(int argc, char** argv) try {
  if (argc < 3) throw vtkm_lite::Error("usage: run_windows_kernels PTX MESH...");
  vtkm_lite::compare_all(argv[1], std::vector<std::string>(argv + 2, argv + argc));
  return vtkm_lite::failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
