// Queries a locator from a kernel of one's own, with no relocatable device code or device link.
//
//   3---2   Two tetrahedra share the face 0-2-4, where point 4 is above point 0.
//   | / |   The temperature is x + 2y + 3z, so this prints "cell 0: 1.3, cell 1: 1.7, cell -1:
//   nan". 0---1

#include <iostream>
#include <vector>

#include "locators/cell_locator_view.hpp"
#include "virtuals/buffer.hpp"

namespace vl = vtkm_lite;

using Tetrahedra = vl::CellLocatorView<vl::Shapes::tetrahedra, float>;

struct Sample {
  vl::Id cell;
  float temperature;
};

__global__ void __launch_bounds__(256, 4) sample(Tetrahedra cells, const float* temperature,
                                                 const vl::Vec3<float>* points, Sample* samples) {
  const vl::Hit<float> hit = cells.find(points[threadIdx.x]);
  samples[threadIdx.x] = {hit.cell, cells.interpolate(hit, temperature)};
}

int main() try {
  const std::vector<float> xyz = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1};
  const std::vector<vl::Id> corners = {0, 1, 2, 4, 0, 2, 3, 4};
  const vl::Mesh mesh = vl::Mesh::unstructured({xyz}, vl::CellType::tetrahedron, corners);

  const vl::Device device = vl::Device::cuda();
  const vl::CellLocator locator(device, mesh);
  const vl::Buffer<float> temperature(device, std::vector<float>{0, 1, 3, 2, 3});
  const vl::Buffer<vl::Vec3<float>> points(
      device, std::vector<vl::Vec3<float>>{{0.6F, 0.2F, 0.1F}, {0.2F, 0.6F, 0.1F}, {1, 1, 1}});
  vl::Buffer<Sample> samples(device, 3);

  sample<<<1, 3, 0, device.stream()>>>(locator.view<vl::Shapes::tetrahedra, float>(),
                                       temperature.data(), points.data(), samples.data());

  const char* separator = "";
  for (const Sample& found : samples.to_host()) {
    std::cout << separator << "cell " << found.cell << ": " << found.temperature;
    separator = ", ";
  }
  std::cout << '\n';
} catch (const vl::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
